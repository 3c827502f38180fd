import assert from "node:assert/strict";
import { test } from "node:test";
import { backgroundLoop, NOISE_KINDS } from "#media/impairment/background";
import { muffled } from "#media/impairment/filters";
import { checkImpairments, packetImpairments } from "#media/impairment/impairments";
import { rmsOf, silence, tone, voice } from "../support/audio.js";
import { headerOf, joined, VirtualCall } from "./far-end.js";
import { assertNear } from "./near.js";

const fatesOf = (impairments, length = 50_000) => Array.from({ length }, packetImpairments(impairments));
const decibels = (ratio) => 20 * Math.log10(ratio);

/** What the far end measures of a minute on this line. */
function measured(impairments) {
  const { ours, theirs } = joined({ impairments });
  theirs.start();
  ours.start();
  return { ...theirs.closeAt(60_000), pacingErrorMs: ours.stream.status.pacingErrorMs };
}

test("loss has the share and the mean burst that were asked for", () => {
  for (const [burstMs, frames] of [
    [undefined, 1 / 0.95],
    [100, 5],
  ]) {
    const fates = fatesOf({ loss: 0.05, burstMs, seed: 1 });
    const dropped = fates.filter((fate) => fate.dropped).length;
    const bursts = fates.filter((fate, n) => fate.dropped && !fates[n - 1]?.dropped).length;
    assertNear(dropped / fates.length, 0.05, 0.007);
    assertNear(dropped / bursts, frames, frames / 10);
  }
  assert.ok(fatesOf({ loss: 1 }, 100).every((fate) => fate.dropped));
});

test("a seed repeats its line, another differs, and jitter does not move the losses", () => {
  const line = { loss: 0.1, jitterMs: 5, reorder: 0.1, seed: 4 };
  const losses = (impairments) => fatesOf(impairments, 500).map((fate) => fate.dropped);
  assert.deepEqual(fatesOf(line, 500), fatesOf(line, 500));
  assert.notDeepEqual(losses(line), losses({ ...line, seed: 5 }));
  assert.deepEqual(losses(line), losses({ loss: 0.1, seed: 4 }));
});

test("the far end measures the loss, the jitter and the reordering", () => {
  assertNear(measured({ loss: 0.1 }).quality.loss, 0.1, 0.02);
  assertNear(measured({ reorder: 0.1 }).packets.reordered, 300, 50);
  const jittery = measured({ jitterMs: 6 });
  assertNear(jittery.quality.jitterMs, 6, 0.5);
  assert.equal(measured({ jitterMs: 40 }).packets.reordered, 0);
  assert.deepEqual(jittery.pacingErrorMs, { p99: 0, max: 0 });
});

test("delayed audio is timed, and recorded, as it went on the wire", async () => {
  const { ours, theirs } = joined({ impairments: { delayMs: 300, jitterMs: 4 } });
  theirs.start();
  const playing = ours.start().play(voice(500));
  theirs.closeAt(2000);
  const { startMs, endMs } = await playing;
  assertNear(startMs, 326, 6);
  assertNear(theirs.sounds[0].startMs, startMs, 0.01);
  assertNear(theirs.sounds[0].endMs, endMs, 0.01);
  assert.equal(ours.closeAt(2000).recording.sent.findIndex(Boolean), 320 * 8);
});

test("hanging up settles audio that was still being held back", async () => {
  const call = new VirtualCall({ impairments: { delayMs: 500 } }).start();
  const playing = call.play(voice(1000));
  call.closeAt(110);
  assert.deepEqual([await playing, call.sent.rtp], [{ startMs: 520, endMs: 620, cutOff: true }, []]);
});

test("dropped audio is timed as if sent, and is missing from the recording", async () => {
  const call = new VirtualCall({ impairments: { loss: 0.3, seed: 2 } }).start();
  const playing = call.play(tone(1000, 440));
  const { recording, packets } = call.closeAt(1100);
  assert.deepEqual(await playing, { startMs: 20, endMs: 1019.875, cutOff: false });
  assert.equal(packets.sent, call.sent.rtp.length);
  assert.ok(headerOf(call.sent.rtp.at(-1)).sequence - headerOf(call.sent.rtp[0]).sequence > packets.sent + 5);
  for (let atMs = 20; atMs < 1020; atMs += 20) {
    const wasSent = call.sent.rtp.some((packet) => packet.atMs === atMs);
    assert.equal(rmsOf(recording.sent.subarray(atMs * 8, atMs * 8 + 160)) > 0, wasSent);
  }
});

for (const noise of [...NOISE_KINDS.map((kind) => ({ kind })), { samples: tone(500, 440), sampleRateHz: 16_000 }]) {
  test(`${noise.kind ?? "the user's"} noise goes on between turns, at its SNR under speech of -20 dBFS`, async () => {
    const background = await backgroundLoop({ ...noise, snrDb: 15 }, 8000, 3);
    assert.deepEqual(background, await backgroundLoop({ ...noise, snrDb: 15 }, 8000, 3));
    const { ours, theirs } = joined({ background });
    theirs.start();
    ours.start();
    assertNear(decibels(rmsOf(theirs.closeAt(10_000).recording.received) / 32_768), -35, 0.3);
    assertNear(decibels(rmsOf(ours.closeAt(10_000).recording.sent) / 32_768), -35, 0.3);
  });
}

test("muffling keeps a vowel's range and takes a consonant's", () => {
  const gainDb = (hz) =>
    decibels(rmsOf(muffled({ samples: tone(200, hz), sampleRateHz: 8000 })) / rmsOf(tone(200, hz)));
  assertNear(gainDb(300), 0, 1);
  assert.ok(gainDb(2500) < -20);
});

test("settings out of range are refused by name", async () => {
  assert.throws(() => checkImpairments({ loss: 5 }), /loss must be from 0 to 1, not 5/);
  assert.throws(() => checkImpairments({ delayMs: Number.NaN }), /delayMs/);
  await assert.rejects(backgroundLoop({ samples: silence(100), snrDb: 10 }, 8000), /silent/);
});
