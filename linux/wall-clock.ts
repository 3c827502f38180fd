/** The kernel stamps a datagram with the wall clock, which can be stepped. All our times are on the monotonic one. */
import { libc } from "./libc.js";
import { CLOCK_REALTIME, createTime, timespecMs } from "./timespec.js";

/** Two readings that are further apart than this were interrupted, and say nothing of the offset. */
const MAX_READING_MS = 0.05;
/** Slewing moves both clocks alike, so any change beyond the error of reading them is a step. */
const MIN_STEP_MS = 0.1;

export class WallClock {
  /** The monotonic time of the last `compare`. */
  comparedMs = -Infinity;
  #offsetMs = NaN;
  /** The latest step happened between `fromMs` and `toMs`, and `offsetMs` held before it. */
  #step = { offsetMs: NaN, fromMs: -Infinity, toMs: -Infinity };

  constructor(
    private readonly wallMs: () => number,
    private readonly monotonicMs: () => number,
  ) {}

  /** Looks for a step. Call it after reading stamps, and before converting them. */
  compare(): void {
    const beforeMs = this.monotonicMs();
    const wallMs = this.wallMs();
    const afterMs = this.monotonicMs();
    const offsetMs = wallMs - (beforeMs + afterMs) / 2;
    const unchanged = Math.abs(offsetMs - this.#offsetMs) < MIN_STEP_MS + (afterMs - beforeMs) / 2;
    if (!unchanged) {
      this.#step = { offsetMs: this.#offsetMs, fromMs: this.comparedMs, toMs: afterMs };
      this.#offsetMs = offsetMs;
    }
    this.comparedMs = afterMs;
    if (!unchanged && afterMs - beforeMs > MAX_READING_MS) this.#refine(afterMs - beforeMs);
  }

  /** A stamp from before a step fits the old offset. `earliestMs` is a time at which the datagram had not yet come. */
  monotonicOf(stampMs: number, earliestMs: number): number {
    const step = this.#step;
    const byNew = stampMs - this.#offsetMs;
    if (earliestMs > step.toMs) return Math.min(byNew, this.comparedMs);
    const byOld = stampMs - step.offsetMs;
    const misfitOfNew = Math.max(Math.max(earliestMs, step.fromMs) - byNew, byNew - this.comparedMs, 0);
    const misfitOfOld = Math.max(earliestMs - byOld, byOld - step.toMs, 0);
    return Math.min(misfitOfOld < misfitOfNew ? byOld : byNew, this.comparedMs);
  }

  /** Keeps the best of a few more readings. */
  #refine(errorMs: number): void {
    for (let tries = 0, bestMs = errorMs; tries < 10 && bestMs > MAX_READING_MS; tries++) {
      const [beforeMs, wallMs, afterMs] = [this.monotonicMs(), this.wallMs(), this.monotonicMs()];
      if (afterMs - beforeMs >= bestMs) continue;
      bestMs = afterMs - beforeMs;
      this.#offsetMs = wallMs - (beforeMs + afterMs) / 2;
    }
  }
}

const reading = createTime();

/** This thread's. */
export const wallClock = new WallClock(
  () => {
    libc().clockGettime(CLOCK_REALTIME, reading);
    return timespecMs(reading);
  },
  () => {
    const time = process.hrtime();
    return time[0] * 1e3 + time[1] / 1e6;
  },
);
