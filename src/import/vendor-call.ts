/** A vendor's account of one call as a record. Only audio gives a latency, so its times give just the order. */
import { shown } from "../grade/wording.js";
import { InputError } from "../input/errors.js";
import type { CallHistory, PastCall, PastEnding } from "../platforms/past-call.js";
import { type Entry, isTooLong, MAX_ENTRIES, toolCallsIn } from "../platforms/transcript.js";
import { startOf } from "../record/events.js";
import { measure } from "../record/metrics.js";
import { type CallEvent, type CallRecord, FORMAT_VERSION } from "../record/record.js";
import { withUnread } from "../record/unread-calls.js";
import { IMPORTED_AGENT } from "./chat.js";
import { recordId, UNDATED } from "./reader.js";

const STEP_MS = 1000;

type End = Pick<CallRecord["end"], "by" | "reason">;

const ENDS: Record<PastEnding, End> = {
  "caller-hung-up": { by: "caller", reason: "finished" },
  "agent-hung-up": { by: "agent", reason: "hung-up" },
  transferred: { by: "agent", reason: "transferred" },
  failed: { by: "agent", reason: "endpoint-failed" },
  "no-answer": { by: "network", reason: "no-answer" },
  rejected: { by: "network", reason: "rejected" },
  other: { by: "harness", reason: "finished" },
};

/** A call that ended so, with nothing said, never connected. */
const UNCONNECTED: Partial<Record<PastEnding, "no-answer" | "rejected" | "unreachable">> = {
  "no-answer": "no-answer",
  rejected: "rejected",
  failed: "unreachable",
};

export function recordOfPastCall(
  call: PastCall,
  { platform, name, history }: { platform: string; name: string; history: CallHistory },
  file: string,
): CallRecord {
  const { id, entries, ending, reason, policy, from } = call;
  const refuse = (why: string) => new InputError(`call ${id} ${why}`);
  if (!call.isOver) throw refuse("had not ended when it was saved; fetch it again");
  if (isTooLong(entries ?? [])) throw refuse(`has more entries than the limit of ${MAX_ENTRIES}`);
  const { events, warnings, unread } = eventsOf(entries ?? []);
  const status = (events.length === 0 && UNCONNECTED[ending]) || "answered";
  if (!entries && status === "answered") throw refuse(`has no transcript: ${history.transcriptHint}`);

  const lacksTools = call.lacksTools && status === "answered";
  if (lacksTools) warnings.push("the transcript is of a form that leaves tool calls out");
  const endMs = Math.max(0, ...events.map(startOf)) + STEP_MS;
  if (ending === "transferred" && call.transferredTo)
    events.push({ type: "transfer", target: call.transferredTo, atMs: endMs });
  return {
    formatVersion: FORMAT_VERSION,
    id: recordId(id, events),
    startedAt: new Date(call.startedEpochMs ?? NaN).toJSON() ?? UNDATED,
    source: { file, id, platform },
    ...(policy && { policy }),
    agent: { ...IMPORTED_AGENT, ...(lacksTools && { tools: "none" }) },
    connection: {
      status,
      sipStatus: null,
      codec: null,
      line: "chat",
      ...(from && { from }),
      ...(call.isOutbound && { inbound: true }),
    },
    end: {
      ...(status === "answered" ? ENDS[ending] : { by: "network", reason: status }),
      ...(reason && { detail: `${name} gives the reason ${shown(reason)}` }),
      atMs: endMs,
    },
    metrics: measure([], { ringMs: undefined, answerMs: undefined, firstPacketMs: undefined, endMs }),
    ...withUnread(unread, warnings),
    events,
  };
}

function eventsOf(given: readonly Entry[]) {
  const entries = withPiecesJoined(given);
  const timeOf = new Map(entries.map((entry, at) => [entry, (at + 1) * STEP_MS]));
  const events = [...timeOf].flatMap(([entry, startMs]): CallEvent[] => {
    const span = { startMs, endMs: startMs + STEP_MS / 2 };
    if (entry.kind === "speech") return [{ type: "speech", speaker: entry.speaker, ...span, text: entry.text }];
    return entry.kind === "keys" ? [{ type: "dtmf", speaker: "caller", digits: entry.digits, ...span }] : [];
  });
  const spokenMs = events.filter(({ type }) => type === "speech").map(startOf);
  const warnings: string[] = [];
  const { calls, unread } = toolCallsIn(entries);
  for (const { call, name, result } of calls) {
    const atMs = timeOf.get(call) ?? 0;
    const nextSpeechMs = spokenMs.find((ms) => ms > atMs) ?? Infinity;
    const resultMs = (result && timeOf.get(result)) ?? 0;
    events.push({
      type: "tool",
      ...(call.id && { id: call.id }),
      name,
      arguments: call.arguments,
      // What was said while the tool ran was said before it had succeeded.
      ...(nextSpeechMs < resultMs ? { startMs: atMs, atMs: resultMs } : { atMs }),
      timeSource: "transcript",
      ...(result && { result: result.result ?? null }),
      ...(result?.error !== undefined && { error: result.error }),
    });
    // A tool that hangs up or transfers ends the transcript before its result.
    if (!result && nextSpeechMs < Infinity) warnings.push(`the transcript holds no result for a call of ${name}`);
  }
  events.sort((a, b) => startOf(a) - startOf(b));
  return { events, warnings, unread: unread.map(({ name }) => name ?? null) };
}

/** Vendors cut a sentence at a pause, and give each key an entry. They write a silence as "...". */
function withPiecesJoined(entries: readonly Entry[]): Entry[] {
  const joined: Entry[] = [];
  for (const entry of entries) {
    if (entry.kind === "time") continue;
    const last = joined.at(-1);
    if (entry.kind === "keys" && last?.kind === "keys") last.digits += entry.digits;
    else if (entry.kind !== "speech" || entry.text === null) joined.push({ ...entry });
    else if (!/[\p{L}\p{N}]/u.test(entry.text)) continue;
    else if (
      last?.kind === "speech" &&
      last.speaker === entry.speaker &&
      last.text &&
      !/[.?!]["'”’)]?$/.test(last.text)
    ) {
      last.text += ` ${entry.text.trim()}`;
    } else joined.push({ ...entry, text: entry.text.trim() });
  }
  return joined;
}
