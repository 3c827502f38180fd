/**
 * Tells speech from other sound. Level alone takes ringback and hold music for speech, so these look at shape:
 * a tone is one or two fixed frequencies, music holds its notes, speech has a pitch that keeps moving, and
 * clicks and static have no pitch.
 */
import FFT from "fft.js";
import type { Pcm } from "../codecs/pcm.js";
import { blockLevels, isLoud, levelOf, quantile } from "./speech-edges.js";

export type SoundKind = "speech" | "tone" | "music" | "noise";

const TONE_WINDOW_MS = 32;
const MIN_TONE_MS = 90;
/** Under this, one strong peak may be a hummed pitch. */
const MIN_TONE_HZ = 320;
const TONE_PURITY = 0.985;

const MUSIC_WINDOW_MS = 128;
const MUSIC_LAG_MS = 150;
const MUSIC_PROBES = 10;
const LOWEST_BIN = 4;
const SHAPE_BINS = 388;
/** The slope at a bin is the mean of this many to either side. */
const SLOPE_REACH = 8;

const PITCH_WINDOW_MS = 40;
const PITCH_PROBES = 12;
const MIN_PERIODICITY = 0.5;

function createTransform(size: number) {
  return {
    fft: new FFT(size),
    hann: new Float64Array(size).map((_, n) => Math.sin((Math.PI * n) / size) ** 2),
    input: new Float64Array(size),
    output: new Float64Array(size * 2),
    power: new Float64Array(size / 2),
  };
}

const transforms = new Map<number, ReturnType<typeof createTransform>>();

/** Power in each frequency bin of a Hann window, until the next of its size is taken. `size` is a power of two. */
function spectrum(samples: Int16Array, offset: number, size: number): Float64Array {
  const transform = transforms.get(size) ?? createTransform(size);
  transforms.set(size, transform);
  const { fft, hann, input, output, power } = transform;
  const count = Math.max(0, Math.min(size, samples.length - offset));
  for (let n = 0; n < count; n++) input[n] = (samples[offset + n] ?? 0) * (hann[n] ?? 0);
  input.fill(0, count);
  fft.realTransform(output, input);
  for (let bin = 0; bin < power.length; bin++) {
    const real = output[2 * bin] ?? 0;
    const imaginary = output[2 * bin + 1] ?? 0;
    power[bin] = real * real + imaginary * imaginary;
  }
  return power;
}

const sum = (values: Float64Array) => values.reduce((total, value) => total + value, 0);

function strongest(power: Float64Array): number {
  let best = 0;
  for (let bin = 1; bin < power.length; bin++) if ((power[bin] ?? 0) > (power[best] ?? 0)) best = bin;
  return best;
}

/** How many samples at the start are a steady tone, such as ringback or a beep. Zero if they are not. */
export function leadingToneLength({ samples, sampleRateHz }: Pcm): number {
  const size = (sampleRateHz * TONE_WINDOW_MS) / 1000;
  const opening = spectrum(samples, size / 2, size);
  const isNear = (peak: number, bin: number) => Math.abs(bin - peak) <= 3;
  const first = strongest(opening);
  const second = strongest(opening.map((power, bin) => (isNear(first, bin) ? 0 : power)));
  const peaks = (opening[second] ?? 0) > (opening[first] ?? 0) / 10 ? [first, second] : [first];
  if (peaks.some((bin) => ((bin + 1) * sampleRateHz) / size < MIN_TONE_HZ)) return 0;

  const level = levelOf(samples.subarray(size / 2, size * 1.5));
  let length = 0;
  for (let offset = size / 2; offset + size <= samples.length; offset += size / 2) {
    const power = spectrum(samples, offset, size);
    const inPeaks = sum(power.filter((_, bin) => peaks.some((peak) => isNear(peak, bin))));
    const steady = Math.abs(Math.log(levelOf(samples.subarray(offset, offset + size)) / level)) < 0.25;
    if (!steady || inPeaks < sum(power) * TONE_PURITY) break;
    length = offset + size;
  }
  return length >= (sampleRateHz * MIN_TONE_MS) / 1000 ? length : 0;
}

const logs = new Float64Array(SHAPE_BINS + 2 * SLOPE_REACH);
const shapes = { earlier: new Float64Array(SHAPE_BINS), later: new Float64Array(SHAPE_BINS) };

/** Writes to `shape` the peaks and valleys of a spectrum up to 3 kHz, without its overall slope. */
function fineStructure(power: Float64Array, shape: Float64Array): Float64Array {
  const depth = (power[strongest(power)] ?? 0) * 1e-5 + 1;
  const width = 2 * SLOPE_REACH + 1;
  let around = 0;
  for (let index = 0; index < logs.length; index++) {
    const log = Math.log((power[LOWEST_BIN + index] ?? 0) + depth);
    logs[index] = log;
    around += log - (index >= width ? (logs[index - width] ?? 0) : 0);
    if (index >= width - 1) shape[index - width + 1] = (logs[index - SLOPE_REACH] ?? 0) - around / width;
  }
  return shape;
}

function dot(a: Float64Array, b: Float64Array): number {
  let total = 0;
  for (let index = 0; index < a.length; index++) total += (a[index] ?? 0) * (b[index] ?? 0);
  return total;
}

function correlation(a: Float64Array, b: Float64Array): number {
  return dot(a, b) / (Math.sqrt(dot(a, a) * dot(b, b)) || 1);
}

/** In doubt this says no: speech taken for music would be missing from the transcript. */
export function isMusic({ samples, sampleRateHz }: Pcm): boolean {
  const size = (sampleRateHz * MUSIC_WINDOW_MS) / 1000;
  const lag = (sampleRateHz * MUSIC_LAG_MS) / 1000;
  const room = samples.length - size - lag;
  if (room <= 0) return false;
  // Syllables swing the level by some 30 dB, most music by under 15: the wider the swing, the steadier it must be.
  const levels = blockLevels(samples, sampleRateHz / 50);
  const swingDb = 20 * Math.log10((quantile(levels, 0.9) + 1) / (quantile(levels, 0.1) + 1));
  let wanted = MUSIC_PROBES * (0.12 + Math.min(swingDb, 30) / 100);
  const offsets = Array.from({ length: MUSIC_PROBES }, (_, probe) => Math.floor((room * probe) / (MUSIC_PROBES - 1)));
  const loud = offsets.filter((offset) => isLoud(levelOf(samples, offset, offset + size), 0));
  const shapeAt = (at: number, shape: Float64Array) => fineStructure(spectrum(samples, at, size), shape);
  // A probe adds at most 1, so those that are left may be too few to matter.
  for (const [done, offset] of loud.entries()) {
    if (wanted >= loud.length - done) return false;
    wanted -= correlation(shapeAt(offset, shapes.earlier), shapeAt(offset + lag, shapes.later));
  }
  return wanted < 0;
}

/** The best normalised autocorrelation at a voice's pitch, 60 to 400 Hz, after the first dip. */
function periodicity(window: Int16Array, sampleRateHz: number): number {
  let best = 0;
  let dipped = false;
  for (let lag = 1; lag <= sampleRateHz / 60 && best <= MIN_PERIODICITY; lag++) {
    let product = 0;
    let energy = 0;
    for (let n = lag; n < window.length; n++) {
      const now = window[n] ?? 0;
      const before = window[n - lag] ?? 0;
      product += now * before;
      energy += now * now + before * before;
    }
    dipped ||= product < 0;
    if (dipped && lag >= sampleRateHz / 400) best = Math.max(best, (2 * product) / (energy || 1));
  }
  return best;
}

/** Whether at least two of the loudest moments have a pitch. */
export function isVoiced({ samples, sampleRateHz }: Pcm): boolean {
  const size = (sampleRateHz * PITCH_WINDOW_MS) / 1000;
  const loudest = blockLevels(samples.subarray(0, Math.max(0, samples.length - size / 2)), size / 2)
    .map((level, index) => ({ level, offset: (index * size) / 2 }))
    .sort((a, b) => b.level - a.level)
    .slice(0, PITCH_PROBES);
  let voiced = 0;
  return loudest.some(
    ({ offset }) =>
      periodicity(samples.subarray(offset, offset + size), sampleRateHz) > MIN_PERIODICITY && ++voiced >= 2,
  );
}
