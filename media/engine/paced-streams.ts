import { keepThreadOnCore } from "../../linux/index.js";
import { nowMs } from "../clock.js";
import type { CallAudio } from "./call-audio.js";
import { type Paced, Pacer } from "./pacer.js";
import type { StreamFunctions, StreamStatus } from "./protocol.js";
import { type Readable, ReadRota } from "./read-rota.js";

/** The thread wakes at least this often while a stream is open, so that a stall between two packets shows too. */
const HEARTBEAT_MS = 5;
/** Timers alone are late by up to this. */
const MIN_STALL_MS = 2;

export interface PacedStream extends Paced, Readable {
  readonly audio: CallAudio;
  readonly status: StreamStatus;
}

/** The streams of one worker thread, by id, and the loop that serves them: it sends, then reads, then waits. */
export class PacedStreams<Stream extends PacedStream> {
  readonly open = new Map<number, Stream>();
  readonly #pacer = new Pacer();
  readonly #rota = new ReadRota(nowMs);
  #timer: NodeJS.Timeout | undefined;
  #isLooping = false;
  #wakeMs = Infinity;

  readonly functions: StreamFunctions = {
    play: (id, samples, sound) => this.get(id).audio.speaker.play(samples, sound),
    press: (id, keys) => this.get(id).audio.speaker.press(keys),
    stop: (id) => this.get(id).audio.speaker.stop(),
    status: (id) => this.get(id).status,
    listen: (id, from) => this.get(id).audio.latest(from, nowMs()),
    keepToCore: keepThreadOnCore,
  };

  /** `noun` is what an error calls a stream. Without `sleepUntil`, the loop waits on timers, which are less exact. */
  constructor(
    private readonly noun: string,
    private readonly sleepUntil?: (atMs: number) => void,
  ) {}

  get(id: number): Stream {
    const stream = this.open.get(id);
    if (!stream) throw new Error(`the ${this.noun} is closed`);
    return stream;
  }

  add(id: number, stream: Stream): void {
    this.open.set(id, stream);
    this.#rota.add(stream);
    this.#serveAndWait();
  }

  start(stream: Stream): void {
    this.#pacer.add(stream, nowMs());
    this.#serveAndWait();
  }

  remove(id: number): Stream {
    const stream = this.get(id);
    this.open.delete(id);
    this.#pacer.remove(stream);
    this.#rota.remove(stream);
    return stream;
  }

  /** Call it between other jobs, so that a run of them holds up no packet. */
  serveIfDue(): void {
    if (nowMs() >= this.#wakeMs) this.#serveAndWait();
  }

  readonly #serveAndWait = (): void => {
    const atMs = nowMs();
    const lateMs = atMs - this.#wakeMs;
    if (lateMs > MIN_STALL_MS) for (const { audio } of this.open.values()) audio.lateness.stall(atMs, lateMs);
    const nextMs = Math.min(this.#pacer.run(atMs), atMs + HEARTBEAT_MS);
    this.#rota.run(atMs, nextMs);
    this.#wakeMs = this.open.size > 0 ? nextMs : Infinity;
    if (this.sleepUntil) this.#loop();
    else this.#setTimer();
  };

  /** Between two sleeps the event loop takes one turn, in which messages are handled. */
  #loop(): void {
    if (this.#isLooping || this.open.size === 0) return;
    this.#isLooping = true;
    setImmediate(this.#sleep);
  }

  readonly #sleep = (): void => {
    this.#isLooping = false;
    if (this.#wakeMs === Infinity) return;
    this.sleepUntil?.(this.#wakeMs);
    this.#serveAndWait();
  };

  #setTimer(): void {
    clearTimeout(this.#timer);
    if (this.open.size === 0) return;
    this.#timer = setTimeout(this.#serveAndWait, Math.max(1, Math.round(this.#wakeMs - nowMs())));
  }
}
