/**
 * How long a large report takes to write and to open, beside a report of one call.
 * Usage: node bench/report.js [CALLS]. Needs chromium.
 */
import { linkSync, mkdtempSync, rmSync, statSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { distributionOf } from "#src/record/distribution";
import { benchmarkRun, reportOn, saveRun } from "../test/report/fixtures.js";
import { LAPTOP, launchBrowser } from "../test/support/browser.js";

const TRIES = 5;
const calls = Number(process.argv[2] ?? 3300);
const root = mkdtempSync(join(tmpdir(), "dialbench-bench-"));
const browser = await launchBrowser();

/** All the calls are one agent's, so that one page draws them all. They share one recording of about a minute. */
async function measure(size) {
  const scenarios = Math.min(100, size);
  const run = benchmarkRun("agent", { scenarios, repeats: Math.round(size / scenarios) });
  const [first, ...others] = run.records;
  const path = await saveRun(join(root, String(size)), { ...run, recorded: [first] });
  const audioOf = ({ id }) => join(path, "calls", id, "audio.wav");
  for (const record of others) linkSync(audioOf(first), audioOf(record));

  const startMs = performance.now();
  const url = await reportOn([path]);
  const writeMs = performance.now() - startMs;
  const tries = [];
  for (let done = 0; done < TRIES; done++) tries.push(await open(url));
  const median = (figure) =>
    distributionOf(
      tries.map((each) => each[figure]),
      0,
    ).p50;
  return {
    calls: run.records.length,
    "write (s)": +(writeMs / 1000).toFixed(1),
    "run's data (kB)": Math.round(statSync(join(path, "report/dialbench-data/1/run.js")).size / 1000),
    "open the run (ms)": median("runMs"),
    "open a call (ms)": median("callMs"),
  };
}

/** Times are the page's own, up to the frame after the one that drew it. */
async function open(url) {
  const page = await browser.newPage({ viewport: LAPTOP, offline: true });
  await page.goto(url, { waitUntil: "commit" });
  const times = await page.evaluate(async () => {
    const drawn = async (selector) => {
      while (!document.querySelector(selector)) await new Promise(requestAnimationFrame);
      for (let frame = 0; frame < 2; frame++) await new Promise(requestAnimationFrame);
      return performance.now();
    };
    const runMs = await drawn(".cell");
    document.querySelector(".cell").click();
    return { runMs, callMs: (await drawn(".wave")) - runMs };
  });
  await page.close();
  return times;
}

try {
  const [small, large] = [await measure(1), await measure(calls)];
  console.log(`${cpus().length} × ${cpus()[0].model}, Chromium ${browser.version()}; medians of ${TRIES}`);
  console.table([small, large]);
  const ratio = large["open the run (ms)"] / small["open the run (ms)"];
  console.log(`${large.calls} calls open in ${ratio.toFixed(1)} times the time of one.`);
} finally {
  await browser.close();
  rmSync(root, { recursive: true, force: true });
}
