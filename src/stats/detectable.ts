/** The smallest drop that `dropTest` would usually have caught, given these scenarios, repeats and flakiness. */
import { randomBinomial, randomLcg } from "d3-random";
import { countOf, type Pair, rateOf, sum } from "./numbers.js";
import { ALPHA, dropTest } from "./significance.js";

export const POWER = 0.8;

const TRIALS = 300;
const HALVINGS = 10;
/** The normal quantile of 1 − ALPHA, and the variance from which the normal curve is as good as the exact test. */
const Z = 1.6448536269514722;
const NORMAL_VARIANCE = 4;

/**
 * Each trial deals every scenario's calls out to the two runs afresh, which makes the runs alike and keeps their
 * flakiness, and then fails a share of the second run's passes. `null` if failing all of them would not do.
 */
export function detectableDrop(pairs: readonly Pair[]): number | null {
  const random = randomLcg(1);
  const alike = withoutRealChange(pairs);
  const trials = Array.from({ length: TRIALS }, () => alike.map((pair) => dealAgain(pair, random)));
  const isCaught = (failing: number) => {
    const binomial = randomBinomial.source(randomLcg(2));
    const worsen = ([before, after]: Pair): Pair => [
      before,
      { ...after, passed: binomial(after.passed, 1 - failing)() },
    ];
    return countOf(trials, (trial) => isSignificant(trial.map(worsen))) >= POWER * TRIALS;
  };
  if (!isCaught(1)) return null;
  let [missed, caught] = [0, 1];
  for (let halving = 0; halving < HALVINGS; halving++) {
    const middle = (missed + caught) / 2;
    if (isCaught(middle)) caught = middle;
    else missed = middle;
  }
  const rates = alike.map(([a, b]) => (a.passed + b.passed) / (a.attempted + b.attempted));
  return (caught * sum(rates)) / rates.length;
}

/** Where the runs really differ, their difference is not flakiness, so the first run stands for both. */
function withoutRealChange(pairs: readonly Pair[]): readonly Pair[] {
  if (!isSignificant(pairs) && !isSignificant(pairs.map(([before, after]) => [after, before]))) return pairs;
  return pairs.map(([before, { attempted }]) => [
    before,
    { attempted, passed: Math.round(rateOf(before) * attempted) },
  ]);
}

function dealAgain([before, after]: Pair, random: () => number): Pair {
  let passesLeft = before.passed + after.passed;
  let passed = 0;
  for (let callsLeft = before.attempted + after.attempted; callsLeft > before.attempted; callsLeft--) {
    if (random() * callsLeft >= passesLeft) continue;
    passed++;
    passesLeft--;
  }
  return [
    { attempted: before.attempted, passed: passesLeft },
    { attempted: after.attempted, passed },
  ];
}

function isSignificant(pairs: readonly Pair[]): boolean {
  let [shortfall, variance] = [0, 0];
  for (const [before, after] of pairs) {
    const calls = before.attempted + after.attempted;
    const rate = (before.passed + after.passed) / calls;
    shortfall += rate * after.attempted - after.passed;
    variance += (rate * (1 - rate) * before.attempted * after.attempted) / (calls - 1);
  }
  return variance < NORMAL_VARIANCE ? dropTest(pairs) <= ALPHA : shortfall - 0.5 >= Z * Math.sqrt(variance);
}
