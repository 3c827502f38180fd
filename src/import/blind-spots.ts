/** What a capture or a recording cannot show is no pass, and no fault of the agent's either. */
import { type CallRecord, type Grade, isOverheard, isRecording } from "../record/record.js";
import { type Assertion, type RuleName, ruleNameOf } from "../scenario/assertion.js";

/** The rules that read signalling or key events. */
const SIGNALLED: (RuleName | undefined)[] = ["transferredTo", "hungUpBy", "digitsReceived"];
/** The rules that rest on nothing that the caller said. */
const WITHOUT_CALLER: (RuleName | undefined)[] = [...SIGNALLED, "says", "heldAtMost"];

export function allowingForTheFile(grade: Grade, record: CallRecord, assertions: readonly Assertion[]): Grade {
  if (!isOverheard(record)) return grade;
  const graded = grade.assertions.map((each) => {
    const assertion = assertions.find(({ id }) => id === each.id);
    const reason = assertion && blindSpotOf(assertion, record);
    return reason ? { ...each, verdict: "ungraded" as const, reason, evidence: [] } : each;
  });
  return { ...grade, passed: grade.passed && graded.every(({ verdict }) => verdict === "pass"), assertions: graded };
}

function blindSpotOf(assertion: Assertion, record: CallRecord): string | undefined {
  const rule = ruleNameOf(assertion);
  const { unheard = [] } = record;
  if (unheard.includes("agent")) return "The file lacks the agent's audio.";
  if (unheard.includes("caller") && !WITHOUT_CALLER.includes(rule)) return "The file lacks the caller's audio.";
  if (!isRecording(record)) return undefined;
  const needsWire = assertion.metric?.some((expression) => /^\s*(answer|timeToFirst|loss|jitter|mos)/.test(expression));
  return SIGNALLED.includes(rule) || needsWire
    ? "A recording has no signalling and no packets to show this."
    : undefined;
}
