import assert from "node:assert/strict";
import { EventEmitter } from "node:events";
import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { nowMs } from "#media/clock";
import { prepareLoad } from "#src/run/load/prepare";
import { ScheduledCalls } from "#src/run/load/scheduled-calls";
import { Stalls } from "#src/run/load/stalls";
import { LOAD_OPTIONS } from "#src/run/options/load";
import { readOptions } from "#src/run/options/table";
import { Run } from "#src/run/run";
import { Services } from "#src/run/services";
import { folderWith } from "../support/cli.js";
import { agent } from "../support/load.js";
import { needs } from "../support/needs.js";

const OPEN_FILES = "/proc/self/fd";

/** The pipes and event queues of a media thread are left out: it starts with a run's first call, and stays. */
const openFiles = () =>
  readdirSync(OPEN_FILES)
    .map((fd) => statSync(join(OPEN_FILES, fd), { throwIfNoEntry: false }))
    .filter((file) => file?.isSocket() || (file?.isFile() && file.size > 0));

test("calls leave no socket, timer or record behind", needs({ "Linux's /proc": existsSync(OPEN_FILES) }), async (t) => {
  setFlagsFromString("--expose-gc");
  const collectGarbage = runInNewContext("gc");
  // RFC 3261 keeps a finished transaction for 32 s, which here pass sooner.
  const realTimeout = setTimeout;
  globalThis.setTimeout = (action, ms, ...rest) => realTimeout(action, ms === 32_000 ? 3000 : ms, ...rest);
  t.after(() => Object.assign(globalThis, { setTimeout: realTimeout }));
  let invites = 0;
  const far = await agent(t, { refuses: () => ++invites % 3 === 0 });
  const services = new Services();
  t.after(() => services.close());
  const given = { tolerance: 1000, transcribe: false, lateEvents: 0, sample: 0.2, maxMinutes: 600 };
  const prepareFor = (concurrency) =>
    prepareLoad(far.uri, [], readOptions(LOAD_OPTIONS, { ...given, concurrency, out: join(folderWith(t), "run") }));

  const records = [];
  const events = new EventEmitter().on("record", (record) => records.push(new WeakRef(record)));
  const open = async (calls) => Run.open(await prepareFor(calls), services, events);
  const place = async (run) => (await run.execute(new ScheduledCalls(run, run.prepared.settings))).summary.calls;
  const [first, second] = [await open(1), await open(30)];
  const handles = () => ({
    files: openFiles().length,
    timers: process.getActiveResourcesInfo().filter((name) => name === "Timeout").length,
  });

  await place(first);
  await sleep(500);
  const before = handles();
  const { attempted, answered } = await place(second);
  assert.deepEqual([attempted, answered >= 20], [30, true]);
  const grown = () => Object.entries(handles()).filter(([kind, count]) => count > before[kind]);
  for (let tries = 0; tries < 200 && grown().length > 0; tries++) await sleep(100);
  assert.deepEqual(grown(), []);
  await nextTurn();
  collectGarbage();
  assert.equal(records.filter((record) => record.deref()).length, 0);
  assert.match(await second.http.metrics.registry.metrics(), /^dialbench_calls_active 0$/m);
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
