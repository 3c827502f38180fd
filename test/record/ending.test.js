import assert from "node:assert/strict";
import { test } from "node:test";
import { gradeCall } from "#src/grade/grade";
import { faultOf, isScored, nextAttempt } from "#src/record/ending";
import { endReason } from "#src/record/record";
import { assertion } from "#src/scenario/assertion";
import { causeOf, verdictOf } from "#src/stats/outcome";
import { summarise } from "#src/stats/summary";
import { agent, recordOf } from "../support/records.js";

const GREETS = [assertion.parse({ id: "greets", says: "hello" })];

async function ended(reason, assertions, { by = "caller", ...changes } = {}) {
  const record = recordOf([agent("Hello.")], { end: { by, reason, atMs: 9000 }, ...changes });
  const context = { toolCallsReachUs: true, toolTimeUncertaintyMs: 0 };
  return { ...record, grade: await gradeCall(record, { assertions, caller: { facts: {} } }, context) };
}

test("each ending has a fault, a verdict with assertions that hold, and one with none", async () => {
  const rows = [
    ["finished hung-up transferred", null, "pass", "pass", null],
    ["stuck no-reply max-duration silent-rtp no-speech", "agent", "pass", "fail", "otherSpeech"],
    ["endpoint-failed rejected no-answer bad-sdp srtp-failed", "agent", "fail", "fail", "connect"],
    ["media-stopped session-expired unreachable no-rtp no-ack", "network", "fail", "fail", "connect"],
    ["interrupted harness-error", "dialbench", "ungraded", "ungraded", "harness"],
  ];
  assert.deepEqual(rows.flatMap(([reasons]) => reasons.split(" ")).sort(), [...endReason.options].sort());
  for (const [reasons, ...expected] of rows) {
    for (const reason of reasons.split(" ")) {
      const [asserted, bare] = [await ended(reason, GREETS), await ended(reason, [])];
      assert.deepEqual([faultOf(bare), verdictOf(asserted), verdictOf(bare), causeOf(bare)], expected, reason);
      assert.equal(isScored(bare), expected[0] !== "dialbench", reason);
    }
  }
});

test("an ending is not the agent's fault where dialbench disturbed the call, or the caller spoiled it", async () => {
  assert.equal(faultOf(await ended("no-reply", [], { harness: { disturbed: "late" } })), "dialbench");
  assert.equal(faultOf(await ended("stuck", [], { caller: { spoiled: "it left its goal" } })), "caller");
  assert.equal(faultOf(await ended("media-stopped", [], { by: "agent" })), "agent");
});

test("calls that were cut short are counted apart, and are superseded when placed again", async () => {
  const call = (id, reason, minute = 0) =>
    ended(reason, GREETS, { scenario: { id, repeat: 1, attempt: 1 }, startedAt: `2026-01-01T00:0${minute}:00Z` });
  const records = [await call("a", "finished"), await call("b", "interrupted"), await call("c", "harness-error")];
  const scenarios = ["a", "b", "c"].map((id) => ({ id, group: "all" }));
  const cut = summarise(records, scenarios);
  assert.deepEqual([cut.completion, cut.groups.all.completion, cut.passAtK[1], cut.connectRate], [1, 1, 1, 1]);
  assert.deepEqual([cut.calls.attempted, cut.calls.scored, cut.calls.cutShort, cut.causes.harness], [3, 1, 2, 2]);

  assert.deepEqual([nextAttempt(records[2], 0, true), nextAttempt(records[2], 5, false)], [1, undefined]);
  const resumed = summarise([...records, await call("b", "finished", 1), await call("c", "finished", 1)], scenarios);
  assert.deepEqual(resumed.calls, { attempted: 3, answered: 3, passed: 3, failed: 0, ungraded: 0 });
  assert.equal(resumed.attempts.superseded, 2);
});
