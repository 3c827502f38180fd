/** Finds the delay at which heard audio is most like sent audio, by a whitened cross-correlation (GCC-PHAT). */
import FFT from "fft.js";
import type { Span } from "../speech-edges.js";
import type { Track } from "../track.js";
import { MAX_DELAY_MS, MIN_DELAY_MS } from "./limits.js";

/** Half of a phone line's band is enough to find a delay, at half of the cost. */
const RATE_HZ = 4000;
const SIZE = 8192;
const LAGS = ((MAX_DELAY_MS - MIN_DELAY_MS) * RATE_HZ) / 1000;
/** The longest span whose every delay fits in one transform. */
export const MAX_SEARCH_MS = 700;
const LOWEST_BIN = Math.round((150 * SIZE) / RATE_HZ);
/** A peak is this wide to either side, since the line's filters smear it. */
const PEAK_LAGS = 10;
const LEVELLED_LENGTH = 80;
const QUIET_RMS = 30;

function createScratch() {
  const complex = () => new Float64Array(2 * SIZE);
  return { fft: new FFT(SIZE), input: new Float64Array(SIZE), heard: complex(), sent: complex() };
}

let scratch: ReturnType<typeof createScratch> | undefined;

export interface Delay {
  /** In samples. */
  length: number;
  /** Its correlation over that of the next best delay. Two voices of one pitch match at many delays, an echo at one. */
  prominence: number;
}

export function likeliestDelay(heard: Track, sent: Track, { start, end }: Span): Delay {
  scratch ??= createScratch();
  const { fft, input, heard: a, sent: b } = scratch;
  const step = heard.sampleRateHz / RATE_HZ;
  const longest = heard.samplesIn(MAX_DELAY_MS);
  fft.realTransform(a, levelled(heard.copy(start, end), step, input));
  fft.realTransform(b, levelled(sent.copy(start - longest, end - heard.samplesIn(MIN_DELAY_MS)), step, input));
  for (let at = 0; at <= SIZE; at += 2) {
    const real = (a[at] ?? 0) * (b[at] ?? 0) + (a[at + 1] ?? 0) * (b[at + 1] ?? 0);
    const imaginary = (a[at] ?? 0) * (b[at + 1] ?? 0) - (a[at + 1] ?? 0) * (b[at] ?? 0);
    const weight = at < 2 * LOWEST_BIN ? 0 : 1 / (Math.sqrt(real * real + imaginary * imaginary) + 1e-9);
    a[at] = real * weight;
    a[at + 1] = imaginary * weight;
  }
  // Without the negative frequencies the result is an envelope, which does not depend on the line's phase.
  a.fill(0, SIZE + 2);
  fft.inverseTransform(b, a);

  let best = 0;
  for (let lag = 0; lag <= LAGS; lag++) {
    input[lag] = (b[2 * lag] ?? 0) ** 2 + (b[2 * lag + 1] ?? 0) ** 2;
    if ((input[lag] ?? 0) > (input[best] ?? 0)) best = lag;
  }
  let next = 1e-12;
  for (let lag = 0; lag <= LAGS; lag++) if (Math.abs(lag - best) > PEAK_LAGS) next = Math.max(next, input[lag] ?? 0);
  return { length: longest - Math.round(best * step), prominence: Math.sqrt((input[best] ?? 0) / next) };
}

/** Lowers the rate and evens the level out, so that faint echo between an agent's words counts as much as they do. */
function levelled(samples: Int16Array, step: number, output: Float64Array): Float64Array {
  const length = Math.min(SIZE, Math.floor(samples.length / step));
  for (let n = 0, at = 0; n < length; n++) {
    let sum = 0;
    for (const end = (n + 1) * step; at < end; at++) sum += samples[at] ?? 0;
    output[n] = sum / step;
  }
  let gain = 0;
  for (let from = 0; from < length; from += LEVELLED_LENGTH) {
    const to = Math.min(length, from + LEVELLED_LENGTH);
    let squares = 0;
    for (let n = from; n < Math.min(length, to + LEVELLED_LENGTH); n++) squares += (output[n] ?? 0) ** 2;
    // The gain moves in ramps, since steps would be clicks that match each other.
    const slope = (1 / (Math.sqrt(squares / (2 * LEVELLED_LENGTH)) + QUIET_RMS) - gain) / LEVELLED_LENGTH;
    for (let n = from; n < to; n++, gain += slope) output[n] = (output[n] ?? 0) * gain;
  }
  return output.fill(0, length);
}
