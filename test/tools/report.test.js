import assert from "node:assert/strict";
import { test } from "node:test";
import { readReport } from "#src/tools/report";

const receipt = { openedMs: 1000, receivedMs: 11_000, receivedEpochMs: Date.parse("2030-01-01T12:00:10Z") };
const at = (seconds) => `2030-01-01T12:00:${seconds}Z`;
const received = { atMs: 11_000, timeSource: "received" };
const reported = (atMs) => ({ atMs, timeSource: "reported" });

for (const [name, times, expected] of [
  ["no times", { endedAt: null, error: null, id: null }, received],
  ["both times", { startedAt: at("03"), endedAt: at("04.500") }, { startMs: 4000, ...reported(5500) }],
  ["another zone", { endedAt: "2030-01-01 13:00:04.500123+01:00" }, reported(5500)],
  ["a start alone", { startedAt: at("03") }, { startMs: 4000, ...received }],
  ["a clock a little ahead", { endedAt: at("10.200") }, reported(11_000)],
  ["a clock far ahead", { startedAt: at("09"), endedAt: at("11") }, received],
  ["an end before the call", { endedAt: "2030-01-01T11:59:59Z" }, received],
  ["a start after the end", { startedAt: at("05"), endedAt: at("04") }, reported(5000)],
  ["a time without a zone", { endedAt: "2030-01-01T12:00:04" }, received],
]) {
  test(`places a report with ${name}`, () => {
    const event = { type: "tool", name: "t" };
    assert.deepEqual(readReport({ ...event, ...times }, receipt), { ...event, arguments: {}, ...expected });
  });
}
