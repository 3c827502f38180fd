/** 95% intervals. The same data always gives the same interval, in whatever order it comes. */
import { randomLcg } from "d3-random";
import { z } from "zod";
import { figure } from "../record/distribution.js";
import { completionOf, ROUNDING_ERROR, sum, type Tally } from "./numbers.js";

export const interval = z.object({ low: figure, high: figure });

export type Interval = z.infer<typeof interval>;

export const NO_INTERVAL: Interval = { low: null, high: null };

const TAIL = 0.025;
const Z = 1.959963984540054;
const RESAMPLES = 4000;

/**
 * The percentile bootstrap. Each cluster is a row of numbers and is drawn whole, and `statistic` gets the columns'
 * totals. Clusters that are all alike show no spread, which is no proof of precision: they give no interval.
 */
export function bootstrap(clusters: readonly number[][], statistic: (totals: number[]) => number | null): Interval {
  const width = clusters[0]?.length ?? 0;
  const table = Float64Array.from(clusters.toSorted(byColumns).flat());
  const random = randomLcg(1);
  const values: number[] = [];
  for (let resample = 0; resample < RESAMPLES && clusters.length > 1; resample++) {
    const totals = new Array<number>(width).fill(0);
    for (let drawn = 0; drawn < clusters.length; drawn++) {
      const row = Math.floor(random() * clusters.length) * width;
      for (let column = 0; column < width; column++)
        totals[column] = (totals[column] ?? 0) + (table[row + column] ?? 0);
    }
    const value = statistic(totals);
    if (value !== null) values.push(value);
  }
  const sorted = Float64Array.from(values).sort();
  const beyond = Math.floor(sorted.length * TAIL);
  const [low = 0, high = 0] = [sorted[beyond], sorted.at(-1 - beyond)];
  return high - low > ROUNDING_ERROR ? { low, high } : NO_INTERVAL;
}

function byColumns(a: readonly number[], b: readonly number[]): number {
  return a.map((value, column) => value - (b[column] ?? 0)).find((difference) => difference !== 0) ?? 0;
}

/**
 * For the share of calls that passed, over scenarios. The bootstrap cannot imagine a kind of scenario that the sample
 * lacks, so the interval also allows for as many that always fail, or always pass, as could have gone unseen. Where
 * none or all passed, that makes it Clopper and Pearson's.
 */
export function completionInterval(scenarios: readonly Tally[]): Interval {
  if (scenarios.length < 2) return NO_INTERVAL;
  const completion = completionOf(scenarios);
  const seen = TAIL ** (1 / scenarios.length);
  return widest(
    { low: completion * seen, high: 1 - (1 - completion) * seen },
    bootstrap(
      scenarios.map(({ passed, attempted }) => [passed, attempted]),
      ([passed = 0, attempted = 1]) => passed / attempted,
    ),
  );
}

/** `least`, stretched to hold `other`. */
export function widest(least: Interval, other: Interval): Interval {
  if (least.low === null || least.high === null) return NO_INTERVAL;
  return { low: Math.min(least.low, other.low ?? least.low), high: Math.max(least.high, other.high ?? least.high) };
}

export function meanInterval(values: readonly number[]): Interval {
  return bootstrap(
    values.map((value) => [value]),
    ([total = 0]) => total / values.length,
  );
}

/** Wilson's score interval for a share of weighted observations, which count as Kish's effective number of them. */
export function wilson(share: number, weights: readonly number[]): { low: number; high: number } {
  const count = sum(weights) ** 2 / sum(weights.map((weight) => weight ** 2));
  const pull = Z ** 2 / count;
  const reach = Math.sqrt(pull * share * (1 - share) + pull ** 2 / 4);
  return {
    low: Math.max(0, (share + pull / 2 - reach) / (1 + pull)),
    high: Math.min(1, (share + pull / 2 + reach) / (1 + pull)),
  };
}
