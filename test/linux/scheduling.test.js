import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { availableParallelism, getPriority } from "node:os";
import { test } from "node:test";
import { Worker } from "node:worker_threads";
import { whyNoSystemCalls } from "#linux/index";

const coresIn = (status) => /Cpus_allowed_list:\s*(\S+)/.exec(status)[1];
const ownState = () => [coresIn(readFileSync("/proc/thread-self/status", "utf8")), getPriority()];

async function coresOfThreadAt(place) {
  const source = `import(${JSON.stringify(import.meta.resolve("#linux/index"))}).then((linux) => {
    linux.hurryThread();
    linux.keepThreadOnCore(${place});
    require("worker_threads").parentPort.postMessage(require("fs").readFileSync("/proc/thread-self/status", "utf8"));
  })`;
  return coresIn((await once(new Worker(source, { eval: true }), "message"))[0]);
}

test("busy threads take a core each, and the main thread stays as it was", { skip: whyNoSystemCalls() }, async () => {
  const before = ownState();
  const cores = await Promise.all([7, 8].map(coresOfThreadAt));
  for (const list of cores) assert.match(list, /^\d+$/);
  assert.equal(new Set(cores).size, Math.min(2, availableParallelism()));
  assert.deepEqual(ownState(), before);
});
