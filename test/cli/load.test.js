import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { resummarise } from "#src/run/load/summary";
import { LOAD_OPTIONS } from "#src/run/options/load";
import { readOptions } from "#src/run/options/table";
import { NO_PRICES } from "#src/stats/prices";
import { readJson, recordsIn } from "../support/calls.js";
import { dialbench, startDialbench } from "../support/cli.js";
import { agent, bookTable, PATIENT, project, SCENARIOS } from "../support/load.js";

const ANY_PORT = ["--http-port", 0];
const load = (t, target, args, cwd = project(t)) =>
  dialbench(t, ["load", target, ...PATIENT, ...ANY_PORT, ...args], { cwd });
const hasAudio = (cwd, { id }) => existsSync(join(cwd, "out", "calls", id, "audio.wav"));

describe("dialbench load", { concurrency: 2 }, () => {
  test("keeps to its concurrency, and records only its sample", async (t) => {
    const far = await agent(t);
    const shape = ["--calls", 8, "--concurrency", 4, "--sample", "25%"];
    const { code, json, cwd, stderr } = await load(t, far.uri, ["--play", "line.wav", ...shape]);
    assert.equal(code, 0, stderr);
    assert.deepEqual([far.seen.answered, far.seen.ended, far.seen.peak <= 4], [8, 8, true]);
    assert.deepEqual([json.completion, json.calls.answered, json.calls.sampled], [1, 8, 2]);
    assert.equal(json.timeToFirstAudioMs.count, 8);
    const [{ name, concurrency, peak, calls }] = json.stages;
    assert.deepEqual([name, concurrency, peak, calls.attempted], ["4 at once", 4, 4, 8]);
    const records = recordsIn(cwd, "out");
    assert.deepEqual([records.length, records.filter((record) => hasAudio(cwd, record)).length], [8, 2]);
    assert.deepEqual(readJson(cwd, "out", "run.json").summary, json);
    assert.match(stderr, /\d connected, \d ended, 0 failed/);
  });

  test("a ramp finds the concurrency at which the agent refuses calls", async (t) => {
    let refused = false;
    const refuses = (up) => {
      refused ||= up >= 2;
      return up >= 2;
    };
    const far = await agent(t, { refuses, waits: () => !refused });
    const shape = ["--stages", "2:3,5:5m", "--calls", 8, "--threshold", "connectRate>=95%"];
    const { code, json, stderr } = await load(t, far.uri, shape);
    assert.equal(code, 1, stderr);
    assert.deepEqual(
      json.brokeAt.map(({ threshold, concurrency }) => [threshold, concurrency]),
      [["connectRate>=95%", 5]],
    );
    assert.equal(json.endings["rejected-503"], json.calls.attempted - far.seen.answered);
    assert.match(stderr, /First broke +connectRate>=95% at 5 at once/);
  });

  test("grades a sample of a pack's calls, and the folder opens in report and grade", async (t) => {
    const far = await agent(t, { onCall: bookTable });
    const shape = ["--concurrency", 6, "--sample", 0.33, "--late-events", 1];
    const { json, cwd } = await load(t, far.uri, [...SCENARIOS, ...shape]);
    assert.deepEqual(json.calls, {
      attempted: 6,
      answered: 6,
      sampled: 2,
      scored: 2,
      passed: 1,
      failed: 1,
      ungraded: 4,
    });
    assert.deepEqual([json.groups.simple.completion, json.groups.complex.completion], [1, 0]);
    assert.equal(readFileSync(join(cwd, "out", "unsampled.jsonl"), "utf8").match(/\n/g).length, 4);
    assert.equal((await dialbench(t, ["report", "out"], { cwd })).code, 0);
    assert.equal((await dialbench(t, ["grade", "out", "--json"], { cwd })).json.completion, 0.5);
    const run = readJson(cwd, "out", "run.json");
    await resummarise(join(cwd, "out"), run, NO_PRICES);
    assert.deepEqual(run.summary.stages, json.stages);
  });

  test("two runs can share a machine, and only one has the documented port", async (t) => {
    const far = await agent(t, { waits: () => far.seen.answered < 2 });
    const runs = await Promise.all([1, 2].map(() => dialbench(t, ["load", far.uri, "--calls", 1, ...PATIENT])));
    for (const { code, stderr } of runs) {
      assert.equal(code, 0, stderr);
      assert.match(stderr, /Metrics: http:..127.0.0.1:9464.metrics|Port 9464 is taken/);
    }
    assert.ok(runs.some(({ stderr }) => /is taken/.test(stderr)));
  });

  test("Ctrl-C hangs up every call and keeps its record", async (t) => {
    const far = await agent(t, { waits: () => true });
    const args = ["load", far.uri, "--concurrency", 3, "--duration", "10m", ...PATIENT, ...ANY_PORT];
    const { child, ended, cwd, printed } = startDialbench(t, args);
    await printed(/3 connected/);
    child.kill("SIGINT");
    assert.equal((await ended).code, 130);
    while (far.seen.ended < 3) await sleep(50);
    const { status, summary } = readJson(cwd, "out", "run.json");
    assert.deepEqual([status, summary.endings, far.seen.answered], ["interrupted", { interrupted: 3 }, 3]);
  });

  test("through a trunk it asks first, keeps to the trunk's limit, and stops at --max-minutes", async (t) => {
    const far = await agent(t, { waits: () => true });
    const trunk = `trunk: { uri: "${far.uri.split("@")[1]}", concurrency: 2 }`;
    const cwd = project(t, { "agent.yaml": `target: "+14155550123"\n${trunk}` });
    const unasked = await load(t, "agent.yaml", ["--calls", 21], cwd);
    assert.match(unasked.stderr, /21 calls to \+14155550123 through a trunk.*give --yes/);
    const unbounded = await load(t, "agent.yaml", ["--duration", 60, "--yes"], cwd);
    assert.match(unbounded.stderr, /give --calls/);
    assert.deepEqual([unasked.code, unbounded.code, far.seen.answered], [2, 2, 0]);

    const { code, stderr } = await load(t, "agent.yaml", ["--calls", 21, "--yes", "--max-minutes", 0.03], cwd);
    assert.deepEqual([code, far.seen.answered, readJson(cwd, "out", "run.json").status], [1, 2, "capped"]);
    assert.match(stderr, /allows only 2 at once/);
  });
});

test("the options of a load are read as people type them, or refused with the reason", () => {
  const read = (given) => readOptions(LOAD_OPTIONS, given);
  assert.deepEqual(read({ stages: ["10:60, 50 : 2m,0.5/s:1h", "1:30S"] }).stages, [
    { concurrency: 10, durationS: 60 },
    { concurrency: 50, durationS: 120 },
    { rate: 0.5, durationS: 3600 },
    { concurrency: 1, durationS: 30 },
  ]);
  const { rate, duration, sample } = read({ rate: "2.5/s", duration: "5 min", sample: "5 %" });
  assert.deepEqual([rate, duration, sample], [2.5, 300, 0.05]);
  for (const [given, reason] of [
    [{ stages: "10" }, /CALLS:TIME/],
    [{ stages: "30s:10" }, /In "30s:10", "30s" must be a whole number/],
    [{ stages: "10:500ms" }, /"500ms" must be a time/],
    [{ sample: "10" }, /from 0 to 1/],
    [{ rate: "0" }, /calls a second/],
    [{ calls: "100001" }, /1 to 100000/],
  ]) {
    assert.throws(() => read(given), reason);
  }
});
