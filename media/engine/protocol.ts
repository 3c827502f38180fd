/** What the main thread and a media worker say to each other. Times are `nowMs()`. */

import type { PayloadFormat } from "../codecs/codecs.js";
import type { Pcm } from "../codecs/pcm.js";
import type { Sound } from "../hearing/hearing.js";
import type { Span } from "../hearing/speech-edges.js";
import type { Impairments } from "../impairment/impairments.js";
import type { Address } from "../rtp/address.js";
import type { KeyPress } from "../rtp/dtmf.js";
import type { Datagram } from "../rtp/pcap.js";
import type { Played } from "../rtp/playout.js";
import type { Quality } from "../rtp/quality.js";
import type { ReceiverCounts } from "../rtp/receiver.js";
import type { SrtpKeys } from "../rtp/srtp.js";
import type { PortRange } from "../sockets/port-pair.js";
import type { EngineName } from "../sockets/udp-socket.js";
import type { Stall } from "./lateness.js";

export type { Address, Datagram, Impairments, PortRange, Quality, SrtpKeys };

export interface StreamOptions {
  /** The local IP address to receive on. */
  host: string;
  /** 8000 or 16000: the rate of all audio played, heard and recorded, whatever the codec. */
  sampleRateHz: number;
  /** What may arrive before the answer. */
  receive: PayloadFormat[];
  /** Where to find an even port for RTP and the next for RTCP. By default the system chooses. */
  ports?: PortRange | undefined;
  /** Keeps every datagram, for `StreamReport.packetLog`. */
  capture?: boolean | undefined;
  /** A STUN server to ask for the RTP port's public address. Opening fails if it does not answer. */
  stun?: Address | undefined;
  /** SRTP was offered: what arrives is kept unread until a route gives the key, or says that there is none. */
  encrypted?: boolean | undefined;
  impairments?: Impairments | undefined;
  /** Sounds are found and timed as ever, but come without their audio, and the recording is empty. */
  unrecorded?: boolean | undefined;
  /** Emits every decoded frame as an `audio` event. */
  tap?: boolean | undefined;
}

export interface Route {
  /** An IP address. */
  host: string;
  port: number;
  send: PayloadFormat[];
  receive: PayloadFormat[];
  /** False while the far end has asked for no audio. */
  sending: boolean;
  srtp?: SrtpKeys | undefined;
  /** Where the far end takes RTCP. By default, the port above its RTP. */
  rtcp?: { port: number; host?: string | undefined } | "mux" | undefined;
  /** We are on hold: whatever sounds like speech meanwhile is labelled as music. */
  held?: boolean | undefined;
}

/** The old way to ask for a hold (RFC 3264 8.4). */
export function isNowhere({ host, port }: Address): boolean {
  return port === 0 || host === "0.0.0.0" || host === "::";
}

export type StreamEvent =
  /** `atMs` is the sound's start on the wire, to within about 10 ms. The next `quiet` gives it exactly. */
  | { type: "audible"; atMs: number }
  | { type: "quiet"; sounds: Sound[] }
  | { type: "key"; press: KeyPress }
  | { type: "audio"; samples: Int16Array }
  | { type: "failed"; cause: string };

export interface StreamStatus {
  engine: EngineName | "websocket";
  packets: ReceiverCounts & {
    sent: number;
    /** Came under SRTP, and failed authentication or never had a key. */
    undecryptable: number;
    /** Came under SRTP for a second time. */
    replayed: number;
  };
  /** The first audio packet after the answer. */
  firstPacketMs: number | undefined;
  lastPacketMs: number | undefined;
  /** Why packets could not be sent, if some could not. */
  sendError: string | undefined;
  /** Where the audio really came from. */
  source: Address | undefined;
  /** Of the audio that we received. */
  quality: Quality;
  /** How late our packets left. `max` also covers any stall of the thread. */
  pacingErrorMs: { p99: number; max: number };
  stalls: Stall[];
}

export interface StreamReport extends StreamStatus {
  /** Two channels of equal length. */
  recording: { sent: Int16Array; received: Int16Array; sampleRateHz: number };
  /** RTP and RTCP as they were on the wire, if `capture` was set. */
  packetLog?: Datagram[];
}

/** The latest stretch of a call in progress, with both sides in one channel. */
export interface LiveAudio extends Pcm {
  /** Where the next stretch begins. */
  next: number;
}

/** Noise arrives ready made, since making it would hold up the worker's packets. */
export type WorkerStreamOptions = StreamOptions & { background?: Int16Array | undefined };

/** What a worker does for a stream on any kind of line. */
export interface StreamFunctions {
  play(id: number, samples: Int16Array, sound: Span): Promise<Played | undefined>;
  press(id: number, keys: string): Promise<Played | undefined>;
  stop(id: number): void;
  status(id: number): StreamStatus;
  listen(id: number, from: number | undefined): LiveAudio;
  /** `place` counts round the cores that the process may use. */
  keepToCore(place: number): void;
}

export interface WorkerFunctions extends StreamFunctions {
  open(id: number, options: WorkerStreamOptions): Promise<{ port: number; publicAddress: Address | undefined }>;
  start(id: number, route: Route, answeredAtMs: number): void;
  reroute(id: number, route: Route): void;
  close(id: number, recordFromMs: number): StreamReport;
  /** Closes every stream, so that the thread is idle when it is ended. */
  halt(): void;
}

export interface EmitFunctions<Event> {
  emit(id: number, event: Event): void;
}
