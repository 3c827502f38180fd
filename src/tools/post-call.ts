/** A vendor's account of a finished call, as tool events on our clock. */
import type { ToolEvent } from "../record/record.js";
import type { Receipt } from "./report.js";
import { fingerprint, type Invocation } from "./retries.js";

/** How far a vendor's clock, or its rounding to seconds, may put a time outside the call. */
export const VENDOR_SKEW_MS = 2000;

/** Something happened between these two times, in epoch milliseconds. An end that is not known is infinite. */
export type Window = readonly [from: number, to: number];

interface ReportedCall extends Invocation {
  when: Window;
  outcome: { result: unknown; error: unknown; when: Window } | undefined;
}

export interface PostCallReport {
  calls: ReportedCall[];
  /** What is known of the tool calls that the report shows, or may hide, and does not let us read. */
  unread: { id?: string | undefined; name?: string | undefined }[];
  /** How far off the ends of the windows may be. */
  slackMs: number;
}

/** The report's tool calls that are not among `known`. Each known one stands for one of the report's at most. */
export function missingEvents(report: PostCallReport, known: readonly ToolEvent[], receipt: Receipt): ToolEvent[] {
  const unmatched = known.map((event) => ({ id: event.id, fingerprint: fingerprint(event) }));
  const take = (fits: (event: (typeof unmatched)[number]) => boolean) => {
    const at = unmatched.findIndex(fits);
    return at >= 0 && unmatched.splice(at, 1).length > 0;
  };
  return (
    report.calls
      .filter(({ id }) => id === undefined || !take((event) => event.id === id))
      // A tool call that came with no id, or with the backend's own, stands for one of the same name and arguments.
      .filter((call) => {
        const sought = fingerprint(call);
        return !take((event) => event.fingerprint === sought);
      })
      .map((call) => eventOf(call, report.slackMs, receipt))
  );
}

function eventOf(
  { id, name, arguments: args, when, outcome }: ReportedCall,
  slackMs: number,
  receipt: Receipt,
): ToolEvent {
  const error = outcome ? outcome.error : "the post-call report holds no result for it";
  const [start, end] = [place(when, receipt), place(outcome?.when ?? when, receipt)];
  return {
    type: "tool",
    name,
    arguments: args,
    ...(outcome?.result !== undefined && { result: outcome.result }),
    ...(error !== undefined && { error }),
    ...(id !== undefined && { id }),
    startMs: Math.min(start.atMs, end.atMs),
    atMs: end.atMs,
    timeSource: "post-call",
    uncertaintyMs: Math.ceil(Math.max(start.withinMs, end.withinMs) + slackMs),
  };
}

/** The middle of the window. One that lies outside the call is from a wrong clock, and says only "during the call". */
function place(window: Window, { openedMs, receivedMs, receivedEpochMs }: Receipt) {
  const [fromMs = NaN, toMs = NaN] = window.map((epochMs) => receivedMs + (epochMs - receivedEpochMs));
  const isPlausible = fromMs <= toMs && toMs >= openedMs - VENDOR_SKEW_MS && fromMs <= receivedMs + VENDOR_SKEW_MS;
  if (!isPlausible) return { atMs: (openedMs + receivedMs) / 2, withinMs: receivedMs - openedMs };
  const inCall = (ms: number) => Math.min(Math.max(ms, openedMs), receivedMs);
  return { atMs: (inCall(fromMs) + inCall(toMs)) / 2, withinMs: (inCall(toMs) - inCall(fromMs)) / 2 };
}
