/** ITU-T G.722 at 64 kbit/s: a filter splits the audio in two bands, and each is coded by adaptive DPCM. */
import { clamp16 } from "./pcm.js";

/** The 24-tap filters at both ends together delay the audio by 22 samples. */
export const G722_DELAY_MS = 22 / 16;

// The standard's tables, under its names.
const QMF = [3, -11, 12, 32, -210, 951, 3876, -805, 362, -156, 53, -11];
const Q6 = [
  0, 35, 72, 110, 150, 190, 233, 276, 323, 370, 422, 473, 530, 587, 650, 714, 786, 858, 940, 1023, 1121, 1219, 1339,
  1458, 1612, 1765, 1980, 2195, 2557, 2919,
];
const QQ6 = [
  24808, 21904, 19008, 16704, 14984, 13512, 12280, 11192, 10232, 9360, 8576, 7856, 7192, 6576, 6000, 5456, 4944, 4464,
  4008, 3576, 3168, 2776, 2400, 2032, 1688, 1360, 1040, 728,
];
const QQ4 = [20456, 12896, 8968, 6288, 4240, 2584, 1200];
const WL = [3042, 1198, 538, 334, 172, 58, -30];
const ILB = Array.from({ length: 32 }, (_, step) => Math.round(2048 * 2 ** (step / 32)));

// By code: the difference that it stands for, and how it moves the scale.
const negated = (values: number[]) => values.map((value) => -value);
const LOW_LEVELS = [-136, -136, -136, -136, ...negated(QQ6), ...QQ6, 432, 136, -432, -136];
const LOW_COARSE_LEVELS = [0, ...negated(QQ4), ...QQ4, 0];
const LOW_STEPS = [-60, ...WL, ...WL, -60];
const HIGH_LEVELS = [-7408, -1616, 7408, 1616];
const HIGH_STEPS = [798, -214, 798, -214];

const clamp = (value: number, limit: number) => Math.max(-limit, Math.min(limit, value));
const clamp15 = (value: number) => Math.max(-16384, Math.min(16383, value));

/** One band's predictor, of two poles and six zeros, and its quantiser's scale. Both ends keep the same state. */
class Band {
  estimate = 0;
  scale: number;
  #logScale = 0;
  #zeroEstimate = 0;
  #pole1 = 0;
  #pole2 = 0;
  #sign1 = 0;
  #sign2 = 0;
  #signal1 = 0;
  readonly #zeros = new Int32Array(6);
  readonly #differences = new Int32Array(6);

  constructor(
    private readonly levels: number[],
    private readonly steps: number[],
    private readonly maxLogScale: number,
    private readonly scaleShift: number,
  ) {
    this.scale = (2048 >> scaleShift) << 2;
  }

  /** Takes in a code, and returns the band's signal. */
  adapt(code: number): number {
    const difference = (this.scale * (this.levels[code] ?? 0)) >> 15;
    const signal = clamp16(this.estimate + difference);
    this.#logScale = Math.max(0, Math.min(this.maxLogScale, ((this.#logScale * 127) >> 7) + (this.steps[code] ?? 0)));
    const shift = this.scaleShift - (this.#logScale >> 11);
    const mantissa = ILB[(this.#logScale >> 6) & 31] ?? 0;
    this.scale = (shift < 0 ? mantissa << -shift : mantissa >> shift) << 2;

    this.#adaptPoles((this.#zeroEstimate + difference) >> 31);
    this.#adaptZeros(difference);
    const poles = ((this.#pole1 * clamp16(2 * signal)) >> 15) + ((this.#pole2 * clamp16(2 * this.#signal1)) >> 15);
    this.#signal1 = signal;
    this.estimate = clamp16(clamp16(poles) + this.#zeroEstimate);
    return signal;
  }

  #adaptPoles(sign: number): void {
    const pull = clamp16(this.#pole1 << 2);
    const pole2 = (Math.min(32767, sign === this.#sign1 ? -pull : pull) >> 7) + (sign === this.#sign2 ? 128 : -128);
    this.#pole2 = clamp(pole2 + ((this.#pole2 * 32512) >> 15), 12288);
    this.#pole1 = clamp((sign === this.#sign1 ? 192 : -192) + ((this.#pole1 * 32640) >> 15), 15360 - this.#pole2);
    this.#sign2 = this.#sign1;
    this.#sign1 = sign;
  }

  #adaptZeros(difference: number): void {
    const step = difference === 0 ? 0 : 128;
    let estimate = 0;
    for (let tap = 5; tap >= 0; tap--) {
      const agrees = ((this.#differences[tap] ?? 0) ^ difference) >= 0;
      const zero = (agrees ? step : -step) + (((this.#zeros[tap] ?? 0) * 32640) >> 15);
      const delayed = tap === 0 ? difference : (this.#differences[tap - 1] ?? 0);
      this.#zeros[tap] = zero;
      this.#differences[tap] = delayed;
      estimate += (zero * clamp16(2 * delayed)) >> 15;
    }
    this.#zeroEstimate = clamp16(estimate);
  }
}

/** The quadrature mirror filter. Each step takes two values and leaves the sums of its even and odd taps. */
class MirrorFilter {
  even = 0;
  odd = 0;
  /** The last 24 values, stored twice so that they can always be read in one run. */
  readonly #history = new Int32Array(48);
  #oldest = 0;

  step(first: number, second: number): void {
    const history = this.#history;
    history[this.#oldest] = history[this.#oldest + 24] = first;
    history[this.#oldest + 1] = history[this.#oldest + 25] = second;
    this.#oldest = (this.#oldest + 2) % 24;
    let even = 0;
    let odd = 0;
    for (let tap = 0, at = this.#oldest; tap < 12; tap++, at += 2) {
      even += (history[at] ?? 0) * (QMF[tap] ?? 0);
      odd += (history[at + 1] ?? 0) * (QMF[11 - tap] ?? 0);
    }
    this.even = even;
    this.odd = odd;
  }
}

const createState = () => ({
  filter: new MirrorFilter(),
  low: new Band(LOW_COARSE_LEVELS, LOW_STEPS, 18432, 8),
  high: new Band(HIGH_LEVELS, HIGH_STEPS, 22528, 10),
});

function lowCode(error: number, scale: number): number {
  const size = error < 0 ? ~error : error;
  let interval = 1;
  while (interval < 30 && size >= ((Q6[interval] ?? 0) * scale) >> 12) interval++;
  if (error >= 0) return 62 - interval;
  return interval < 3 ? 64 - interval : 34 - interval;
}

function highCode(error: number, scale: number): number {
  const small = (error < 0 ? ~error : error) < (564 * scale) >> 12;
  return (error < 0 ? 0 : 2) + (small ? 1 : 0);
}

export function g722Encoder(): (samples: Int16Array) => Uint8Array {
  const { filter, low, high } = createState();
  return (samples) => {
    const payload = new Uint8Array(samples.length >> 1);
    for (let n = 0; n < payload.length; n++) {
      filter.step(samples[2 * n] ?? 0, samples[2 * n + 1] ?? 0);
      const lower = lowCode(clamp16(((filter.odd + filter.even) >> 14) - low.estimate), low.scale);
      const upper = highCode(clamp16(((filter.odd - filter.even) >> 14) - high.estimate), high.scale);
      low.adapt(lower >> 2);
      high.adapt(upper);
      payload[n] = (upper << 6) | lower;
    }
    return payload;
  };
}

export function g722Decoder(): (payload: Uint8Array) => Int16Array {
  const { filter, low, high } = createState();
  return (payload) => {
    const samples = new Int16Array(payload.length * 2);
    for (let n = 0; n < payload.length; n++) {
      const code = payload[n] ?? 0;
      const lower = clamp15(low.estimate + ((low.scale * (LOW_LEVELS[code & 63] ?? 0)) >> 15));
      low.adapt((code & 63) >> 2);
      const upper = clamp15(high.adapt(code >> 6));
      filter.step(lower + upper, lower - upper);
      samples[2 * n] = clamp16(filter.odd >> 11);
      samples[2 * n + 1] = clamp16(filter.even >> 11);
    }
    return samples;
  };
}
