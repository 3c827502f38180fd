/** Packets are counted in steps of 0.1 ms up to `FINE_MS`, and then in steps of 2%. */
const STEPS_PER_MS = 10;
const FINE_MS = 10;
const FINE_STEPS = FINE_MS * STEPS_PER_MS;
const GROWTH = 1.02;
const MAX_MS = 60_000;

const stepOf = (ms: number) =>
  Math.round(ms <= FINE_MS ? ms * STEPS_PER_MS : FINE_STEPS + Math.log(ms / FINE_MS) / Math.log(GROWTH));
const msOf = (step: number) => (step <= FINE_STEPS ? step / STEPS_PER_MS : FINE_MS * GROWTH ** (step - FINE_STEPS));

/** A shorter stall shows only in the greatest pacing error. */
const MIN_LISTED_MS = 10;
const MAX_LISTED = 1000;
/** Reading the answer and telling the media thread may take this long before the first packet counts as late. */
const TO_START_MS = 40;

/** A time for which nothing was sent. */
export interface Stall {
  startMs: number;
  endMs: number;
  /** What arrived meanwhile was timed late. */
  mistimedArrivals: boolean;
}

/** How far the harness itself fell behind during a call. */
export class Lateness {
  readonly #packets = new Uint32Array(stepOf(MAX_MS) + 1);
  #maxMs = 0;
  #answeredAtMs = Infinity;
  /** Stalls before we were told of the answer. Those after the answer itself count, once its time is known. */
  #early: { endMs: number; lengthMs: number }[] = [];
  readonly #stalls: Stall[] = [];

  constructor(private readonly timesArrivals: boolean) {}

  get report(): { pacingErrorMs: { p99: number; max: number }; stalls: Stall[] } {
    const packets = this.#packets;
    let beyond = 0;
    for (let step = 0; step < packets.length; step++) beyond += (packets[step] ?? 0) / 100;
    let step = packets.length - 1;
    for (; step > 0 && beyond >= (packets[step] ?? 0); step--) beyond -= packets[step] ?? 0;
    return { pacingErrorMs: { p99: Math.min(msOf(step), this.#maxMs), max: this.#maxMs }, stalls: this.#stalls };
  }

  packet(lateMs: number): void {
    const step = stepOf(Math.max(0, Math.min(MAX_MS, lateMs)));
    this.#packets[step] = (this.#packets[step] ?? 0) + 1;
    if (lateMs > this.#maxMs) this.#maxMs = lateMs;
  }

  /** The thread stood still for this long. */
  stall(endMs: number, lengthMs: number): void {
    if (this.#answeredAtMs === Infinity) {
      this.#early = [...this.#early.slice(-20), { endMs, lengthMs }];
      return;
    }
    this.#maxMs = Math.max(this.#maxMs, Math.min(lengthMs, endMs - this.#answeredAtMs));
    if (endMs > this.#answeredAtMs - TO_START_MS) this.#list(endMs - lengthMs, endMs, this.timesArrivals);
  }

  answered(atMs: number, toldAtMs: number): void {
    this.#answeredAtMs = atMs;
    for (const { endMs, lengthMs } of this.#early.splice(0)) this.stall(endMs, lengthMs);
    this.#list(atMs + TO_START_MS, toldAtMs, false);
  }

  /** Once the list is full, its last stall grows to cover all that follow. */
  #list(startMs: number, endMs: number, mistimedArrivals: boolean): void {
    if (endMs - startMs < MIN_LISTED_MS) return;
    const last = this.#stalls[MAX_LISTED - 1];
    if (last) last.endMs = endMs;
    else this.#stalls.push({ startMs, endMs, mistimedArrivals });
  }
}
