import { levelOf } from "./speech-edges.js";

const MIN_LENGTH_S = 6;

/** One direction's audio, laid out on the clock: sample 0 is at `originMs`, and what was never written is silence. */
export class Track {
  #samples = new Int16Array(0);
  /** The position of the first of `#samples`. */
  #start = 0;
  #end = 0;
  #neededFrom = 0;

  constructor(
    readonly sampleRateHz: number,
    readonly originMs: number,
  ) {}

  /** The position after the last sample written. */
  get end(): number {
    return this.#end;
  }

  positionAt(atMs: number): number {
    return this.samplesIn(atMs - this.originMs);
  }

  samplesIn(durationMs: number): number {
    return Math.round((durationMs * this.sampleRateHz) / 1000);
  }

  msIn(samples: number): number {
    return (samples * 1000) / this.sampleRateHz;
  }

  write(position: number, samples: Int16Array): void {
    const end = position + samples.length;
    if (end > this.#neededFrom) {
      if (end > this.#start + this.#samples.length) this.#makeRoom(position, end);
      this.#samples.set(samples, position - this.#start);
    }
    this.#end = Math.max(this.#end, end);
  }

  /** What lies before `position` will not be read again, so its room may be used for what comes next. */
  forget(position: number): void {
    this.#neededFrom = Math.max(this.#neededFrom, position);
  }

  /** The written part of a range, without copying. */
  view(from: number, to: number): Int16Array {
    const indexOf = (position: number) => Math.max(0, position - this.#start);
    return this.#samples.subarray(indexOf(from), indexOf(Math.min(to, this.#end)));
  }

  /** Of a range that has been written. */
  levelOf(from: number, to: number): number {
    return levelOf(this.#samples, from - this.#start, to - this.#start);
  }

  /** A copy of a range, silent wherever nothing was written. */
  copy(from: number, to: number): Int16Array {
    const samples = new Int16Array(Math.max(0, to - from));
    if (to > Math.max(this.#start, from)) samples.set(this.view(from, to), Math.max(0, this.#start - from));
    return samples;
  }

  #makeRoom(position: number, end: number): void {
    const start = Math.max(this.#start, Math.min(this.#neededFrom, position));
    const kept = this.view(start, this.#end);
    const wanted = Math.max(Math.ceil((end - start) * 1.5), MIN_LENGTH_S * this.sampleRateHz);
    if (wanted > this.#samples.length) this.#samples = new Int16Array(Math.max(wanted, 2 * this.#samples.length));
    this.#samples.set(kept);
    if (kept.buffer === this.#samples.buffer) this.#samples.fill(0, kept.length);
    this.#start = start;
  }
}
