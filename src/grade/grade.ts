/** Grades a call from its record alone. */

import { ENGLISH, isEnglish, languageName } from "../input/language.js";
import { type ChatModel, noUsage } from "../providers/model/types.js";
import { agentWasHeard, brokeOff, connected, mayPass, wasCut } from "../record/ending.js";
import { type AssertionGrade, type CallRecord, type Grade, isInText } from "../record/record.js";
import type { Assertion } from "../scenario/assertion.js";
import type { Facts } from "../scenario/script.js";
import { evidenceOf } from "./evidence/evidence.js";
import type { FindingsContext } from "./findings/index.js";
import { guessesBehind } from "./guesses.js";
import { type Finding, ungraded } from "./rule.js";
import { type RuleInput, ruleOf } from "./rules/index.js";
import type { Query } from "./rules/sql.js";
import { allowingForUnreadCalls } from "./unread-calls.js";

export const DEFAULT_TOOL_TIME_UNCERTAINTY_MS = 250;

export interface GradeContext extends FindingsContext {
  /** Runs a query on the record's final state. */
  query?: Query;
  /** Asked only about a sentence that may or may not be a claim. */
  adviser?: ChatModel | undefined;
}

export async function gradeCall(
  record: CallRecord,
  scenario: { assertions: Assertion[]; caller: { facts: Facts } },
  context: GradeContext,
): Promise<Grade> {
  const evidence = evidenceOf(record, scenario.caller.facts, context);
  const adviser = context.adviser && { model: context.adviser, usage: noUsage(context.adviser) };
  const assertions: AssertionGrade[] = [];
  for (const assertion of scenario.assertions) {
    const finding = connected(record)
      ? allowingForTheCall(
          await applyRule({ assertion, record, evidence, query: context.query, pack: context.pack, adviser }),
          record,
        )
      : ungraded(`The call never connected (${record.end.reason}).`);
    const { verdict, reason } = finding;
    const guesses = guessesBehind(assertion, finding.openUntilMs, record);
    assertions.push({
      id: assertion.id,
      verdict,
      reason,
      evidence: finding.evidence,
      ...(guesses && { guesses }),
      decidedBy: "rule",
    });
  }
  const passed = mayPass(record, assertions.length > 0) && assertions.every(({ verdict }) => verdict === "pass");
  return { passed, gradedAt: new Date().toISOString(), ...(adviser && { adviser: adviser.usage }), assertions };
}

async function applyRule(input: RuleInput): Promise<Finding> {
  const rule = ruleOf(input.assertion);
  if (!rule) return ungraded("Only a judge can decide this assertion, and none was named.");
  if (rule.needsPhoneLine && isInText(input.record)) {
    return ungraded("The call was in text, and this rule needs a phone line.");
  }
  const { language = ENGLISH } = input.record;
  if (rule.needsEnglish && !isEnglish(language)) {
    return ungraded(`The call was in ${languageName(language)}, and this rule understands only English.`);
  }
  return allowingForUnreadCalls(await rule.grade(rule.wanted, input), input.assertion, input.record);
}

/** A call that ended early, or in which the agent was mute, proves less than its events suggest. */
function allowingForTheCall(finding: Finding, record: CallRecord): Finding {
  const doubted = (why: string): Finding => ({ ...finding, verdict: "ungraded", reason: `${why} ${finding.reason}` });
  const endedEarly = wasCut(record) || brokeOff(record);
  if (endedEarly && (finding.verdict === "pass" || (finding.verdict === "fail" && finding.provisional))) {
    const what = brokeOff(record) ? "The conversation broke off" : "dialbench ended the call early";
    return doubted(`${what} (${record.end.reason}). Until then:`);
  }
  if (finding.verdict === "pass" && !agentWasHeard(record)) return doubted("The agent never spoke, so nothing passes.");
  return finding;
}
