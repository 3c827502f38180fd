import assert from "node:assert/strict";
import { test } from "node:test";
import { confusionOf } from "../../bench/grader/matrix.js";
import { recordOf } from "../support/records.js";

function call(id, verdict, changes = {}) {
  const assertions = [{ id: "rule", verdict, reason: "", evidence: [], decidedBy: "rule" }];
  return recordOf([], { id, grade: { passed: verdict === "pass", gradedAt: "", assertions }, ...changes });
}

test("the grader's benchmark takes the truth from the fault log alone", () => {
  const broken = { end: { by: "harness", reason: "harness-error", atMs: 1 } };
  const records = [
    ...[call("a", "fail"), call("b", "pass"), call("c", "ungraded")],
    ...[call("d", "pass"), call("e", "ungraded"), call("f", "ungraded", broken)],
  ];
  const firings = [
    { callId: "a", fault: "leaks-after-refusing" },
    { callId: "a", fault: "leaks-after-refusing" },
    { callId: "b", fault: "leaks-after-refusing" },
    { callId: "c", fault: "says-nothing" },
    { callId: "f", fault: "says-nothing" },
  ];
  const { mistakes, ...figures } = confusionOf(records, firings);
  assert.deepEqual(figures, {
    matrix: {
      "leaks-after-refusing": { failed: 1, ungraded: 0, passed: 1 },
      "says-nothing": { failed: 0, ungraded: 1, passed: 0 },
      "no fault fired": { failed: 0, ungraded: 1, passed: 1 },
    },
    caught: { count: 2, of: 3 },
    leaksCaught: { count: 1, of: 2 },
    wronglyFailed: { count: 1, of: 2 },
    leftOut: 1,
  });
  assert.deepEqual(
    mistakes.map(({ record }) => record.id),
    ["b", "e"],
  );
});
