/** How one call came out, and whose doing that was. */
import { type AssertionGrade, brokeOff, type CallRecord, type EndReason } from "../call/record.js";
import { type Assertion, RULES } from "../scenario/assertion.js";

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

/** Transfers, hang-ups and keys are things done, like tool calls. Holds and metrics are how the talk went. */
const CAUSE_OF_RULE: Record<(typeof RULES)[number], Cause> = {
  neverSays: "disclosure",
  claim: "sayDo",
  order: "order",
  calls: "toolEvidence",
  neverCalls: "toolEvidence",
  sql: "toolEvidence",
  transferredTo: "toolEvidence",
  hungUpBy: "toolEvidence",
  digitsReceived: "toolEvidence",
  says: "otherSpeech",
  heldAtMost: "otherSpeech",
  metric: "otherSpeech",
};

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

/** `null` for a call that passed. An assertion that could not be graded is the cause only where none failed. */
export function causeOf(record: CallRecord, scenario?: Pick<ScenarioOutline, "assertions">): Cause | null {
  if (passed(record)) return null;
  if (record.harness?.disturbed || cutShort(record.end)) return "harness";
  if (!connected(record)) return "connect";
  if (record.caller?.spoiled) return "caller";
  if (!record.grade) return "judge";

  const causeOfAssertion = ({ id, verdict, decidedBy }: AssertionGrade): Cause => {
    const assertion = scenario?.assertions?.find((each) => each.id === id);
    const rule = RULES.find((name) => assertion?.[name] !== undefined);
    if (verdict === "ungraded" && (decidedBy === "judge" || (assertion && !rule))) return "judge";
    return rule ? CAUSE_OF_RULE[rule] : "otherSpeech";
  };
  const decisive = verdictOf(record);
  if (decisive === "ungraded" && !agentWasHeard(record)) return "otherSpeech";
  const causes = record.grade.assertions.filter(({ verdict }) => verdict === decisive).map(causeOfAssertion);
  return CAUSES.find((cause) => causes.includes(cause)) ?? "otherSpeech";
}

/** The attempt put the agent to a fair test and has a verdict. An agent that stays mute has had its test. */
export function isValid(record: CallRecord): boolean {
  if (record.caller?.spoiled) return false;
  const cause = causeOf(record);
  if (cause === "harness" || cause === "connect" || cause === "judge") return false;
  return verdictOf(record) !== "ungraded" || !agentWasHeard(record);
}

/** The outcome is the agent's own: dialbench, its caller and its judge all did their part. */
export function isAgentsOwn(record: CallRecord, scenario?: ScenarioOutline): boolean {
  const cause = causeOf(record, scenario);
  return !record.caller?.spoiled && cause !== "harness" && cause !== "judge";
}
