import { WebSocket } from "ws";
import {
  CallAudio,
  FRAME_MS,
  KEY_DOWN_MS,
  nowMs,
  type PacedStream,
  RateConverter,
  type StreamReport,
  type StreamStatus,
} from "../../../media/index.js";
import { brokenBy, type Cause, closure, socketFailure } from "./causes.js";
import { type Framing, FramingError, type Outgoing } from "./framing.js";
import { PlayoutQueue } from "./playout-queue.js";
import type { SocketEvent, SocketOptions } from "./protocol.js";

const MAX_UNSENT_BYTES = 2 ** 20;
const CLOSE_WAIT_MS = 1000;
const NO_PACKET_FAULTS = { lost: 0, reordered: 0, discarded: 0, malformed: 0, undecryptable: 0, replayed: 0 };

/** One call's audio on the worker thread: joins its socket to a speaker and a play-out queue. */
export class SocketStream implements PacedStream {
  readonly audio: CallAudio;
  readonly #playout: PlayoutQueue;
  readonly #toWire: RateConverter;
  readonly #warnings = new Set<string>();
  readonly #packets = { sent: 0, received: 0 };
  #socket: WebSocket | undefined;
  #closed: Promise<unknown> | undefined;
  /** `draining`: the agent has hung up, and its last audio is still playing. */
  #state: "up" | "draining" | "over" = "up";
  #position = 0;
  #firstFrameMs: number | undefined;
  #lastFrameMs: number | undefined;

  constructor(
    private readonly framing: Framing,
    private readonly options: SocketOptions & { zeroMs: number },
    private readonly emit: (event: SocketEvent) => void,
  ) {
    this.audio = new CallAudio(options, { originMs: options.zeroMs, timesArrivals: true }, emit);
    const { speaker, hearing } = this.audio;
    this.#toWire = new RateConverter(options.sampleRateHz, framing.wireRateHz, "shared");
    speaker.delayMs = this.#toWire.delayMs;
    speaker.hasKeyEvents = framing.key !== undefined;
    this.#playout = new PlayoutQueue(hearing, framing.wireRateHz, (name) => this.#send(framing.mark?.(name)));
  }

  opened(socket: WebSocket): void {
    this.#socket = socket;
    this.audio.lateness.answered(nowMs(), nowMs());
    this.#closed = new Promise((resolve) => socket.once("close", resolve));
    this.#position = this.audio.positionAt(nowMs());
    socket.on("message", (data, isBinary) => this.#receive(data as Buffer, isBinary, nowMs()));
    socket.on("error", (error) => this.#drop(socketFailure(error)));
    const { url, secrets } = this.options;
    socket.on("close", (code, reason) => this.#drop(closure(code, reason.toString(), new URL(url), secrets)));
    for (const message of this.framing.opening()) this.#send(message);
  }

  tick(dueMs: number, skipped: number): void {
    const atMs = nowMs();
    this.audio.lateness.packet(atMs - dueMs + skipped * FRAME_MS);
    if (this.#state === "up") this.#speak(skipped);
    this.#playout.advance(atMs);
    if (this.#state === "draining" && this.#playout.empty) this.#end({ by: "agent", reason: "hung-up" });
  }

  read(): void {
    // Node delivers each frame as it comes, and `tick` plays it out.
  }

  get status(): StreamStatus {
    return {
      engine: "websocket",
      packets: { ...this.#packets, ...NO_PACKET_FAULTS },
      firstPacketMs: this.#firstFrameMs,
      lastPacketMs: this.#lastFrameMs,
      sendError: undefined,
      source: undefined,
      quality: { loss: null, jitterMs: null, maxJitterMs: null, roundTripMs: null, mos: null },
      ...this.audio.lateness.report,
    };
  }

  async close(): Promise<StreamReport> {
    const atMs = nowMs();
    this.#state = "over";
    this.audio.speaker.stop();
    this.#playout.clear(atMs);
    this.audio.hearing.close();
    const recording = this.audio.recording(this.options.zeroMs, atMs);

    for (const message of this.framing.closing()) this.#send(message);
    this.#socket?.close(1000);
    const timer = setTimeout(() => this.#socket?.terminate(), CLOSE_WAIT_MS);
    await this.#closed;
    clearTimeout(timer);
    return { ...this.status, recording };
  }

  #speak(skipped: number): void {
    const { speaker } = this.audio;
    const step = speaker.take();
    const samples = speaker.withBackground(step?.audio);
    this.#position += skipped * speaker.silence.length;
    if (samples) this.audio.sent(this.#position, samples);
    this.#position += speaker.silence.length;
    const message = this.framing.audio(this.#toWire.convert(samples ?? speaker.silence));
    step?.playout.onWire(step, nowMs());
    this.#send(message);
    this.#packets.sent++;
    // A key is sent once, with the frame in which it is released.
    if (step?.event?.ageFrames === KEY_DOWN_MS / FRAME_MS - 1) this.#send(this.framing.key?.(step.event.key));
    if ((this.#socket?.bufferedAmount ?? 0) > MAX_UNSENT_BYTES) {
      this.#drop(brokenBy("agent", "the agent has stopped reading our audio: check that it is not stuck"));
    }
  }

  #send(message: Outgoing | undefined): void {
    if (!message || this.#socket?.readyState !== WebSocket.OPEN) return;
    this.#socket.send(Buffer.isBuffer(message) ? message : JSON.stringify(message));
  }

  #receive(data: Buffer, isBinary: boolean, atMs: number): void {
    if (this.#state !== "up") return;
    try {
      const message = this.framing.read(data, isBinary);
      if (message.type === "mark") this.#playout.mark(message.name, atMs);
      else if (message.type === "clear") this.#playout.clear(atMs);
      else if (message.type === "end") this.#drop({ by: "agent", reason: "hung-up" });
      else if (message.type === "ignored") this.#warn(message.warning);
      else if (message.samples.length > 0) {
        this.#packets.received++;
        this.#firstFrameMs ??= atMs;
        this.#lastFrameMs = atMs;
        this.#playout.push(message.samples, atMs);
      }
    } catch (error) {
      if (!(error instanceof FramingError)) throw error;
      this.#drop(brokenBy("agent", error.message));
      // RFC 6455 7.4.1: data that cannot be accepted.
      this.#socket?.close(1003);
    }
  }

  #drop(cause: Cause): void {
    if (this.#state !== "up") return;
    if (cause.reason === "hung-up" && this.framing.drains && !this.#playout.empty) this.#state = "draining";
    else this.#end(cause);
  }

  #end(cause: Cause): void {
    const atMs = nowMs();
    this.#state = "over";
    const unplayedMs = Math.round(this.#playout.clear(atMs));
    if (cause.reason === "hung-up" && unplayedMs > 10 * FRAME_MS) {
      this.#warn(`the agent hung up with ${unplayedMs} ms of its audio unplayed: it should wait for a mark first`);
    }
    this.emit({ type: "dropped", ending: { ...cause, atMs } });
  }

  #warn(warning: string): void {
    if (!this.#warnings.has(warning)) this.emit({ type: "warning", warning });
    this.#warnings.add(warning);
  }
}
