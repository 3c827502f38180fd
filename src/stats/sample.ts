/** A stratified sample of calls to label, and the weights that undo its stratification. */
import { createHash } from "node:crypto";
import { InputError } from "../input/errors.js";
import { agentWasHeard, wasCut } from "../record/ending.js";
import type { CallRecord } from "../record/record.js";
import { attemptsOf } from "./attempts.js";
import type { Entry } from "./entries.js";
import { gradesOf, type Verdicts, verdictsBy } from "./graders.js";
import { groupBy } from "./numbers.js";

/** A call on which the grader gave verdicts. */
export interface GradedCall {
  entry: Entry;
  record: CallRecord;
  verdicts: Verdicts;
}

/** Calls that could not have passed, whatever the grader said, are left out. */
export function gradedCalls(entries: readonly Entry[], grader: string): GradedCall[] {
  return entries.flatMap((entry) =>
    attemptsOf(entry.records)
      .standing.filter((record) => agentWasHeard(record) && !wasCut(record))
      .map((record) => ({ entry, record, verdicts: verdictsBy(grader, record) }))
      .filter(({ verdicts }) => verdicts.size > 0),
  );
}

/**
 * Each agent's passes, and its misses. A call's first grade places it, since grading again never changes that one:
 * so the weights can be worked out from the runs, and the label file need hold nothing that gives a verdict away.
 */
export function strataOf(calls: readonly GradedCall[]): GradedCall[][] {
  return [...groupBy(calls, ({ entry, record }) => `${gradesOf(record)[0]?.passed} ${entry.name}`).values()];
}

/** Equally many from each stratum while it lasts, in an order that tells nothing. A larger sample holds a smaller. */
export function drawSample(calls: readonly GradedCall[], size: number): GradedCall[] {
  const strata = strataOf(calls);
  if (size < strata.length) {
    throw new InputError(`a sample needs at least ${strata.length} calls, to cover each agent's passes and misses`);
  }
  const places = new Map(strata.flatMap((stratum) => shuffled(stratum, "draw").map((call, place) => [call, place])));
  const inTurn = shuffled(calls, "turn").sort((a, b) => (places.get(a) ?? 0) - (places.get(b) ?? 0));
  return shuffled(inTurn.slice(0, size), "show");
}

/** For each labelled call, the number of its stratum's calls that it stands for. */
export function weightsOf(calls: readonly GradedCall[], isLabelled: (call: GradedCall) => boolean) {
  return new Map(
    strataOf(calls).flatMap((stratum) => {
      const labelled = stratum.filter(isLabelled);
      return labelled.map((call) => [call, stratum.length / labelled.length]);
    }),
  );
}

function shuffled(calls: readonly GradedCall[], salt: string): GradedCall[] {
  return calls
    .map((call) => ({ call, key: createHash("sha256").update(`${salt} ${call.record.id}`).digest("hex") }))
    .sort((a, b) => (a.key < b.key ? -1 : 1))
    .map(({ call }) => call);
}
