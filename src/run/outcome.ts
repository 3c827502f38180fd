/** How a run came out as a whole, which the command line turns into its exit code. */
import { isGradable, isUnscored, mayPass } from "../record/ending.js";
import { gapInFigure } from "../record/measurements.js";
import type { CallRecord } from "../record/record.js";
import type { ThresholdResult } from "../record/thresholds.js";
import { attemptsOf } from "../stats/attempts.js";
import { type Cause, causeOf, passed } from "../stats/outcome.js";
import type { RunFile } from "../stats/run-file.js";

export type RunOutcome = "passed" | "failed" | "harnessFailed" | "interrupted";

const NOT_THE_AGENTS: (Cause | null)[] = ["harness", "caller", "judge"];

/** A call that could not be graded has missed only if it never came to a whole conversation. */
export const missed = (record: CallRecord): boolean =>
  isGradable(record) ? !passed(record) && !isUnscored(record) : !mayPass(record, true);

/** Of several attempts at one call, the last decides. */
export function outcomeOf(
  attempts: readonly CallRecord[],
  thresholds: readonly ThresholdResult[],
  status: RunFile["status"] = "finished",
): RunOutcome {
  if (status !== "finished") return status === "capped" ? "failed" : "interrupted";
  const { last } = attemptsOf(attempts);
  if (last.some(({ end }) => end.reason === "harness-error")) return "harnessFailed";
  const misses = last.filter(missed);
  const met = thresholds.length > 0 ? thresholds.every((each) => each.passed) : last.length > 0 && misses.length === 0;
  if (met) return "passed";
  const allOurs = misses.length > 0 && misses.every((record) => NOT_THE_AGENTS.includes(causeOf(record)));
  // Where dialbench disturbed every call of a load run, its thresholds went unmeasured.
  const noneTimed = last.length > 0 && last.every(({ load, harness }) => load && harness?.disturbed);
  const wentUntimed = ({ threshold, actual }: ThresholdResult) =>
    (actual === null || threshold.includes(".count")) && last.some((record) => gapInFigure(threshold, record));
  const onlyUntimed = thresholds.length > 0 && thresholds.every((each) => each.passed || wentUntimed(each));
  return allOurs || noneTimed || onlyUntimed ? "harnessFailed" : "failed";
}
