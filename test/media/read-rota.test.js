import assert from "node:assert/strict";
import { test } from "node:test";
import { ReadRota } from "#media/engine/read-rota";

test("slow reads wait for free time, until their round has taken half a second", () => {
  let clockMs = 0;
  const rota = new ReadRota(() => clockMs);
  const readAtMs = [];
  for (let stream = 0; stream < 100; stream++) {
    rota.add({
      read(atMs) {
        readAtMs[stream] ??= atMs;
        clockMs += 1;
      },
    });
  }
  for (let atMs = 0; atMs <= 600; atMs += 10) {
    clockMs = atMs;
    rota.run(atMs, atMs + 1);
  }
  assert.deepEqual([readAtMs[1], readAtMs[49], readAtMs[50], readAtMs[99]], [10, 490, 500, 500]);
});
