import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { clipEdges } from "#media/hearing/speech-edges";
import { backgroundLoop, NOISE_KINDS } from "#media/impairment/background";
import * as audio from "../support/audio.js";
import { needs } from "../support/needs.js";
import { assertNear } from "./near.js";

const { hear, join16, mix, noise, silence, tone, typing, voice } = audio;
const kindsOf = (sounds) => sounds.map(({ kind }) => kind);
const speechIn = (sounds) => sounds.filter(({ kind }) => kind === "speech");
const edgesOf = (sounds) => sounds.flatMap(({ startMs, endMs }) => [Math.round(startMs), Math.round(endMs)]);
const ambience = (kind, seed) => backgroundLoop({ kind, snrDb: 15 }, 8000, seed);

test("an edge is placed by its sample, wherever in a packet it lies", () => {
  for (const leadMs of [0, 0.125, 9.875, 19.875, 333.25]) {
    const [speech, ...more] = hear(join16(silence(leadMs), voice(400), silence(700)));
    assert.deepEqual([speech.kind, speech.startMs, speech.endMs, more], ["speech", leadMs, leadMs + 399.875, []]);
  }
});

test("silence is no sound, even off centre, and static is noise", () => {
  assert.deepEqual(hear(silence(2000).fill(600)), []);
  assert.deepEqual(kindsOf(hear(noise(6000, 4000))), ["noise"]);
  assert.deepEqual(kindsOf(hear(join16(silence(500), noise(700, 4000), silence(700)))), ["noise"]);
});

test("a short pause stays inside a sound, and a long one gives two", () => {
  const sounds = hear(join16(voice(500), silence(300), voice(500), silence(2500), voice(500), silence(600)));
  assert.deepEqual(edgesOf(sounds), [0, 1300, 3800, 4300]);
});

test("a steady voice that a stall breaks is still speech", () => {
  for (let atMs = 60; atMs < 2000; atMs += 120) {
    for (const stallMs of [140, 180, 200, 260, 400]) {
      const sounds = hear(join16(silence(400), voice(2000), silence(700)), (ms) =>
        ms < 400 + atMs ? ms : ms + stallMs,
      );
      assert.deepEqual(kindsOf(sounds), ["speech"], `${stallMs} ms at ${atMs}`);
    }
  }
});

test("a soft start that shows only in a band where the background is weak is part of its word", async () => {
  const hiss = noise(120, 450, 7).map((sample, n, all) => (sample - (all[n - 1] ?? 0)) / 2);
  const [speech] = speechIn(
    hear(mix(join16(silence(4000), hiss, voice(600), silence(900)), await ambience("street", 1))),
  );
  assertNear(speech.startMs, 4000, 30);
});

test("speech that a hang-up cuts off is kept, and marked", () => {
  const [speech] = hear(join16(silence(300), voice(700)));
  assert.deepEqual([speech.kind, speech.startMs, speech.cutOff], ["speech", 300, true]);
  assert.ok(speech.audio.samples.length >= 700 * 8);
});

test("ringback is labelled, and a greeting right behind it is timed apart", () => {
  for (const ringback of [tone(2000, 440, 480), tone(2000, 425), tone(2000, 400, 450)]) {
    const sounds = hear(join16(ringback, silence(60), voice(800), silence(700)));
    assert.deepEqual(kindsOf(sounds), ["tone", "speech"]);
    assertNear(sounds[1].startMs, 2060, 0.2);
  }
});

test("typing is labelled, alone or hard up against speech", () => {
  assert.deepEqual(kindsOf(hear(join16(silence(500), typing(2000), silence(700)))), ["noise"]);
  const sounds = hear(join16(voice(500), silence(100), typing(2000), silence(100), voice(800), silence(700)));
  assert.deepEqual(edgesOf(speechIn(sounds)), [0, 500, 2700, 3500]);
  assert.ok(kindsOf(sounds).includes("noise"));
});

test("a synthesiser's silence is not part of its clip's sound", () => {
  const samples = join16(silence(110), voice(300), silence(400));
  assert.deepEqual(clipEdges({ samples, sampleRateHz: 8000 }), { start: 880, end: 3280 });
});

test("a clip's fading end is part of its sound, as it is to a listener, and its background is not", () => {
  const edges = (samples) => clipEdges({ samples, sampleRateHz: 8000 });
  const fading = join16(voice(300), noise(60, 200));
  const [heard] = hear(join16(silence(600), fading, silence(700)));
  assertNear(edges(fading).end / 8, heard.endMs - 600, 1);
  assertNear(heard.endMs, 960, 1);
  assertNear(edges(mix(join16(silence(300), voice(300), silence(300)), noise(900, 100))).end / 8, 600, 3);
});

for (const kind of NOISE_KINDS) {
  describe(`under ${kind} noise at 15 dB SNR`, () => {
    test("the noise alone is never speech, however soon the call ends", async () => {
      for (const [seed, ms] of [200, 500, 900, 1500, 10_000].entries()) {
        assert.deepEqual(speechIn(hear((await ambience(kind, seed)).subarray(0, ms * 8))), []);
      }
    });

    test("speech is announced and timed from its own start, not the noise's", async () => {
      for (const leadMs of [300, 700, 1100, 4000]) {
        const announced = [];
        const line = mix(join16(silence(leadMs), voice(1000), silence(1500)), await ambience(kind, leadMs));
        const speech = speechIn(hear(line, undefined, (atMs) => announced.push(atMs)));
        assert.equal(speech.length, 1);
        assertNear(speech[0].startMs, leadMs, 20, "start");
        assertNear(announced.at(-1), leadMs, 30, "audible");
      }
    });

    test("speech is timed when the noise sets in after silence", async () => {
      const line = join16(silence(400), mix(join16(silence(600), voice(1000), silence(4000)), await ambience(kind, 1)));
      assertNear(speechIn(hear(line))[0].startMs, 1000, 20);
    });
  });
}

describe("recorded speech", needs(audio.prompts), () => {
  const recordings = () =>
    audio
      .wavsIn(audio.PROMPTS)
      .filter((path, index) => index % 8 === 3 && !/beep|tone|monkeys/.test(path))
      .map(audio.readSamples)
      .filter((samples) => samples.length < 5 * 8000);
  const p95 = (errors) => errors.map(Math.abs).sort((a, b) => a - b)[Math.ceil(errors.length * 0.95) - 1];

  for (const [kind, boundMs] of [["no", 2], ...NOISE_KINDS.map((name) => [name, 20])]) {
    test(`with sharp edges and ${kind} noise is all found, with a p95 error under ${boundMs} ms`, async () => {
      const errors = [];
      for (const [index, clip] of recordings().map(audio.sharpened).entries()) {
        const leadMs = 400 + index * 61;
        const clean = join16(silence(leadMs), clip, silence(900));
        const speech = speechIn(hear(kind === "no" ? clean : mix(clean, await ambience(kind, index))));
        errors.push(speech[0].startMs - leadMs, speech.at(-1).endMs - leadMs - clip.length / 8);
      }
      assert.ok(errors.length > 50);
      assertNear(p95(errors), 0, boundMs);
    });
  }

  test("with its own soft onsets is all found, from the very first packet too", () => {
    // "Hello world" has no dip in its first second.
    const errors = [...recordings(), audio.readSamples(`${audio.PROMPTS}/hello-world.wav`)].map((clip) => {
      const onset = clip.findIndex((sample) => Math.abs(sample) > 184);
      return speechIn(hear(join16(clip.subarray(onset), silence(700))))[0].startMs;
    });
    assertNear(p95(errors), 0, 20);
  });
});

test("hold music is labelled all along, and hardly ever taken for speech", needs(audio.holdMusic), () => {
  const sounds = audio.wavsIn(audio.HOLD_MUSIC).map((path) => hear(audio.readSamples(path).subarray(0, 60 * 8000)));
  const shareOf = (kind) =>
    sounds.flat().reduce((ms, sound) => ms + (sound.kind === kind ? sound.endMs - sound.startMs : 0), 0) /
    (sounds.length * 60_000);
  assert.ok(shareOf("speech") < 0.02, `speech: ${shareOf("speech")}`);
  assert.ok(shareOf("music") > 0.6, `music: ${shareOf("music")}`);
});
