/** Arithmetic that the statistics share. A figure with nothing behind it is `null`. */

/** Shares that are closer than this are equal. */
export const ROUNDING_ERROR = 1e-9;

export const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);

export const share = (part: number, whole: number): number | null => (whole > 0 ? part / whole : null);

export const mean = (values: readonly number[]): number | null => share(sum(values), values.length);

export function countOf<Item>(items: readonly Item[], counts: (item: Item) => unknown): number {
  return items.filter(counts).length;
}

/** Keys keep the order in which they first appear. */
export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** Of the mean, from the sample standard deviation. */
export function standardError(values: readonly number[]): number | null {
  if (values.length < 2) return null;
  const centre = sum(values) / values.length;
  return Math.sqrt(sum(values.map((value) => (value - centre) ** 2)) / (values.length - 1) / values.length);
}

export interface Tally {
  attempted: number;
  passed: number;
}

export const rateOf = ({ passed, attempted }: Tally): number => passed / attempted;

export function completionOf(tallies: readonly Tally[]): number {
  return sum(tallies.map(({ passed }) => passed)) / sum(tallies.map(({ attempted }) => attempted));
}

/** One scenario's results in each of two sets. */
export type Pair = readonly [Tally, Tally];

/** By scenario id, for the scenarios that both have. */
export function pairsOf(a: ReadonlyMap<string, Tally>, b: ReadonlyMap<string, Tally>): Map<string, Pair> {
  const pairs = new Map<string, Pair>();
  for (const [id, first] of a) {
    const second = b.get(id);
    if (second) pairs.set(id, [first, second]);
  }
  return pairs;
}

export const changeIn = ([before, after]: Pair): number => rateOf(after) - rateOf(before);

/** pass^k: the chance that k of these tries, drawn without replacement, all passed. */
export function passHatK({ passed, attempted }: Tally, k: number): number {
  let chance = 1;
  for (let drawn = 0; drawn < k; drawn++) chance *= Math.max(0, passed - drawn) / (attempted - drawn);
  return chance;
}

/** pass@k: the chance that at least one of them passed. */
export function passAtK({ passed, attempted }: Tally, k: number): number {
  return 1 - passHatK({ passed: attempted - passed, attempted }, k);
}
