import assert from "node:assert/strict";
import { test } from "node:test";
import { shortenPauses } from "#src/speech/sound";
import { join16, RATE, silence, tone } from "../support/audio.js";

test("a long rest within a line is shortened, and a short one is kept", () => {
  const lengthMs = (restMs) => {
    const samples = join16(tone(300, 800), silence(restMs), tone(300, 800));
    return shortenPauses({ samples, sampleRateHz: RATE }).samples.length / 8;
  };
  assert.equal(lengthMs(250), 850);
  assert.ok(Math.abs(lengthMs(900) - 940) <= 10);
});
