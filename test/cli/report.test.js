import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { eventfulCall, saveRun } from "../report/fixtures.js";
import { dialbench, folderWith } from "../support/cli.js";

test("report writes into the run's folder, copies no audio, and replaces only a report", async (t) => {
  const cwd = folderWith(t, { "site/index.html": "mine" });
  const record = eventfulCall();
  await saveRun(join(cwd, "run"), { records: [record], recorded: [record] });
  for (const time of ["first", "again"]) {
    const { code, stdout } = await dialbench(t, ["report", "run"], { cwd });
    assert.equal(code, 0, time);
    assert.ok(stdout.includes(join("run", "report", "index.html")));
  }
  const files = readdirSync(join(cwd, "run/report"), { recursive: true });
  assert.deepEqual(files.filter((name) => /\.(html|xml|csv|md|wav)$/.test(name)).sort(), [
    "calls.csv",
    "index.html",
    "junit.xml",
    "summary.md",
  ]);

  const { code, stderr } = await dialbench(t, ["report", "run", "--out", "site"], { cwd });
  assert.equal(code, 2);
  assert.match(stderr, /site: its index\.html is not a report's/);
  assert.equal(readFileSync(join(cwd, "site/index.html"), "utf8"), "mine");
});
