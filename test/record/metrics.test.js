import assert from "node:assert/strict";
import { test } from "node:test";
import { measurementsOf } from "#src/record/measurements";
import { measure } from "#src/record/metrics";
import { agent, caller, recordOf, tool } from "../support/records.js";

const figures = (events, endMs = 30_000) => measure(events, { ringMs: 4, answerMs: 200, firstPacketMs: 206, endMs });
const sound = (kind, startMs, endMs) => ({ type: "sound", kind, startMs, endMs });
const over = (manner, startMs, endMs) => caller("…", startMs, endMs, { manner });

test("ring, answer, first packet and first speech are apart, and ringback is not first audio", () => {
  const metrics = figures([sound("announcement", 10, 190), sound("tone", 300, 800), agent("Hello.", 918, 3000)]);
  const { ringMs, answerMs, firstPacketMs, timeToFirstAudioMs, dialToFirstAudioMs } = metrics;
  assert.deepEqual([ringMs, answerMs, firstPacketMs, timeToFirstAudioMs, dialToFirstAudioMs], [4, 200, 6, 718, 918]);
});

test("what was never measured is null", () => {
  const metrics = measure([], { endMs: 100 });
  for (const name of ["ringMs", "answerMs", "timeToFirstAudioMs", "deadAirMs"]) assert.equal(metrics[name], null);
});

test("each turn is answered, unanswered or overlapped, and only the first has a latency", () => {
  const metrics = figures([
    caller("One.", 1000, 2000),
    agent("Yes?", 2437, 3000),
    caller("Two.", 4000, 5000),
    caller("Three, with a pause.", 8000, 12_000),
    agent("Go on?", 10_000, 10_500),
    agent("I see it.", 12_100, 13_000),
  ]);
  assert.deepEqual(metrics.responseLatenciesMs, [437, null, null]);
  assert.deepEqual(
    metrics.turns.map(({ outcome }) => outcome),
    ["answered", "unanswered", "overlapped"],
  );
  assert.deepEqual([metrics.agentInterruptions, metrics.talkOverMs], [1, 500]);
});

test("filler is first speech, but the real answer and the longest gap are told apart", () => {
  const { turns, deadAirMs } = figures([
    caller("Freeze it.", 1000, 2000),
    agent("One moment, please.", 2500, 3500),
    tool("freeze", 7000, { startMs: 2600 }),
    agent("It is frozen.", 7600, 9000),
  ]);
  const times = { responseMs: 500, toolStartMs: 600, toolEndMs: 5000, realAnswerMs: 5600, longestGapMs: 4100 };
  assert.deepEqual(turns, [{ event: 0, outcome: "answered", ...times }]);
  assert.equal(deadAirMs, 4100);
});

test("filler that nothing follows has no real answer, and its silence is dead air", () => {
  const { turns, deadAirMs } = figures([caller("Hi.", 1000, 2000), agent("Let me check that.", 2500, 3000)], 13_000);
  assert.deepEqual([turns[0].realAnswerMs, deadAirMs], [null, 10_000]);
});

test("a silence of the caller's own is not dead air", () => {
  assert.equal(figures([agent("Your name?", 300, 1000), caller("Mara.", 9000, 9500)], 10_000).deadAirMs, 0);
});

test("held time and hold music stay out of a latency, and count once", () => {
  const hold = { type: "hold", startMs: 2200, endMs: 9000 };
  const metrics = figures([caller("Hi.", 1000, 2000), hold, sound("music", 2300, 9100), agent("Back.", 9400, 9900)]);
  assert.deepEqual([metrics.responseLatenciesMs, metrics.heldMs, metrics.deadAirMs], [[500], 6900, 0]);
});

test("yield and selectivity", () => {
  const events = [
    agent("A long answer", 0, 2600),
    over("interruption", 2000, 4000),
    agent("Another that goes on", 4500, 9000),
    over("interruption", 5000, 6000),
    agent("A third", 10_000, 14_000),
    over("backchannel", 11_000, 11_400),
    agent("A fourth", 15_000, 16_500),
    over("backchannel", 16_000, 16_400),
    over("interruption", 20_000, 21_000),
  ];
  const { interruptions, backchannels, responseLatenciesMs } = figures(events);
  assert.deepEqual(interruptions, [
    { event: 1, stopMs: 600, yielded: true },
    { event: 3, stopMs: 4000, yielded: false },
  ]);
  assert.deepEqual(
    backchannels.map(({ talkedThrough }) => talkedThrough),
    [true, false],
  );
  assert.deepEqual(responseLatenciesMs, [500, null, null]);
  const { yieldRate, yieldLatencyMs, selectivity } = measurementsOf([recordOf(events)]);
  assert.deepEqual([yieldRate, yieldLatencyMs.p50, selectivity], [0.5, 600, 0.5]);
});

test("a call that dialbench disturbed is counted, and kept out of the percentiles", () => {
  const pooled = measurementsOf([
    recordOf([agent("Hi.", 500)]),
    recordOf([agent("Hi.", 9000)], { harness: { disturbed: "its packets were late" } }),
  ]);
  assert.deepEqual([pooled.timeToFirstAudioMs.max, pooled.disturbed], [500, 1]);
});
