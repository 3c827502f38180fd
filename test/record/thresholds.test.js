import assert from "node:assert/strict";
import { test } from "node:test";
import { distributionOf } from "#src/record/distribution";
import { checkThresholds } from "#src/record/thresholds";
import { summarise } from "#src/stats/summary";

const summary = {
  ...summarise([], []),
  completion: 0.8,
  responseLatencyMs: distributionOf([100, 200, null, 400, 1000]),
};

test("percentiles are NumPy's", () => {
  assert.deepEqual(summary.responseLatencyMs, { count: 4, min: 100, p50: 300, p95: 910, p99: 982, max: 1000 });
});

test("thresholds compare any figure, and one on null fails", () => {
  const cases = {
    "completion>=0.8": true,
    "completion > 80%": false,
    "responseLatencyMs.p95<1500ms": true,
    "responseLatencyMs.p95<910": false,
    "timeToFirstAudioMs.p50<9999": false,
    "yieldRate!=1": false,
  };
  assert.deepEqual(
    checkThresholds(Object.keys(cases), summary).map(({ passed }) => passed),
    Object.values(cases),
  );
});

test("a threshold that cannot be meant is refused", () => {
  for (const [threshold, message] of [
    ["completion", /a comparison and a number/],
    ["completion>=80", /write 0.8 or 80%/],
    ["loss.p95<2", /write 0.02 or 2%/],
    ["responseLatencyMs<1500", /did you mean .*responseLatencyMs\.p95/],
    ["mos.p50>4ms", /not measured in ms/],
  ]) {
    assert.throws(() => checkThresholds([threshold], summary), { name: "InputError", message });
  }
});
