/**
 * Tells speech from other sound. Level alone takes ringback and hold music for speech, so these look at shape:
 * a tone is one or two fixed frequencies, music holds its notes, speech has a pitch that keeps moving, and
 * clicks and static have no pitch.
 */
import FFT from "fft.js";
import type { Pcm } from "./pcm.js";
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

const PITCH_WINDOW_MS = 40;
const PITCH_PROBES = 12;
const MIN_PERIODICITY = 0.5;

const transforms = new Map<number, { fft: FFT; hann: Float64Array; input: Float64Array; output: Float64Array }>();

/** Power in each frequency bin of a Hann window. `size` must be a power of two. */
function spectrum(samples: Int16Array, offset: number, size: number): number[] {
  const transform = transforms.get(size) ?? {
    fft: new FFT(size),
    hann: new Float64Array(size).map((_, n) => Math.sin((Math.PI * n) / size) ** 2),
    input: new Float64Array(size),
    output: new Float64Array(size * 2),
  };
  transforms.set(size, transform);
  const { fft, hann, input, output } = transform;
  for (let n = 0; n < size; n++) input[n] = (samples[offset + n] ?? 0) * (hann[n] ?? 0);
  fft.realTransform(output, input);
  const power: number[] = [];
  for (let at = 0; at < size; at += 2) power.push((output[at] ?? 0) ** 2 + (output[at + 1] ?? 0) ** 2);
  return power;
}

const sum = (values: readonly number[]) => values.reduce((total, value) => total + value, 0);
const strongest = (power: readonly number[]) => power.indexOf(Math.max(...power));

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

/** The peaks and valleys of a spectrum up to 3 kHz, without its overall slope. */
function fineStructure(power: readonly number[]): number[] {
  const depth = Math.max(...power) * 1e-5 + 1;
  const logs = power.slice(4, 408).map((value) => Math.log(value + depth));
  let around = sum(logs.slice(0, 16));
  return logs.slice(8, -8).map((value, index) => {
    around += (logs[index + 16] ?? 0) - (index > 0 ? (logs[index - 1] ?? 0) : 0);
    return value - around / 17;
  });
}

function dot(a: readonly number[], b: readonly number[]): number {
  let total = 0;
  for (let index = 0; index < a.length; index++) total += (a[index] ?? 0) * (b[index] ?? 0);
  return total;
}

function correlation(a: readonly number[], b: readonly number[]): number {
  return dot(a, b) / (Math.sqrt(dot(a, a) * dot(b, b)) || 1);
}

/** In doubt this says no: speech taken for music would be missing from the transcript. */
export function isMusic({ samples, sampleRateHz }: Pcm): boolean {
  const size = (sampleRateHz * MUSIC_WINDOW_MS) / 1000;
  const lag = (sampleRateHz * MUSIC_LAG_MS) / 1000;
  const room = samples.length - size - lag;
  if (room <= 0) return false;
  const probes = Array.from({ length: MUSIC_PROBES }, (_, probe) => {
    const offset = Math.floor((room * probe) / (MUSIC_PROBES - 1));
    if (!isLoud(levelOf(samples.subarray(offset, offset + size)), 0)) return 0;
    const shapeAt = (at: number) => fineStructure(spectrum(samples, at, size));
    return correlation(shapeAt(offset), shapeAt(offset + lag));
  });
  // Syllables swing the level by some 30 dB, most music by under 15: the wider the swing, the steadier it must be.
  const levels = blockLevels(samples, sampleRateHz / 50);
  const swingDb = 20 * Math.log10((quantile(levels, 0.9) + 1) / (quantile(levels, 0.1) + 1));
  return sum(probes) / MUSIC_PROBES > 0.12 + Math.min(swingDb, 30) / 100;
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
