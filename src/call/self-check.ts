/** dialbench's account of its own part in a call. */
import type { StreamStatus } from "../../media/index.js";
import { coveredMs, roundMs } from "../record/intervals.js";
import type { CallEvent, CallRecord } from "../record/record.js";
import type { Stall } from "../record/stalls.js";

/** Past this, an ordinary jitter buffer has run dry. */
const MAX_SENDING_LATE_MS = 60;
const MAX_ARRIVAL_ERROR_MS = 20;
/** With more than this of gaps in one turn of the caller's, the agent may have misheard it. */
const MAX_GAPS_MS = 250;
/** Past this, either side's wait for the other may have run out. */
const MAX_STALL_MS = 2000;
/** Past this, an agent may reasonably take the caller to have gone. */
const MAX_THINKING_MS = 10_000;

/** The stalls that are long enough to matter, counted from the call's zero. */
export function stallsIn({ stalls }: StreamStatus, zeroMs: number, tolerance: number): Stall[] {
  return stalls
    .map(({ startMs, endMs, mistimedArrivals }) => ({
      startMs: roundMs(startMs - zeroMs),
      endMs: roundMs(endMs - zeroMs),
      heldUpSending: endMs - startMs > MAX_SENDING_LATE_MS * tolerance,
      mistimedArrivals: mistimedArrivals && endMs - startMs > MAX_ARRIVAL_ERROR_MS * tolerance,
    }))
    .filter(({ heldUpSending, mistimedArrivals }) => heldUpSending || mistimedArrivals);
}

/** A call is disturbed when its course may have changed. A stall that can only have put out a figure costs that turn. */
export function selfCheck(
  { engine, pacingErrorMs: pacing }: StreamStatus,
  { stalls, events, thinkingMs }: { stalls: Stall[]; events: readonly CallEvent[]; thinkingMs: number[] },
  tolerance: number,
): NonNullable<CallRecord["harness"]> {
  const pacingErrorMs = { p99: roundMs(pacing.p99), max: roundMs(pacing.max) };
  const gaps = stalls.filter(({ heldUpSending }) => heldUpSending);
  const turns = events.filter((event) => event.type === "speech" || event.type === "dtmf");
  const gapsMs = Math.max(0, ...turns.map((turn) => (turn.speaker === "caller" ? coveredMs(turn, gaps) : 0)));
  const slowestMs = Math.max(0, ...thinkingMs);
  const causes = [
    pacing.max > MAX_STALL_MS * tolerance && `its packets were up to ${Math.round(pacing.max)} ms late`,
    gapsMs > MAX_GAPS_MS * tolerance && `it left ${Math.round(gapsMs)} ms of gaps in a turn of the caller's`,
    slowestMs > MAX_THINKING_MS * tolerance && `the caller took ${(slowestMs / 1000).toFixed(1)} s to begin a turn`,
  ].filter(Boolean);
  return {
    engine,
    pacingErrorMs,
    thinkingMs,
    ...(stalls.length > 0 && { stalls }),
    ...(causes.length > 0 && { disturbed: causes.join(", and ") }),
  };
}
