/** A vendor's account of a finished call, as tool events on our clock. */
import type { ToolEvent } from "../record/record.js";
import type { Receipt } from "./report.js";
import { fingerprint, type Invocation } from "./retries.js";

/** How far a vendor's clock, or its rounding to seconds, may put a time outside the call. */
export const VENDOR_SKEW_MS = 2000;

/** Something happened between these two times, in epoch milliseconds. An end that is not known is infinite. */
export type Window = readonly [from: number, to: number];

export interface PostCallReport {
  calls: (Invocation & { id: string; when: Window })[];
  results: { id: string; result: unknown; error?: unknown; when: Window }[];
  /** How far off the ends of the windows may be. */
  slackMs: number;
}

/** The report's tool calls that are not among `known`. */
export function missingEvents(report: PostCallReport, known: readonly ToolEvent[], receipt: Receipt): ToolEvent[] {
  const results = new Map(report.results.map((result) => [result.id, result]));
  const [reportedIds, knownIds] = [new Set(report.calls.map(({ id }) => id)), new Set(known.map(({ id }) => id))];
  // A tool call that came with no id, or with the backend's own, stands for one of the same name and arguments.
  const unmatched = known.filter(({ id }) => id === undefined || !reportedIds.has(id)).map(fingerprint);
  return report.calls.flatMap((call): ToolEvent[] => {
    if (knownIds.has(call.id)) return [];
    knownIds.add(call.id);
    const twin = unmatched.indexOf(fingerprint(call));
    if (twin >= 0) {
      unmatched.splice(twin, 1);
      return [];
    }
    const outcome = results.get(call.id);
    const error = outcome ? outcome.error : "the post-call report holds no result for it";
    const [start, end] = [place(call.when, receipt), place((outcome ?? call).when, receipt)];
    return [
      {
        type: "tool",
        name: call.name,
        arguments: call.arguments,
        ...(outcome?.result !== undefined && { result: outcome.result }),
        ...(error !== undefined && { error }),
        id: call.id,
        startMs: Math.min(start.atMs, end.atMs),
        atMs: end.atMs,
        timeSource: "post-call",
        uncertaintyMs: Math.ceil(Math.max(start.withinMs, end.withinMs) + report.slackMs),
      },
    ];
  });
}

/** The middle of the window. One that lies outside the call is from a wrong clock, and says only "during the call". */
function place(window: Window, { openedMs, receivedMs, receivedEpochMs }: Receipt) {
  const [fromMs = NaN, toMs = NaN] = window.map((epochMs) => receivedMs + (epochMs - receivedEpochMs));
  const isPlausible = fromMs <= toMs && toMs >= openedMs - VENDOR_SKEW_MS && fromMs <= receivedMs + VENDOR_SKEW_MS;
  if (!isPlausible) return { atMs: (openedMs + receivedMs) / 2, withinMs: receivedMs - openedMs };
  const inCall = (ms: number) => Math.min(Math.max(ms, openedMs), receivedMs);
  return { atMs: (inCall(fromMs) + inCall(toMs)) / 2, withinMs: (inCall(toMs) - inCall(fromMs)) / 2 };
}
