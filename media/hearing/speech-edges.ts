/** Levels of short blocks of audio, and the exact samples at which a sound starts and stops. */
import type { Pcm } from "../codecs/pcm.js";

export const BLOCK_MS = 10;

/** A block is loud, and so may be speech, from this RMS (-47 dBFS) and this far (10 dB) above the noise floor. */
const LOUD_RMS = 150;
const LOUD_OVER_FLOOR = 3.2;
/** Next to loud blocks, a quieter one still belongs to the sound: a soft "f", a fading "s". */
const SOFT_RMS = 50;
const SOFT_OVER_FLOOR = 1.8;
const MAX_SOFT_BLOCKS = 20;
/** A single sample marks an edge when noise would hardly reach it. */
const EDGE_AMPLITUDE = 80;
const EDGE_OVER_FLOOR = 4;
/** Codecs and filters put a faint echo before and after a sharp edge: what is this far under it is no edge. */
const EDGE_UNDER_PEAK = 6;
/** A clip has a background only if it stays near its quietest level for this long, as no fading word does. */
const BACKGROUND_BLOCKS = 15;
/** A DC offset is measured over this many blocks beside an edge. */
const OFFSET_BLOCKS = 10;

/** A range of samples; `end` is one past the last. */
export interface Span {
  start: number;
  end: number;
}

/** RMS without the mean, so that a DC offset is no sound. */
export function levelOf(samples: Int16Array, from = 0, to = samples.length): number {
  let sum = 0;
  let squares = 0;
  for (let index = from; index < to; index++) {
    const sample = samples[index] ?? 0;
    sum += sample;
    squares += sample * sample;
  }
  const count = to - from || 1;
  return Math.sqrt(Math.max(0, squares / count - (sum / count) ** 2));
}

export function blockLevels(samples: Int16Array, blockLength: number): number[] {
  const levels: number[] = [];
  for (let from = 0; from < samples.length; from += blockLength) {
    levels.push(levelOf(samples, from, Math.min(samples.length, from + blockLength)));
  }
  return levels;
}

export function quantile(values: readonly number[], share: number): number {
  return new Float64Array(values).sort()[Math.floor((values.length - 1) * share)] ?? 0;
}

export function isLoud(level: number, floor: number): boolean {
  return level > Math.max(LOUD_RMS, floor * LOUD_OVER_FLOOR);
}

/** Over this level, a block next to loud ones belongs to their sound. */
export function softLevel(floor: number): number {
  return Math.max(SOFT_RMS, floor * SOFT_OVER_FLOOR);
}

/** From the first to the last sample that stands out from noise of RMS `floor`. `levels` are its blocks'. */
export function findEdges({ samples, sampleRateHz }: Pcm, levels: readonly number[], floor: number): Span | undefined {
  const blockLength = Math.round((sampleRateHz * BLOCK_MS) / 1000);
  const firstLoud = levels.findIndex((level) => isLoud(level, floor));
  if (firstLoud < 0) return undefined;
  const lastLoud = levels.findLastIndex((level) => isLoud(level, floor));

  const soft = softLevel(floor);
  const amplitude = Math.max(EDGE_AMPLITUDE, floor * EDGE_OVER_FLOOR);
  const reach = OFFSET_BLOCKS * blockLength;
  const edge = (loudBlock: number, outward: 1 | -1): number => {
    let block = loudBlock;
    while (Math.abs(block - loudBlock) < MAX_SOFT_BLOCKS && (levels[block + outward] ?? 0) > soft) block += outward;
    // A sound that begins in the last few samples of a block does not lift that block's level, so look in it too.
    const from = Math.max(0, (block - 1) * blockLength);
    const near = samples.subarray(from, (block + 2) * blockLength);
    const middle = samples.subarray(block * blockLength, (block + 1) * blockLength);
    const quiet =
      outward < 0
        ? samples.subarray(Math.max(0, from - reach), from)
        : samples.subarray(from + near.length, from + near.length + reach);
    const offset = meanOf(quiet);
    const peak = near.reduce((most, sample) => Math.max(most, Math.abs(sample - offset)), 0);
    const standsOut = (sample: number) => Math.abs(sample - offset) > Math.max(amplitude, peak / EDGE_UNDER_PEAK);
    const found = outward < 0 ? near.findIndex(standsOut) : near.findLastIndex(standsOut);
    return found >= 0 ? from + found : block * blockLength + (outward < 0 ? 0 : middle.length - 1);
  };
  return { start: edge(firstLoud, -1), end: edge(lastLoud, 1) + 1 };
}

/** The edges of a whole clip, judged against its own background. A clip with no sound spans itself. */
export function clipEdges(clip: Pcm): Span {
  const levels = blockLevels(clip.samples, Math.round((clip.sampleRateHz * BLOCK_MS) / 1000));
  return findEdges(clip, levels, backgroundOf(levels)) ?? { start: 0, end: clip.samples.length };
}

/** A clip trimmed to its speech has none: its quietest part is speech too, such as the end of "yes". */
function backgroundOf(levels: readonly number[]): number {
  const quietest = quantile(levels, 0.02);
  let run = 0;
  for (const level of levels) {
    run = level <= quietest * SOFT_OVER_FLOOR ? run + 1 : 0;
    // A steady sound may fill the clip, so a background lies at least 30 dB under the peak.
    if (run === BACKGROUND_BLOCKS) return Math.min(quietest, quantile(levels, 1) / 32);
  }
  return 0;
}

function meanOf(samples: Int16Array): number {
  let sum = 0;
  for (let index = 0; index < samples.length; index++) sum += samples[index] ?? 0;
  return sum / (samples.length || 1);
}
