/** Which figures a stall of dialbench's own may have put out. docs/measurement.md gives the rules. */
import { z } from "zod";
import type { Interval } from "./intervals.js";

/** A time for which dialbench stood still. */
export const stall = z.looseObject({
  startMs: z.number(),
  endMs: z.number(),
  /** Our audio was late enough for the agent to have waited for it. */
  heldUpSending: z.boolean(),
  /** What arrived meanwhile was timed late, since no kernel had stamped it. */
  mistimedArrivals: z.boolean(),
});

export type Stall = z.infer<typeof stall>;

/** How the reason begins when an assertion is ungraded for want of a turn's figures. */
export const UNTIMED_TURN = "dialbench could not time a turn";

/** A sample lies up to a packet after that packet's time, and a backlog takes a moment to clear. */
const MARGIN_MS = 40;
/** The stall of a late first packet begins this soon after the answer. */
const AT_ANSWER_MS = 60;

const stoodStill = ({ startMs, endMs }: Stall, when: string) =>
  `it stood still for ${Math.round(endMs - startMs)} ms ${when}`;

/** Audio that piled up in a stall is played out for as long again. */
function mistiming(stalls: readonly Stall[], moments: readonly number[]): Stall | undefined {
  return stalls.find(
    ({ mistimedArrivals, startMs, endMs }) =>
      mistimedArrivals && moments.some((atMs) => atMs >= startMs && atMs <= 2 * endMs - startMs + MARGIN_MS),
  );
}

/** An agent that began to speak before a stall was over cannot have been waiting for what the stall held up. */
function holdingUp(stalls: readonly Stall[], wait: Interval): Stall[] {
  return stalls.filter(
    ({ heldUpSending, endMs }) => heldUpSending && endMs >= wait.startMs - MARGIN_MS && endMs <= wait.endMs,
  );
}

/** Why the wait from a turn's end to its reply may be off, if it may. `onsetsMs` has each stretch of the reply. */
export function doubtAboutReply(stalls: readonly Stall[], turnEndMs: number, onsetsMs: readonly number[]) {
  const mistimed = mistiming(stalls, onsetsMs);
  if (mistimed) return stoodStill(mistimed, "as the agent began to speak");
  const [heldUp] = holdingUp(stalls, { startMs: turnEndMs, endMs: onsetsMs[0] ?? -Infinity });
  return heldUp && stoodStill(heldUp, "while the agent listened for the end of the turn");
}

/** A greeting waits for nothing of ours but the ACK and the first packet. */
export function doubtAboutGreeting(stalls: readonly Stall[], answerMs: number, onsetMs: number) {
  const mistimed = mistiming(stalls, [answerMs, onsetMs]);
  if (mistimed) return stoodStill(mistimed, "between the answer and the greeting");
  const wait = { startMs: answerMs, endMs: Math.max(onsetMs, answerMs + MARGIN_MS) };
  const heldUp = holdingUp(stalls, wait).find(({ startMs }) => startMs <= answerMs + AT_ANSWER_MS);
  return heldUp && stoodStill(heldUp, "when the call was answered");
}

/** Whether the time that the agent took to stop, once the caller spoke over it, may be off. */
export function isStopInDoubt(stalls: readonly Stall[], overlap: Interval): boolean {
  return mistiming(stalls, [overlap.endMs]) !== undefined || holdingUp(stalls, overlap).length > 0;
}
