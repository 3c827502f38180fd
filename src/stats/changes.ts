/** The scenarios whose outcome differs between two runs. No test of significance is made of any one of them. */
import type { CallRecord } from "../record/record.js";
import { tallyOf } from "./attempts.js";
import { groupBy, type Tally } from "./numbers.js";
import { passed } from "./outcome.js";

export interface Change {
  /** The scenario's. */
  id: string;
  conditions?: string | undefined;
  /** For an imported call, its id in its file. */
  sourceId?: string | undefined;
  /** Of the two calls that are named, one passed and the other did not. */
  baseline: Tally & { call: string };
  candidate: Tally & { call: string };
}

interface Counterparts extends Pick<Change, "id" | "conditions" | "sourceId"> {
  before: CallRecord[];
  after: CallRecord[];
}

export function changesBetween(baseline: readonly CallRecord[], candidate: readonly CallRecord[]) {
  const all = counterpartsIn(baseline, candidate);
  const going = (from: Outcome, to: Outcome) =>
    all.filter(({ before, after }) => outcomeOf(before) === from && outcomeOf(after) === to);
  return {
    /** Every call passed in the baseline, and none does in the candidate. */
    newlyFailing: going("pass", "miss").flatMap(changeOf),
    newlyPassing: going("miss", "pass").flatMap(changeOf),
    /** Tries that were alike both passed and missed, within one run. */
    flaky: all.filter(({ before, after }) => isFlaky(before) || isFlaky(after)).flatMap(changeOf),
    stillFailing: going("miss", "miss").length,
    stillPassing: going("pass", "pass").length,
  };
}

type Outcome = "pass" | "miss" | "mixed";

const outcomeOf = (calls: CallRecord[]): Outcome =>
  calls.every(passed) ? "pass" : calls.some(passed) ? "mixed" : "miss";

const variantOf = ({ conditions, source }: CallRecord) => JSON.stringify([conditions, source?.id]);

const isFlaky = (calls: CallRecord[]) =>
  [...groupBy(calls, variantOf).values()].some((tries) => outcomeOf(tries) === "mixed");

/** A scenario's calls are matched by line conditions, or if imported by their ids. Where none match, it is one whole. */
function counterpartsIn(baseline: readonly CallRecord[], candidate: readonly CallRecord[]): Counterparts[] {
  const byScenario = (calls: readonly CallRecord[]) => groupBy(calls, ({ scenario }) => scenario?.id);
  const later = byScenario(candidate);
  return [...byScenario(baseline)]
    .flatMap(([id, before]): Counterparts[] => {
      const after = later.get(id);
      if (id === undefined || !after) return [];
      const variants = groupBy(after, variantOf);
      const matched = [...groupBy(before, variantOf)].flatMap(([variant, own]) => {
        const others = variants.get(variant);
        const names = { id, conditions: own[0]?.conditions, sourceId: own[0]?.source?.id };
        return others ? { ...names, before: own, after: others } : [];
      });
      return matched.length > 0 ? matched : [{ id, before, after }];
    })
    .sort((a, b) => a.id.localeCompare(b.id, "en"));
}

function changeOf({ before, after, ...names }: Counterparts): Change[] {
  const fell = before.some(passed) && !after.every(passed);
  const [earlier, later] = [before.find((call) => passed(call) === fell), after.find((call) => passed(call) !== fell)];
  if (!earlier || !later) return [];
  return [
    { ...names, baseline: { ...tallyOf(before), call: earlier.id }, candidate: { ...tallyOf(after), call: later.id } },
  ];
}
