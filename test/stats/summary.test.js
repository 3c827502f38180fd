import assert from "node:assert/strict";
import { test } from "node:test";
import { checkThresholds } from "#src/record/thresholds";
import { causeOf, summarise, summary as summarySchema } from "#src/stats/summary";
import { recordOf } from "../support/records.js";
import { callOf, callsOf, ended, gradeOf, isNear, runOf, scenarioOf, times, UNANSWERED } from "./runs.js";

const summaryOf = (records, options) => summarise(records, runOf(records).run.scenarios, options);
const SPOILED = { caller: { spoiled: "hung up after saying yes" } };
const DISTURBED = { harness: { disturbed: "packets left late" } };

test("the headline is over first attempts, and valid completion over fair ones", () => {
  const summary = summaryOf([
    callOf("passes", "P"),
    callOf("fails", "F"),
    callOf("busy", "U", UNANSWERED),
    callOf("unjudged", { greets: "UP" }),
    callOf("redialled", "F", SPOILED),
    callOf("redialled", "P", { attempt: 2 }),
    callOf("shaken", "F", DISTURBED),
    callOf("steady", "P", DISTURBED),
    callOf("mute", "U", { events: [] }),
  ]);
  assert.deepEqual(summary.calls, { attempted: 8, answered: 7, passed: 2, failed: 4, ungraded: 2 });
  assert.deepEqual(summary.attempts, { total: 9, redials: 1, superseded: 0, valid: 5, validPassed: 3 });
  assert.deepEqual([summary.completion, summary.validCompletion, summary.connectRate], [2 / 8, 3 / 5, 7 / 8]);
  assert.deepEqual(Object.fromEntries(Object.entries(summary.causes).filter(([, count]) => count > 0)), {
    harness: 1,
    connect: 1,
    caller: 1,
    judge: 1,
    otherSpeech: 2,
  });
  assert.deepEqual(summary.scenarios.redialled, { attempted: 1, passed: 0, completion: 0 });
});

test("a call that was cut short is superseded when it is placed again, whatever the new attempt's number", () => {
  const interrupted = callOf("a", "U", ended("interrupted"));
  assert.equal(summaryOf([interrupted]).causes.harness, 1);
  for (const attempt of [1, 2]) {
    const { completion, attempts } = summaryOf([callOf("a", "P", { attempt }), interrupted]);
    assert.deepEqual([completion, attempts.superseded, attempts.redials], [1, 1, 0]);
  }
  const crashed = summaryOf([callOf("a", "U", ended("harness-error")), callOf("a", "P", { attempt: 2 })]);
  assert.deepEqual([crashed.completion, crashed.validCompletion, crashed.attempts.superseded], [1, 1, 1]);
});

test("calls with no scenario, or to different agents, are never attempts at one call", () => {
  const plain = recordOf([], { grade: gradeOf({}) });
  assert.equal(summarise([plain, { ...plain }], []).calls.attempted, 2);
  assert.equal(summaryOf([callOf("a", "P"), callOf("a", "F", { name: "other" })]).completion, 0.5);
});

test("a miss has the first cause that applies", () => {
  const rules = [
    ["disclosure", { neverSays: "Alder Row" }],
    ["sayDo", { claim: { says: "is frozen", needs: "freeze" } }],
    ["order", { order: ["freeze", "replace"] }],
    ["toolEvidence", { calls: "freeze" }],
    ["otherSpeech", { says: "goodbye" }],
  ];
  const scenario = scenarioOf("a", { assertions: rules.map(([id, rule]) => ({ id, ...rule })).reverse() });
  const failingFrom = (first) => Object.fromEntries(rules.map(([id], at) => [id, at < first ? "P" : "F"]).reverse());
  const cause = (verdicts, more) => causeOf(callOf("a", verdicts, more), scenario);

  for (const [at, [expected]] of rules.entries()) assert.equal(cause(failingFrom(at)), expected);
  assert.equal(cause(failingFrom(5), DISTURBED), null);
  assert.equal(cause(failingFrom(0), { ...UNANSWERED, ...SPOILED, ...DISTURBED }), "harness");
  assert.equal(cause(failingFrom(0), { ...UNANSWERED, ...SPOILED }), "connect");
  assert.equal(cause(failingFrom(0), ended("no-rtp", "network")), "connect");
  assert.equal(cause(failingFrom(0), SPOILED), "caller");
  assert.equal(cause({ otherSpeech: "UP" }), "judge");
  assert.equal(cause({ otherSpeech: "UP", disclosure: "F" }), "disclosure");
  assert.equal(cause({ toolEvidence: "U" }), "toolEvidence");
  assert.equal(cause({ disclosure: "U" }, { events: [] }), "otherSpeech");
});

test("standard error, pass^k and pass@k match SciPy", () => {
  const calls = callsOf("PPP PPF PFF FFF");
  const { standardError, passHatK, passAtK } = summaryOf(calls);
  // stats.sem([3/4, 2/4, 1/4])
  isNear(standardError, 0.14433756729740646);
  // mean(special.comb(c, k) / special.comb(3, k)), and 1 minus the same of 3 - c, for c = [3, 2, 1, 0]
  for (const [k, all, any] of [
    [1, 0.5, 0.5],
    [2, 1 / 3, 2 / 3],
    [3, 0.25, 0.75],
  ]) {
    isNear(passHatK[k], all);
    isNear(passAtK[k], any);
  }
  assert.equal(summaryOf([...calls, callOf("s0", "P", { repeat: 4 })]).standardError, standardError);
  assert.equal(summaryOf(callsOf("P F")).standardError, null);
});

test("the interval matches SciPy's bootstrap, and depends on the calls alone", () => {
  const calls = callsOf([times(50, "PPP"), times(20, "PPF"), times(10, "PFF"), times(20, "FFF")].join(" "));
  const { interval } = summaryOf(calls);
  // stats.bootstrap((rates,), np.mean, method="percentile", n_resamples=100_000)
  isNear(interval.low, 0.58667, 0.007);
  isNear(interval.high, 0.74333, 0.007);
  assert.deepEqual(summaryOf(calls.toReversed()).interval, interval);
  assert.deepEqual(summaryOf(calls, { intervals: false }).interval, { low: null, high: null });
});

test("a few scenarios that agree do not make a narrow interval", () => {
  // stats.binomtest(10, 10).proportion_ci()
  isNear(summaryOf(callsOf(times(10, "PP"))).interval.low, 0.6915028921812371);
  isNear(summaryOf(callsOf(times(10, "F"))).interval.high, 1 - 0.6915028921812371);
  isNear(summaryOf(callsOf(times(10, "PF"))).interval.low, 0.6915028921812371 / 2);
  assert.ok(summaryOf(callsOf("PPP PPP PPF")).interval.low < summaryOf(callsOf("PPP PPP PPP")).interval.low);
  assert.equal(summaryOf(callsOf("PPP")).interval.low, null);
});

test("groups and conditions have their own figures, and conditions a change from the baseline", () => {
  const calls = [...callsOf("P F F F", { conditions: "noisy" }), ...callsOf("P P P F", { conditions: "clean" })];
  const scenarios = ["simple", "simple", "hard", "hard"].map((group, at) => scenarioOf(`s${at}`, { group }));
  const { groups, conditions, passHatK } = summarise(calls, scenarios);
  assert.deepEqual([groups.simple.completion, groups.hard.completion], [0.75, 0.25]);
  assert.deepEqual([conditions.clean.change, conditions.noisy.change, conditions.noisy.completion], [null, -0.5, 0.25]);
  assert.deepEqual(conditions.noisy.changeInterval, { low: -1, high: 0 });
  assert.deepEqual(Object.keys(passHatK), ["1"]);
  assert.equal(summarise(calls, scenarios, { conditions: ["noisy", "clean"] }).conditions.clean.change, 0.5);
});

test("the summary of no records has every path, and a threshold on any of them is missed", () => {
  const options = { repeats: 3, conditions: ["clean", "noisy"] };
  const scenarios = [scenarioOf("s0", { group: "simple" }), scenarioOf("s1")];
  const calls = options.conditions.flatMap((conditions) => callsOf("PPF PFP", { conditions }));
  const paths = (value, path) =>
    value && typeof value === "object" && !Array.isArray(value)
      ? Object.entries(value).flatMap(([key, inner]) => paths(inner, `${path}.${key}`))
      : [path];
  const empty = summarise([], scenarios, options);
  assert.deepEqual(paths(empty, ""), paths(summarise(calls, scenarios, options), ""));
  assert.deepEqual(summarySchema.parse(JSON.parse(JSON.stringify(empty))), empty);

  const figures = ["interval.low", "passHatK.3", "conditions.noisy.change", "scenarios.s1.completion", "cost.total"];
  for (const { actual, passed } of checkThresholds(
    figures.map((path) => `${path}>=0`),
    empty,
  )) {
    assert.deepEqual([actual, passed], [null, false]);
  }
});
