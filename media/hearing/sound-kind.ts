/**
 * Tells speech from other sound. Level alone takes ringback and hold music for speech, so these look at shape:
 * a tone is one or two fixed frequencies, music holds its notes, speech has a pitch that keeps moving, and
 * clicks and static have no pitch.
 */
import type { Pcm } from "../codecs/pcm.js";
import { spectrum } from "./spectrum.js";
import { BLOCK_MS, isLoud, levelOf } from "./speech-edges.js";

export type SoundKind = "speech" | "tone" | "music" | "noise";

const TONE_WINDOW_MS = 32;
const MIN_TONE_MS = 90;
/** Under this, one strong peak may be a hummed pitch. */
const MIN_TONE_HZ = 320;
const TONE_PURITY = 0.985;

const MUSIC_WINDOW_MS = 128;
const MUSIC_LAG_MS = 150;
/** Where a sound is probed, as shares of its length. Uneven steps cannot fall in with the rhythm of a steady voice. */
const MUSIC_PROBES = [0.46, 0.19, 0.76, 0.35, 0.91, 0.07, 0.62, 0.27, 1, 0];
/** After this many probes, a sound that holds under half of what music would is not music. */
const FIRST_PROBES = 3;
const MAX_SWING_DB = 30;
/** Probes that crowd together all hear one held vowel, so those of a sound amid silence are spread this widely. */
const MIN_PROBED_MS = 1200;
const LOWEST_BIN = 4;
const SHAPE_BINS = 388;
/** The slope at a bin is the mean of this many to either side. */
const SLOPE_REACH = 8;

const PITCH_WINDOW_MS = 40;
const PITCH_PROBES = 12;
const MIN_PERIODICITY = 0.5;

const isNear = (peak: number, bin: number) => Math.abs(bin - peak) <= 3;

function strongest(power: Float64Array | Float32Array, besides = -Infinity): number {
  let [best, most] = [0, -1];
  for (let bin = 0; bin < power.length; bin++) {
    if ((power[bin] ?? 0) <= most || isNear(besides, bin)) continue;
    best = bin;
    most = power[bin] ?? 0;
  }
  return best;
}

function isPure(power: Float64Array, first: number, second: number): boolean {
  let [all, inPeaks] = [0, 0];
  for (let bin = 0; bin < power.length; bin++) {
    all += power[bin] ?? 0;
    if (isNear(first, bin) || isNear(second, bin)) inPeaks += power[bin] ?? 0;
  }
  return inPeaks >= all * TONE_PURITY;
}

/** How many samples at the start are a steady tone, such as ringback or a beep. Zero if they are not. */
export function leadingToneLength({ samples, sampleRateHz }: Pcm): number {
  const size = (sampleRateHz * TONE_WINDOW_MS) / 1000;
  const opening = spectrum(samples, size / 2, size);
  const first = strongest(opening);
  const next = strongest(opening, first);
  const second = (opening[next] ?? 0) > (opening[first] ?? 0) / 10 ? next : first;
  if (((Math.min(first, second) + 1) * sampleRateHz) / size < MIN_TONE_HZ || !isPure(opening, first, second)) return 0;

  const level = levelOf(samples.subarray(size / 2, size * 1.5));
  let length = 0;
  for (let offset = size / 2; offset + size <= samples.length; offset += size / 2) {
    const steady = Math.abs(Math.log(levelOf(samples, offset, offset + size) / level)) < 0.25;
    if (!steady || !isPure(spectrum(samples, offset, size), first, second)) break;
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

/** The levels of blocks twice as long. */
function paired(levels: readonly number[]): Float32Array {
  const pairs = new Float32Array(levels.length >> 1);
  for (let pair = 0; pair < pairs.length; pair++) {
    pairs[pair] = Math.sqrt(((levels[2 * pair] ?? 0) ** 2 + (levels[2 * pair + 1] ?? 0) ** 2) / 2);
  }
  return pairs;
}

/** `levels` are the blocks'. In doubt this says no: speech taken for music would be missing from the transcript. */
export function isMusic({ samples, sampleRateHz }: Pcm, levels: readonly number[]): boolean {
  const size = (sampleRateHz * MUSIC_WINDOW_MS) / 1000;
  const lag = (sampleRateHz * MUSIC_LAG_MS) / 1000;
  const room = samples.length - size - lag;
  if (room <= 0) return false;
  // Syllables swing the level by some 30 dB, most music by under 15: the wider the swing, the steadier it must be.
  const sorted = paired(levels).sort();
  const levelAt = (share: number) => (sorted[Math.floor((sorted.length - 1) * share)] ?? 0) + 1;
  const swingDb = Math.min(MAX_SWING_DB, 20 * Math.log10(levelAt(0.9) / levelAt(0.1)));
  const wanted = MUSIC_PROBES.length * (0.12 + swingDb / 100);
  const probed = swingDb < MAX_SWING_DB ? room : Math.max(room, (sampleRateHz * MIN_PROBED_MS) / 1000);
  const blockAt = (offset: number) => Math.round((offset * 1000) / sampleRateHz / BLOCK_MS);
  const loud = MUSIC_PROBES.map((share) => Math.floor(probed * share)).filter((offset) => {
    const within = levels.slice(blockAt(offset), blockAt(offset + size));
    return offset <= room && isLoud(Math.hypot(...within) / Math.sqrt(within.length), 0);
  });
  const shapeAt = (at: number, shape: Float64Array) => fineStructure(spectrum(samples, at, size), shape);
  let held = 0;
  for (const [done, offset] of loud.entries()) {
    // A probe adds at most 1, so those that are left may be too few to matter.
    if (held + loud.length - done <= wanted) return false;
    if (done >= FIRST_PROBES && held / done < wanted / loud.length / 2) return false;
    held += correlation(shapeAt(offset, shapes.earlier), shapeAt(offset + lag, shapes.later));
  }
  return held > wanted;
}

/** The best normalised autocorrelation at a voice's pitch, 60 to 400 Hz, after the first dip. */
function periodicity(window: Int16Array, sampleRateHz: number): number {
  let best = 0;
  let dipped = false;
  // A pitch shows as well in 4,000 samples a second as in all of them.
  const step = sampleRateHz / 4000;
  for (let lag = step / 2; lag <= sampleRateHz / 60 && best <= MIN_PERIODICITY; lag += step / 2) {
    let product = 0;
    let energy = 0;
    for (let n = lag; n < window.length; n += step) {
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

/** Whether at least two of the loudest moments have a pitch. `levels` are the blocks'. */
export function isVoiced({ samples, sampleRateHz }: Pcm, levels: readonly number[]): boolean {
  const size = (sampleRateHz * PITCH_WINDOW_MS) / 1000;
  const untried = paired(levels).subarray(0, Math.max(0, Math.ceil(samples.length / (size / 2)) - 1));
  for (let probe = 0, voiced = 0; probe < Math.min(PITCH_PROBES, untried.length); probe++) {
    const loudest = strongest(untried);
    untried[loudest] = -1;
    const window = samples.subarray((loudest * size) / 2, (loudest * size) / 2 + size);
    if (periodicity(window, sampleRateHz) > MIN_PERIODICITY && ++voiced >= 2) return true;
  }
  return false;
}
