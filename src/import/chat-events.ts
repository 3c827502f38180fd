/** Chat messages as a call's events. A transcript has no clock, so the times only give the order. */

import { shown } from "../grade/wording.js";
import { isObject, unwrapJson } from "../input/json.js";
import type { CallEvent, SpeechEvent, ToolEvent } from "../record/record.js";
import { type Message, type ToolAnswer, type ToolCall, textParts } from "./chat-messages.js";

const STEP_MS = 1000;
/** A longer run of digits, or one with an exponent, is more likely a code, which a number would not keep whole. */
const JSON_SCALAR = /^\s*(?:-?\d{1,15}(?:\.\d+)?|true|false|null|".*")\s*$/s;

interface OpenCall {
  event: ToolEvent;
  /** The index of the message that made it. */
  message: number;
}

export function eventsOf(messages: readonly Message[]): { events: CallEvent[]; warnings: string[]; endMs: number } {
  const events: (SpeechEvent | ToolEvent)[] = [];
  const warnings: string[] = [];
  const open: OpenCall[] = [];
  let nowMs = 0;
  let lastSpeechMs = 0;
  const tick = () => (nowMs += STEP_MS);
  const say = (speaker: SpeechEvent["speaker"], text: string | null | undefined) => {
    if (!text?.trim()) return;
    lastSpeechMs = tick();
    events.push({ type: "speech", speaker, startMs: nowMs, endMs: nowMs + STEP_MS / 2, text });
  };

  for (const [index, message] of messages.entries()) {
    if (message.role === "user") say("caller", message.content);
    if (message.role === "assistant") {
      say("agent", message.content || message.refusal || message.audio?.transcript);
      const calls = message.tool_calls?.length ? message.tool_calls : [message.function_call ?? []].flat();
      for (const call of calls) {
        const event = toolEventOf(call, tick());
        events.push(event);
        open.push({ event, message: index });
      }
    }
    if (message.role === "tool" || message.role === "function") {
      const call = answeredBy(message, open);
      const result = resultOf(message.content);
      if (!call) {
        warnings.push(`messages[${index}] is a tool's result that answers no call: ${shown(result)}`);
        continue;
      }
      open.splice(open.indexOf(call), 1);
      call.event.result = result;
      // What was said while the tool ran was said before it had succeeded.
      if (lastSpeechMs > call.event.atMs) Object.assign(call.event, { startMs: call.event.atMs, atMs: tick() });
    }
  }
  for (const { event, message } of open) {
    warnings.push(`messages[${message}] calls ${event.name}, and the transcript holds no result for it`);
  }
  const placeOf = (event: SpeechEvent | ToolEvent) => (event.type === "tool" ? event.atMs : event.startMs);
  return { events: events.sort((a, b) => placeOf(a) - placeOf(b)), warnings, endMs: tick() };
}

function toolEventOf({ id, name, arguments: given }: ToolCall, atMs: number): ToolEvent {
  const parsed = unwrapJson(given === "" ? undefined : given) ?? {};
  const args = isObject(parsed) ? parsed : { unparsed: given };
  return { type: "tool", name, arguments: args, ...(id && { id }), atMs, timeSource: "transcript" };
}

/** Without ids, the results of calls that were made together are taken to come in the calls' order. */
function answeredBy({ tool_call_id: id, name }: ToolAnswer, open: readonly OpenCall[]): OpenCall | undefined {
  const byId = id ? open.findLast(({ event }) => event.id === id) : undefined;
  if (byId) return byId;
  const possible = open.filter(({ event }) => !(id && event.id) && (!name || event.name === name));
  return possible.find(({ message }) => message === possible.at(-1)?.message);
}

function resultOf(content: unknown): unknown {
  const parts = textParts.safeParse(content).data;
  const given = parts?.map(({ text }) => text).join("\n") ?? content ?? null;
  if (typeof given !== "string" || !JSON_SCALAR.test(given)) return unwrapJson(given);
  const wrapped = unwrapJson(`[${given}]`);
  return Array.isArray(wrapped) && wrapped.length === 1 ? unwrapJson(wrapped[0]) : given;
}
