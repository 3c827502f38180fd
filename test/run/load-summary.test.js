import assert from "node:assert/strict";
import { test } from "node:test";
import { measure } from "#src/record/metrics";
import { summariseLoad } from "#src/run/load/summary";

let calls = 0;
function record(stage, responseMs, more) {
  const speech = (speaker, startMs) => ({ type: "speech", speaker, startMs, endMs: startMs + 1000, text: null });
  const events = [speech("agent", 500), speech("caller", 3000), speech("agent", 4000 + responseMs)];
  return {
    id: String(++calls),
    startedAt: "2026-01-01T00:00:00Z",
    agent: { name: "agent" },
    connection: { status: "answered", sipStatus: 200 },
    end: { by: "caller", reason: "finished", atMs: 20_000 },
    metrics: measure(events, { answerMs: 100, endMs: 20_000 }),
    events,
    grade: { passed: true, assertions: [] },
    load: { stage, sampled: false },
    ...more,
  };
}

const stage = (concurrency, more) => ({ name: `${concurrency} at once`, concurrency, peak: concurrency, ...more });
const summary = (records, thresholds, course = [stage(10), stage(20), stage(40), stage(80)]) =>
  summariseLoad(records, { scenarios: [{ id: "book" }], settings: { thresholds }, course });

test("each threshold is placed at the first stage that missed it, and totals at none", () => {
  const records = [record(0, 600), record(1, 1200), record(2, 2400), record(3, 900)];
  const thresholds = [
    "responseLatencyMs.p95<1000",
    "responseLatencyMs.p95 < 2000",
    "calls.answered>=4",
    "completion=1",
  ];
  const { brokeAt, stages } = summary(records, thresholds);
  assert.deepEqual(
    brokeAt.map(({ threshold, concurrency, actual }) => [threshold, concurrency, actual]),
    [
      [thresholds[0], 20, 1200],
      [thresholds[1], 40, 2400],
    ],
  );
  assert.deepEqual(
    stages.map(({ responseLatencyMs }) => responseLatencyMs.p50),
    [600, 1200, 2400, 900],
  );
});

test("what dialbench disturbed is put down to dialbench, and breaks no threshold", () => {
  const spoilt = { harness: { disturbed: "its packets were late" }, grade: { passed: false, assertions: [] } };
  const records = [record(0, 600), record(1, 600), record(1, 5000, spoilt), record(2, 5000, spoilt)];
  const course = [stage(10), stage(20), stage(40), stage(10_000, { holds: "rate", peak: 70, behindMs: 2500 })];
  const { brokeAt, bottlenecks, responseLatencyMs } = summary(
    records,
    ["responseLatencyMs.max<1000", "completion=1"],
    course,
  );
  assert.deepEqual([brokeAt, responseLatencyMs.max], [[], 600]);
  assert.deepEqual(
    bottlenecks.map(({ concurrency, cause }) => [concurrency, cause]),
    [
      [20, "it disturbed 1 of 2 calls (its packets were late)"],
      [40, "it disturbed 1 of 1 calls (its packets were late)"],
      [70, "it dialled 2.5 s behind time"],
    ],
  );
});

test("a scenario's completion is over the sample, and its timings over every call", () => {
  const call = (repeat, more) => record(0, 600, { scenario: { id: "book", repeat }, ...more });
  const sampled = { load: { stage: 0, sampled: true } };
  const failed = { grade: { passed: false, assertions: [{ id: "it", verdict: "fail" }] } };
  const unsampled = Array.from({ length: 8 }, (_, n) => call(n + 1, { grade: undefined }));
  const { completion, calls, responseLatencyMs } = summary(
    [call(1, sampled), call(2, { ...sampled, ...failed }), ...unsampled],
    [],
  );
  assert.deepEqual([completion, responseLatencyMs.count], [0.5, 10]);
  assert.deepEqual(calls, { attempted: 10, answered: 10, sampled: 2, scored: 2, passed: 1, failed: 1, ungraded: 8 });
});
