/** The one place that says whose fault a call's ending was, whether the call counts, and whether it is placed again. */
import { type CallRecord, type EndReason, isInText } from "./record.js";

export type Fault = "agent" | "caller" | "network" | "dialbench";

/**
 * How far the conversation came.
 * - `whole`: one side ended it.
 * - `unfinished`: the line worked, but the conversation led nowhere. The assertions decide, if there are any.
 * - `broken`: the line failed in the middle, which is always a miss.
 * - `none`: it never began.
 * - `cut`: dialbench stopped it, or its imported file lacks the audio to grade, so it says nothing about the agent.
 */
type Course = "whole" | "unfinished" | "broken" | "none" | "cut";

const ENDINGS: Record<EndReason, [Course, Fault | null]> = {
  finished: ["whole", null],
  "hung-up": ["whole", null],
  transferred: ["whole", null],
  stuck: ["unfinished", "agent"],
  "no-reply": ["unfinished", "agent"],
  "max-duration": ["unfinished", "agent"],
  "silent-rtp": ["unfinished", "agent"],
  "no-speech": ["unfinished", "agent"],
  "endpoint-failed": ["broken", "agent"],
  "media-stopped": ["broken", "network"],
  "session-expired": ["broken", "network"],
  rejected: ["none", "agent"],
  "no-answer": ["none", "agent"],
  "bad-sdp": ["none", "agent"],
  "srtp-failed": ["none", "agent"],
  unreachable: ["none", "network"],
  "no-rtp": ["none", "network"],
  "no-ack": ["none", "network"],
  interrupted: ["cut", "dialbench"],
  "harness-error": ["cut", "dialbench"],
};

function courseOf(record: CallRecord): Course {
  const { reason } = record.end;
  if (record.scenario && record.unheard?.includes("agent")) return "cut";
  // In text, only an endpoint that has stopped answering can use up the time.
  return reason === "max-duration" && isInText(record) ? "broken" : ENDINGS[reason][0];
}

export const wasCut = (record: CallRecord): boolean => courseOf(record) === "cut";

export const brokeOff = (record: CallRecord): boolean => courseOf(record) === "broken";

/** The call was answered, and had a path for its audio or its messages. */
export const connected = (record: CallRecord): boolean =>
  record.connection.status === "answered" && courseOf(record) !== "none";

/** Pressing keys and transferring the call count as much as speech does. */
export const agentWasHeard = ({ events }: CallRecord): boolean =>
  events.some((event) => event.type === "transfer" || event.speaker === "agent");

/** The line worked, and nothing came from the agent. */
export const agentWasMute = (record: CallRecord): boolean =>
  connected(record) &&
  !wasCut(record) &&
  !brokeOff(record) &&
  !agentWasHeard(record) &&
  !record.unheard?.includes("agent");

/** Nothing in how the call went stands in the way of a pass. */
export function mayPass(record: CallRecord, hasAssertions: boolean): boolean {
  const course = courseOf(record);
  const endedWell = course === "whole" || (course === "unfinished" && hasAssertions);
  return endedWell && connected(record) && agentWasHeard(record);
}

/** The call missed, and the caller's guesses could have caused all that went wrong. */
export function missedByGuess(record: CallRecord): boolean {
  const misses = record.grade?.assertions.filter(({ verdict }) => verdict !== "pass") ?? [];
  return misses.length > 0 && misses.every(({ guesses }) => guesses?.length);
}

/** The attempt says nothing about the agent, because of what the caller did. */
export const spoiledByCaller = (record: CallRecord): boolean =>
  Boolean(record.caller?.spoiled) || missedByGuess(record);

/** `null` for a call that ended in the ordinary way. */
export function faultOf(record: CallRecord): Fault | null {
  const [course, fault] = ENDINGS[record.end.reason];
  if (fault === null || course === "cut") return fault;
  if (record.harness?.disturbed) return "dialbench";
  if (course === "unfinished" && spoiledByCaller(record)) return "caller";
  return record.end.by === "agent" ? "agent" : fault;
}

/** An imported call that no scenario was given for. It is neither a pass nor a miss. */
export const isUnscored = ({ source, scenario }: CallRecord): boolean => source !== undefined && !scenario;

/** A scenario's assertions need a transcript, which a load run makes only of its sample. */
export const isGradable = ({ scenario, load }: CallRecord): boolean => !scenario || load?.sampled !== false;

/** The call is a pass or a miss in the agent's score. */
export const isScored = (record: CallRecord): boolean => !wasCut(record) && !isUnscored(record) && isGradable(record);

/**
 * The number of the attempt that is due after this one, if one is. A call that dialbench cut short was no attempt,
 * and keeps its number. `faultHasPassed` says that what cut it short is over, so that it is worth placing again.
 */
export function nextAttempt(last: CallRecord, redials: number, faultHasPassed: boolean): number | undefined {
  const attempt = last.scenario?.attempt ?? 1;
  if (wasCut(last)) return faultHasPassed ? attempt : undefined;
  return spoiledByCaller(last) && attempt <= redials ? attempt + 1 : undefined;
}
