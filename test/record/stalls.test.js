import assert from "node:assert/strict";
import { test } from "node:test";
import { measurementsOf } from "#src/record/measurements";
import { measure } from "#src/record/metrics";
import { causeOf } from "#src/stats/outcome";
import { gradeOne } from "../grade/calls-to-grade.js";
import { agent, caller, recordOf } from "../support/records.js";

const EVENTS = [
  agent("Hello.", 700, 1500),
  caller("One.", 2000, 3000),
  agent("Yes?", 3900, 5000),
  caller("Two.", 6000, 7000),
  agent("I see.", 7800, 12_000),
  caller("Wait.", 9000, 9500, { manner: "interruption" }),
];
const stall = (startMs, endMs, mistimedArrivals = false) => ({ startMs, endMs, heldUpSending: true, mistimedArrivals });
const figures = (...stalls) => measure(EVENTS, { answerMs: 200, endMs: 3_600_000, stalls });

for (const [what, stalled, firstAudioMs, latencies, interruptions] of [
  ["across an onset that the kernel timed", stall(3800, 4000), 500, [900, 800], 1],
  ["across an onset that it did not", stall(3700, 3890, true), 500, [null, 800], 1],
  ["while the agent listens for the end of a turn", stall(7200, 7400), 500, [900, null], 1],
  ["across the caller's last sample", stall(2800, 2990), 500, [null, 800], 1],
  ["in the agent's speech", stall(4400, 4600, true), 500, [900, 800], 1],
  ["that holds up the first packet", stall(240, 400), null, [900, 800], 1],
  ["between the first packet and the greeting", stall(400, 600), 500, [900, 800], 1],
  ["in an interruption", stall(9100, 9300), 500, [900, 800], 0],
]) {
  test(`a stall ${what} costs only the figures that it may have put out`, () => {
    const metrics = figures(stalled);
    assert.deepEqual(
      [metrics.timeToFirstAudioMs, metrics.responseLatenciesMs.slice(0, 2), metrics.interruptions.length],
      [firstAudioMs, latencies, interruptions],
    );
    const { disturbed, disturbedTurns, responseLatencyMs } = measurementsOf([recordOf(EVENTS, { metrics })]);
    const untimed = [firstAudioMs, ...latencies].filter((ms) => ms === null).length;
    assert.deepEqual([disturbed, disturbedTurns, responseLatencyMs.unanswered], [0, untimed, 0]);
  });
}

test("a turn that was not timed neither fails an assertion nor passes it", async () => {
  const stalls = [stall(7200, 7400), stall(9100, 9300)];
  const record = { metrics: figures(...stalls), harness: { stalls } };
  for (const [metric, verdict] of [
    ["responseLatencyMs.max<1000", "ungraded"],
    ["responseLatencyMs.p50<850", "ungraded"],
    ["responseLatencyMs.max<850", "fail"],
    ["yieldRate>=1", "ungraded"],
    ["timeToFirstAudioMs.max<600", "pass"],
  ]) {
    const graded = await gradeOne({ metric }, EVENTS, { record });
    assert.equal(graded.verdict, verdict, metric);
    const cause = causeOf(
      recordOf(EVENTS, { ...record, grade: { passed: false, gradedAt: "", assertions: [graded] } }),
    );
    assert.equal(cause === "harness", verdict === "ungraded", metric);
  }
});
