import assert from "node:assert/strict";

export function assertNear(actual, expected, tolerance, what = "value") {
  assert.ok(
    typeof actual === "number" && Math.abs(actual - expected) <= tolerance,
    `${what} is ${actual}, not within ${tolerance} of ${expected}`,
  );
}
