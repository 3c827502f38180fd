import assert from "node:assert/strict";
import { test } from "node:test";
import { printSummary } from "#src/cli/summary-view";
import { Terminal } from "#src/cli/terminal";
import { loadPrices } from "#src/stats/prices";
import { summarise } from "#src/stats/summary";
import { callOf, callsOf, runOf } from "./runs.js";

function printed(records, options, thresholds = []) {
  let text = "";
  const terminal = new Terminal({ write: (more) => (text += more) });
  printSummary(terminal, summarise(records, runOf(records).run.scenarios, options), thresholds, "out/calls");
  return text;
}

test("one call's summary is short", () => {
  assert.equal(
    printed([callOf("a", "P")], {}, [{ threshold: "completion>=1", actual: 1, passed: true }]),
    `
Passed               1 of 1 call
Time to first audio  500 ms
Response latency     400 ms
Threshold met        completion>=1 (was 1)
Recordings           out/calls
`,
  );
});

test("a run's summary gains a row for each thing that it measured", async () => {
  const { metrics } = callOf("a", "P");
  const text = printed(
    [
      ...callsOf("PP PP PF", { conditions: "clean", judge: "gpt-4o" }),
      ...callsOf("PP PF FF", { conditions: "noisy\u001b[2J" }),
      callOf("s0", "F", { attempt: 2, conditions: "clean", harness: { disturbed: "late" } }),
      callOf("s1", "P", {
        attempt: 2,
        conditions: "clean",
        metrics: { ...metrics, interruptions: [{ event: 1, yielded: true, stopMs: 300 }], agentInterruptions: 1 },
        quality: { loss: 0.02, jitterMs: 3, maxJitterMs: 5, roundTripMs: null, mos: 4.1 },
      }),
    ],
    { prices: await loadPrices(), voice: null, recogniser: null },
  );
  for (const row of [
    /^Completion +66\.7% \(95% interval 19\.5% to 100\.0%; standard error 16\.7 points across repeats\)$/m,
    /^Valid completion +69\.2% \(9 of 13 valid attempts; 2 redials\)$/m,
    /^Misses +4 other speech$/m,
    /^Reliability +pass\^2 50\.0%, pass@2 83\.3%$/m,
    /^Conditions +clean 83\.3%\n +noisy \[2J 50\.0% \(-33\.3 points; -50\.0 to 0\.0\)$/m,
    /^Barge-in +yield 100\.0% \(p50 300 ms\), selectivity not tested$/m,
    /^Agent interrupted +7\.7% of the caller's turns$/m,
    /^Line +loss 2\.0%, jitter 3\.0 ms, MOS 4\.10$/m,
    /^Disturbed +1 call, by dialbench/m,
    /^Cost +no price for agents\.agent \(judge 0\.021 USD; example prices\)$/m,
  ]) {
    assert.match(text, row);
  }
});
