/** Grades a call from its record alone. */

import { type ChatModel, noUsage } from "../providers/model/types.js";
import { type AssertionGrade, brokeOff, type CallRecord, type Grade, isInText } from "../record/record.js";
import type { Assertion } from "../scenario/assertion.js";
import type { Facts } from "../scenario/script.js";
import { toolCallsOf } from "./evidence/tool-calls.js";
import { todayOf, transcriptOf } from "./evidence/transcript.js";
import { guessesBehind } from "./guesses.js";
import { type Evidence, type Finding, ungraded } from "./rule.js";
import { gradeCalls, gradeCount, gradeNeverCalls } from "./rules/calls.js";
import { gradeClaim } from "./rules/claims/claim.js";
import type { Adviser } from "./rules/claims/second-opinion.js";
import { gradeNeverSays } from "./rules/never-says.js";
import { gradeOrder } from "./rules/order.js";
import { gradeReadsBack } from "./rules/reads-back.js";
import { gradeSays } from "./rules/says.js";
import { gradeSql, type Query } from "./rules/sql.js";
import { gradeDigits, gradeHangUp, gradeHold, gradeMetrics, gradeTransfer } from "./rules/telephony.js";

export const DEFAULT_TOOL_TIME_UNCERTAINTY_MS = 250;

export interface GradeContext {
  /** Another call of this run showed that the agent's tool calls reach us. */
  toolCallsReachUs: boolean;
  /** How far off the time of a tool call may be, unless we hosted it. */
  toolTimeUncertaintyMs: number;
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
          applyLineRule(assertion, record) ?? (await applyRule(assertion, evidence, context.query, adviser)),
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
  const tookPlace = connected(record) && agentSpoke(record) && !wasCutShort(record);
  const passed = tookPlace && assertions.every(({ verdict }) => verdict === "pass");
  return { passed, gradedAt: new Date().toISOString(), ...(adviser && { adviser: adviser.usage }), assertions };
}

function evidenceOf(record: CallRecord, facts: Evidence["facts"], context: GradeContext): Evidence {
  const toolCalls = toolCallsOf(record, context.toolTimeUncertaintyMs);
  // An imported transcript holds all of its call's tool calls.
  const isWhole = isInText(record) && record.source !== undefined;
  const toolCallsReachUs = context.toolCallsReachUs || toolCalls.length > 0 || isWhole;
  return {
    agent: transcriptOf(record, "agent", "speech"),
    caller: transcriptOf(record, "caller", "speech"),
    keys: transcriptOf(record, "caller", "dtmf"),
    facts,
    today: todayOf(record),
    todayIsKnown: !isWhole || record.caller?.today !== undefined,
    toolCalls,
    toolCallsReachUs,
    toolsUnseen: record.agent.tools === "none" && !toolCallsReachUs,
  };
}

async function applyRule(
  assertion: Assertion,
  evidence: Evidence,
  query: Query | undefined,
  adviser: Adviser | undefined,
): Promise<Finding> {
  const { says, neverSays, until, calls, times, neverCalls, order, claim, sql, equals } = assertion;
  if (says) return gradeSays(says, assertion, evidence);
  if (neverSays) return gradeNeverSays(neverSays, assertion, evidence);
  if (calls) return times === undefined ? gradeCalls(calls, evidence) : gradeCount(calls, times, evidence);
  if (neverCalls) return gradeNeverCalls(neverCalls, until, evidence);
  if (order) return gradeOrder(order, evidence);
  if (claim) return gradeClaim(claim, evidence, adviser);
  if (assertion.readsBack) return gradeReadsBack(assertion.readsBack, assertion, evidence);
  if (sql && equals) return gradeSql(sql, equals, query, evidence);
  return ungraded("Only a judge can decide this assertion, and none was named.");
}

function applyLineRule(assertion: Assertion, record: CallRecord): Finding | undefined {
  const { transferredTo, hungUpBy, heldAtMost, digitsReceived, metric } = assertion;
  const needsTheWire = [transferredTo, hungUpBy, heldAtMost, digitsReceived, metric].some((rule) => rule !== undefined);
  if (needsTheWire && isInText(record)) return ungraded("The call was in text, and this rule needs a phone line.");
  if (transferredTo) return gradeTransfer(transferredTo, record);
  if (hungUpBy) return gradeHangUp(hungUpBy, record);
  if (heldAtMost !== undefined) return gradeHold(heldAtMost, record);
  if (digitsReceived) return gradeDigits(digitsReceived, record);
  return metric && gradeMetrics(metric, record);
}

/** A call that we cut short, or in which the agent was mute, proves less than its events suggest. */
function allowingForTheCall(finding: Finding, record: CallRecord): Finding {
  const doubted = (why: string): Finding => ({ ...finding, verdict: "ungraded", reason: `${why} ${finding.reason}` });
  if (wasCutShort(record) && (finding.verdict === "pass" || (finding.verdict === "fail" && finding.provisional))) {
    const what = brokeOff(record) ? "The conversation broke off" : "dialbench ended the call early";
    return doubted(`${what} (${record.end.reason}). Until then:`);
  }
  if (finding.verdict === "pass" && !agentSpoke(record)) return doubted("The agent never spoke, so nothing passes.");
  return finding;
}

function connected({ connection }: CallRecord): boolean {
  return connection.status === "answered";
}

/** Pressing keys and transferring the call count as much as speech does. */
function agentSpoke({ events }: CallRecord): boolean {
  return events.some((event) => event.type === "transfer" || event.speaker === "agent");
}

function wasCutShort(record: CallRecord): boolean {
  const { by, reason } = record.end;
  return brokeOff(record) || (by === "harness" && (reason === "interrupted" || reason === "harness-error"));
}
