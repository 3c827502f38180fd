/** What the main thread and the WebSocket worker say to each other. Times are `nowMs()`. */
import type { StreamEvent, StreamFunctions, StreamReport } from "../../../media/index.js";
import type { Ending } from "../line.js";
import type { WebSocketProtocol } from "./framing.js";

export interface SocketOptions {
  url: string;
  protocol: WebSocketProtocol;
  sampleRateHz: number;
  headers: Record<string, string>;
  /** Twilio's `customParameters`. */
  parameters: Record<string, string>;
  accountSid: string | undefined;
  /** Those that are not in the URL, to be kept out of messages. */
  secrets: string[];
  connectTimeoutMs: number;
  ca: string | undefined;
  /** Noise to loop under all that we send. */
  background: Int16Array | undefined;
  /** Keeps only the audio that finding speech needs. */
  unrecorded: boolean | undefined;
}

/** With neither `openAtMs` nor `failure`, the attempt was given up. */
export interface Attempt {
  zeroMs: number;
  openAtMs?: number;
  failure?: Ending;
}

export type SocketEvent = StreamEvent | { type: "dropped"; ending: Ending } | { type: "warning"; warning: string };

export interface WorkerFunctions extends StreamFunctions {
  connect(id: number, options: SocketOptions): Promise<Attempt>;
  giveUp(id: number): void;
  close(id: number): Promise<StreamReport>;
}
