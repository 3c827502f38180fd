/**
 * Follows a word's start back under the line's background. An "s", or the hum before a "b", may be weaker than the
 * background as a whole, and yet show in one band.
 */
import type { Span } from "../speech-edges.js";
import type { Track } from "../track.js";
import { featuresBefore, MOMENTS, STEP_MS } from "./features.js";
import { chancesOf } from "./network.js";
import { WEIGHTS } from "./weights.js";

export const SOFT_START_MS = MOMENTS * STEP_MS;
/** A start this near to the true one counts as right, and an exact one a little more. */
const NEAR_MS = 38;
const EXACT_MS = 6;
const EXACT_WORTH = 0.15;
/** An edge with this chance of being the start stays, since it is known to the sample. */
const SHARP_CHANCE = 0.25;

const worthByDistance = Array.from({ length: MOMENTS }, (_, steps) => {
  const ms = steps * STEP_MS;
  return 1 / (1 + (ms / NEAR_MS) ** 8) + EXACT_WORTH * Math.exp(-ms / EXACT_MS);
});

/** The first sample of speech that is known to have begun by `span.end`, and not before `span.start`. */
export function softOnset(track: Track, span: Span, background: readonly Span[]): number {
  const step = track.samplesIn(STEP_MS);
  const moments = Math.min(MOMENTS, 1 + Math.floor((span.end - span.start) / step));
  const features = moments > 1 && featuresBefore(track, span.end, background);
  return features ? span.end - step * bestMoment(chancesOf(WEIGHTS, features, moments)) : span.end;
}

/** The moment that is likeliest to be near the start. */
export function bestMoment(chances: readonly number[]): number {
  if ((chances[0] ?? 0) > SHARP_CHANCE) return 0;
  const worths = chances.map((_, moment) =>
    chances.reduce((sum, chance, start) => sum + chance * (worthByDistance[Math.abs(moment - start)] ?? 0), 0),
  );
  return worths.indexOf(Math.max(...worths));
}
