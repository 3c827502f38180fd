import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { resample } from "#media/codecs/resample";
import { warmUpHearing } from "#media/hearing/warm-up";
import * as audio from "../support/audio.js";
import { needs } from "../support/needs.js";
import { assertNear } from "./near.js";

const { hearCall, join16, mix, noise, silence, voice } = audio;
const at = (ms, samples) => mix(silence(12_000), join16(silence(ms), samples));
const echoOf = (sent, delayMs, gain) => join16(silence(delayMs), sent).map((sample) => sample * gain);
const startsIn = (sounds) => sounds.map(({ kind, startMs }) => `${kind} ${Math.round(startMs)}`);

const sent = mix(at(2000, audio.otherVoice(1500)), at(7000, audio.otherVoice(400)));
const agent = mix(mix(at(200, voice(800)), at(4100, voice(1200))), at(8000, voice(600)));
const STARTS = ["speech 200", "speech 4100", "speech 8000"];

test("an echo is no sound, however late and loud, and a reply over it is timed", () => {
  for (const [delayMs, gain] of [
    [0, 1],
    [63.5, 0.03],
    [240, -0.5],
    [900, 0.3],
  ]) {
    const announced = [];
    const heard = mix(agent, echoOf(sent, delayMs, gain));
    assert.deepEqual(startsIn(hearCall({ sent, heard }, { onAudible: (atMs) => announced.push(atMs) })), STARTS);
    assert.deepEqual(announced, [200, 4100, 8000]);
  }
});

test("an echo is no sound on a wideband line, a noisy or lossy one, or a call that is not recorded", async () => {
  const heard = mix(agent, echoOf(sent, 180, 0.4));
  const wide = async (samples) => (await resample({ samples, sampleRateHz: 8000 }, 16_000)).samples;
  for (const sounds of [
    hearCall({ sent: await wide(sent), heard: await wide(heard) }, { rateHz: 16_000 }),
    hearCall({ sent, heard: mix(heard, noise(12_000, 200)) }),
    hearCall({ sent, heard }, { isLost: (atMs) => atMs % 460 === 140 }),
    hearCall({ sent, heard }, { isLost: (_, frame) => frame.every((sample) => sample === 0) }),
    hearCall({ sent, heard }, { unrecorded: true }),
  ]) {
    assert.deepEqual(startsIn(sounds), STARTS);
  }
});

test("a far end that answers with the caller's own recording, at its full level, is heard", () => {
  const line = voice(700);
  for (const waitMs of [0, 150, 400]) {
    const sounds = hearCall({ sent: at(2000, line), heard: at(2700 + waitMs, line) });
    assert.deepEqual(startsIn(sounds), [`speech ${2700 + waitMs}`]);
  }
});

test("an echo may change its delay, or stop", () => {
  const first = at(2000, audio.otherVoice(1500));
  const second = at(7000, audio.otherVoice(400));
  for (const later of [echoOf(second, 160, 0.3), silence(0)]) {
    assert.deepEqual(startsIn(hearCall({ sent, heard: mix(mix(agent, echoOf(first, 100, 0.3)), later) })), STARTS);
  }
});

test("an agent that talks over the caller is heard, and its audio has lost most of the echo", () => {
  const interruption = at(2700, voice(1000));
  const [speech, ...more] = hearCall({ sent, heard: mix(interruption, echoOf(sent, 120, 0.5)) });
  assert.deepEqual([startsIn([speech]), more], [["speech 2700"], []]);
  const rest = speech.audio.samples.map((sample, n) => sample - interruption[2600 * 8 + n]);
  assert.ok(audio.rmsOf(rest) < audio.rmsOf(audio.otherVoice(1500)) / 10, `${audio.rmsOf(rest)} is left`);
});

describe("with recorded speech", needs(audio.prompts), () => {
  test("an agent with the caller's very voice is never taken for its echo", () => {
    const clips = audio.wavsIn(audio.PROMPTS).filter((path) => /\/vm-/.test(path));
    for (let n = 0; n < 30; n++) {
      const [ours, theirs] = [n, n + 40].map((index) => audio.readSamples(clips[index]).subarray(0, 12_000));
      const heard = at(1100 + 60 * n, theirs);
      const [due, found] = [silence(0), at(1000, ours)].map((sent) => hearCall({ sent, heard }));
      assert.equal(found.length, due.length);
      assertNear(found[0].startMs, due[0].startMs, 0);
    }
  });
});

test("the warm-up's line has an echo that is found, so that the whole search has run", () => {
  assert.deepEqual(
    warmUpHearing().map(({ startMs }) => Math.round(startMs / 100) * 100),
    [1500],
  );
});
