/** Describes the moments before a word's plain edge, band by band, against the line's background. */
import { spectrum } from "../spectrum.js";
import { levelOf, type Span } from "../speech-edges.js";
import type { Track } from "../track.js";

/** Moment 0 is the edge, and each further one lies a step earlier. */
export const STEP_MS = 8;
export const MOMENTS = 37;
const WINDOW_MS = 16;
/** In bins of 62.5 Hz. The low bands are narrow, since the hum before a "b" or an "m" is one harmonic. */
const BAND_EDGES = [1, 3, 5, 7, 10, 15, 22, 31, 41, 51, 62];
const BANDS = BAND_EDGES.length - 1;
/** A moment is seen with the windows this many steps to either side. */
const CONTEXT = 2;
/** How much audio must lie before a moment, for it to be described. */
export const LEAD_MS = (CONTEXT + 1) * STEP_MS;
const MIN_BACKGROUND_WINDOWS = 12;
/** Levels are given against this, which is 15 dB under speech. */
const USUAL_RMS = 583;
/** A band that a filter has emptied still holds a codec's noise. */
const MIN_BAND_RMS = 4;

/** How far each band stands out in three windows, each band's background, and five numbers about the edge. */
export const FEATURES = 4 * BANDS + 5;

/** `FEATURES` numbers for each moment, or nothing if there is too little background to judge by. */
export function featuresBefore(track: Track, edge: number, background: readonly Span[]): Float32Array | undefined {
  const size = track.samplesIn(WINDOW_MS);
  const step = track.samplesIn(STEP_MS);
  const quiet = background.flatMap(({ start, end }) => bandLevels(track.view(start, end), size, size));
  if (quiet.length < MIN_BACKGROUND_WINDOWS) return undefined;
  const bands = Array.from({ length: BANDS }, (_, band) => spreadOf(quiet.map((levels) => levels[band] ?? 0)));

  const lead = track.copy(edge - (MOMENTS + CONTEXT) * step, edge + (CONTEXT + 1) * step);
  const standing = bandLevels(lead, size, step)
    .reverse()
    .map((levels) =>
      bands.map(({ mean, deviation }, band) => Math.asinh(((levels[band] ?? 0) - mean) / deviation / 2)),
    );
  const loudness = bands.map(({ mean }) => Math.log10(mean / USUAL_RMS) + 0.5);
  const floor = Math.hypot(...bands.map(({ mean }) => mean));
  const abruptness = [2, 10].map((ms) => Math.log1p(levelOf(track.view(edge, edge + track.samplesIn(ms))) / floor) - 1);

  const features = new Float32Array(MOMENTS * FEATURES);
  for (let moment = 0; moment < MOMENTS; moment++) {
    const at = moment * FEATURES;
    for (let side = 0; side < 3; side++) features.set(standing[moment + side * CONTEXT] ?? [], at + side * BANDS);
    features.set([...loudness, ...abruptness, moment === 0 ? 1 : 0, moment / MOMENTS, 1], at + 3 * BANDS);
  }
  return features;
}

/** For each window, the RMS in each band. */
function bandLevels(samples: Int16Array, size: number, step: number): number[][] {
  // The power that a Hann window's spectrum has in all, for an RMS of 1.
  const unit = size * size * (3 / 16);
  const windows: number[][] = [];
  for (let at = 0; at + size <= samples.length; at += step) {
    const power = spectrum(samples, at, size);
    const levels: number[] = [];
    for (let band = 0, bin = BAND_EDGES[0] ?? 0; band < BANDS; band++) {
      let sum = 0;
      for (const end = BAND_EDGES[band + 1] ?? 0; bin < end; bin++) sum += power[bin] ?? 0;
      levels.push(Math.sqrt(sum / unit + MIN_BAND_RMS ** 2));
    }
    windows.push(levels);
  }
  return windows;
}

function spreadOf(levels: readonly number[]): { mean: number; deviation: number } {
  const mean = levels.reduce((sum, level) => sum + level) / levels.length;
  const variance = levels.reduce((sum, level) => sum + (level - mean) ** 2, 0) / levels.length;
  return { mean, deviation: Math.sqrt(variance) + mean / 50 };
}
