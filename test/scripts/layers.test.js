import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { folderWith } from "../support/cli.js";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const check = (folder) => spawnSync(process.execPath, [`${ROOT}scripts/check-layers.js`, folder], { encoding: "utf8" });
const SOUND = {
  "linux/index.ts": "",
  "sip/index.ts": 'import "../linux/index.js";',
  "media/index.ts": "",
  "src/run/run.ts": 'import { grade } from "../grade/grade.js";',
};

test("the project's imports point one way, and the check has really read them", () => {
  const { status, stdout } = check(ROOT);
  assert.equal(status, 0, stdout);
  assert.ok(Number(/of (\d+) files/.exec(stdout)[1]) > 500);
});

test("a planted circle fails the check, however it is written", (t) => {
  assert.equal(check(folderWith(t, SOUND)).status, 0);
  for (const planted of [
    'import { Run } from "../run/run.js";',
    'import type {\n  Run,\n} from "../run/run.js";',
    'export * from "../run/run.js";',
    'import "../run/run.js";',
    'const { Run } = await import("../run/run.js");',
    'type Run = import("../run/run.js").Run;',
  ]) {
    const { status, stdout } = check(folderWith(t, { ...SOUND, "src/grade/grade.ts": planted }));
    assert.deepEqual([status, stdout], [1, "src/grade/grade.ts imports ../run/run.js: run/ is not below grade/\n"]);
  }
});

test("so does an import sideways, past an entry file, or from a folder with no layer", (t) => {
  for (const [file, planted, reason] of [
    ["src/caller/a.ts", "../grade/grade.js", /grade\/ is not below caller\//],
    ["src/line/a.ts", "../../sip/sdp.js", /the way into sip\/ is its index.ts/],
    ["media/a.ts", "../sip/index.js", /media\/ stands alone/],
    ["src/agent/a.ts", "../language/reading.js", /agent\/ may import/],
    ["src/browser/a.ts", "../stats/summary.js", /browser\/ may import/],
    ["src/extras/a.ts", "../input/errors.js", /lies in no layer/],
  ]) {
    const { status, stdout } = check(folderWith(t, { ...SOUND, [file]: `import { a } from "${planted}";` }));
    assert.equal(status, 1);
    assert.match(stdout, reason);
  }
});
