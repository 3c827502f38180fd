import assert from "node:assert/strict";
import { test } from "node:test";
import { RateLimiter } from "#src/line/rate-limiter";

test("turns that fell due during a stall are not given all at once", async () => {
  const spacer = new RateLimiter(20);
  const { signal } = new AbortController();
  await spacer.turn(signal);
  const turns = Array.from({ length: 4 }, () => spacer.turn(signal));
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 250);
  const resumedMs = performance.now();
  await Promise.all(turns);
  assert.ok(performance.now() - resumedMs >= 3 * 50 - 5);
});

test("a wait that is given up takes no turn from the others", async () => {
  const spacer = new RateLimiter(0.001);
  await assert.rejects(spacer.turn(AbortSignal.abort()), { name: "AbortError" });
  const stop = new AbortController();
  await spacer.turn(stop.signal);
  const waiting = [spacer.turn(stop.signal), spacer.turn(stop.signal)];
  stop.abort();
  for (const { reason } of await Promise.allSettled(waiting)) assert.equal(reason.name, "AbortError");
});
