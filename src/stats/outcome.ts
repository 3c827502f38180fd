/** One call's verdict, and the cause of a miss. */

import { ruleOf } from "../grade/rules/index.js";
import { agentWasHeard, brokeOff, connected, isUnscored, spoiledByCaller, wasCut } from "../record/ending.js";
import type { AssertionGrade, CallRecord } from "../record/record.js";
import { UNTIMED_TURN } from "../record/stalls.js";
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

type Assertions = Pick<ScenarioOutline, "assertions">;

/** A call that never connected or broke off has failed; otherwise it takes a failed assertion. */
export function verdictOf(record: CallRecord): "pass" | "fail" | "ungraded" {
  const { grade } = record;
  if (grade?.passed) return "pass";
  if (hasFailedAssertion(record)) return "fail";
  if (wasCut(record)) return "ungraded";
  return !connected(record) || brokeOff(record) || grade?.assertions.length === 0 ? "fail" : "ungraded";
}

export const passed = (record: CallRecord): boolean => verdictOf(record) === "pass";

const hasFailedAssertion = ({ grade }: CallRecord) => grade?.assertions.some(({ verdict }) => verdict === "fail");

/** The line is all that is known to have failed. */
export const lineFailed = (record: CallRecord): boolean =>
  !connected(record) || (brokeOff(record) && !hasFailedAssertion(record));

/** The misses that none of the caller's guesses could have caused. */
const unexcusedMisses = ({ grade }: CallRecord) =>
  grade?.assertions.filter(({ verdict, guesses }) => verdict !== "pass" && !guesses?.length) ?? [];

/** The verdict that is left when the misses that a guess could have caused are set aside. */
function unexcusedVerdict(record: CallRecord): ReturnType<typeof verdictOf> {
  const misses = unexcusedMisses(record);
  if (misses.length === 0) return verdictOf(record);
  return misses.some(({ verdict }) => verdict === "fail") ? "fail" : "ungraded";
}

const succeededIn = ({ events }: CallRecord, tool: string) =>
  events.some((event) => event.type === "tool" && event.name === tool && failureOf(event) === undefined);

/** `null` for a call that is no miss. An assertion that could not be graded is the cause only where none failed. */
export function causeOf(record: CallRecord, scenario?: Assertions): Cause | null {
  if (passed(record) || isUnscored(record)) return null;
  if (record.harness?.disturbed || wasCut(record)) return "harness";
  if (lineFailed(record)) return "connect";
  if (spoiledByCaller(record)) return "caller";
  if (!record.grade) return "judge";
  if (unexcusedVerdict(record) === "ungraded" && !agentWasHeard(record)) return "otherSpeech";
  const [first] = assertionsBehind(record, scenario);
  return first ? causeOfAssertion(first, record, scenario) : "otherSpeech";
}

/** The assertions that decided a miss, beginning with the one that gives it its cause. */
export function assertionsBehind(record: CallRecord, scenario?: Assertions): AssertionGrade[] {
  const decisive = unexcusedVerdict(record);
  const rank = (grade: AssertionGrade) => CAUSES.indexOf(causeOfAssertion(grade, record, scenario));
  return unexcusedMisses(record)
    .filter(({ verdict }) => verdict === decisive)
    .sort((a, b) => rank(a) - rank(b));
}

function causeOfAssertion(
  { id, verdict, decidedBy, reason }: AssertionGrade,
  record: CallRecord,
  scenario?: Assertions,
): Cause {
  if (verdict === "ungraded" && reason.startsWith(UNTIMED_TURN)) return "harness";
  const assertion = scenario?.assertions?.find((each) => each.id === id);
  const rule = assertion && ruleOf(assertion);
  if (verdict === "ungraded" && (decidedBy === "judge" || (assertion && !rule))) return "judge";
  // With no call to read back, the agent left something undone, and misstated nothing.
  if (assertion?.readsBack && !succeededIn(record, assertion.readsBack.tool)) return "toolEvidence";
  return rule?.cause ?? "otherSpeech";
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
