import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { RateConverter } from "#media/codecs/rate-converter";
import { Hearing } from "#media/hearing/hearing";
import { levelOf } from "#media/hearing/speech-edges";
import { Track } from "#media/hearing/track";
import { bytesOf, SampleReader } from "#src/line/websocket/pcm-bytes";
import { PlayoutQueue } from "#src/line/websocket/playout-queue";
import { join16, silence, voice } from "../support/audio.js";

const near = (actual, expected, within = 0.5) =>
  assert.ok(Math.abs(actual - expected) <= within, `${actual} is not within ${within} of ${expected}`);

const pieces = (samples, length) =>
  Array.from({ length: Math.ceil(samples.length / length) }, (_, n) => samples.subarray(n * length, (n + 1) * length));

/** Runs `[atMs, samples | "clear" | { mark }]` entries through a queue in virtual time, with a tick every 20 ms. */
function listen(script, { wireRateHz = 8000, lineRateHz = 8000 } = {}) {
  const heard = { sounds: [], marks: {}, track: new Track(lineRateHz, 0) };
  const hearing = new Hearing(heard.track, { onAudible() {}, onQuiet: (sounds) => heard.sounds.push(...sounds) });
  let now = 0;
  const playout = new PlayoutQueue(hearing, wireRateHz, (name) => (heard.marks[name] = now));
  const ticks = Array.from({ length: 500 }, (_, n) => [n * 20 + 7]);
  for (const [atMs, what] of [...script, ...ticks].sort(([a], [b]) => a - b)) {
    now = atMs;
    if (!what) playout.advance(atMs);
    else if (what === "clear") playout.clear(atMs);
    else if (what.mark) playout.mark(what.mark, atMs);
    else playout.push(what, atMs);
  }
  return heard;
}

test("audio is heard at the same times whatever its frame size and however far ahead it is sent", () => {
  const audio = join16(silence(300), voice(700), silence(900), voice(400));
  const check = (length, speed) => {
    const { sounds } = listen(pieces(audio, length).map((piece, n) => [1000 + (n * length) / 8 / speed, piece]));
    assert.equal(sounds.length, 2);
    for (const [n, ms] of [1300, 2000, 2900, 3300].entries()) near(sounds[n >> 1][n % 2 ? "endMs" : "startMs"], ms);
  };
  const speeds = fc.constantFrom(1, 2, 10, Infinity);
  fc.assert(fc.property(fc.integer({ min: 7, max: 20_000 }), speeds, check), { seed: 7, numRuns: 25 });
});

test("24 kHz audio keeps its time through the conversion, and absent frames are silence", () => {
  const widen = new RateConverter(8000, 24_000);
  const speech = widen.convert(join16(voice(600), silence(20)));
  const rates = { wireRateHz: 24_000, lineRateHz: 16_000 };
  const { sounds, track } = listen(
    [500, 4000].map((atMs) => [atMs - widen.delayMs, speech]),
    rates,
  );
  for (const [n, startMs] of [500, 4000].entries()) {
    near(sounds[n].startMs, startMs, 1.5);
    near(sounds[n].endMs, startMs + 600, 1.5);
  }
  assert.equal(levelOf(track.copy(1200 * 16, 3990 * 16)), 0);
});

test("one stall of an agent that never stops sending is not added to its later speech", () => {
  const frames = pieces(join16(silence(3005), voice(500), silence(800)), 160);
  const { sounds } = listen(frames.map((frame, n) => [n < 20 ? 400 : n * 20, frame]));
  near(sounds[0].startMs, 3005);
});

test("a mark comes back when its audio has played, and at once when nothing is queued", () => {
  const { marks } = listen([
    [50, { mark: "idle" }],
    [100, voice(500)],
    [101, { mark: "first" }],
    [102, voice(500)],
    [103, { mark: "second" }],
  ]);
  assert.deepEqual(marks, { idle: 50, first: 607, second: 1107 });
});

test("clear ends the speech and the recording at that sample, and returns the marks", () => {
  const { sounds, marks, track } = listen([
    [100, voice(5000)],
    [101, { mark: "dropped" }],
    [1113, "clear"],
    [3000, voice(400)],
  ]);
  assert.deepEqual(marks, { dropped: 1113 });
  // Speech ends at its last pulse, up to one pitch period before the cut.
  near(sounds[0].endMs, 1113 - 4, 4);
  near(sounds[1].startMs, 3000);
  assert.equal(levelOf(track.copy(1113 * 8, 3000 * 8)), 0);
});

test("bytes cut anywhere give the same samples, and pieces convert like the whole", () => {
  const audio = voice(100);
  const whole = new RateConverter(24_000, 16_000).convert(audio);
  const check = (length) => {
    const [reader, converter] = [new SampleReader(), new RateConverter(24_000, 16_000)];
    assert.deepEqual(join16(...pieces(bytesOf(audio), length).map((b) => converter.convert(reader.read(b)))), whole);
  };
  fc.assert(fc.property(fc.integer({ min: 1, max: 999 }), check), { seed: 7, numRuns: 20 });
});

test("conversion keeps the voice band and removes what would alias into it", () => {
  const gain = (hz) => {
    const sine = Int16Array.from({ length: 12_000 }, (_, n) => 10_000 * Math.sin((2 * Math.PI * hz * n) / 24_000));
    return levelOf(new RateConverter(24_000, 8000).convert(sine).subarray(100)) / levelOf(sine);
  };
  for (const hz of [300, 1000, 3000]) near(gain(hz), 1, 0.01);
  for (const hz of [4600, 7000, 11_000]) near(gain(hz), 0, 0.001);
});
