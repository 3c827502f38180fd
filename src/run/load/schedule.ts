/** Decides when each call of a load run is dialled. It owns no timer: `run` does what is due and says when to return. */
import type { Shape, Stage } from "./shape.js";

/** After a stall, only this much of the time lost is made up, since a burst would be a load that nobody asked for. */
const MAX_CATCH_UP_MS = 100;

/** How a stage really went. */
export interface StageCourse extends Stage {
  /** The most calls that were dialling or connected at one time. */
  peak: number;
  /** For how long calls were due, and lines were free, but dialbench was too busy to dial. */
  behindMs: number;
}

export const courseAtStart = ({ stages }: Shape): StageCourse[] =>
  stages.map((stage) => ({ ...stage, peak: 0, behindMs: 0 }));

export class Schedule {
  /** The stages begun so far. */
  readonly course: StageCourse[] = [];
  placed = 0;
  inProgress = 0;
  #stageEndMs: number;
  /** Nothing while every line is taken. */
  #dueMs: number | undefined;

  /** `dial` is given the index of the stage. Each call must be followed by `release`. */
  constructor(
    private readonly shape: Shape,
    startMs: number,
    private readonly handlers: { onStage(stage: Stage, index: number): void; dial(stage: number): void },
  ) {
    this.#stageEndMs = startMs;
  }

  release(): void {
    this.inProgress--;
  }

  /** Returns when to run again unless a line is released before, or nothing when no call is left to place. */
  run(atMs: number): number | undefined {
    while (this.placed < this.shape.calls) {
      const stage = this.#stageAt(atMs);
      if (!stage) break;
      if (this.inProgress >= stage.concurrency) {
        if (this.#dueMs === undefined || this.#dueMs <= atMs) this.#dueMs = undefined;
        return Math.min(this.#dueMs ?? Infinity, this.#stageEndMs);
      }
      const dueMs = this.#dueMs ?? atMs;
      if (dueMs > atMs) return Math.min(dueMs, this.#stageEndMs);
      const lostMs = Math.max(0, atMs - dueMs - MAX_CATCH_UP_MS);
      stage.behindMs += lostMs;
      this.#dueMs = dueMs + lostMs + 1000 / stage.rate;
      this.placed++;
      stage.peak = Math.max(stage.peak, ++this.inProgress);
      this.handlers.dial(this.course.length - 1);
    }
    return undefined;
  }

  #stageAt(atMs: number): StageCourse | undefined {
    while (atMs >= this.#stageEndMs) {
      const next = this.shape.stages[this.course.length];
      if (!next) return undefined;
      this.#stageEndMs += next.durationMs ?? Infinity;
      this.#dueMs = undefined;
      this.handlers.onStage(next, this.course.push({ ...next, peak: this.inProgress, behindMs: 0 }) - 1);
    }
    return this.course.at(-1);
  }
}
