import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { QUICK } from "../support/calls.js";
import { dialbench, folderWith, startDialbench } from "../support/cli.js";
import { models } from "../support/models.js";
import { needs } from "../support/needs.js";

const scenario = (id, step) => `id: ${id}\ncaller: { steps: [${step}] }\nassertions: [{ id: it, hungUpBy: caller }]`;
const FILES = {
  "a.yaml": scenario("interrupts", "{ say: Sorry to break in but I have lost my card., interrupt: 0.3 }"),
  "b.yaml": scenario("murmurs", "{ say: Yeah., backchannel: 0.5 }"),
};

describe("Riley", { ...needs(models), concurrency: 2 }, () => {
  for (const [args, yieldRate] of [
    [[], 1],
    [["--no-barge-in"], 0],
  ]) {
    test(`${yieldRate ? "yields to" : "can be told to ignore"} an interruption, and talks through a backchannel`, async (t) => {
      const [, uri] = await startDialbench(t, ["agent", ...args]).printed(/answers at (\S+)/);
      const { json } = await dialbench(t, ["run", ".", "--agent", uri, ...QUICK, "--reply-timeout", 3], {
        cwd: folderWith(t, FILES),
      });
      assert.deepEqual([json.yieldRate, json.selectivity], [yieldRate, 1]);
    });
  }
});
