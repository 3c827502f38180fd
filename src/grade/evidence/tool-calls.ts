import { type CallRecord, isInText, type ToolEvent } from "../../record/record.js";
import { failureOf } from "../../record/tool-failure.js";
import type { ToolMatch } from "../../scenario/assertion.js";
import { type Evidence, type Finding, failSoFar, openUntil, ungraded } from "../rule.js";
import { listed, shown, when } from "../wording.js";
import { type Moment, placesInText } from "./moment.js";
import { fieldsFit } from "./patterns.js";
import { isSubset } from "./values.js";

export interface ToolCall {
  /** Its place in the record's events. */
  index: number;
  event: ToolEvent;
  /** `unknown`: an imported transcript holds the call and no result. */
  outcome: "succeeded" | "failed" | "unknown";
  /** What the backend said, where the call failed. */
  error: unknown;
  attempted: Moment;
  finished: Moment;
}

/** The tool calls in the order in which they finished. */
export function toolCallsOf(record: CallRecord, reportedUncertaintyMs: number): ToolCall[] {
  const places = isInText(record) ? placesInText(record.events) : [];
  const calls = record.events.flatMap((event, index): ToolCall[] => {
    if (event.type !== "tool") return [];
    const onOurClock = event.timeSource === "hosted" || event.timeSource === "relayed";
    const uncertaintyMs = onOurClock ? 0 : Math.max(reportedUncertaintyMs, event.uncertaintyMs ?? 0);
    const error = failureOf(event);
    const isUnanswered = event.timeSource === "transcript" && event.result === undefined;
    const outcome = error !== undefined ? "failed" : isUnanswered ? "unknown" : "succeeded";
    const attempted = places[index] ?? { atMs: event.startMs ?? event.atMs, uncertaintyMs };
    return [
      { index, event, outcome, error, attempted, finished: places[index] ?? { atMs: event.atMs, uncertaintyMs } },
    ];
  });
  return calls.sort((a, b) => a.finished.atMs - b.finished.atMs);
}

export function attemptsAt(match: ToolMatch, calls: ToolCall[]): ToolCall[] {
  return calls.filter(
    ({ event }) =>
      event.name === match.tool &&
      isSubset(match.with ?? {}, event.arguments) &&
      fieldsFit(match.where ?? {}, event.arguments),
  );
}

export function successesOf(match: ToolMatch, calls: ToolCall[]): ToolCall[] {
  return attemptsAt(match, calls).filter((call) => call.outcome === "succeeded");
}

/** The calls that may have succeeded, for all that the record shows. */
export function unansweredOf(match: ToolMatch, calls: ToolCall[]): ToolCall[] {
  return attemptsAt(match, calls).filter((call) => call.outcome === "unknown");
}

export function describeMatch(match: ToolMatch): string {
  const { tool, with: literal, where } = match;
  return `${tool}${literal ? ` with ${shown(literal)}` : ""}${where ? ` where ${shown(where)}` : ""}`;
}

export function describeCall({ event, outcome, error, finished }: ToolCall): string {
  const endings = { succeeded: "", failed: `, which failed with ${shown(error)}`, unknown: ", which has no result" };
  return `${event.name} ${shown(event.arguments)} ${when(finished)}${endings[outcome]}`;
}

/**
 * The finding for a call that was needed and is not there: `problem`, then the nearest misses. `wanted` holds all that
 * the rule asks for, so that a call which it asked for elsewhere is not taken for this one gone wrong.
 */
export function missingCall(problem: string, matches: ToolMatch[], evidence: Evidence, wanted = matches): Finding {
  const finding = explainMissing(problem, matches, evidence);
  if (finding.verdict !== "fail") return finding;
  const right = wanted.flatMap((match) => successesOf(match, evidence.toolCalls));
  const wrong = matches
    .flatMap(({ tool }) => successesOf({ tool }, evidence.toolCalls))
    .filter((call) => !right.includes(call));
  return openUntil(wrong.length > 0 ? Math.max(...wrong.map(({ attempted }) => attempted.atMs)) : Infinity, finding);
}

function explainMissing(problem: string, matches: ToolMatch[], evidence: Evidence): Finding {
  const { toolCalls } = evidence;
  if (evidence.toolsUnseen) return ungraded(`${problem} Its tool calls can't be seen, since it has \`tools: none\`.`);
  const unanswered = matches.flatMap((match) => unansweredOf(match, toolCalls));
  if (unanswered.length > 0) {
    const reason = `${problem.replace(/ succeeded\.$/, " is known to have succeeded.")} The transcript holds ${listed(unanswered.map(describeCall))}.`;
    return ungraded(reason, unanswered);
  }
  const misses = toolCalls.filter(({ event }) => matches.some((match) => match.tool === event.name));
  if (misses.length > 0) return failSoFar(`${problem} Nearest: ${listed(misses.map(describeCall))}.`, misses);
  const others = [...new Set(toolCalls.map(({ event }) => event.name))];
  if (others.length > 0) return failSoFar(`${problem} The agent called only: ${listed(others)}.`);
  const hint = evidence.toolCallsReachUs ? "" : "; check that the agent's tool calls are sent to dialbench";
  return failSoFar(`${problem} No tool call arrived${hint}.`);
}
