import { Recording } from "./recording.js";
import { BLOCK_MS, blockLevels, levelOf } from "./speech-edges.js";

const UNKNOWN = -1;

export interface TrackOptions {
  /** What is forgotten is gone. Otherwise `copy` still gives it. */
  unrecorded?: boolean;
  /** How much audio it makes room for at its first write. */
  roomS?: number;
}

/** One direction's audio, laid out on the clock: sample 0 is at `originMs`, and what was never written is silence. */
export class Track {
  readonly blockLength: number;
  #samples = new Int16Array(0);
  /** Each block's level, worked out when it is first asked for. */
  #levels = new Float32Array(0);
  /** The position of the first of `#samples`, which is the first of a block. */
  #start = 0;
  #end = 0;
  #neededFrom = 0;
  readonly #roomS: number;
  readonly #recording: Recording | undefined;

  constructor(
    readonly sampleRateHz: number,
    readonly originMs: number,
    { unrecorded = false, roomS = 7 }: TrackOptions = {},
  ) {
    this.blockLength = this.samplesIn(BLOCK_MS);
    this.#roomS = roomS;
    this.#recording = unrecorded ? undefined : new Recording();
  }

  get isRecorded(): boolean {
    return this.#recording !== undefined;
  }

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
      if (position < this.#end) this.#levels.fill(UNKNOWN, Math.floor((position - this.#start) / this.blockLength));
    }
    this.#end = Math.max(this.#end, end);
  }

  /** What lies before `position` will not be viewed again, so its room may be used for what comes next. */
  forget(position: number): void {
    this.#neededFrom = Math.max(this.#neededFrom, position);
  }

  /** The written part of a range, without copying. */
  view(from: number, to: number): Int16Array {
    const indexOf = (position: number) => Math.max(0, position - this.#start);
    return this.#samples.subarray(indexOf(from), indexOf(Math.min(to, this.#end)));
  }

  /** Blocks are numbered from position 0. One that is not wholly written has no level. */
  levelAt(block: number): number {
    const { blockLength } = this;
    const from = block * blockLength - this.#start;
    if (from < 0 || (block + 1) * blockLength > this.#end) return 0;
    const index = (from / blockLength) | 0;
    if (this.#levels[index] === UNKNOWN) this.#levels[index] = levelOf(this.#samples, from, from + blockLength);
    return this.#levels[index] ?? 0;
  }

  /** The levels of a written range, in blocks from its start. */
  levels(from: number, to: number): number[] {
    const { blockLength } = this;
    if (from % blockLength !== 0 || from < this.#start) return blockLevels(this.view(from, to), blockLength);
    const levels: number[] = [];
    const end = Math.min(to, this.#end);
    for (let at = from; at < end; at += blockLength) {
      levels.push(at + blockLength <= end ? this.levelAt(at / blockLength) : levelOf(this.view(at, end)));
    }
    return levels;
  }

  /** A copy of a range, silent wherever nothing was written. */
  copy(from: number, to: number): Int16Array {
    const samples = new Int16Array(Math.max(0, to - from));
    if (from < this.#start) this.#recording?.copyTo(samples, from);
    if (to > Math.max(this.#start, from)) samples.set(this.view(from, to), Math.max(0, this.#start - from));
    return samples;
  }

  #makeRoom(position: number, end: number): void {
    const { blockLength } = this;
    const first = Math.max(this.#start, Math.min(this.#neededFrom, position));
    const start = first - (first % blockLength);
    this.#recording?.add(this.#start, this.view(this.#start, start));
    const kept = this.view(start, this.#end);
    const keptLevels = this.#levels.subarray((start - this.#start) / blockLength);
    const wanted = Math.max((end - start) * 1.25, this.#roomS * this.sampleRateHz);
    if (wanted > this.#samples.length) {
      const blocks = Math.ceil(Math.max(wanted, 1.5 * this.#samples.length) / blockLength);
      this.#samples = new Int16Array(blocks * blockLength);
      this.#levels = new Float32Array(blocks);
    }
    this.#samples.set(kept);
    if (kept.buffer === this.#samples.buffer) this.#samples.fill(0, kept.length);
    this.#levels.set(keptLevels);
    this.#levels.fill(UNKNOWN, keptLevels.length);
    this.#start = start;
  }
}
