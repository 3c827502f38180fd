import assert from "node:assert/strict";
import { test } from "node:test";
import { maybeSpeech, shortenPauses } from "#src/providers/speech/sound";
import { join16, noise, RATE, silence, tone } from "../support/audio.js";

test("a long rest within a line is shortened, and a short one is kept", () => {
  const lengthMs = (restMs) => {
    const samples = join16(tone(300, 800), silence(restMs), tone(300, 800));
    return shortenPauses({ samples, sampleRateHz: RATE }).samples.length / 8;
  };
  assert.equal(lengthMs(250), 850);
  assert.ok(Math.abs(lengthMs(900) - 940) <= 10);
});

test("sound of one level may be speech if its timbre changes", () => {
  const verdictOn = (...parts) => maybeSpeech({ samples: join16(...parts), sampleRateHz: RATE });
  assert.equal(verdictOn(tone(400, 500), tone(300, 2000), tone(400, 700)), true);
  assert.equal(verdictOn(tone(1100, 500)), false);
  assert.equal(verdictOn(noise(1100, 2000)), false);
});
