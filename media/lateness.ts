import { createHistogram } from "node:perf_hooks";

const STEPS_PER_MS = 100;
const MAX_MS = 60_000;

/** How far the harness itself fell behind during a call. */
export class Lateness {
  readonly #packets = createHistogram({ highest: MAX_MS * STEPS_PER_MS + 1, figures: 2 });
  #maxMs = 0;
  #answeredAtMs = Infinity;
  /** Stalls before we were told of the answer. Those after the answer itself count, once its time is known. */
  #early: { endMs: number; lengthMs: number }[] = [];

  get summary(): { p99: number; max: number } {
    const p99 = this.#packets.count > 0 ? (this.#packets.percentile(99) - 1) / STEPS_PER_MS : 0;
    return { p99: Math.min(p99, this.#maxMs), max: this.#maxMs };
  }

  packet(lateMs: number): void {
    // The histogram counts from 1.
    this.#packets.record(1 + Math.round(Math.max(0, Math.min(MAX_MS, lateMs)) * STEPS_PER_MS));
    if (lateMs > this.#maxMs) this.#maxMs = lateMs;
  }

  /** The thread read no socket for this long, so whatever came meanwhile was timed late. */
  stall(endMs: number, lengthMs: number): void {
    if (this.#answeredAtMs === Infinity) this.#early = [...this.#early.slice(-20), { endMs, lengthMs }];
    else this.#maxMs = Math.max(this.#maxMs, Math.min(lengthMs, endMs - this.#answeredAtMs));
  }

  answered(atMs: number): void {
    this.#answeredAtMs = atMs;
    for (const { endMs, lengthMs } of this.#early.splice(0)) this.stall(endMs, lengthMs);
  }
}
