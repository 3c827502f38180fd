import { clamp16 } from "./pcm.js";

/** How far the filter reaches to either side, in samples at the lower rate. */
const REACH = 16;
/** The filter's edge, as a share of the lower rate's Nyquist frequency. */
const CUTOFF = 0.92;
/** Between 8 and 16 kHz the edge can lie right on it: what folds back then stays above a phone's 3.4 kHz. */
const HALF_BAND_CUTOFF = 1;

/** All converters of a thread share their weights, and the memory in which they work. */
const weightsByRatio = new Map<string, Float64Array>();
const outputsByLength: Int16Array[] = [];
let input = new Float64Array(0);

/** Resamples a live stream piece by piece with a windowed sinc. Unlike `resample`, it has a fixed delay. */
export class RateConverter {
  readonly delayMs: number;
  readonly #up: number;
  readonly #down: number;
  /** One set for each place where an output sample can fall between two input samples. */
  readonly #weights: Float64Array;
  readonly #history: Int16Array;
  /** Where the next output sample falls, in `1 / up` of an input sample from the start of the next piece. */
  #next = 0;

  /** With `shared` output, the next conversion on this thread may overwrite what the last returned. */
  constructor(
    fromHz: number,
    toHz: number,
    private readonly output: "own" | "shared" = "own",
  ) {
    const common = greatestDivisor(fromHz, toHz);
    [this.#up, this.#down] = [toHz / common, fromHz / common];
    const stretch = Math.max(1, fromHz / toHz);
    const reach = fromHz === toHz ? 0 : Math.ceil(REACH * stretch);
    this.delayMs = (reach * 1000) / fromHz;
    this.#history = new Int16Array(2 * reach);
    const ratio = `${this.#up}/${this.#down}`;
    const cutoff = this.#up * this.#down === 2 ? HALF_BAND_CUTOFF : CUTOFF;
    this.#weights = weightsByRatio.get(ratio) ?? weightsFor(this.#up, reach, cutoff / stretch);
    weightsByRatio.set(ratio, this.#weights);
  }

  convert(piece: Int16Array): Int16Array {
    if (this.#up === this.#down) return piece;
    const length = Math.max(0, Math.ceil((piece.length * this.#up - this.#next) / this.#down));
    const isSilent = this.#load(piece);
    const output = this.output === "shared" ? sharedOutput(length) : new Int16Array(length);
    if (isSilent) output.fill(0);
    else this.#filter(output);
    this.#next += length * this.#down - piece.length * this.#up;
    return output;
  }

  /** Forgets the stream so far, so that its end does not leak into what follows a gap. */
  reset(): void {
    this.#history.fill(0);
  }

  /** Lays the history and the piece in `input`, and returns whether both are silent, as most of a call is. */
  #load(piece: Int16Array): boolean {
    const history = this.#history;
    if (isSilence(history) && isSilence(piece)) return true;
    if (input.length < history.length + piece.length) input = new Float64Array(history.length + piece.length);
    input.set(history);
    input.set(piece, history.length);
    for (let n = 0; n < history.length; n++) history[n] = input[piece.length + n] ?? 0;
    return false;
  }

  #filter(output: Int16Array): void {
    const [samples, weights, taps, up, down] = [input, this.#weights, this.#history.length, this.#up, this.#down];
    for (let index = 0, next = this.#next; index < output.length; index++, next += down) {
      const first = ((next / up) | 0) + 1;
      const phase = (next % up) * taps;
      // Two sums, so that each addition need not wait for the one before.
      let even = 0;
      let odd = 0;
      for (let tap = 0; tap < taps; tap += 2) {
        even += (weights[phase + tap] ?? 0) * (samples[first + tap] ?? 0);
        odd += (weights[phase + tap + 1] ?? 0) * (samples[first + tap + 1] ?? 0);
      }
      output[index] = clamp16(Math.floor(even + odd + 0.5));
    }
  }
}

function isSilence(samples: Int16Array): boolean {
  for (let n = 0; n < samples.length; n++) if (samples[n] !== 0) return false;
  return true;
}

/** Longer than any frame of ours, and too rare to keep. */
const MAX_KEPT_LENGTH = 960;

function sharedOutput(length: number): Int16Array {
  if (length > MAX_KEPT_LENGTH) return new Int16Array(length);
  outputsByLength[length] ??= new Int16Array(length);
  return outputsByLength[length];
}

function weightsFor(phases: number, reach: number, cutoff: number): Float64Array {
  const taps = 2 * reach;
  return Float64Array.from({ length: phases * taps }, (_, at) => {
    const distance = (at % taps) + 1 - reach - Math.floor(at / taps) / phases;
    if (Math.abs(distance) >= reach) return 0;
    const angle = (Math.PI * distance) / reach;
    const blackman = 0.42 + 0.5 * Math.cos(angle) + 0.08 * Math.cos(2 * angle);
    return blackman * (distance === 0 ? cutoff : Math.sin(Math.PI * cutoff * distance) / (Math.PI * distance));
  });
}

function greatestDivisor(a: number, b: number): number {
  return b === 0 ? a : greatestDivisor(b, a % b);
}
