/** The older audio of a track, in pieces. Silence takes no room, and a long call is never copied to make more. */
export class Recording {
  readonly #pieces: { position: number; samples: Int16Array }[] = [];

  /** Keeps a copy. */
  add(position: number, samples: Int16Array): void {
    let [from, to] = [0, samples.length];
    while (from < to && samples[from] === 0) from++;
    while (from < to && samples[to - 1] === 0) to--;
    if (from < to) this.#pieces.push({ position: position + from, samples: samples.slice(from, to) });
  }

  /** The first sample of `target` is the one at `from`. */
  copyTo(target: Int16Array, from: number): void {
    for (const { position, samples } of this.#pieces) {
      const offset = position - from;
      if (offset >= target.length || offset + samples.length <= 0) continue;
      target.set(samples.subarray(Math.max(0, -offset), target.length - offset), Math.max(0, offset));
    }
  }
}
