/** Packets are counted in steps of 0.1 ms up to `FINE_MS`, and then in steps of 2%. */
const STEPS_PER_MS = 10;
const FINE_MS = 10;
const FINE_STEPS = FINE_MS * STEPS_PER_MS;
const GROWTH = 1.02;
const MAX_MS = 60_000;

const stepOf = (ms: number) =>
  Math.round(ms <= FINE_MS ? ms * STEPS_PER_MS : FINE_STEPS + Math.log(ms / FINE_MS) / Math.log(GROWTH));
const msOf = (step: number) => (step <= FINE_STEPS ? step / STEPS_PER_MS : FINE_MS * GROWTH ** (step - FINE_STEPS));

/** How far the harness itself fell behind during a call. */
export class Lateness {
  readonly #packets = new Uint32Array(stepOf(MAX_MS) + 1);
  #maxMs = 0;
  #answeredAtMs = Infinity;
  /** Stalls before we were told of the answer. Those after the answer itself count, once its time is known. */
  #early: { endMs: number; lengthMs: number }[] = [];

  get summary(): { p99: number; max: number } {
    let beyond = this.#packets.reduce((total, count) => total + count, 0) / 100;
    const step = this.#packets.findLastIndex((count) => {
      beyond -= count;
      return beyond < 0;
    });
    return { p99: Math.min(msOf(Math.max(0, step)), this.#maxMs), max: this.#maxMs };
  }

  packet(lateMs: number): void {
    const step = stepOf(Math.max(0, Math.min(MAX_MS, lateMs)));
    this.#packets[step] = (this.#packets[step] ?? 0) + 1;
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
