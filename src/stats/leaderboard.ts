/** Ranks agents on the scenarios that all of them ran, and says which differences the calls support. */
import { completionInterval } from "./intervals.js";
import { completionOf, pairsOf, rateOf, sum, type Tally } from "./numbers.js";
import { ALPHA, holm, signFlipTest } from "./significance.js";

export interface Contender {
  name: string;
  /** By scenario id. */
  tallies: ReadonlyMap<string, Tally>;
}

export type Leaderboard = NonNullable<ReturnType<typeof leaderboardOf>>;

const LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";

/** `null` without two agents and a scenario that all of them ran. */
export function leaderboardOf(contenders: readonly Contender[]) {
  const ids = sharedScenarios(contenders);
  if (contenders.length < 2 || ids.size === 0) return null;
  const ranked = contenders
    .map(({ name, tallies }) => {
      const shared = new Map([...tallies].filter(([id]) => ids.has(id)));
      const own = [...shared.values()];
      return { name, tallies: shared, completion: completionOf(own), interval: completionInterval(own) };
    })
    .sort((a, b) => b.completion - a.completion || a.name.localeCompare(b.name, "en"));

  // Every two agents, the higher first.
  const tested = ranked.flatMap((higher, rank) =>
    ranked.slice(rank + 1).map((lower) => {
      const paired = [...pairsOf(higher.tallies, lower.tallies).values()];
      const difference = sum(paired.map(([a, b]) => rateOf(a) - rateOf(b))) / paired.length;
      return { higher: higher.name, lower: lower.name, difference, p: signFlipTest(paired) };
    }),
  );
  const adjusted = holm(tested.map(({ p }) => p));
  const pairs = tested.map((pair, index) => {
    const adjustedP = adjusted[index] ?? 1;
    return { ...pair, adjustedP, distinct: adjustedP <= ALPHA };
  });
  const bands = bandsOf(
    ranked.map(({ name }) => name),
    pairs.filter(({ distinct }) => distinct),
  );
  // Best first. Two agents share a band exactly when the test cannot tell them apart.
  const rows = ranked.map(({ name, completion, interval }) => {
    const own = bands.flatMap((band, index) => (band.includes(name) ? (LETTERS[index] ?? `${index + 1}`) : []));
    return { name, completion, interval, bands: own };
  });
  return { scenarios: ids.size, alpha: ALPHA, rows, pairs, differing: differingScenarios(ids, ranked) };
}

/** The scenarios that not all agents pass equally often, the widest gap first. `tallies` are in the agents' order. */
function differingScenarios(ids: Set<string>, agents: readonly Contender[]): { id: string; tallies: Tally[] }[] {
  const gapOf = ({ tallies }: { tallies: Tally[] }) =>
    Math.max(...tallies.map(rateOf)) - Math.min(...tallies.map(rateOf));
  return [...ids]
    .map((id) => ({ id, tallies: agents.flatMap(({ tallies }) => tallies.get(id) ?? []) }))
    .filter((scenario) => gapOf(scenario) > 0)
    .sort((a, b) => gapOf(b) - gapOf(a) || a.id.localeCompare(b.id, "en"));
}

export function sharedScenarios(contenders: readonly Pick<Contender, "tallies">[]): Set<string> {
  const ids = [...(contenders[0]?.tallies.keys() ?? [])];
  return new Set(ids.filter((id) => contenders.every(({ tallies }) => tallies.has(id))));
}

/** The largest sets that hold no distinct pair. Each such pair splits the bands that hold both of its agents. */
export function bandsOf(ranked: readonly string[], distinct: readonly { higher: string; lower: string }[]): string[][] {
  let bands = [[...ranked]];
  for (const { higher, lower } of distinct) {
    const holdsBoth = (band: string[]) => band.includes(higher) && band.includes(lower);
    const kept = bands.filter((band) => !holdsBoth(band));
    const halves = bands
      .filter(holdsBoth)
      .flatMap((band) => [lower, higher].map((gone) => band.filter((name) => name !== gone)));
    bands = [...kept, ...halves.filter((half) => !kept.some((band) => half.every((name) => band.includes(name))))];
  }
  const order = (band: string[]) => ranked.map((name) => (band.includes(name) ? 0 : 1)).join("");
  return bands.sort((a, b) => (order(a) < order(b) ? -1 : 1));
}
