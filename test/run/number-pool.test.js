import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate } from "node:timers/promises";
import { NumberPool } from "#src/run/number-pool";

test("calls wait in turn for a number, which rests first", async (t) => {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const pool = new NumberPool(["+14155550100", "+14155550101"], 1000);
  const leases = [];
  const leaving = new AbortController();
  const ask = (name, signal) => pool.lease(signal).then((lease) => leases.push({ name, ...lease }));
  const [, , left] = [ask("a"), ask("b"), ask("c", leaving.signal), ask("d"), ask("e")];
  const after = async (ms) => {
    t.mock.timers.tick(ms);
    await setImmediate();
    return leases.map(({ name, number }) => name + number.at(-1)).join();
  };
  assert.equal(await after(0), "a0,b1");
  leaving.abort(new Error("stopped"));
  await assert.rejects(left, /stopped/);
  leases[1].release();
  leases[1].release();
  assert.equal(await after(999), "a0,b1");
  assert.equal(await after(1), "a0,b1,d1");
  leases[0].release();
  assert.equal(await after(1000), "a0,b1,d1,e0");
});

test("a pool needs numbers that can be told apart", () => {
  assert.throws(() => new NumberPool([], 0), { name: "InputError", message: /empty/ });
  assert.throws(() => new NumberPool(["+14155550100", "415-555-0100"], 0), /cannot be told apart/);
});
