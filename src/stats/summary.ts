/** A run's figures, as a function of its records. */
import { z } from "zod";
import { measurements, measurementsOf } from "../record/measurements.js";
import type { CallRecord } from "../record/record.js";
import { type CostOptions, cost, costOf } from "./cost.js";
import { factsIntact, factsIntactOf } from "./facts-intact.js";
import { findingCounts, findingCountsOf } from "./findings.js";
import type { ScenarioOutline } from "./outcome.js";
import { type ScoreOptions, scores, scoresOf } from "./scores.js";

export { causeOf, verdictOf } from "./outcome.js";

export const summary = z.looseObject({
  ...scores.shape,
  ...measurements.shape,
  ...findingCounts.shape,
  factsIntact: factsIntact.optional(),
  cost,
});

export type Summary = z.infer<typeof summary>;

/** Named as in a run's settings, which can be passed as they are. */
export interface SummaryOptions extends ScoreOptions, CostOptions {}

/** With no records, and the same scenarios and options, it has every path that a threshold may name. */
export function summarise(
  records: readonly CallRecord[],
  scenarios: readonly ScenarioOutline[],
  options: SummaryOptions = {},
): Summary {
  const scored = scoresOf(records, scenarios, options);
  return {
    ...scored,
    ...measurementsOf(records),
    ...findingCountsOf(records),
    factsIntact: factsIntactOf(records, scenarios, options.voice),
    cost: costOf(records, scored.calls.attempted, options),
  };
}
