import { clamp16 } from "../../../media/index.js";

/** How far the filter reaches to either side, in samples at the lower rate. */
const REACH = 16;
/** The filter's edge, as a share of the lower rate's Nyquist frequency. */
const CUTOFF = 0.92;

/** Resamples a live stream piece by piece with a windowed sinc. What comes out is `delayMs` late. */
export class RateConverter {
  readonly delayMs: number;
  readonly #up: number;
  readonly #down: number;
  /** One set of weights for each place where an output sample can fall between two input samples. */
  readonly #phases: Float32Array[];
  readonly #history: Int16Array;
  /** Where the next output sample falls, in `1 / up` of an input sample from the start of the next piece. */
  #next = 0;

  constructor(fromHz: number, toHz: number) {
    const common = greatestDivisor(fromHz, toHz);
    [this.#up, this.#down] = [toHz / common, fromHz / common];
    const stretch = Math.max(1, fromHz / toHz);
    const reach = fromHz === toHz ? 0 : Math.ceil(REACH * stretch);
    this.delayMs = (reach * 1000) / fromHz;
    this.#history = new Int16Array(2 * reach);
    this.#phases = Array.from({ length: this.#up }, (_, phase) =>
      Float32Array.from({ length: 2 * reach + 1 }, (_, tap) =>
        weight(tap - reach - phase / this.#up, reach, CUTOFF / stretch),
      ),
    );
  }

  convert(piece: Int16Array): Int16Array {
    if (this.#up === this.#down) return piece;
    const input = new Int16Array(this.#history.length + piece.length);
    input.set(this.#history);
    input.set(piece, this.#history.length);
    const output = new Int16Array(Math.max(0, Math.ceil((piece.length * this.#up - this.#next) / this.#down)));
    for (let index = 0; index < output.length; index++, this.#next += this.#down) {
      const first = Math.floor(this.#next / this.#up);
      const weights = this.#phases[this.#next % this.#up] as Float32Array;
      let sum = 0;
      for (let tap = 0; tap < weights.length; tap++) sum += (weights[tap] ?? 0) * (input[first + tap] ?? 0);
      output[index] = clamp16(Math.round(sum));
    }
    this.#next -= piece.length * this.#up;
    this.#history.set(input.subarray(piece.length));
    return output;
  }

  /** Forgets the stream so far, so that its end does not leak into what follows a gap. */
  reset(): void {
    this.#history.fill(0);
  }
}

function weight(distance: number, reach: number, cutoff: number): number {
  if (Math.abs(distance) >= reach) return 0;
  const angle = (Math.PI * distance) / reach;
  const blackman = 0.42 + 0.5 * Math.cos(angle) + 0.08 * Math.cos(2 * angle);
  return blackman * (distance === 0 ? cutoff : Math.sin(Math.PI * cutoff * distance) / (Math.PI * distance));
}

function greatestDivisor(a: number, b: number): number {
  return b === 0 ? a : greatestDivisor(b, a % b);
}
