/** What every rule is given, and what it answers. */
import type { AssertionGrade } from "../record/record.js";
import type { Facts } from "../scenario/script.js";
import type { ToolCall } from "./evidence/tool-calls.js";
import type { Transcript } from "./evidence/transcript.js";

export interface Evidence {
  agent: Transcript;
  caller: Transcript;
  /** What the caller keyed in. */
  keys: Transcript;
  facts: Facts;
  /** The day of the call, as YYYY-MM-DD, from which relative dates count. */
  today: string;
  /** False for an imported transcript, whose `today` is only the day of its import. */
  todayIsKnown: boolean;
  toolCalls: ToolCall[];
  /** This call or another of the run shows that the agent's tool calls reach us. */
  toolCallsReachUs: boolean;
  /** The agent is declared to report no tool calls, and none came. */
  toolsUnseen: boolean;
  /** Why `toolCalls` may lack some of those that the agent's vendor reported. */
  toolsUnread: string | undefined;
}

export interface Finding extends Pick<AssertionGrade, "verdict" | "reason" | "evidence"> {
  /** A failure that the rest of the call, had there been more, could have put right. */
  provisional?: boolean;
  /** Something is missing or ended wrong, and what the caller said up to this time could have been the cause. */
  openUntilMs?: number;
}

type Cited = { index: number }[];

function finding(verdict: Finding["verdict"], reason: string, cited: Cited): Finding {
  return { verdict, reason, evidence: [...new Set(cited.map((event) => event.index))] };
}

export const pass = (reason: string, cited: Cited = []) => finding("pass", reason, cited);
export const fail = (reason: string, cited: Cited = []) => finding("fail", reason, cited);
export const ungraded = (reason: string, cited: Cited = []) => finding("ungraded", reason, cited);

export function failSoFar(reason: string, cited: Cited = []): Finding {
  return { ...fail(reason, cited), provisional: true };
}

export const openUntil = (atMs: number, found: Finding): Finding => ({ ...found, openUntilMs: atMs });

/** The finding that keeps an assertion from passing, if any: a failure outweighs a doubt. */
export function worstOf(findings: Finding[]): Finding | undefined {
  const failures = findings.filter(({ verdict }) => verdict === "fail");
  return (
    failures.find(({ provisional }) => !provisional) ??
    failures[0] ??
    findings.find(({ verdict }) => verdict === "ungraded")
  );
}
