/** Plays the agent's audio in real time however it arrives, so that what is heard is what a listener would hear. */
import { FRAME_MS, type Hearing, isLoud, levelOf, PAUSE_MS, RateConverter } from "../../../media/index.js";
import { FramingError } from "./framing.js";

const MAX_AHEAD_MS = 120_000;
const MAX_QUEUED = 20_000;
/** Audio that runs out for less than this was only late: the recording has no hole there. */
const SEAM_MS = 60;
/** A frame that follows the last one after this share of its length is being sent in real time. */
const PACED = 0.75;

type Entry = { atMs: number } & ({ samples: Int16Array; resumes: boolean } | { mark: string });

/** It owns no timer: `advance` plays what is due. */
export class PlayoutQueue {
  readonly #queue: Entry[] = [];
  readonly #converter: RateConverter;
  /** When the last queued sample will have been played. */
  #endMs = -Infinity;
  #last = { arrivalMs: -Infinity, lengthMs: 0 };
  /** How much silence has come since the last sound. */
  #quietMs = 0;
  #heardLength = 0;

  constructor(
    private readonly hearing: Hearing,
    private readonly wireRateHz: number,
    private readonly onMark: (name: string) => void,
  ) {
    this.#converter = new RateConverter(wireRateHz, hearing.track.sampleRateHz, "shared");
  }

  get empty(): boolean {
    return this.#queue.length === 0;
  }

  push(frame: Int16Array, arrivalMs: number): void {
    const lengthMs = this.#msIn(frame.length);
    const quiet = !isLoud(levelOf(frame), 0);
    const idle = this.#quietMs >= PAUSE_MS;
    const paced = arrivalMs - this.#last.arrivalMs >= this.#last.lengthMs * PACED && lengthMs < PAUSE_MS;
    this.#last = { arrivalMs, lengthMs };
    this.#quietMs = quiet ? this.#quietMs + lengthMs : 0;

    // Silence that merely keeps the line open gives way to a backlog. Otherwise the queue of an agent that never stops
    // sending could not shrink, and one stall would be added to every later latency.
    const waitMs = Math.max(0, this.#endMs - arrivalMs);
    const samples = quiet && idle && paced ? frame.subarray(this.#samplesIn(waitMs)) : frame;
    if (samples.length === 0) return;
    if (waitMs + lengthMs > MAX_AHEAD_MS) {
      throw new FramingError(
        `the agent sent more than ${MAX_AHEAD_MS / 1000} s of audio ahead of real time: check its audio format, and that it is not sending in a loop`,
      );
    }
    const resumes = arrivalMs - this.#endMs > (idle ? 0 : SEAM_MS);
    this.#enqueue({ atMs: arrivalMs + waitMs, samples, resumes });
    this.#endMs = arrivalMs + waitMs + this.#msIn(samples.length);
  }

  mark(name: string, atMs: number): void {
    this.#enqueue({ atMs: Math.max(atMs, this.#endMs), mark: name });
    this.advance(atMs);
  }

  /** Discards what has not been played by `atMs`, and returns its length. The marks in it come back at once. */
  clear(atMs: number): number {
    this.advance(atMs);
    const unplayedMs = Math.max(0, this.#endMs - atMs);
    this.#endMs = Math.min(this.#endMs, atMs);
    for (const entry of this.#queue.splice(0)) if ("mark" in entry) this.onMark(entry.mark);
    return unplayedMs;
  }

  advance(atMs: number): void {
    for (let entry = this.#queue[0]; entry && entry.atMs <= atMs; entry = this.#queue[0]) {
      if ("mark" in entry) {
        this.#queue.shift();
        this.onMark(entry.mark);
        continue;
      }
      const length = Math.min(this.#samplesIn(atMs - entry.atMs), this.#samplesIn(FRAME_MS), entry.samples.length);
      if (length === 0) break;
      this.#hear(entry.samples.subarray(0, length), entry.atMs, entry.resumes);
      entry.samples = entry.samples.subarray(length);
      entry.atMs += this.#msIn(length);
      entry.resumes = false;
      if (entry.samples.length === 0) this.#queue.shift();
    }
    this.hearing.tick(atMs);
  }

  #hear(piece: Int16Array, atMs: number, resumes: boolean): void {
    if (resumes) this.#converter.reset();
    const samples = this.#converter.convert(piece);
    const advance = resumes ? undefined : this.#heardLength;
    this.hearing.push({ samples, advance, arrivalMs: atMs - this.#converter.delayMs });
    this.#heardLength = samples.length;
  }

  #enqueue(entry: Entry): void {
    if (this.#queue.push(entry) <= MAX_QUEUED) return;
    throw new FramingError(
      `the agent sent more than ${MAX_QUEUED} frames ahead of real time: check that it is not sending in a loop`,
    );
  }

  #msIn(samples: number): number {
    return (samples * 1000) / this.wireRateHz;
  }

  #samplesIn(durationMs: number): number {
    return Math.round((durationMs * this.wireRateHz) / 1000);
  }
}
