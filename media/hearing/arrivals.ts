/** Where each frame lies in a track, and when it arrived. */
export class Arrivals {
  /** A position and a time for each frame, in order of position. */
  #pairs = new Float64Array(512);
  #count = 0;

  add(position: number, arrivalMs: number): void {
    if (2 * this.#count === this.#pairs.length) {
      const full = this.#pairs;
      this.#pairs = new Float64Array(2 * full.length);
      this.#pairs.set(full);
    }
    this.#pairs[2 * this.#count] = position;
    this.#pairs[2 * this.#count++ + 1] = arrivalMs;
  }

  /** The frame that holds a position, or else the first. */
  frameAt(position: number): { position: number; arrivalMs: number } {
    const index = this.#indexAt(position);
    return { position: this.#pairs[2 * index] ?? 0, arrivalMs: this.#pairs[2 * index + 1] ?? 0 };
  }

  firstFrom(atMs: number): number | undefined {
    const index = this.#indexFrom(atMs);
    return index < this.#count ? this.#pairs[2 * index + 1] : undefined;
  }

  /** Drops the frames before a position, but for those up to the first that arrived from `keptUntilMs` on. */
  forget(position: number, keptUntilMs: number): void {
    const from = this.#indexFrom(keptUntilMs) + 1;
    const to = this.#indexAt(position);
    if (to <= from) return;
    this.#pairs.copyWithin(2 * from, 2 * to, 2 * this.#count);
    this.#count -= to - from;
  }

  #indexAt(position: number): number {
    let low = 0;
    for (let high = this.#count; high - low > 1; ) {
      const middle = (low + high) >> 1;
      if ((this.#pairs[2 * middle] ?? 0) <= position) low = middle;
      else high = middle;
    }
    return low;
  }

  #indexFrom(atMs: number): number {
    let index = 0;
    while (index < this.#count && (this.#pairs[2 * index + 1] ?? 0) < atMs) index++;
    return index;
  }
}
