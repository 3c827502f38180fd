/** What an import remembers of its folder's calls: enough to know one again, and to sum them up. */
import { isPending, type PendingCall } from "../import/reader.js";
import type { CallEvent } from "../record/events.js";
import type { CallRecord } from "../record/record.js";
import { failureOf } from "../record/tool-failure.js";

/** Two machines that captured one call agree on its time to within this. */
const CLOCK_SKEW_MS = 30_000;

type Found = CallRecord | PendingCall;

/** A Call-ID may come again on another day, as SIPp's do. That is another call, and needs a folder of its own. */
export function idAmong(held: ReadonlyMap<string, CallRecord>, found: Found): string {
  const span = isPending(found) ? found.span : undefined;
  for (let count = 1; ; count++) {
    const id = count === 1 ? found.id : `${found.id}-${count}`;
    const known = held.get(id);
    if (!known || !span) return id;
    const { startMs, endMs } = spanOf(known);
    if (span.startMs < endMs + CLOCK_SKEW_MS && startMs < span.endMs + CLOCK_SKEW_MS) return id;
  }
}

/**
 * A call that the folder has is heard again if its sides were taken the other way round, if its words are now wanted,
 * or if its capture ended before it did and has grown since.
 */
export function improves(found: Found, known: CallRecord, transcribes: boolean): boolean {
  if (!isPending(found)) return false;
  const lacksWords = known.events.some((event) => event.type === "speech" && event.text === null);
  const hasGrown = known.end.reason === "interrupted" && (found.span?.endMs ?? 0) > spanOf(known).endMs;
  return found.agentSide !== known.agentSide || (transcribes && lacksWords) || hasGrown;
}

/** `startedAt` is rounded down to a whole millisecond, so the end is given room for that. */
function spanOf({ startedAt, end }: CallRecord) {
  const startMs = Date.parse(startedAt);
  return { startMs, endMs: startMs + end.atMs + 2 };
}

/** Without the words, tool data and SIP, which no summary reads. A copy, since a slice of a text keeps all of it alive. */
export function outlineOf({ sip, policy, earlierGrades, ...record }: CallRecord): CallRecord {
  const { events, findings, grade } = record;
  const outline: CallRecord = {
    ...record,
    events: events.map(withoutContent),
    warnings: [],
    findings: findings?.map((finding) => ({ ...finding, reason: "" })),
    grade: grade && { ...grade, assertions: grade.assertions.map((each) => ({ ...each, reason: "" })) },
  };
  return JSON.parse(JSON.stringify(outline));
}

function withoutContent(event: CallEvent): CallEvent {
  if (event.type === "speech") return { ...event, text: event.text === null ? null : "" };
  if (event.type !== "tool") return event;
  return { ...event, arguments: {}, result: undefined, error: failureOf(event) === undefined ? undefined : "failed" };
}
