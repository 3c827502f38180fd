/** One chat transcript as a call record. */
import { InputError } from "../input/errors.js";
import { fieldName } from "../input/issues.js";
import { isDeeperThan, MAX_DEPTH } from "../input/json.js";
import { measure } from "../record/metrics.js";
import { type CallRecord, FORMAT_VERSION } from "../record/record.js";
import { eventsOf } from "./chat-events.js";
import { chatTranscript } from "./chat-messages.js";
import { IMPORTED_NAME, recordId, UNDATED } from "./reader.js";

export const IMPORTED_AGENT = { name: IMPORTED_NAME, target: "transcript", tools: "observed" } as const;

const MAX_MESSAGES = 10_000;

export interface Origin {
  file: string;
  /** Names a transcript that has no id. */
  line?: number;
  /** A transcript does not say when its call took place. */
  startedAt?: string;
}

/** `given` is `{ id, messages }`. Throws an `InputError` that says what is wrong with it. */
export function recordOfChat(given: unknown, origin: Origin): CallRecord {
  const { file, line = 1, startedAt = UNDATED } = origin;
  const { id, messages } = readTranscript(given);
  const source = { file, id: id || `line-${line}` };
  const policy = messages
    .flatMap((message) => (message.role === "system" || message.role === "developer" ? message.content || [] : []))
    .join("\n\n");
  const { events, warnings, endMs } = eventsOf(messages);
  if (events.length === 0) throw new InputError("messages: none of them holds a turn or a tool call");
  return {
    formatVersion: FORMAT_VERSION,
    id: recordId(source.id, [policy, events]),
    startedAt,
    source,
    ...(policy && { policy }),
    agent: { ...IMPORTED_AGENT },
    connection: { status: "answered", sipStatus: null, codec: null, line: "chat" },
    end: { by: "harness", reason: "finished", atMs: endMs },
    metrics: measure([], { ringMs: undefined, answerMs: undefined, firstPacketMs: undefined, endMs }),
    warnings,
    events,
  };
}

function readTranscript(given: unknown) {
  if (isDeeperThan(MAX_DEPTH, given)) throw new InputError(`is nested more than ${MAX_DEPTH} deep`);
  const messages = (given as { messages?: unknown } | null)?.messages;
  if (Array.isArray(messages) && messages.length > MAX_MESSAGES) {
    throw new InputError(`has more messages than the limit of ${MAX_MESSAGES}`);
  }
  const { data, error } = chatTranscript.safeParse(given);
  if (data) return data;
  const { path = [], message } = error.issues[0] ?? {};
  throw new InputError(path.length > 0 ? `${fieldName(path)}: ${message}` : message);
}
