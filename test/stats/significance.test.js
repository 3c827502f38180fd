import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { detectableDrop } from "#src/stats/detectable";
import { bandsOf } from "#src/stats/leaderboard";
import { dropTest, holm, signFlipTest } from "#src/stats/significance";
import { isNear } from "./runs.js";
import { completionCoverage, falseRankings, falseRegressions, kappaCoverage, many, power } from "./simulation.js";

const tally = (passed, attempted) => ({ passed, attempted });
const pair = (a, n, b, m = n) => [tally(a, n), tally(b, m)];

test("the sign-flip test matches SciPy", () => {
  // stats.permutation_test((differences,), np.mean, permutation_type="samples", n_resamples=np.inf)
  const thirds = [3, 2, 1, 1, -1, 0, 2, 3, -2, 1, 1, 0];
  isNear(signFlipTest(thirds.map((lead) => pair(Math.max(lead, 0), 3, Math.max(-lead, 0)))), 0.08984375);
  const uneven = [
    [1, 2, 0],
    [1, 5, 0],
    [0, 3, 1],
    [3, 4, 0],
    [1, 7, 0],
    [2, 5, 0],
    [2, 5, 1, 2],
    [1, 1, 0],
  ];
  isNear(signFlipTest(uneven.map((counts) => pair(...counts))), 0.078125);
  // stats.binomtest(60, 100)
  isNear(signFlipTest(many(100, (at) => (at < 60 ? pair(1, 1, 0) : pair(0, 1, 1)))), 0.05688793364098089);
  assert.equal(signFlipTest([pair(2, 3, 2)]), 1);
});

test("the drop test matches SciPy", () => {
  // stats.fisher_exact([[3, 7], [9, 1]], alternative="less"), and the same of [[1750, 250], [1800, 200]]
  isNear(dropTest([pair(9, 10, 3)]), 0.009883305548940223);
  isNear(dropTest([pair(1800, 2000, 1750)]), 0.007069364935709486);
  // stats.binomtest(2, 12, alternative="less")
  isNear(dropTest([...many(10, () => pair(1, 1, 0)), pair(0, 1, 1), pair(0, 1, 1), pair(1, 1, 1)]), 0.019287109375);
  // np.convolve over each row's stats.hypergeom(n + m, a + b, m).pmf(range(m + 1)), summed up to the total of b
  const rows = [
    [3, 3, 1, 3],
    [2, 3, 2, 3],
    [3, 3, 0, 2],
    [1, 4, 2, 3],
    [5, 5, 3, 5],
    [3, 3, 3, 3],
  ];
  isNear(dropTest(rows.map((counts) => pair(...counts))), 0.08172698412698416);
});

test("Holm's adjustment matches statsmodels", () => {
  // multipletests(p, method="holm")
  const expected = [0.05, 0.12, 0.12, 0.03, 1, 1];
  for (const [at, p] of holm([0.01, 0.04, 0.03, 0.005, 0.6, 0.7]).entries()) isNear(p, expected[at]);
});

test("false alarms come at most 5% of the time", () => {
  for (const alarms of [
    falseRegressions(1000, 100, 3, 3),
    falseRegressions(1000, 100, 1, 1),
    falseRegressions(1000, 10, 10, 2),
    falseRegressions(1000, 3, 20, 20),
    falseRankings(400, 5),
  ]) {
    assert.ok(alarms > 0.005 && alarms <= 0.05, `${alarms}`);
  }
});

test("a drop of the detectable size is caught about 80% of the time", () => {
  isNear(power(4, 100, 3), 0.8, 0.07);
});

test("an agent that always passed must lose five calls for a drop to show", () => {
  // optimize.brentq(lambda p: stats.binom.sf(4, 100, p) - 0.8, 0, 1)
  isNear(detectableDrop(many(100, () => pair(1, 1, 1))), 0.0663, 0.006);
  assert.equal(detectableDrop(many(4, () => pair(1, 1, 1))), null);
  assert.ok(detectableDrop(many(5, () => pair(1, 1, 0))) > 0.9);
});

test("intervals cover the truth about 95% of the time", () => {
  isNear(completionCoverage(150, 50, 0.7), 0.95, 0.04);
  assert.ok(kappaCoverage(60, 40) >= 0.9);
});

test("two agents share a band exactly when they were not told apart", () => {
  const names = [..."abcdef"];
  const pairs = names.flatMap((higher, at) => names.slice(at + 1).map((lower) => ({ higher, lower })));
  const property = fc.property(fc.subarray(pairs), (distinct) => {
    const bands = bandsOf(names, distinct);
    const holding = (...members) => bands.filter((band) => members.every((name) => band.includes(name))).length;
    for (const each of pairs) assert.equal(holding(each.higher, each.lower) === 0, distinct.includes(each));
    for (const band of bands) assert.equal(holding(...band), 1);
    for (const name of names) assert.ok(holding(name) > 0);
    assert.ok(bands[0].includes("a"));
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});
