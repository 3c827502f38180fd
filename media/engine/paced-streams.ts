import { nowMs } from "../clock.js";
import type { Speaker } from "../rtp/speaker.js";
import type { Lateness } from "./lateness.js";
import { type Paced, Pacer } from "./pacer.js";
import type { StreamFunctions, StreamStatus } from "./protocol.js";

/** The thread wakes at least this often while a stream is open, so that a stall between two packets shows too. */
const HEARTBEAT_MS = 5;
/** Timers alone are late by up to this. */
const MIN_STALL_MS = 2;

/** The streams of one worker thread, by id, and the timer that paces them. */
export class PacedStreams<Stream extends Paced & { lateness: Lateness; speaker: Speaker; status: StreamStatus }> {
  readonly open = new Map<number, Stream>();
  readonly #pacer = new Pacer();
  #timer: NodeJS.Timeout | undefined;
  #wakeMs = Infinity;

  readonly functions: StreamFunctions = {
    play: (id, samples, sound) => this.get(id).speaker.play(samples, sound),
    press: (id, keys) => this.get(id).speaker.press(keys),
    stop: (id) => this.get(id).speaker.stop(),
    status: (id) => this.get(id).status,
  };

  /** `noun` is what an error calls a stream. */
  constructor(private readonly noun: string) {}

  get(id: number): Stream {
    const stream = this.open.get(id);
    if (!stream) throw new Error(`the ${this.noun} is closed`);
    return stream;
  }

  add(id: number, stream: Stream): void {
    this.open.set(id, stream);
    this.#pace();
  }

  /** The first tick is the caller's to make. */
  start(stream: Stream): void {
    this.#pacer.add(stream, nowMs());
    this.#pace();
  }

  remove(id: number): Stream {
    const stream = this.get(id);
    this.open.delete(id);
    this.#pacer.remove(stream);
    return stream;
  }

  readonly #pace = (): void => {
    clearTimeout(this.#timer);
    const atMs = nowMs();
    const lateMs = atMs - this.#wakeMs;
    if (lateMs > MIN_STALL_MS) for (const { lateness } of this.open.values()) lateness.stall(atMs, lateMs);
    const dueMs = this.#pacer.run(atMs) ?? Infinity;
    this.#wakeMs = this.open.size > 0 ? Math.min(dueMs, atMs + HEARTBEAT_MS) : Infinity;
    if (this.open.size > 0) this.#timer = setTimeout(this.#pace, Math.max(1, Math.round(this.#wakeMs - nowMs())));
  };
}
