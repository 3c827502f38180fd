/** How one call came out, and whose doing that was. */

import { ruleOf } from "../grade/rules/index.js";
import { type AssertionGrade, brokeOff, type CallRecord, type EndReason } from "../record/record.js";
import { failureOf } from "../record/tool-failure.js";
import type { Assertion } from "../scenario/assertion.js";

/** A miss has the first of these that applies. */
export const CAUSES = [
  "harness",
  "connect",
  "caller",
  "judge",
  "disclosure",
  "sayDo",
  "order",
  "toolEvidence",
  "otherSpeech",
] as const;

export type Cause = (typeof CAUSES)[number];

export interface ScenarioOutline {
  id: string;
  group?: string | undefined;
  assertions?: readonly Assertion[];
}

const NO_AUDIO_PATH: readonly EndReason[] = ["bad-sdp", "no-rtp", "no-ack", "srtp-failed"];

/** A call that never connected has failed; otherwise it takes a failed assertion. */
export function verdictOf({ grade, connection, end }: CallRecord): "pass" | "fail" | "ungraded" {
  if (grade?.passed) return "pass";
  if (grade?.assertions.some(({ verdict }) => verdict === "fail")) return "fail";
  if (cutShort(end)) return "ungraded";
  if (brokeOff({ connection, end })) return "fail";
  return connection.status !== "answered" || grade?.assertions.length === 0 ? "fail" : "ungraded";
}

export const passed = (record: CallRecord): boolean => verdictOf(record) === "pass";

export const cutShort = ({ reason }: CallRecord["end"]): boolean =>
  reason === "interrupted" || reason === "harness-error";

/** The call was answered and a path for its audio was set up, or its chat endpoint answered to the end. */
export function connected({ connection, end }: CallRecord): boolean {
  return connection.status === "answered" && !NO_AUDIO_PATH.includes(end.reason) && !brokeOff({ connection, end });
}

export function agentWasHeard({ events }: CallRecord): boolean {
  return events.some((event) => event.type === "transfer" || event.speaker === "agent");
}

/** An imported call that no scenario was given for. It is neither a pass nor a miss. */
export const isUnscored = ({ source, scenario }: CallRecord): boolean => source !== undefined && !scenario;

const missesOf = ({ grade }: CallRecord) => grade?.assertions.filter(({ verdict }) => verdict !== "pass") ?? [];

/** The misses that none of the caller's guesses could have caused. */
const unexcusedMisses = (record: CallRecord) => missesOf(record).filter(({ guesses }) => !guesses?.length);

/** The call missed, and the caller's guesses could have caused all that went wrong. */
export function missedByGuess(record: CallRecord): boolean {
  return missesOf(record).length > 0 && unexcusedMisses(record).length === 0;
}

/** The attempt says nothing about the agent because of what the caller did, so it may be placed again. */
export const spoiledByCaller = (record: CallRecord): boolean =>
  Boolean(record.caller?.spoiled) || missedByGuess(record);

/** The verdict that is left when the misses that a guess could have caused are set aside. */
function unexcusedVerdict(record: CallRecord): ReturnType<typeof verdictOf> {
  const misses = unexcusedMisses(record);
  if (misses.length === 0) return verdictOf(record);
  return misses.some(({ verdict }) => verdict === "fail") ? "fail" : "ungraded";
}

const succeededIn = ({ events }: CallRecord, tool: string) =>
  events.some((event) => event.type === "tool" && event.name === tool && failureOf(event) === undefined);

/** `null` for a call that is no miss. An assertion that could not be graded is the cause only where none failed. */
export function causeOf(record: CallRecord, scenario?: Pick<ScenarioOutline, "assertions">): Cause | null {
  if (passed(record) || isUnscored(record)) return null;
  if (record.harness?.disturbed || cutShort(record.end)) return "harness";
  if (!connected(record)) return "connect";
  if (spoiledByCaller(record)) return "caller";
  if (!record.grade) return "judge";

  const causeOfAssertion = ({ id, verdict, decidedBy }: AssertionGrade): Cause => {
    const assertion = scenario?.assertions?.find((each) => each.id === id);
    const rule = assertion && ruleOf(assertion);
    if (verdict === "ungraded" && (decidedBy === "judge" || (assertion && !rule))) return "judge";
    // With no call to read back, the agent left something undone, and misstated nothing.
    if (assertion?.readsBack && !succeededIn(record, assertion.readsBack.tool)) return "toolEvidence";
    return rule?.cause ?? "otherSpeech";
  };
  const decisive = unexcusedVerdict(record);
  if (decisive === "ungraded" && !agentWasHeard(record)) return "otherSpeech";
  const causes = unexcusedMisses(record)
    .filter(({ verdict }) => verdict === decisive)
    .map(causeOfAssertion);
  return CAUSES.find((cause) => causes.includes(cause)) ?? "otherSpeech";
}

/** The attempt put the agent to a fair test and has a verdict. An agent that stays mute has had its test. */
export function isValid(record: CallRecord): boolean {
  if (spoiledByCaller(record) || isUnscored(record)) return false;
  const cause = causeOf(record);
  if (cause === "harness" || cause === "connect" || cause === "judge") return false;
  return unexcusedVerdict(record) !== "ungraded" || !agentWasHeard(record);
}

/** The outcome is the agent's own: dialbench, its caller and its judge all did their part. */
export function isAgentsOwn(record: CallRecord, scenario?: ScenarioOutline): boolean {
  const cause = causeOf(record, scenario);
  return !spoiledByCaller(record) && !isUnscored(record) && cause !== "harness" && cause !== "judge";
}
