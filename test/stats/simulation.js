/** Seeded simulations of how often the statistics are wrong. The tests run a few trials; run this file for many. */
import { fileURLToPath } from "node:url";
import { randomBeta, randomBinomial, randomLcg } from "d3-random";
import { agreementOf } from "#src/stats/agreement";
import { detectableDrop } from "#src/stats/detectable";
import { completionInterval } from "#src/stats/intervals";
import { sum } from "#src/stats/numbers";
import { ALPHA, dropTest, holm, signFlipTest } from "#src/stats/significance";

export const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const shareOf = (trials, happens) => many(trials, happens).filter(Boolean).length / trials;

/** Scenarios whose pass rates average `level`, most of them near 0 or 1. */
function world(level = 0.7) {
  const random = randomLcg(1);
  const [rate, binomial] = [randomBeta.source(random)(level, 1 - level), randomBinomial.source(random)];
  const call = (chance, attempted) => ({ passed: binomial(attempted, chance)(), attempted });
  return { random, call, rates: (count) => many(count, rate) };
}

export function falseRegressions(trials, scenarios, before, after) {
  const { rates, call } = world();
  return shareOf(trials, () => dropTest(rates(scenarios).map((p) => [call(p, before), call(p, after)])) <= ALPHA);
}

/** Each agent is good at other scenarios, and none is better over all that could have been written. */
export function falseRankings(trials, agentCount) {
  const { rates, call } = world();
  return shareOf(trials, () => {
    const agents = many(agentCount, () => rates(100).map((p) => call(p, 3)));
    const tests = agents.flatMap((a, at) => agents.slice(at + 1).map((b) => a.map((own, id) => [own, b[id]])));
    return Math.min(...holm(tests.map(signFlipTest))) <= ALPHA;
  });
}

/** How often a drop of the size that `compare` called detectable is caught. */
export function power(suites, scenarios, repeats) {
  const { rates, call } = world();
  const caught = many(suites, () => {
    const chances = rates(scenarios);
    const runs = (kept) => chances.map((p) => [call(p, repeats), call(p * kept, repeats)]);
    const kept = 1 - (detectableDrop(runs(1)) * scenarios) / sum(chances);
    return shareOf(200, () => dropTest(runs(kept)) <= ALPHA);
  });
  return sum(caught) / suites;
}

export function completionCoverage(trials, scenarios, level) {
  const { rates, call } = world(level);
  return shareOf(trials, () => {
    const { low, high } = completionInterval(rates(scenarios).map((p) => call(p, 3)));
    return low !== null && low <= level && level <= high;
  });
}

/** A judge passes 80% of calls, and is wrong in 3% of those and 15% of the rest. Half of the sample is of each. */
export function kappaCoverage(trials, sample) {
  const { random } = world();
  const kappa = 1 - (0.8 * 0.03 + 0.2 * 0.15) / (0.8 * 0.194 + 0.2 * 0.806);
  const stratum = (grader, weight, wrong) =>
    many(sample / 2, () => ({ weight, ratings: [{ grader, reference: random() < wrong ? !grader : grader }] }));
  return shareOf(trials, () => {
    const { low, high } = agreementOf([...stratum(true, 0.8, 0.03), ...stratum(false, 0.2, 0.15)]).kappaInterval;
    return low <= kappa && kappa <= high;
  });
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const show = (what, share) => console.log(`${(share * 100).toFixed(1).padStart(5)}%  ${what}`);
  show("false regressions, 100 scenarios 3 times", falseRegressions(10_000, 100, 3, 3));
  show("false regressions, 100 scenarios once", falseRegressions(10_000, 100, 1, 1));
  show("false regressions, 3 scenarios 20 times", falseRegressions(10_000, 3, 20, 20));
  show("false rankings, 2 agents", falseRankings(10_000, 2));
  show("false rankings, 11 agents", falseRankings(1000, 11));
  show("detectable drops caught, 100 scenarios 3 times", power(30, 100, 3));
  show("detectable drops caught, 20 scenarios 3 times", power(30, 20, 3));
  show("completion covered, 100 scenarios at 70%", completionCoverage(1000, 100, 0.7));
  show("completion covered, 100 scenarios at 95%", completionCoverage(1000, 100, 0.95));
  show("completion covered, 10 scenarios at 70%", completionCoverage(1000, 10, 0.7));
  show("kappa covered, 60 labelled calls", kappaCoverage(1000, 60));
}
