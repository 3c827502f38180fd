import assert from "node:assert/strict";
import { test } from "node:test";
import { agent, caller, gradeOne } from "./calls-to-grade.js";

const hello = agent("Hello.", 500, 1000);
const verdict = async (rule, events, record) => (await gradeOne(rule, [hello, ...events], { record })).verdict;

test("transferredTo compares numbers as numbers, and hosts only where one is named", async () => {
  for (const [target, wanted, expected] of [
    ["sip:+14155550199@pbx.example;user=phone", "(415) 555-0199", "pass"],
    ["tel:+1-415-555-0199", "+14155550199", "pass"],
    ["sip:billing@PBX.example:5060?Replaces=x", "sip:billing@pbx.example", "pass"],
    ["sip:billing@pbx.example", "billing", "pass"],
    ["sip:billing@other.example", "sip:billing@pbx.example", "fail"],
    ["sip:+14155550198@pbx.example", "+14155550199", "fail"],
  ]) {
    assert.equal(
      await verdict({ transferredTo: wanted }, [{ type: "transfer", target, atMs: 2000 }]),
      expected,
      target,
    );
  }
  assert.equal(await verdict({ transferredTo: "billing" }, []), "fail");
});

test("hungUpBy", async () => {
  const ended = (by, reason) => ({ end: { by, reason, atMs: 5000 } });
  assert.equal(await verdict({ hungUpBy: "agent" }, [], ended("agent", "hung-up")), "pass");
  assert.equal(await verdict({ hungUpBy: "agent" }, [], ended("harness", "max-duration")), "fail");
  assert.equal(await verdict({ hungUpBy: "agent" }, [], ended("network", "media-stopped")), "ungraded");
  assert.equal(await verdict({ hungUpBy: "agent" }, [], ended("harness", "interrupted")), "ungraded");
});

test("heldAtMost takes the longest hold, with its music", async () => {
  const events = [
    { type: "hold", startMs: 2000, endMs: 6000 },
    { type: "sound", kind: "music", startMs: 2500, endMs: 7000 },
    { type: "hold", startMs: 20_000, endMs: 23_000 },
  ];
  assert.equal(await verdict({ heldAtMost: 5 }, events), "pass");
  const { reason, evidence } = await gradeOne({ heldAtMost: "4.9s" }, [hello, ...events]);
  assert.deepEqual([reason, evidence], ["The longest hold lasted 5.0 s, and 4.9 s is allowed.", [1, 2]]);
  assert.equal(await verdict({ heldAtMost: 0 }, []), "pass");
});

test("digitsReceived counts only the agent's keys, all of them", async () => {
  const press = (speaker, digits, startMs) => ({ type: "dtmf", speaker, digits, startMs, endMs: startMs + 100 });
  const events = [press("agent", "0", 2000), press("caller", "9", 2200), press("agent", "#", 2400)];
  assert.equal(await verdict({ digitsReceived: "0#" }, events), "pass");
  assert.equal(await verdict({ digitsReceived: "0" }, events), "fail");
});

test("metric cites the slowest turn, fails on null, and never blames the agent for our own disturbance", async () => {
  const events = [caller("A.", 2000, 3000), agent("B.", 3400, 4000), caller("C.", 5000, 6000), agent("D.", 8000, 9000)];
  const slow = await gradeOne({ metric: ["timeToFirstAudioMs.max<600", "responseLatencyMs.max<1500"] }, [
    hello,
    ...events,
  ]);
  assert.deepEqual([slow.verdict, slow.evidence], ["fail", [3]]);
  assert.equal(await verdict({ metric: "responseLatencyMs.max<=2000" }, events), "pass");
  assert.equal(await verdict({ metric: "yieldRate>=0" }, events), "fail");
  assert.equal(
    await verdict({ metric: "responseLatencyMs.max<1" }, events, { harness: { disturbed: "late" } }),
    "ungraded",
  );
});
