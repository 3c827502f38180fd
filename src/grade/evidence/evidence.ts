/** A record, arranged for the rules and the findings to read. */
import { type CallRecord, isInText } from "../../record/record.js";
import { describeUnread } from "../../record/unread-calls.js";
import type { Evidence } from "../rule.js";
import { toolCallsOf } from "./tool-calls.js";
import { todayOf, transcriptOf } from "./transcript.js";

export interface EvidenceContext {
  /** Another call of this run showed that the agent's tool calls reach us. */
  toolCallsReachUs: boolean;
  /** How far off the time of a tool call may be, unless we hosted it. */
  toolTimeUncertaintyMs: number;
}

export function evidenceOf(record: CallRecord, facts: Evidence["facts"], context: EvidenceContext): Evidence {
  const toolCalls = toolCallsOf(record, context.toolTimeUncertaintyMs);
  // An imported transcript holds all of its call's tool calls, unless it is of a form that has none.
  const isWhole = isInText(record) && record.source !== undefined;
  const toolCallsReachUs = isWhole ? record.agent.tools !== "none" : context.toolCallsReachUs || toolCalls.length > 0;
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
    toolsUnread: record.unreadToolCalls?.map(describeUnread)[0],
  };
}
