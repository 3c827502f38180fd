/** Exact tests of whether two sets of calls to the same scenarios differ. None of them draws at random. */
import { type Pair, rateOf, sum } from "./numbers.js";

export const ALPHA = 0.05;

/** Differences are rounded to whole steps. Rounding treats both signs alike, so the test stays valid. */
const MAX_STEPS = 1000;

/**
 * Two-sided p-value of the paired permutation test: were the two alike, each scenario's difference could as well have
 * had the other sign. The scenario is the unit, so a lead that rests on a few of them is never significant.
 */
export function signFlipTest(pairs: readonly Pair[]): number {
  const steps = pairs
    .flat()
    .reduce((steps, { attempted }) => Math.min(MAX_STEPS, leastCommonMultiple(steps, attempted)), 1);
  const differences = pairs.map(([a, b]) => (rateOf(a) - rateOf(b)) * steps);
  const sizes = (keep: (difference: number) => boolean) =>
    differences.filter(keep).map((difference) => Math.round(Math.abs(difference)));
  const [gains, losses] = [sizes((each) => each > 0), sizes((each) => each < 0)];
  const flips = [...gains, ...losses].map((size): Outcome[] => [
    [0, 0.5],
    [size, 0.5],
  ]);
  return Math.min(1, 2 * chanceOfAtMost(flips, Math.min(sum(gains), sum(losses))));
}

/**
 * One-sided p-value for the second set passing less often: had nothing changed, each scenario's passes could have
 * fallen on any of its calls. This is the exact Cochran-Mantel-Haenszel test.
 */
export function dropTest(pairs: readonly Pair[]): number {
  const fewest = ([before, after]: Pair) => Math.max(0, before.passed + after.passed - before.attempted);
  const draws = pairs.map((pair) => passesBeyond(fewest(pair), pair)).filter((outcomes) => outcomes.length > 1);
  return Math.min(1, chanceOfAtMost(draws, sum(pairs.map((pair) => pair[1].passed - fewest(pair)))));
}

/** Holm's step-down adjustment. The values keep their order. */
export function holm(pValues: readonly number[]): number[] {
  const ascending = pValues.toSorted((a, b) => a - b);
  const scaled = ascending.map((p, rank) => p * (ascending.length - rank));
  return pValues.map((p) => Math.min(1, Math.max(...scaled.slice(0, ascending.indexOf(p) + 1))));
}

type Outcome = [value: number, chance: number];

/** The chance that independent draws, each a whole number from 0 up, total no more than `limit`. */
function chanceOfAtMost(draws: readonly Outcome[][], limit: number): number {
  let chances = new Float64Array(limit + 1);
  chances[0] = 1;
  for (const outcomes of draws) {
    const next = new Float64Array(limit + 1);
    for (const [value, chance] of outcomes) {
      for (let total = value; total <= limit; total++)
        next[total] = (next[total] ?? 0) + (chances[total - value] ?? 0) * chance;
    }
    chances = next;
  }
  return chances.reduce((total, chance) => total + chance, 0);
}

/** The hypergeometric distribution of the second set's passes, counted from the fewest that it could have had. */
function passesBeyond(fewest: number, [before, after]: Pair): Outcome[] {
  const passes = before.passed + after.passed;
  // Logarithms, because the ratio between the likeliest count and the rarest overflows at a thousand repeats.
  const logs = [0];
  for (let count = fewest; count < Math.min(passes, after.attempted); count++) {
    const ratio =
      ((passes - count) * (after.attempted - count)) / ((count + 1) * (before.attempted - passes + count + 1));
    logs.push((logs.at(-1) ?? 0) + Math.log(ratio));
  }
  const peak = Math.max(...logs);
  const weights = logs.map((log) => Math.exp(log - peak));
  const total = sum(weights);
  return weights.map((weight, beyond) => [beyond, weight / total]);
}

function leastCommonMultiple(a: number, b: number): number {
  const divisor = (x: number, y: number): number => (y === 0 ? x : divisor(y, x % y));
  return (a / divisor(a, b)) * b;
}
