import { nowMs } from "../../../media/index.js";

const TICK_MS = 25;

/** Notices when the main thread stands still. An answer that comes meanwhile waits for its ACK and our audio. */
export class Stalls {
  #tickMs = nowMs();
  #recent: { startMs: number; endMs: number }[] = [];
  readonly #timer = setInterval(() => this.#tick(), TICK_MS);

  /** A stall is remembered for `keepMs`. */
  constructor(private readonly keepMs: number) {}

  /** The length of the stall, if any, in which something that was timed at `atMs` had to wait. */
  readonly stallAt = (atMs: number): number => {
    const stalls = [...this.#recent, { startMs: this.#tickMs + TICK_MS, endMs: nowMs() }];
    // Timers run before sockets are read, so the tick that ends a stall may come just before the message.
    const around = stalls.filter(({ startMs, endMs }) => startMs < atMs && atMs <= endMs + TICK_MS);
    return Math.max(0, ...around.map(({ startMs, endMs }) => endMs - startMs));
  };

  close(): void {
    clearInterval(this.#timer);
  }

  #tick(): void {
    const [startMs, endMs] = [this.#tickMs + TICK_MS, nowMs()];
    this.#tickMs = endMs;
    if (endMs - startMs < TICK_MS) return;
    this.#recent = [...this.#recent.filter((stall) => endMs - stall.endMs < this.keepMs), { startMs, endMs }];
  }
}
