/** Rules echo out from levels alone, so that a line without any is spared the search for it. */
import { BLOCK_MS } from "../speech-edges.js";
import type { Track } from "../track.js";
import { MAX_DELAY_MS, MAX_GAIN, MIN_DELAY_MS } from "./limits.js";

/** Levels are compared over this many blocks, so that a lost packet does not pass for a line without echo. */
export const SEGMENT_BLOCKS = 10;
const SEGMENTS = 8;
const PAST = SEGMENTS * SEGMENT_BLOCKS;
const LONGEST = MAX_DELAY_MS / BLOCK_MS;
const SHORTEST = MIN_DELAY_MS / BLOCK_MS;
const DELAY_STEP = 2;
/** Within a segment, one block may hold most of the energy. */
const PEAK_OVER_MEAN = 2;

const sentSums = new Float64Array(LONGEST - SHORTEST + PAST + SEGMENT_BLOCKS + 1);
const heardEnergies = new Float64Array(SEGMENTS);

/**
 * The highest level that an echo could have in the segment that starts at `block`. At each delay, the line has
 * already shown how little came back of what was sent before, and it will return no greater share of what follows.
 */
export function loudestEcho(heard: Track, sent: Track, block: number, floor: number): number {
  const first = block - PAST - LONGEST;
  for (let index = 1; index < sentSums.length; index++) {
    sentSums[index] = (sentSums[index - 1] ?? 0) + sent.levelAt(first + index - 1) ** 2;
  }
  for (let segment = 0; segment < SEGMENTS; segment++) {
    const from = block - PAST + segment * SEGMENT_BLOCKS;
    let energy = 0;
    for (let at = from; at < from + SEGMENT_BLOCKS; at++) energy += heard.levelAt(at) ** 2;
    // A far end that sends no silence withholds faint echo too.
    heardEnergies[segment] = Math.max(energy - SEGMENT_BLOCKS * floor * floor, energy / 4, SEGMENT_BLOCKS * 25);
  }
  let loudest = 0;
  for (let start = 0; start <= LONGEST - SHORTEST; start += DELAY_STEP) {
    const coming = sentEnergy(start + PAST);
    let share = MAX_GAIN ** 2;
    for (let segment = 0; segment < SEGMENTS && share * coming > loudest; segment++) {
      share = Math.min(share, (heardEnergies[segment] ?? 0) / sentEnergy(start + segment * SEGMENT_BLOCKS));
    }
    loudest = Math.max(loudest, share * coming);
  }
  return PEAK_OVER_MEAN * Math.sqrt(loudest / SEGMENT_BLOCKS);
}

function sentEnergy(from: number): number {
  return (sentSums[from + SEGMENT_BLOCKS] ?? 0) - (sentSums[from] ?? 0);
}
