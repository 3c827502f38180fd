/** What a call travels on. Conversations see only this, whatever the protocol. Times are `nowMs()`. */
import type { StreamEvent, StreamReport, StreamStatus } from "../../media/protocol.js";
import type { Played } from "../../media/rtp-sender.js";
import type { CallRecord } from "../call/record.js";

export type LineListener = (event: StreamEvent) => void;

/** Why a call ended, with `atMs` on the absolute clock. */
export type Ending = Pick<CallRecord["end"], "by" | "reason" | "detail" | "atMs">;

export interface Line {
  readonly codec: string;
  readonly sampleRateHz: number;
  /** Where the far end said that its audio is. */
  readonly farEnd: string;
  /** Settles if the far end or the network ends the call. */
  readonly dropped: Promise<Ending>;
  /** Resolves when the audio has been sent, with the times of its first and last sound. */
  play(samples: Int16Array): Promise<Played | undefined>;
  press(keys: string): Promise<Played | undefined>;
  /** Cuts off whatever is playing. */
  stop(): Promise<void>;
  status(): Promise<StreamStatus>;
  /** Ends the call if it is still up, and releases the line. Hanging up twice is harmless. */
  hangUp(): Promise<StreamReport>;
}

export interface DialRequest {
  callId: string;
  /** Where the agent can reach this call's tools. */
  callUrl: string;
  /** Gives up on a call that has not been answered. */
  signal: AbortSignal;
  listener: LineListener;
  onWarning(warning: string): void;
}

export type Connection = {
  zeroMs: number;
  ringAtMs: number | undefined;
  answerAtMs: number | undefined;
  status: CallRecord["connection"]["status"];
  sipStatus: number | null;
} & (
  | { line: Line }
  /** `ending` is absent when the request's signal ended the attempt. */
  | { line?: undefined; ending: Ending | undefined; report: StreamReport }
);

export interface Dialler {
  /** The rate of the audio that its lines carry. */
  readonly sampleRateHz: number;
  dial(request: DialRequest): Promise<Connection>;
  close(): Promise<void>;
}
