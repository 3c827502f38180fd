import type { CallEvent, ToolEvent } from "../call/record.js";
import type { ToolMatch } from "../scenario/assertion.js";
import type { Moment } from "./moment.js";
import { type Evidence, type Finding, failSoFar, ungraded } from "./rule.js";
import { isObject, isSubset } from "./values.js";
import { listed, seconds, shown } from "./wording.js";

export interface ToolCall {
  /** Its place in the record's events. */
  index: number;
  event: ToolEvent;
  /** `undefined` when the call succeeded. */
  error: unknown;
  attempted: Moment;
  finished: Moment;
}

/** The tool calls in the order in which they finished. */
export function toolCallsOf(events: CallEvent[], reportedUncertaintyMs: number): ToolCall[] {
  const calls = events.flatMap((event, index) => {
    if (event.type !== "tool") return [];
    const onOurClock = event.timeSource === "hosted" || event.timeSource === "relayed";
    const uncertaintyMs = onOurClock ? 0 : Math.max(reportedUncertaintyMs, event.uncertaintyMs ?? 0);
    // Many reporters write `error: null` on success.
    const error = event.error ?? (isObject(event.result) ? event.result.error : undefined) ?? undefined;
    const attempted = { atMs: event.startMs ?? event.atMs, uncertaintyMs };
    return [{ index, event, error, attempted, finished: { atMs: event.atMs, uncertaintyMs } }];
  });
  return calls.sort((a, b) => a.finished.atMs - b.finished.atMs);
}

export function attemptsAt(match: ToolMatch, calls: ToolCall[]): ToolCall[] {
  return calls.filter(({ event }) => event.name === match.tool && isSubset(match.with ?? {}, event.arguments));
}

export function successesOf(match: ToolMatch, calls: ToolCall[]): ToolCall[] {
  return attemptsAt(match, calls).filter((call) => call.error === undefined);
}

export function describeMatch(match: ToolMatch): string {
  return match.with ? `${match.tool} with ${shown(match.with)}` : match.tool;
}

export function describeCall({ event, error }: ToolCall): string {
  const outcome = error === undefined ? "" : `, which failed with ${shown(error)}`;
  return `${event.name} ${shown(event.arguments)} at ${seconds(event.atMs)}${outcome}`;
}

/** The finding for a call that was needed and is not there: `problem`, then the nearest misses. */
export function missingCall(problem: string, matches: ToolMatch[], evidence: Evidence): Finding {
  const { toolCalls } = evidence;
  if (evidence.toolsUnseen) return ungraded(`${problem} Its tool calls can't be seen, since it has \`tools: none\`.`);
  const misses = toolCalls.filter(({ event }) => matches.some((match) => match.tool === event.name));
  if (misses.length > 0) return failSoFar(`${problem} Nearest: ${listed(misses.map(describeCall))}.`, misses);
  const others = [...new Set(toolCalls.map(({ event }) => event.name))];
  if (others.length > 0) return failSoFar(`${problem} The agent called only: ${listed(others)}.`);
  const hint = evidence.toolCallsReachUs ? "" : "; check that the agent's tool calls are sent to dialbench";
  return failSoFar(`${problem} No tool call arrived${hint}.`);
}
