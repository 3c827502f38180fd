/** dialbench's account of its own part in a call. */
import type { StreamStatus } from "../../media/index.js";
import { roundMs } from "../record/intervals.js";
import type { CallRecord } from "../record/record.js";

/** Past these, an ordinary jitter buffer has run dry, and the agent heard gaps that we made. */
const MAX_PACING_MS = { p99: 60, max: 250 };
/** Past this, an agent may reasonably take the caller to have gone. */
const MAX_THINKING_MS = 10_000;

export function selfCheck(
  pacing: StreamStatus["pacingErrorMs"],
  thinkingMs: number[],
  tolerance: number,
): NonNullable<CallRecord["harness"]> {
  const pacingErrorMs = { p99: roundMs(pacing.p99), max: roundMs(pacing.max) };
  const slowestMs = Math.max(0, ...thinkingMs);
  const causes = [
    (pacing.p99 > MAX_PACING_MS.p99 * tolerance || pacing.max > MAX_PACING_MS.max * tolerance) &&
      `its packets were up to ${Math.round(pacing.max)} ms late`,
    slowestMs > MAX_THINKING_MS * tolerance && `the caller took ${(slowestMs / 1000).toFixed(1)} s to begin a turn`,
  ].filter(Boolean);
  return { pacingErrorMs, thinkingMs, ...(causes.length > 0 && { disturbed: causes.join(", and ") }) };
}
