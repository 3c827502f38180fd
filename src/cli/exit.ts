/** Exit codes, and stopping on request. */

import { isUnscored } from "../record/ending.js";
import type { CallRecord } from "../record/record.js";
import type { ThresholdResult } from "../record/thresholds.js";
import { causeOf, verdictOf } from "../stats/summary.js";

export const EXIT = { passed: 0, failed: 1, badInput: 2, harnessFailed: 3, interrupted: 130 } as const;

const NOT_THE_AGENTS: unknown[] = ["harness", "caller", "judge"];

/** Of several attempts at one call, the last decides. */
export function exitCodeOf(attempts: readonly CallRecord[], thresholds: readonly ThresholdResult[]): number {
  const keyOf = ({ id, agent, scenario, conditions }: CallRecord) =>
    scenario ? JSON.stringify([agent.name, scenario.id, scenario.repeat, conditions]) : id;
  const records = [...new Map(attempts.map((record) => [keyOf(record), record])).values()];
  if (records.some(({ end }) => end.reason === "harness-error")) return EXIT.harnessFailed;
  const passed =
    thresholds.length > 0
      ? thresholds.every((threshold) => threshold.passed)
      : records.length > 0 && records.every((record) => verdictOf(record) === "pass" || isUnscored(record));
  if (passed) return EXIT.passed;
  const missed = records.filter((record) => verdictOf(record) !== "pass");
  const allOurs = missed.length > 0 && missed.every((record) => NOT_THE_AGENTS.includes(causeOf(record)));
  return allOurs ? EXIT.harnessFailed : EXIT.failed;
}

/** npm passes on a Ctrl-C that the terminal has already delivered, so two within this time are one. */
const ECHO_MS = 500;

/** Aborts on the first Ctrl-C or SIGTERM, so that calls can be hung up. A second one ends the process at once. */
export function stopSignal(): AbortSignal {
  const stop = new AbortController();
  let firstMs: number | undefined;
  const onSignal = () => {
    firstMs ??= performance.now();
    if (performance.now() - firstMs > ECHO_MS) process.exit(EXIT.interrupted);
    stop.abort();
  };
  process.on("SIGINT", onSignal).on("SIGTERM", onSignal);
  return stop.signal;
}
