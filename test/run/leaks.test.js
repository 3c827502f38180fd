import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { Command } from "commander";
import { nowMs } from "#media/clock";
import { equip } from "#src/cli/dial";
import { withDialOptions } from "#src/cli/dial-options";
import { prepare } from "#src/cli/prepare";
import { loadAgent } from "#src/platforms/agent-file";
import { LoadRun } from "#src/run/load/load-run";
import { shapeOf } from "#src/run/load/shape";
import { Stalls } from "#src/run/load/stalls";
import { Services } from "#src/run/services";
import { RunFolder } from "#src/store/run-folder";
import { folderWith } from "../support/cli.js";
import { agent, PATIENT } from "../support/load.js";
import { needs } from "../support/needs.js";

const OPEN_FILES = "/proc/self/fd";

test("calls leave no socket, timer or record behind", needs({ "Linux's /proc": existsSync(OPEN_FILES) }), async (t) => {
  setFlagsFromString("--expose-gc");
  const collectGarbage = runInNewContext("gc");
  // RFC 3261 keeps a finished transaction for 32 s, which here pass sooner.
  const realTimeout = setTimeout;
  globalThis.setTimeout = (action, ms, ...rest) => realTimeout(action, ms === 32_000 ? 3000 : ms, ...rest);
  t.after(() => Object.assign(globalThis, { setTimeout: realTimeout }));
  let invites = 0;
  const far = await agent(t, { refuses: () => ++invites % 3 === 0 });
  const options = withDialOptions(new Command()).parse(PATIENT.map(String), { from: "user" }).opts();
  const call = { agent: await loadAgent(far.uri), clips: new Map(), steps: [], repeat: 1 };
  const prepared = await prepare([call], { ...options, out: folderWith(t) });
  const services = new Services();
  t.after(() => services.close());
  const equipment = await equip(prepared, services, { note() {} });

  const records = [];
  async function run(calls) {
    const folder = new RunFolder(join(folderWith(t), "run"));
    await folder.create();
    const settings = { ...prepared.settings, maxMinutes: 600, shape: shapeOf({ concurrency: calls }, {}), sample: 0.2 };
    const context = { ...equipment, folder, prices: prepared.prices, signal: new AbortController().signal };
    const observer = { onStage() {}, onLine() {}, onRecord: (record) => records.push(new WeakRef(record)) };
    const load = new LoadRun(prepared.plan, settings, context);
    await load.execute(observer);
    return (await load.conclude()).summary.calls;
  }
  const handles = () => ({
    files: readdirSync(OPEN_FILES).length,
    timers: process.getActiveResourcesInfo().filter((name) => name === "Timeout").length,
  });

  await run(1);
  await sleep(500);
  const before = handles();
  const { attempted, answered } = await run(30);
  assert.deepEqual([attempted, answered >= 20], [30, true]);
  const grown = () => Object.entries(handles()).filter(([kind, count]) => count > before[kind]);
  for (let tries = 0; tries < 200 && grown().length > 0; tries++) await sleep(100);
  assert.deepEqual(grown(), []);
  await nextTurn();
  collectGarbage();
  assert.equal(records.filter((record) => record.deref()).length, 0);
  assert.match(await equipment.http.metrics.registry.metrics(), /^dialbench_calls_active 0$/m);
});

test("a stall of the main thread counts against the moments in it, and no earlier one", async (t) => {
  const stalls = new Stalls(60_000);
  t.after(() => stalls.close());
  const beforeMs = nowMs();
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 300);
  const momentsMs = [beforeMs + 100, nowMs()];
  assert.ok(momentsMs.every((atMs) => stalls.stallAt(atMs) >= 250));
  await sleep(60);
  assert.ok(momentsMs.every((atMs) => stalls.stallAt(atMs) >= 250));
  assert.equal(stalls.stallAt(beforeMs - 1000), 0);
});
