/** One direction's audio, laid out on the clock: sample 0 is at `originMs`, and what was never written is silence. */
export class Track {
  #samples = new Int16Array(0);
  #end = 0;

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
    if (end > this.#samples.length) {
      const grown = new Int16Array(Math.max(end * 2, this.sampleRateHz * 4));
      grown.set(this.#samples);
      this.#samples = grown;
    }
    this.#samples.set(samples, position);
    this.#end = Math.max(this.#end, end);
  }

  /** The written part of a range, without copying. */
  view(from: number, to: number): Int16Array {
    return this.#samples.subarray(Math.max(0, from), Math.min(to, this.#end));
  }

  /** A copy of a range, silent wherever nothing was written. */
  copy(from: number, to: number): Int16Array {
    const samples = new Int16Array(Math.max(0, to - from));
    if (to > Math.max(0, from)) samples.set(this.view(from, to), Math.max(0, -from));
    return samples;
  }
}
