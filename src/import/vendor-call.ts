/** A vendor's account of one call as a record. Only audio gives a latency, so its times give just the order. */
import { shown } from "../grade/wording.js";
import { InputError } from "../input/errors.js";
import type { CallHistory, PastCall, PastEnding, PastEntry } from "../platforms/past-call.js";
import { startOf } from "../record/events.js";
import { measure } from "../record/metrics.js";
import { type CallEvent, type CallRecord, FORMAT_VERSION, type ToolEvent } from "../record/record.js";
import { IMPORTED_AGENT } from "./chat.js";
import { recordId, UNDATED } from "./reader.js";

const MAX_ENTRIES = 10_000;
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
  if ((entries?.length ?? 0) > MAX_ENTRIES) throw refuse(`has more entries than the limit of ${MAX_ENTRIES}`);
  const { events, warnings } = eventsOf(entries ?? []);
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
    warnings,
    events,
  };
}

function eventsOf(entries: readonly PastEntry[]): { events: CallEvent[]; warnings: string[] } {
  const events: CallEvent[] = [];
  const warnings: string[] = [];
  const open: ToolEvent[] = [];
  let nowMs = 0;
  let lastSpeechMs = 0;
  for (const entry of withPiecesJoined(entries)) {
    nowMs += STEP_MS;
    const span = { startMs: nowMs, endMs: nowMs + STEP_MS / 2 };
    if (entry.kind === "speech") {
      events.push({ type: "speech", speaker: entry.speaker, ...span, text: entry.text });
      lastSpeechMs = nowMs;
    } else if (entry.kind === "keys") events.push({ type: "dtmf", speaker: "caller", digits: entry.digits, ...span });
    else if (entry.kind === "call") {
      const { kind: _, ...call } = entry;
      const event: ToolEvent = { type: "tool", ...call, atMs: nowMs, timeSource: "transcript" };
      events.push(event);
      open.push(event);
    } else {
      const { id, result = null, error } = entry;
      const event = open.findLast((each) => each.id === id);
      if (!event) {
        warnings.push(`a tool's result answers no call: ${shown(result)}`);
        continue;
      }
      open.splice(open.indexOf(event), 1);
      Object.assign(event, { result }, error !== undefined && { error });
      // What was said while the tool ran was said before it had succeeded.
      if (lastSpeechMs > event.atMs) Object.assign(event, { startMs: event.atMs, atMs: nowMs });
    }
  }
  // A tool that hangs up or transfers ends the transcript before its result.
  for (const { name } of open.filter(({ atMs }) => atMs < lastSpeechMs)) {
    warnings.push(`the transcript holds no result for a call of ${name}`);
  }
  return { events: events.sort((a, b) => startOf(a) - startOf(b)), warnings };
}

/** Vendors cut a sentence at a pause, and give each key an entry. They write a silence as "...". */
function withPiecesJoined(entries: readonly PastEntry[]): PastEntry[] {
  const joined: PastEntry[] = [];
  for (const entry of entries) {
    const last = joined.at(-1);
    if (entry.kind === "keys" && last?.kind === "keys") last.digits += entry.digits;
    else if (entry.kind !== "speech") joined.push({ ...entry });
    else if (!/[\p{L}\p{N}]/u.test(entry.text)) continue;
    else if (last?.kind === "speech" && last.speaker === entry.speaker && !/[.?!]["'”’)]?$/.test(last.text)) {
      last.text += ` ${entry.text.trim()}`;
    } else joined.push({ ...entry, text: entry.text.trim() });
  }
  return joined;
}
