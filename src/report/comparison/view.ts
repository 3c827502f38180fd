/** A comparison, with the two conversations behind each scenario that changed. */
import { InputError } from "../../input/errors.js";
import type { Change } from "../../stats/changes.js";
import { compareRuns } from "../../stats/comparison.js";
import type { Entry } from "../../stats/entries.js";
import { verdictOf } from "../../stats/outcome.js";
import { reasonsOf } from "../reasons.js";
import type { ChangeView, ComparisonView } from "../views.js";
import { align } from "./alignment.js";

/** For each kind of change. Further scenarios are listed without their conversations. */
const MAX_ALIGNED = 100;

export function comparisonView(baseline: Entry, candidate: Entry, options: { allowMixed?: boolean }): ComparisonView {
  const comparison = compareRuns(baseline, candidate, options);
  const byId = ({ records }: Entry) => new Map(records.map((record) => [record.id, record]));
  const [earlier, later] = [byId(baseline), byId(candidate)];
  const viewOf = (change: Change, index: number): ChangeView[] => {
    const [before, after] = [earlier.get(change.baseline.call), later.get(change.candidate.call)];
    if (!before || !after) return [];
    return [
      {
        ...change,
        baseline: { ...change.baseline, verdict: verdictOf(before), reasons: reasonsOf(before) },
        candidate: { ...change.candidate, verdict: verdictOf(after), reasons: reasonsOf(after) },
        ...(index < MAX_ALIGNED ? align(before, after) : { turns: [], partsAt: null }),
      },
    ];
  };
  return {
    ...comparison,
    newlyFailing: comparison.newlyFailing.flatMap(viewOf),
    newlyPassing: comparison.newlyPassing.flatMap(viewOf),
    flaky: comparison.flaky.flatMap(viewOf),
  };
}

/** The comparison that a report offers, or nothing where the two have no graded scenario in common. */
export function comparisonIfAny(baseline: Entry, candidate: Entry): ComparisonView | undefined {
  try {
    return comparisonView(baseline, candidate, { allowMixed: true });
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}
