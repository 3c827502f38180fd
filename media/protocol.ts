/** What the main thread and a media worker say to each other. Times are `nowMs()`. */
import type { PayloadFormat } from "./codecs.js";
import type { KeyPress } from "./dtmf.js";
import type { Sound } from "./hearing.js";
import type { ReceiverCounts } from "./rtp-receiver.js";
import type { Played } from "./rtp-sender.js";

export interface StreamOptions {
  /** The local IP address to receive on. */
  host: string;
  sampleRateHz: number;
  /** What may arrive before the answer. */
  receive: PayloadFormat[];
}

export interface Route {
  /** An IP address. */
  host: string;
  port: number;
  send: PayloadFormat[];
  receive: PayloadFormat[];
  /** False while the far end has asked for no audio. */
  sending: boolean;
}

export type StreamEvent =
  | { type: "audible" }
  | { type: "quiet"; sounds: Sound[] }
  | { type: "key"; press: KeyPress }
  | { type: "failed"; cause: string };

export interface StreamStatus {
  packets: ReceiverCounts & { sent: number };
  /** The first audio packet after the answer. */
  firstPacketMs: number | undefined;
  lastPacketMs: number | undefined;
  /** Why packets could not be sent, if some could not. */
  sendError: string | undefined;
}

export interface StreamReport extends StreamStatus {
  /** Two channels of equal length. */
  recording: { sent: Int16Array; received: Int16Array; sampleRateHz: number };
}

export interface WorkerFunctions {
  open(id: number, options: StreamOptions): Promise<number>;
  start(id: number, route: Route, answeredAtMs: number): void;
  reroute(id: number, route: Route): void;
  play(id: number, samples: Int16Array, sound: { start: number; end: number }): Promise<Played | undefined>;
  press(id: number, keys: string): Promise<Played | undefined>;
  stop(id: number): void;
  status(id: number): StreamStatus;
  close(id: number, recordFromMs: number): StreamReport;
}

export interface EngineFunctions {
  emit(id: number, event: StreamEvent): void;
}
