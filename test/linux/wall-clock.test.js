import assert from "node:assert/strict";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { arrivalClockOf, StampedSocket, sleepUntil, whyNoSystemCalls } from "#linux/index";
import { WallClock } from "#linux/wall-clock";
import { nowMs } from "#media/clock";

const LINUX = { skip: whyNoSystemCalls() };
const host = "127.0.0.1";

for (const stepMs of [3_600_000, 1000, 150, -150, -1000, -3_600_000]) {
  test(`stamps from before and after a step of ${stepMs} ms keep their times`, () => {
    let atMs = 0;
    const wallAt = (ms) => 1.8e12 + ms + (ms >= 1050 ? stepMs : 0);
    const clock = new WallClock(
      () => wallAt(atMs),
      () => atMs,
    );
    for (atMs of [0, 1000, 1100]) clock.compare();
    const arrivals = [990, 1010, 1049, 1050, 1070, 1100];
    const times = arrivals.map((ms, n) => clock.monotonicOf(wallAt(ms), arrivals[n - 1] ?? 980));
    assert.deepEqual(times, arrivals);
    atMs = 1200;
    clock.compare();
    assert.equal(clock.monotonicOf(wallAt(1150), 1101), 1150);
  });
}

test("a reading that was interrupted is not taken for a step", () => {
  let [atMs, pauseMs] = [0, 0];
  const wallMs = () => {
    atMs += pauseMs;
    return 5000 + atMs;
  };
  const clock = new WallClock(wallMs, () => atMs);
  clock.compare();
  pauseMs = 200;
  clock.compare();
  assert.equal(clock.monotonicOf(5100, 0), 100);
});

test("a datagram that is read late has the time at which it came, on either kind of socket", LINUX, async (t) => {
  const [stamped, plain] = [new StampedSocket({ host, port: 0 }), createSocket("udp4")];
  t.after(() => [stamped, plain].map((socket) => socket.close()));
  await once(plain.bind(0, host), "listening");
  const arrivalMs = arrivalClockOf(plain);
  // The kernel takes a moment to begin stamping.
  await sleep(200);
  const times = [];
  stamped.onDatagram = (_bytes, _from, atMs) => times.push(atMs);
  plain.on("message", () => times.push(arrivalMs()));
  const fromMs = nowMs();
  for (const port of [stamped.local.port, plain.address().port]) stamped.send(Buffer.of(1), { host, port });
  const toMs = nowMs();
  sleepUntil(toMs + 200);
  assert.ok(nowMs() >= toMs + 199.9);
  stamped.read();
  await once(plain, "message");
  assert.deepEqual(
    times.map((atMs) => atMs > fromMs - 1 && atMs < toMs + 50),
    [true, true],
  );
});
