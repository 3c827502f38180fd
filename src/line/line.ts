/** What a call travels on. Conversations see only this, whatever the protocol. Times are `nowMs()`. */
import type { Impairments, StreamControls, StreamEvent, StreamReport } from "../../media/index.js";
import type { SipMessage } from "../../sip/index.js";
import type { CallRecord } from "../record/record.js";

export type KeyPress = Extract<StreamEvent, { type: "key" }>["press"] & { byInfo?: boolean };

export type LineEvent =
  | Exclude<StreamEvent, { type: "key" }>
  | { type: "key"; press: KeyPress }
  | { type: "hold"; held: boolean; atMs: number }
  | { type: "transfer"; target: string; atMs: number };

export type LineListener = (event: LineEvent) => void;

/** Why a call ended, with `atMs` on the absolute clock. */
export type Ending = Pick<CallRecord["end"], "by" | "reason" | "detail" | "atMs">;

export interface Line extends StreamControls {
  readonly codec: string;
  readonly sampleRateHz: number;
  readonly encrypted?: boolean;
  /** Where the far end said that its audio is. */
  readonly farEnd: string;
  /** Settles if the far end or the network ends the call. */
  readonly dropped: Promise<Ending>;
  /** Ends the call if it is still up, and releases the line. Hanging up twice is harmless. */
  hangUp(): Promise<StreamReport>;
}

export interface DialRequest {
  callId: string;
  /** Where the agent can reach this call's tools. */
  callUrl: string;
  /** The caller's number. */
  from?: string | undefined;
  /** Dialled in place of the dialler's own target. */
  target?: string | undefined;
  /** This call's own additions to the start of a Twilio stream. */
  customParameters?: Record<string, string> | undefined;
  impairments?: Impairments | undefined;
  /** Nobody will listen to this call, so the line need keep none of its audio. */
  unrecorded?: boolean | undefined;
  /** The only targets to which a transfer is followed. */
  followTransfers?: readonly string[] | undefined;
  /** Gives up on a call that has not been answered. */
  signal: AbortSignal;
  listener: LineListener;
  onWarning(warning: string): void;
  onSip?(message: SipMessage): void;
}

export type Connection = {
  zeroMs: number;
  ringAtMs: number | undefined;
  answerAtMs: number | undefined;
  status: CallRecord["connection"]["status"];
  sipStatus: number | null;
  /** The agent placed the call. */
  inbound?: boolean;
} & (
  | { line: Line }
  /** `ending` is absent when the request's signal ended the attempt. */
  | { line?: undefined; ending: Ending | undefined; report?: StreamReport }
);

export interface Dialler {
  /** Its `dial` waits for the agent to call. */
  readonly waitsForCalls?: boolean;
  /** The rate of the audio that its lines carry. */
  readonly sampleRateHz: number;
  dial(request: DialRequest): Promise<Connection>;
  close(): Promise<void>;
}
