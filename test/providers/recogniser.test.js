import assert from "node:assert/strict";
import { test } from "node:test";
import { concatSamples, durationMs } from "#media/codecs/pcm";
import { screenedRecogniser } from "#src/providers/speech/recogniser";
import { babble, hiss, sound } from "./speech-setup.js";

const hearing = (recognise) => screenedRecogniser({ id: "test", recognise });
const noise = hiss(3000);

for (const [name, audio] of Object.entries({
  "no audio": sound(0, () => 0),
  silence: sound(2, () => 0),
  "a constant offset": sound(2, () => 900),
  "faint hiss": sound(2, hiss(60)),
  "loud hiss": sound(40, noise),
  "a burst of hiss": sound(3, (time) => (time > 1 && time < 2 ? noise() : 0)),
  "a click": sound(2, (time) => (time > 1 && time < 1.01 ? noise() : 0)),
  "a steady tone": sound(2, (time) => 8000 * Math.sin(2 * Math.PI * 425 * time)),
})) {
  test(`${name} has no words`, async () => assert.equal(await hearing(async () => "Thanks.").recognise(audio), ""));
}

test("speech is passed on when faint or in noise", async () => {
  const recogniser = hearing(async () => "Thank you.");
  assert.equal(await recogniser.recognise(sound(2, (time) => babble(time) / 50)), "Thank you.");
  assert.equal(await recogniser.recognise(sound(2, (time) => babble(time) + noise())), "Thank you.");
});

test("the word that models write for a noise is dropped", async () => {
  assert.equal(await hearing(async () => " You.").recognise(sound(1, babble)), "");
});

test("long audio is cut inside its pauses, with nothing lost", async () => {
  const audio = sound(64, (time) => (time % 7 > 6.5 ? 0 : babble(time)));
  const pieces = [];
  const text = await hearing(async (piece) => `part${pieces.push(piece)}`).recognise(audio);
  assert.equal(text, pieces.map((_, i) => `part${i + 1}`).join(" "));
  assert.deepEqual(concatSamples(pieces.map((piece) => piece.samples)), audio.samples);
  let endMs = 0;
  for (const piece of pieces) {
    endMs += durationMs(piece);
    assert.ok(durationMs(piece) <= 15_000);
    assert.ok(endMs % 7000 > 6500 || endMs === 64_000, `cut at ${endMs} ms`);
  }
});
