import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import Papa from "papaparse";
import { gradeOf, UNANSWERED } from "../stats/runs.js";
import { launchBrowser, needsChromium } from "../support/browser.js";
import { dialbench, folderWith } from "../support/cli.js";
import { MOUNTS, smallDisk } from "../support/disk.js";
import { eventfulCall, saveRun, scenarioNamed } from "./fixtures.js";

const scenarios = [scenarioNamed("stolen-card", "complex")];
const passed = eventfulCall({
  end: { by: "caller", reason: "finished", atMs: 16_000 },
  grade: gradeOf({ greets: "P" }),
});
const refused = [2, 3, 4, 5, 6, 7].map((repeat) =>
  eventfulCall({
    ...UNANSWERED,
    id: `refused-${repeat}`,
    scenario: { id: "stolen-card", repeat },
    connection: { ...UNANSWERED.connection, sipStatus: 503 },
    end: { by: "agent", reason: "rejected", atMs: 40 },
    grade: gradeOf({ greets: "U" }),
  }),
);
const summary = {
  connectRate: 0.4,
  calls: { attempted: 10, answered: 4, passed: 1, failed: 0, ungraded: 9, sampled: 1 },
  endings: { "rejected-503": 6, finished: 4 },
};
const ALL_CALLS = "Calls: 10 placed, 4 answered, 1 sampled. Endings: 6 rejected-503, 4 finished.";

async function report(t, run, out = join(folderWith(t), "report")) {
  const path = await saveRun(join(folderWith(t), "run"), { scenarios, ...run });
  const result = await dialbench(t, ["report", path, "--out", out]);
  return { ...result, out, text: (name) => readFileSync(join(out, name), "utf8") };
}

// Earlier releases kept no record under calls/ of a refused call that was not sampled.
for (const records of [[passed], [passed, ...refused]]) {
  test(`a load run's refusals show in every file, with ${records.length} of its 10 calls stored`, async (t) => {
    const { stdout, text } = await report(t, { records, summary });
    assert.ok(stdout.replace(/\s+/g, " ").includes(ALL_CALLS), stdout);
    assert.ok(text("summary.md").includes(`4 of 10 calls answered, 1 of ${records.length} passed\n\n\`${ALL_CALLS}`));
    assert.ok(text("junit.xml").includes(`<failure type="connect" message="${ALL_CALLS}`));
    const rows = Papa.parse(text("calls.csv"), { header: true, skipEmptyLines: true }).data;
    assert.deepEqual(rows.map(({ endReason }) => endReason).sort(), [
      ...Array(4).fill("finished"),
      ...Array(6).fill("rejected"),
    ]);
    assert.equal(rows.filter(({ sipStatus }) => sipStatus === "503").length, 6);
  });
}

test("calls that were answered and not sampled fail nothing", async (t) => {
  const calls = { ...summary.calls, answered: 10 };
  const { text } = await report(t, { records: [passed], summary: { calls, endings: { finished: 10 } } });
  assert.match(text("junit.xml"), /tests="2" failures="0" errors="0".*<system-out>Calls: 10 placed, 10 answered/s);
});

test("the page of a load run counts its refusals", needsChromium(), async (t) => {
  const { out } = await report(t, { records: [passed], summary });
  const browser = await launchBrowser();
  t.after(() => browser.close());
  const page = await browser.newPage();
  await page.goto(pathToFileURL(join(out, "index.html")).href);
  assert.equal(await page.getByRole("note").innerText(), `${ALL_CALLS} Completion counts only the 1 graded.`);
  assert.match(await page.locator("main").innerText(), /10 calls.*Connected\s+40(\.0)?%\s+4 of 10 answered/s);
});

test("a report that does not fit on the disk names its folder", MOUNTS, async (t) => {
  const { code, stderr, out } = await report(t, { records: [passed] }, smallDisk(t, "16k").path);
  assert.deepEqual([code, stderr.trim()], [3, `error: cannot write to ${out}: no space left on device`]);
});
