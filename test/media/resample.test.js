import assert from "node:assert/strict";
import { test } from "node:test";
import { resample } from "#media/codecs/resample";

function tone(frequencyHz, sampleRateHz, seconds) {
  const valueAt = (_, i) => Math.round(10_000 * Math.sin((2 * Math.PI * frequencyHz * i) / sampleRateHz));
  return { samples: Int16Array.from({ length: sampleRateHz * seconds }, valueAt), sampleRateHz };
}

/** Leaves out the ends, where a tone that starts abruptly rings. */
const largestError = (actual, expected) =>
  actual.subarray(200, -200).reduce((most, sample, i) => Math.max(most, Math.abs(sample - expected[i + 200])), 0);

for (const [fromHz, toHz] of [
  [8000, 16_000],
  [22_050, 8000],
  [44_100, 8000],
  [8000, 48_000],
  [7919, 8000],
  [384_000, 8000],
]) {
  test(`${fromHz} Hz to ${toHz} Hz keeps a tone's level, phase and length, with no seams`, async () => {
    const { samples, sampleRateHz } = await resample(tone(3001, fromHz, 3), toHz);
    assert.deepEqual([sampleRateHz, samples.length], [toHz, 3 * toHz]);
    assert.ok(largestError(samples, tone(3001, toHz, 3).samples) <= 10);
  });
}

test("what the lower rate cannot carry is removed, not folded down", async () => {
  const { samples } = await resample(tone(4500, 48_000, 1), 8000);
  assert.ok(largestError(samples, new Int16Array(8000)) <= 2);
});

test("the first and last samples come through, and loud edges do not wrap round", async () => {
  const { samples } = await resample({ samples: new Int16Array(100).fill(32767), sampleRateHz: 8000 }, 16_000);
  assert.equal(samples.length, 200);
  assert.ok(samples.every((sample) => sample > 15_000));
});

test("simultaneous conversions do not disturb each other", async () => {
  const jobs = [() => resample(tone(500, 44_100, 2), 8000), () => resample(tone(900, 8000, 4), 16_000)];
  assert.deepEqual(await Promise.all(jobs.map((job) => job())), [await jobs[0](), await jobs[1]()]);
});

test("takes empty audio and refuses impossible rates", async () => {
  assert.equal((await resample(tone(1, 44_100, 0), 8000)).samples.length, 0);
  for (const rateHz of [0, 1, 8000.5, Number.NaN]) await assert.rejects(resample(tone(1, 8000, 1), rateHz), RangeError);
});
