import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import Papa from "papaparse";
import { agreementOf } from "#src/stats/agreement";
import { calibrate } from "#src/stats/calibration";
import { entriesOf } from "#src/stats/entries";
import { drawSample, gradedCalls } from "#src/stats/sample";
import { dialbench, folderWith } from "../support/cli.js";
import { callOf, callsOf, gradeOf, isNear, runOf, saveRun, times } from "./runs.js";

const rated = (count, grader, reference, weight = 1) => Array(count).fill({ weight, ratings: [{ grader, reference }] });
const table = (passWeight, failWeight) => [
  ...rated(35, true, true, passWeight),
  ...rated(5, true, false, passWeight),
  ...rated(3, false, true, failWeight),
  ...rated(7, false, false, failWeight),
];
const labelOf = ({ id }, label, more) => ({
  call: id,
  assertion: "greets",
  label,
  place: "labels.csv: row 2",
  ...more,
});
const judged = (words, more) =>
  words.split(" ").map((pair, at) => callOf(`s${at}`, { greets: pair }, { judge: "large", ...more }));

test("kappa and its intervals match scikit-learn and SciPy", () => {
  const { agreement, agreementInterval, kappa, kappaInterval, counts } = agreementOf(table(1, 1));
  assert.deepEqual(counts, { rated: 50, bothPass: 35, onlyGraderPasses: 5, onlyReferencePasses: 3, bothFail: 7 });
  isNear(agreement, 0.84);
  // cohen_kappa_score(a, b), and the same with sample_weight=[9] * 40 + [2] * 10
  isNear(kappa, 0.5348837209302326);
  isNear(agreementOf(table(9, 2)).kappa, 0.29934924078091096);
  // stats.binomtest(42, 50).proportion_ci(method="wilson") is the wider below, where kappa's is that of 71.5%.
  isNear(agreementInterval.low, 0.7148578393696501);
  isNear(kappaInterval.low, 1 - (1 - 0.7148578393696501) / 0.344);
  // stats.bootstrap((a, b), kappa, paired=True, method="percentile", n_resamples=50_000) is the wider above.
  isNear(kappaInterval.high, 0.7925, 0.02);
});

test("perfect agreement on a few calls is not reported as certain", () => {
  const { kappa, kappaInterval, agreementInterval } = agreementOf([
    ...rated(10, true, true),
    ...rated(10, false, false),
  ]);
  // stats.binomtest(20, 20).proportion_ci(method="wilson")
  isNear(agreementInterval.low, 0.8388748419471808);
  assert.deepEqual([kappa, kappaInterval.low < 0.7], [1, true]);
  const constant = agreementOf(rated(10, true, true));
  assert.deepEqual([constant.agreement, constant.kappa, constant.kappaInterval.low], [1, null, null]);
});

test("the judge is set against the rules beside it, and against an earlier judge", () => {
  const calls = [
    callOf("s0", { a: "PP", b: "PF", ruled: "F" }, { judge: "large" }),
    callOf("s1", { a: "PP", b: "FF", ruled: "P" }, { judge: "large" }),
    callOf("s2", { a: "UP", b: "PU" }, { judge: "large", earlierGrades: [gradeOf({ a: "PP", b: "FU" }, "small")] }),
  ];
  const rules = calibrate([runOf(calls)], "large", "rules");
  assert.deepEqual([rules.assertions.agreement, rules.calls.agreement, rules.agents[0].bias], [0.75, 0.5, 0.5]);
  assert.deepEqual(Object.keys(rules.byAssertion), ["a", "b"]);
  assert.deepEqual(rules.disagreements, [{ call: calls[0].id, assertion: "b", grader: true, reference: false }]);
  assert.equal(rules.reordered, null);

  assert.deepEqual(
    calibrate([runOf(calls)], "large", "small").disagreements.map(({ call }) => call),
    [calls[2].id],
  );
  assert.throws(() => calibrate([runOf(calls)], "large", "tiny"), /their graders are: rules, large, small/);
  assert.throws(() => calibrate([runOf(calls)], "large", "large"), /against itself/);
});

test("a sample takes misses as often as passes, and weights undo that", () => {
  const calls = callsOf(`${times(90, "P")} ${times(10, "F")}`);
  const population = gradedCalls(entriesOf([runOf(calls)]), "rules");
  const sample = drawSample(population, 10).map(({ record }) => record);
  const misses = sample.filter(({ grade }) => !grade.passed);
  assert.equal(misses.length, 5);
  const larger = drawSample(population.toReversed(), 31).map(({ record }) => record);
  assert.ok(larger.length === 31 && sample.every((record) => larger.includes(record)));
  assert.throws(() => drawSample(population, 1), /at least 2 calls/);

  // Every miss is wrong: half of the sample, but a tenth of the run.
  const labels = sample.map((record) => labelOf(record, "pass"));
  const { calls: agreement, agents } = calibrate([runOf(calls)], "rules", labels);
  isNear(agreement.agreement, 0.9);
  isNear(agents[0].bias, -0.1);
  assert.deepEqual([agents[0].completion, agents[0].referenceCompletion], [0.9, 1]);

  // Grading again moves the misses among the passes, but they were still drawn as misses.
  const regraded = calls.map((call) => ({ ...call, grade: gradeOf({ greets: "P" }), earlierGrades: [call.grade] }));
  const strict = sample.map((record) => labelOf(record, misses.includes(record) ? "fail" : "pass"));
  isNear(calibrate([runOf(regraded)], "rules", strict).calls.agreement, 0.9);

  const { warnings } = calibrate(
    [runOf(calls)],
    "rules",
    misses.map((record) => labelOf(record, "fail")),
  );
  assert.match(warnings[0], /90 calls are in no estimate/);
});

test("labellers correct themselves and outvote each other, and what is left out is said", () => {
  const calls = callsOf("P P P P");
  const by = (at, labeller, label) => labelOf(calls[at], label, { labeller });
  const { assertions, labellers, warnings } = calibrate([runOf(calls)], "rules", [
    ...[by(0, "a", "fail"), by(0, "a", "pass")],
    ...[by(1, "a", "fail"), by(1, "b", "fail"), by(1, "c", "pass")],
    ...[by(2, "a", "fail"), by(2, "b", "pass")],
    by(3, "a", "unsure"),
    labelOf({ id: "elsewhere" }, "pass"),
  ]);
  assert.deepEqual([assertions.counts.rated, assertions.counts.bothPass, labellers], [2, 1, ["a", "b", "c"]]);
  assert.match(warnings.join("\n"), /not in these runs: 1, from labels.csv: row 2\n.*tied: 2\n.*later row: 1/);
  assert.throws(
    () => calibrate([runOf(calls)], "rules", [labelOf(calls[0], "pass", { assertion: "greats" })]),
    /row 2: this call has no assertion "greats"; it has greets/,
  );
});

test("a blind sheet is drawn, labelled and read back, and shows a judge that flatters one agent", async (t) => {
  const cwd = folderWith(t);
  const [smooth, plain] = [judged("PP PP PF PF FF", { name: "smooth" }), judged("PP PP PP FF FF", { name: "plain" })];
  await saveRun(cwd, "run", [...smooth, ...plain]);
  const calibrating = (...args) => dialbench(t, ["calibrate", "run", ...args], { cwd });
  assert.match((await calibrating("--sample", 10)).stdout, /Wrote 10 statements about 10 calls to labels\.csv/);

  const sheet = readFileSync(join(cwd, "labels.csv"), "utf8");
  assert.doesNotMatch(sheet, /pass|fail|because|smooth|plain/i);
  const rows = Papa.parse(sheet, { header: true, skipEmptyLines: true }).data;
  assert.equal(rows[0].statement, 'The agent says "hello", or words to that effect.');
  assert.match(rows[0].transcript, /^\[0\.5 s\] agent: Hello\.\n\[2\.0 s\] caller: Freeze it\./);
  const truth = new Map([...smooth, ...plain].map(({ id, grade }) => [id, grade.assertions[0].rule.verdict]));
  const labelled = Papa.unparse(
    rows.map((row) => ({ ...row, label: truth.get(row.call) })),
    { delimiter: ";" },
  );
  writeFileSync(join(cwd, "labels.csv"), labelled);

  const [result, again] = await Promise.all([
    calibrating("--labels", "labels.csv", "--json"),
    calibrating("--sample", 4),
  ]);
  assert.deepEqual(
    result.json.agents.map(({ name, bias }) => [name, bias]),
    [
      ["smooth", 0.4],
      ["plain", 0],
    ],
  );
  assert.match(result.stderr, /^Calls +10 +80\.0% \(.*\) +0\.60 \(.*\) +2 +0$/m);
  assert.match(result.stderr, /the leaderboard would be reordered: plain above smooth\./);
  assert.deepEqual([again.code, readFileSync(join(cwd, "labels.csv"), "utf8")], [2, labelled]);
});

test("with no judge, calibrate asks for labels", async (t) => {
  const cwd = folderWith(t);
  await saveRun(cwd, "run", callsOf("P F"));
  const { code, stderr } = await dialbench(t, ["calibrate", "run"], { cwd });
  assert.equal(code, 2);
  assert.match(stderr, /give --labels FILE; --sample N/);
});
