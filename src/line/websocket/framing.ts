/** What a WebSocket protocol's frames mean. A framing owns no socket and no clock. */

import type { z } from "zod";
import { isObject, parseJson } from "../../input/json.js";

export const WEBSOCKET_PROTOCOLS = ["voice_ws", "voice_ws-json", "twilio"] as const;
export type WebSocketProtocol = (typeof WEBSOCKET_PROTOCOLS)[number];

/** Bytes go out as a binary frame, anything else as JSON text. */
export type Outgoing = Buffer | Record<string, unknown>;

export type Incoming =
  | { type: "audio"; samples: Int16Array }
  | { type: "mark"; name: string }
  | { type: "clear" }
  | { type: "end" }
  | { type: "ignored"; warning: string };

export interface Framing {
  /** The rate of the audio in its frames. */
  readonly wireRateHz: number;
  /** Whether audio that is still queued when the agent hangs up is played to its end. */
  readonly drains: boolean;
  opening(): Outgoing[];
  audio(samples: Int16Array): Outgoing;
  /** Absent where keys travel as tones. */
  key?(key: string): Outgoing;
  mark?(name: string): Outgoing;
  closing(): Outgoing[];
  /** Throws `FramingError`. */
  read(data: Buffer, isBinary: boolean): Incoming;
}

/** The agent sent a frame that its protocol does not allow. Frames are never quoted: they may hold secrets. */
export class FramingError extends Error {}

export function jsonObjectIn(data: Buffer): Record<string, unknown> | undefined {
  const value = parseJson(data.toString());
  return isObject(value) ? value : undefined;
}

export function checked<Value>(schema: z.ZodType<Value>, message: unknown, expected: string): Value {
  const { data, error } = schema.safeParse(message);
  if (!error) return data;
  const field = error.issues[0]?.path.join(".");
  throw new FramingError(`the agent sent a message with a missing or malformed "${field}": expected ${expected}`);
}

/** Says which protocol a frame that does not belong to the chosen one looks like. */
export function wrongFraming(chosen: WebSocketProtocol, data: Buffer, isBinary: boolean): FramingError {
  const message = isBinary ? undefined : jsonObjectIn(data);
  const likely = isBinary ? "voice_ws" : message?.event === "media" ? "twilio" : message?.audio && "voice_ws-json";
  const frame = isBinary ? "a binary frame" : message ? "a JSON text frame" : "a text frame that is no JSON object";
  const advice = likely ? `if that is its audio, set the line to ${likely}` : "check which protocol the agent speaks";
  return new FramingError(`the agent sent ${frame}, which does not belong on a ${chosen} line: ${advice}`);
}
