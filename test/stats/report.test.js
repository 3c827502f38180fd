import assert from "node:assert/strict";
import { test } from "node:test";
import { compareRuns } from "#src/stats/comparison";
import { reportOf } from "#src/stats/report";
import { dialbench, folderWith } from "../support/cli.js";
import { callOf, callsOf, gradeOf, runOf, saveRun, times, UNANSWERED } from "./runs.js";

const passing = (count, more) => callsOf([...Array(20).keys()].map((at) => (at < count ? "P" : "F")).join(" "), more);
const run = (path, records, more) => runOf(records, { path, ...more });

test("report ranks agents, in bands that may overlap", async (t) => {
  const cwd = folderWith(t, { "dialbench-prices.yaml": "agents: { top: { perMinute: 0.25 } }" });
  await saveRun(cwd, "one", [...passing(6, { name: "low" }), ...passing(18, { name: "top" })]);
  await saveRun(cwd, "two", passing(13, { name: "middle" }));
  const { code, json, stderr } = await dialbench(t, ["report", "one", "two", "--json"], { cwd });
  assert.equal(code, 0);
  assert.deepEqual(
    json.leaderboard.rows.map(({ name, completion, bands }) => [name, completion, bands.join("")]),
    [
      ["top", 0.9, "A"],
      ["middle", 0.65, "A"],
      ["low", 0.3, "B"],
    ],
  );
  // Leads of 5, 12 and 7 scenarios to none: p = 2 / 2^lead, times Holm's 1, 3 and 2.
  assert.deepEqual(
    json.leaderboard.pairs.map(({ adjustedP }) => adjustedP),
    [2 / 32, 6 / 4096, 4 / 128],
  );
  assert.match(stderr, /^A +top +90\.0% +74\.8% to 100\.0% +90\.0% +100\.0% +400 ms +0\.25 USD$/m);

  const closer = [18, 13, 8].map((count) => run(`r${count}`, passing(count)));
  assert.deepEqual(
    reportOf(closer).leaderboard.rows.map(({ name, bands }) => `${name} ${bands.join("")}`),
    ["agent (r18) A", "agent (r13) AB", "agent (r8) B"],
  );
});

test("report of one run lists the scenarios that missed, the worst first", async (t) => {
  const cwd = folderWith(t);
  await saveRun(cwd, "run", callsOf("PP PF FF"));
  const { stdout } = await dialbench(t, ["report", "run"], { cwd });
  assert.match(stdout, /^s2 +0\/2 +2 other speech +greets\ns1 +1\/2 +1 other speech +greets\n$/m);
  assert.doesNotMatch(stdout, /s0|Band/);
});

test("an unfinished run is ranked with the others on the scenarios that all of them ran", () => {
  const { leaderboard, warnings } = reportOf([
    run("whole", callsOf("P P F F")),
    run("cut", callsOf("P F"), { status: "interrupted" }),
  ]);
  assert.deepEqual(
    leaderboard.rows.map(({ completion }) => completion),
    [1, 0.5],
  );
  assert.match(warnings.join("\n"), /cut has not finished\n.*leaves out scenarios/);
});

test("runs that were set up differently are refused unless that is allowed", () => {
  const regraded = passing(9, { judge: "large", earlierGrades: [gradeOf({ greets: "P" })] });
  for (const [other, message] of [
    [run("b", passing(9), { packHash: "b".repeat(64) }), /different packs \(a: hash a{12}; b: hash b{12}\)/],
    [run("b", passing(9), { settings: { caller: "small" } }), /different callers \(a: scripted; b: small\)/],
    [run("b", passing(9), { settings: { judge: "small" } }), /different judges \(a: none; b: small\)/],
    [run("b", regraded), /different judges \(a: none; b: large\)/],
    [run("b", passing(9, { conditions: "noisy" })), /different line conditions \(a: clean; b: noisy\)/],
  ]) {
    const first = run("a", passing(9));
    for (const use of [
      (options) => reportOf([first, other], options),
      (options) => compareRuns(first, other, options),
    ]) {
      assert.throws(use, { name: "InputError", message });
      assert.match(use({ allowMixed: true }).warnings[0], message);
    }
  }
  const same = run("a", passing(9));
  assert.throws(() => reportOf([same, { ...same, path: "copy" }]), /a and copy hold the same calls/);
});

test("compare exits 1 on a regression, 0 on noise and 2 on a mix", async (t) => {
  const cwd = folderWith(t);
  await saveRun(cwd, "base", passing(18));
  await saveRun(cwd, "worse", passing(12));
  await saveRun(cwd, "noise", passing(16));
  await saveRun(cwd, "other", passing(18), { settings: { caller: "small" } });
  const [worse, noise, other] = await Promise.all(
    ["worse", "noise", "other"].map((path) => dialbench(t, ["compare", "base", path], { cwd })),
  );
  assert.deepEqual([worse.code, noise.code, other.code], [1, 0, 2]);
  assert.match(worse.stdout, /^Change +-30\.0 points over 20 scenarios \(p = 0\.016 for a drop\)$/m);
  assert.deepEqual(worse.stdout.match(/^s\d+(?= +1\/1 +0\/1$)/gm), ["s12", "s13", "s14", "s15", "s16", "s17"]);
  assert.match(noise.stdout, /^Smallest detectable +a drop of 3\d\.\d points/m);
  assert.match(other.stderr, /--allow-mixed/);
});

test("one scenario that collapses over many repeats is a regression, and an improvement never is", () => {
  const [good, bad] = [run("good", callsOf("PPPPP PPPPP")), run("bad", callsOf("PPPPP FFFFF"))];
  assert.deepEqual([compareRuns(good, bad).regression, compareRuns(bad, good).regression], [true, false]);
});

test("compare blames the agent for unanswered calls, but not for dialbench's own failures", () => {
  const base = run("base", callsOf(times(8, "P")));
  assert.equal(compareRuns(base, run("down", callsOf(times(8, "U"), UNANSWERED))).regression, true);

  const spoiled = callsOf(times(8, "F"), { caller: { spoiled: "left early" } });
  const redialled = compareRuns(base, run("again", [...spoiled, ...callsOf(times(8, "P"), { attempt: 2 })]));
  assert.deepEqual([redialled.change, redialled.candidate.leftOut], [0, 8]);
  assert.throws(() => compareRuns(base, run("spoiled", spoiled)), /no scenario with a graded call in both/);
});

test("compare needs to be told which of a run's agents to take", () => {
  const both = run("both", [callOf("s0", "P", { name: "a" }), callOf("s0", "F", { name: "b" })]);
  const base = run("base", callsOf("P"));
  assert.throws(() => compareRuns(base, both), /both: has the agents a, b; choose one with --agent/);
  assert.equal(compareRuns(base, both, { agent: "b" }).change, -1);
});
