/** A network of one hidden layer that says how likely each moment is to be the first of a word. */
import { FEATURES } from "./features.js";

export const UNITS = 16;
/** A unit has a weight for each feature, then one for "the word is under way here" and one for "it begins here". */
export const UNIT_WEIGHTS = FEATURES + 2;

/** Chances that sum to 1, for the first `moments`. `activity` is filled with each unit's output at each of them. */
export function chancesOf(
  weights: Float32Array,
  features: Float32Array,
  moments: number,
  activity = new Float32Array(moments * UNITS),
): number[] {
  const scores: number[] = [];
  // A word that began at one moment is under way at every later one.
  let underWay = 0;
  for (let moment = 0; moment < moments; moment++) {
    let begins = 0;
    for (let unit = 0; unit < UNITS; unit++) {
      const [own, given] = [unit * UNIT_WEIGHTS, moment * FEATURES];
      let sum = 0;
      for (let n = 0; n < FEATURES; n++) sum += (weights[own + n] ?? 0) * (features[given + n] ?? 0);
      const output = sum / Math.sqrt(1 + sum * sum);
      activity[moment * UNITS + unit] = output;
      underWay += output * (weights[own + FEATURES] ?? 0);
      begins += output * (weights[own + FEATURES + 1] ?? 0);
    }
    scores.push(underWay + begins);
  }
  const best = Math.max(...scores);
  const odds = scores.map((score) => Math.exp(score - best));
  const total = odds.reduce((sum, each) => sum + each);
  return odds.map((each) => each / total);
}
