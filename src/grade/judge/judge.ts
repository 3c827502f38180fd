/** Lets a language model decide the assertions that have `judge`. */

import { z } from "zod";
import { HarnessError } from "../../input/errors.js";
import { askFor } from "../../providers/model/structured.js";
import { type ChatModel, noUsage } from "../../providers/model/types.js";
import { mayPass } from "../../record/ending.js";
import type { AssertionGrade, CallRecord, Grade, Usage } from "../../record/record.js";
import { type Assertion, ruleNameOf } from "../../scenario/assertion.js";
import { describeUnheard, transcriptOf } from "../evidence/transcript.js";
import { guessesBehind } from "../guesses.js";
import { type Finding, ungraded } from "../rule.js";
import { judgePrompt } from "./prompt.js";

/** About 60,000 tokens. A longer record is not shortened, since the part left out might decide the verdict. */
const MAX_PROMPT_CHARACTERS = 200_000;
const MAX_REASON_CHARACTERS = 1000;
const TIMEOUT_MS = 120_000;

/** The verdict comes last, to be written after its reasons. Some servers refuse a schema with limits such as `minItems`. */
const answer = z.object({
  reason: z.string(),
  evidence: z.array(z.number()).refine((events) => events.length > 0, "cites no event"),
  restsOnNoToolCall: z.boolean(),
  verdict: z.enum(["pass", "fail"]),
});

export interface JudgeOptions {
  /** Another call of this run showed that the agent's tool calls reach us. */
  toolCallsReachUs?: boolean;
  /** Leaves whatever has yet to be judged `ungraded`. */
  signal?: AbortSignal | undefined;
}

interface JudgeContext extends JudgeOptions {
  record: CallRecord;
  policy: string | undefined;
  model: ChatModel;
  usage: Usage;
}

/** Takes the grade that `gradeCall` gave, and returns a new one. A judge that fails makes its assertion `ungraded`. */
export async function applyJudge(
  grade: Grade,
  record: CallRecord,
  scenario: { assertions: readonly Assertion[] },
  policy: string | undefined,
  model: ChatModel,
  options: JudgeOptions = {},
): Promise<Grade> {
  const judged = new Map(scenario.assertions.filter(({ judge }) => judge).map((each) => [each.id, each]));
  if (judged.size === 0) return grade;
  if (!mayPass(record, true)) {
    const why = ungraded(`The judge was not asked: the agent never spoke, or the call failed (${record.end.reason}).`);
    const explained = (byRule: AssertionGrade) => {
      const assertion = judged.get(byRule.id);
      return assertion && !ruleNameOf(assertion) ? { ...byRule, ...why } : byRule;
    };
    return { ...grade, assertions: grade.assertions.map(explained) };
  }

  const context = { ...options, record, policy, model, usage: noUsage(model) };
  const assertions: AssertionGrade[] = [];
  for (const byRule of grade.assertions) {
    const assertion = judged.get(byRule.id);
    assertions.push(assertion ? await decide(assertion, byRule, context) : byRule);
  }
  return { ...grade, passed: assertions.every(({ verdict }) => verdict === "pass"), judge: context.usage, assertions };
}

async function decide(assertion: Assertion, byRule: AssertionGrade, context: JudgeContext): Promise<AssertionGrade> {
  const { id, verdict, reason, evidence } = byRule;
  const rule = ruleNameOf(assertion) ? { verdict, reason, evidence } : undefined;
  let finding = await ask(assertion, context);
  const gap = finding.verdict === "pass" && gapInEvidence(assertion, rule, context.record);
  if (gap) finding = doubted(finding, gap);
  const disagreement = finding.verdict !== "ungraded" && verdict !== "ungraded" && finding.verdict !== verdict;
  const guesses = finding.verdict === "pass" ? undefined : excusedBy(assertion, byRule, finding, context.record);
  return {
    id,
    ...finding,
    ...(guesses && { guesses }),
    decidedBy: "judge",
    ...(rule && { rule }),
    ...(disagreement && { disagreement }),
  };
}

/** Where only the judge found fault, nothing says what kind of fault, so a rule that also checks an order, a count or a read-back excuses none. */
function excusedBy(assertion: Assertion, byRule: AssertionGrade, judged: Finding, record: CallRecord) {
  if (byRule.verdict === "fail" || judged.verdict !== "fail") return byRule.guesses;
  const { order, readsBack, times, before } = assertion;
  return order || readsBack || before || times !== undefined ? undefined : guessesBehind(assertion, Infinity, record);
}

async function ask(assertion: Assertion, context: JudgeContext): Promise<Finding> {
  const { record, policy, model, usage, signal } = context;
  const messages = judgePrompt(record, policy, assertion);
  const length = messages.reduce((sum, { content }) => sum + content.length, 0);
  if (length > MAX_PROMPT_CHARACTERS) {
    return ungraded(
      `The record is too long to judge: ${length} characters, against a limit of ${MAX_PROMPT_CHARACTERS}.`,
    );
  }
  let given: z.infer<typeof answer>;
  try {
    given = await askFor(model, "verdict", answer, { messages, timeoutMs: TIMEOUT_MS, usage, signal });
  } catch (error) {
    if (signal?.aborted) return ungraded("dialbench was stopped before the judge had answered.");
    if (!(error instanceof HarnessError)) throw error;
    return ungraded(`The judge gave no verdict: ${error.message}`);
  }
  const missing = given.evidence.find((index) => record.events[index] === undefined);
  if (missing !== undefined) return ungraded(`The judge cited event ${missing}, which the record does not have.`);

  const finding = {
    verdict: given.verdict,
    reason: given.reason.trim().slice(0, MAX_REASON_CHARACTERS) || "The judge gave no reason.",
    evidence: [...new Set(given.evidence)].sort((a, b) => a - b),
  };
  if (given.restsOnNoToolCall && record.unreadToolCalls) return doubted(finding, "A tool call could not be read.");
  // As with the rules, an agent whose tool calls never arrive can fail for that, unless it is declared to send none.
  const toolsSeen = context.toolCallsReachUs || record.events.some(({ type }) => type === "tool");
  const blind = given.restsOnNoToolCall && !toolsSeen && (given.verdict === "pass" || record.agent.tools === "none");
  return blind ? doubted(finding, "Nothing shows that this agent's tool calls reach dialbench.") : finding;
}

/** Missing evidence never passes, whoever decides. Words that were found in the transcript need no more of it. */
function gapInEvidence(assertion: Assertion, rule: Finding | undefined, record: CallRecord): string | undefined {
  if (assertion.says || rule?.verdict === "pass") return undefined;
  if (rule?.verdict === "ungraded") return rule.reason;
  const { unheard } = transcriptOf(record, "agent", "speech");
  return unheard.length > 0 ? `The agent's ${describeUnheard(unheard)}.` : undefined;
}

function doubted(finding: Finding, why: string): Finding {
  return { ...finding, verdict: "ungraded", reason: `${why} The judge said ${finding.verdict}: ${finding.reason}` };
}
