import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { Mix } from "#src/run/load/mix";
import { Schedule } from "#src/run/load/schedule";
import { shapeOf } from "#src/run/load/shape";

/** Runs a schedule in virtual time. Each call lasts `callMs`, and nothing runs during `stall`. */
function play(request, { callMs, limits = {}, stall = [0, 0] }) {
  const dialled = [];
  const endsMs = [];
  let nowMs = 0;
  const schedule = new Schedule(shapeOf(request, limits), nowMs, {
    onStage() {},
    dial(stage) {
      dialled.push({ stage, atMs: nowMs, atOnce: endsMs.push(nowMs + callMs) });
    },
  });
  for (let againMs = schedule.run(nowMs); againMs !== undefined; againMs = schedule.run(nowMs)) {
    nowMs = Math.min(againMs, endsMs[0] ?? Infinity);
    if (nowMs > stall[0] && nowMs < stall[1]) nowMs = stall[1];
    for (; endsMs[0] <= nowMs; endsMs.shift()) schedule.release();
  }
  return { dialled, course: schedule.course, timesMs: dialled.map(({ atMs }) => Math.round(atMs)) };
}

test("a fixed concurrency fills gradually, and replaces each call as it ends", () => {
  assert.deepEqual(play({ calls: 7, concurrency: 3 }, { callMs: 1000 }).timesMs, [0, 10, 20, 1000, 1010, 1020, 2000]);
});

test("a rate is kept however long the calls last", () => {
  const { timesMs, course } = play({ rate: 4, durationS: 2 }, { callMs: 60_000 });
  assert.deepEqual(timesMs, [0, 250, 500, 750, 1000, 1250, 1500, 1750]);
  assert.deepEqual([course[0].name, course[0].peak, course[0].behindMs], ["4 a second", 8, 0]);
});

test("stages follow the clock, and a lower one waits for calls to end", () => {
  const stages = [2, 5, 1].map((concurrency) => ({ concurrency, durationS: 3 }));
  const { dialled } = play({ stages }, { callMs: 2000 });
  const most = (index) => Math.max(...dialled.filter(({ stage }) => stage === index).map(({ atOnce }) => atOnce));
  assert.deepEqual([0, 1, 2].map(most), [2, 5, 1]);
  assert.ok(dialled.every(({ stage, atMs }) => stage === Math.floor(atMs / 3000)));
});

test("a stall is owned up to, and not made good with a burst", () => {
  const { timesMs, course } = play({ rate: 20, durationS: 5 }, { callMs: 100, stall: [1000, 3050] });
  assert.equal(timesMs.filter((ms) => ms === 3050).length, 3);
  assert.equal(course[0].behindMs, 1900);
});

test("no shape goes past its own limits or the trunk's", () => {
  const optional = (max) => fc.option(fc.integer({ min: 1, max }), { nil: undefined });
  const request = fc.record({ calls: optional(60), concurrency: optional(30), rate: optional(40) });
  const limits = fc.record({ concurrency: optional(10), callsPerSecond: optional(10) });
  const holds = (request, limits, callMs) => {
    const { dialled } = play(request, { callMs, limits });
    const least = (...values) => Math.min(...values.map((value) => value ?? Infinity));
    const gapMs = 1000 / least(request.rate, limits.callsPerSecond);
    assert.equal(dialled.length, request.calls ?? request.concurrency ?? 10);
    assert.ok(dialled.every(({ atOnce }) => atOnce <= least(request.concurrency, limits.concurrency)));
    assert.ok(dialled.slice(1).every(({ atMs }, index) => atMs - dialled[index].atMs > gapMs - 1e-6));
  };
  fc.assert(fc.property(request, limits, fc.integer({ min: 1, max: 5000 }), holds), { seed: 8, numRuns: 300 });
  const { heldTo } = shapeOf({ concurrency: 50 }, { concurrency: 4, callsPerSecond: 1 });
  assert.deepEqual(heldTo, ["4 at once", "1 a second"]);
});

test("the sample starts with each stage, and meets every scenario", () => {
  const plan = Array.from({ length: 10 }, (_, id) => ({ id }));
  const mix = new Mix(plan, 0.1);
  const taken = Array.from({ length: 105 }, () => mix.next(0));
  const sampled = taken.filter(({ sampled }) => sampled);
  assert.deepEqual(
    sampled.map(({ call }) => `${call.id}.${call.repeat}`).join(" "),
    "0.1 1.1 2.1 3.1 4.1 5.1 6.1 7.1 8.1 9.1 0.2",
  );
  assert.deepEqual([mix.next(1).sampled, mix.next(1).sampled], [true, false]);
  assert.equal(new Mix(plan, 0).next(0).sampled, false);
});
