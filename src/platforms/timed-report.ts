/** Places a transcript's tool calls in time, as closely as the times around them allow. */
import { RequestError } from "../input/request-error.js";
import type { PostCallReport, Window } from "../tools/post-call.js";
import { type Entry, isTooLong, MAX_ENTRIES, toolCallsIn } from "./transcript.js";

export interface VendorClock {
  /** The entries' times count from here. */
  zeroEpochMs: number | undefined;
  endEpochMs?: number | undefined;
  /** How far off the times may be. */
  slackMs: number;
}

/** `entries` is absent for a report that leaves the tool calls out, and so may hide any. */
export function timedReport(entries: readonly Entry[] | undefined, clock: VendorClock): PostCallReport {
  const { slackMs } = clock;
  if (!entries) return { calls: [], unread: [{}], slackMs };
  if (isTooLong(entries)) throw new RequestError(413, `the report has more entries than the limit of ${MAX_ENTRIES}`);
  const { calls, unread } = toolCallsIn(entries);
  const windows = windowsOf(entries, clock);
  const own = (entry: Entry): Window => windows.get(entry) ?? [NaN, NaN];
  const starts = new Map(calls.map(({ call }) => [call.id, own(call)[0]]));
  // A tool that another ran is listed with that one's result, and may have run at any time since its call.
  const when = (entry: Entry & { within?: string | undefined }): Window => [
    (entry.within === undefined ? undefined : starts.get(entry.within)) ?? own(entry)[0],
    own(entry)[1],
  ];
  return {
    calls: calls.map(({ call, name, result }) => ({
      id: call.id,
      name,
      arguments: call.arguments,
      when: when(call),
      outcome: result && { result: result.result, error: result.error, when: when(result) },
    })),
    unread,
    slackMs,
  };
}

/** An entry with no time of its own lies between the nearest times before and after it. */
function windowsOf(entries: readonly Entry[], { zeroEpochMs = NaN, endEpochMs = Infinity }: VendorClock) {
  const windows = new Map<Entry, Window>();
  let gap: [number, number] = [zeroEpochMs, endEpochMs];
  for (const entry of entries) {
    const epochMs = "atMs" in entry && entry.atMs !== undefined ? zeroEpochMs + entry.atMs : undefined;
    if (epochMs !== undefined && epochMs > gap[0]) {
      // This closes the gap for the entries that already hold it.
      gap[1] = epochMs;
      gap = [epochMs, endEpochMs];
    }
    windows.set(entry, epochMs === undefined ? gap : [epochMs, epochMs]);
  }
  return windows;
}
