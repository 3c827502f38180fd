/** What `dialbench calibrate` shows, as plain data: a grader set against labels, another judge or the rules. */
import { InputError } from "../input/errors.js";
import { agentsOf, type ComparedCall, swapsAmong } from "./agent-bias.js";
import { agreementOf, asWhole } from "./agreement.js";
import { consensusOf } from "./consensus.js";
import { entriesOf, refuseRepeats, type StoredRun } from "./entries.js";
import { checkGrader, type Verdicts, verdictsBy } from "./graders.js";
import type { StoredLabel } from "./labels.js";
import { groupBy } from "./numbers.js";
import { type GradedCall, gradedCalls, strataOf, weightsOf } from "./sample.js";

export type Calibration = ReturnType<typeof calibrate>;

export function calibrate(runs: readonly StoredRun[], grader: string, reference: string | readonly StoredLabel[]) {
  refuseRepeats(runs);
  checkGrader(grader, runs);
  const entries = entriesOf(runs);
  const population = gradedCalls(entries, grader);
  const { name, compared, labellers, warnings } =
    typeof reference === "string"
      ? againstGrader(population, reference, runs)
      : againstLabels(population, reference, runs);
  if (name === grader) throw new InputError(`${grader} cannot be checked against itself`);
  if (compared.length === 0) {
    throw new InputError([...warnings, `no assertion has a verdict from both ${grader} and ${name}`].join("\n"));
  }

  const singly = compared.flatMap(({ record, weight, ratings }) =>
    ratings.map((rating) => ({ record, weight, rating })),
  );
  const byAssertion = [...groupBy(singly, ({ rating }) => rating.assertion)]
    .sort(([a], [b]) => a.localeCompare(b, "en"))
    .map(([id, own]) => [id, agreementOf(own.map(({ weight, rating }) => ({ weight, ratings: [rating] })))] as const);
  const agents = agentsOf(entries, population, compared);
  return {
    grader,
    /** A grader, or `labels`. */
    reference: name,
    labellers,
    /** How many calls the grader gave verdicts on, and so how many the estimates stand for. */
    population: population.length,
    calls: agreementOf(compared.map(asWhole)),
    assertions: agreementOf(compared),
    byAssertion: Object.fromEntries(byAssertion),
    /** Best first. */
    agents,
    /** The agents that would change places; `null` unless there are two to rank. */
    reordered: swapsAmong(agents),
    disagreements: singly.flatMap(({ record, rating }) =>
      rating.grader === rating.reference ? [] : { call: record.id, ...rating },
    ),
    warnings,
  };
}

function againstGrader(population: readonly GradedCall[], name: string, runs: readonly StoredRun[]) {
  checkGrader(name, runs);
  const compared = population.flatMap((call) => compare(call, verdictsBy(name, call.record), 1));
  return { name, compared, labellers: [], warnings: [] };
}

function againstLabels(population: readonly GradedCall[], labels: readonly StoredLabel[], runs: readonly StoredRun[]) {
  const { verdicts, labellers, warnings } = consensusOf(
    labels,
    runs.flatMap(({ records }) => records),
  );
  const labelled = (call: GradedCall, weight: number) => compare(call, verdicts.get(call.record.id), weight);
  const weights = weightsOf(population, (call) => labelled(call, 1).length > 0);
  const unseen = strataOf(population)
    .filter((stratum) => !stratum.some((call) => weights.has(call)))
    .flat();
  if (unseen.length > 0 && weights.size > 0) {
    const agents = [...new Set(unseen.map(({ entry }) => entry.name))].join(", ");
    warnings.push(`the labels lack either passes or misses of ${agents}, so ${unseen.length} calls are in no estimate`);
  }
  return {
    name: "labels",
    compared: [...weights].flatMap(([call, weight]) => labelled(call, weight)),
    labellers,
    warnings,
  };
}

/** Nothing, where no assertion of the call has a verdict from both. */
function compare(call: GradedCall, others: Verdicts | undefined, weight: number): ComparedCall[] {
  const ratings = [...call.verdicts].flatMap(([assertion, grader]) => {
    const reference = others?.get(assertion);
    return reference === undefined ? [] : { assertion, grader, reference };
  });
  return ratings.length > 0 ? [{ ...call, weight, ratings }] : [];
}
