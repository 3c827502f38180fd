/** Keeps the filter stable in the bands where speech has no energy. */
const RIDGE = 1e-6;

/** Fits the filter that turns one signal into another, from blocks that each have a weight. */
export class LeastSquaresFilter {
  readonly taps: Float64Array;
  /** The upper triangle of the input's covariance, by rows. */
  readonly #covariance: Float64Array;
  readonly #correlation: Float64Array;

  constructor(length: number) {
    this.taps = new Float64Array(length);
    this.#covariance = new Float64Array(length * length);
    this.#correlation = new Float64Array(length);
  }

  /** The output at `n` is made of the input from `n` on, which must therefore be longer by the filter's length. */
  apply(input: Float64Array, output: Float64Array): void {
    const { taps } = this;
    for (let n = 0; n < output.length; n++) output[n] = dot(taps, 0, input, n, taps.length);
  }

  /** Scales the weight of all that has been added. */
  fade(share: number): void {
    for (const sums of [this.#covariance, this.#correlation]) {
      for (let index = 0; index < sums.length; index++) sums[index] = (sums[index] ?? 0) * share;
    }
  }

  add(input: Float64Array, wanted: Float64Array, from: number, count: number, weight: number): void {
    const { length } = this.taps;
    const [covariance, correlation] = [this.#covariance, this.#correlation];
    for (let lag = 0; lag < length; lag++) {
      correlation[lag] = (correlation[lag] ?? 0) + weight * dot(wanted, from, input, from + lag, count);
      // Each step along a diagonal moves the same sum on by one sample.
      let sum = dot(input, from, input, from + lag, count);
      for (let row = 0, at = from; row + lag < length; row++, at++) {
        const cell = row * (length + 1) + lag;
        covariance[cell] = (covariance[cell] ?? 0) + weight * sum;
        sum += (input[at + count] ?? 0) * (input[at + count + lag] ?? 0) - (input[at] ?? 0) * (input[at + lag] ?? 0);
      }
    }
  }

  /** Sets the taps, by Cholesky's method. */
  solve(): void {
    const { taps } = this;
    const { length } = taps;
    const ridge = RIDGE * this.#meanDiagonal() + 1e-9;
    const lower = new Float64Array(length * length);
    for (let row = 0; row < length; row++) {
      const at = row * length;
      for (let column = 0; column <= row; column++) {
        const rest = (this.#covariance[column * length + row] ?? 0) - dot(lower, at, lower, column * length, column);
        lower[at + column] =
          column < row ? rest / (lower[column * (length + 1)] ?? 1) : Math.sqrt(Math.max(0, rest) + ridge);
      }
      taps[row] = ((this.#correlation[row] ?? 0) - dot(lower, at, taps, 0, row)) / (lower[at + row] ?? 1);
    }
    for (let row = length - 1; row >= 0; row--) {
      let rest = taps[row] ?? 0;
      for (let later = row + 1; later < length; later++)
        rest -= (lower[later * length + row] ?? 0) * (taps[later] ?? 0);
      taps[row] = rest / (lower[row * (length + 1)] ?? 1);
    }
  }

  #meanDiagonal(): number {
    const { length } = this.taps;
    let sum = 0;
    for (let row = 0; row < length; row++) sum += this.#covariance[row * (length + 1)] ?? 0;
    return sum / length;
  }
}

export function dot(a: Float64Array, fromA: number, b: Float64Array, fromB: number, count: number): number {
  let sum = 0;
  for (let n = 0; n < count; n++) sum += (a[fromA + n] ?? 0) * (b[fromB + n] ?? 0);
  return sum;
}
