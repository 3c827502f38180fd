import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { CODECS, findCodec } from "#media/codecs/codecs";
import { Lateness } from "#media/engine/lateness";
import { Pacer } from "#media/engine/pacer";
import { clipEdges } from "#media/hearing/speech-edges";
import { join16, silence, voice } from "../support/audio.js";
import { formatsOf, headerOf, joined, VirtualCall } from "./far-end.js";
import { assertNear } from "./near.js";

const stepsOf = (values, modulus) =>
  new Set(values.slice(1).map((value, n) => (value - values[n] + modulus) % modulus));
const doubled = (samples) => Int16Array.from({ length: samples.length * 2 }, (_, n) => samples[n >> 1]);
const TICKS = { PCMU: 160, PCMA: 160, G722: 160, opus: 960 };

for (const { name, payloadType } of CODECS.map(({ format }) => format)) {
  test(`${name} is sent steadily from the answer on, ${TICKS[name]} ticks apart, silence included`, () => {
    const call = new VirtualCall().start({ codec: name });
    call.closeAt(1000);
    const headers = call.sent.rtp.map(headerOf);
    const column = (field) => headers.map((header) => header[field]);
    assert.deepEqual(
      call.sent.rtp.map(({ atMs }) => atMs),
      Array.from({ length: 51 }, (_, n) => n * 20),
    );
    assert.deepEqual(stepsOf(column("timestamp"), 2 ** 32), new Set([TICKS[name]]));
    assert.deepEqual(stepsOf(column("sequence"), 2 ** 16), new Set([1]));
    assert.deepEqual(new Set(column("payloadType")), new Set([payloadType]));
    assert.equal(column("marker").lastIndexOf(true), 0);
  });

  for (const [ourHz, theirHz] of [
    [8000, 16_000],
    [16_000, 8000],
  ]) {
    test(`${name} from a ${ourHz} Hz stream to one of ${theirHz} Hz is heard when it was played`, async () => {
      const { ours, theirs, time } = joined({ sampleRateHz: ourHz }, { sampleRateHz: theirHz });
      theirs.start({ codec: name });
      ours.start({ codec: name });
      time.runTo(500);
      const clip = join16(silence(13), voice(700), silence(300));
      const samples = ourHz === 8000 ? clip : doubled(clip);
      const playing = ours.speaker.play(samples, clipEdges({ samples, sampleRateHz: ourHz }));
      theirs.closeAt(4000);
      const [played, [heard, ...more]] = [await playing, theirs.sounds];
      assert.deepEqual([heard.kind, heard.audio.sampleRateHz, more], ["speech", theirHz, []]);
      assertNear(played.startMs, 533 + findCodec(name).delayMs, 2.01, "played");
      assertNear(heard.startMs, played.startMs, 1.2, "start");
      assertNear(heard.endMs, played.endMs, 2, "end");
    });
  }
}

test("the codec may change in mid-call", async () => {
  const { ours, theirs, time } = joined();
  theirs.start();
  ours.start();
  const played = [];
  for (const [index, codec] of ["PCMU", "G722", "PCMA"].entries()) {
    ours.reroute({ codec });
    time.runTo(index * 1500 + 200);
    played.push(ours.play(voice(500)));
    time.runTo((index + 1) * 1500);
  }
  assert.equal(theirs.closeAt(4600).packets.lost, 0);
  assert.equal(theirs.sounds.length, 3);
  for (const [index, { startMs }] of (await Promise.all(played)).entries()) {
    assertNear(theirs.sounds[index].startMs, startMs, 1.2);
  }
});

test("audio that is stopped reports how far it got, and what never began reports nothing", async () => {
  const call = new VirtualCall().start();
  const plays = [call.play(voice(1000)), call.play(voice(1000))];
  call.time.runTo(310);
  call.speaker.stop();
  assert.deepEqual(await Promise.all(plays), [{ startMs: 20, endMs: 320, cutOff: true }, undefined]);
  assert.equal(
    call.closeAt(1000).recording.sent.findLastIndex((sample) => sample !== 0),
    320 * 8 - 1,
  );
});

test("nothing is sent on hold, and the clock runs on through it", async () => {
  const call = new VirtualCall().start();
  call.reroute({ sending: false, host: "0.0.0.0" });
  const playing = call.play(voice(100));
  call.time.runTo(990);
  assert.deepEqual([call.sent.rtp.length, call.sent.rtcp.length], [1, 0]);
  call.reroute();
  call.closeAt(1200);
  const [before, after] = call.sent.rtp.map(headerOf);
  assert.deepEqual(
    [after.sequence - before.sequence, after.timestamp - before.timestamp, after.marker],
    [1, 8000, true],
  );
  assert.equal((await playing).startMs, 1000);
});

test("keys go as events on the codec's clock, under the far end's number", async () => {
  const [audio, event] = formatsOf("G722");
  const send = [audio, { ...event, clockRateHz: 48_000 }, { ...event, payloadType: 97 }];
  const call = new VirtualCall().start({ send });
  const pressing = call.speaker.press("1#");
  call.closeAt(1000);
  const events = call.sent.rtp.filter((packet) => headerOf(packet).payloadType === 97);
  assert.deepEqual(
    events.slice(0, 8).map(({ bytes }) => bytes.toString("hex", 12)),
    ["010a00a0", "010a0140", "010a01e0", "010a0280", "010a0320", "018a03c0", "018a03c0", "018a03c0"],
  );
  assert.equal(new Set(events.map((packet) => headerOf(packet).timestamp)).size, 2);
  assert.deepEqual(await pressing, { startMs: 20, endMs: 320, cutOff: false });
});

test("keys go as tones where events were not agreed", () => {
  const { ours, theirs } = joined();
  theirs.start();
  ours.start({ send: [findCodec("PCMU").format] }).speaker.press("5");
  theirs.closeAt(1000);
  assert.deepEqual(theirs.heard, [["tone", 20, 140]]);
});

describe("the pacer", () => {
  const paced = (atMs) => {
    const ticks = [];
    const stream = { tick: (dueMs, skipped) => ticks.push([dueMs, skipped]) };
    const pacer = new Pacer();
    pacer.add(stream, atMs);
    return { pacer, stream, ticks };
  };

  test("does not let lateness add up", () => {
    const { pacer, stream, ticks } = paced(3);
    assert.deepEqual([pacer.run(3), pacer.run(30.5), pacer.run(43)], [23, 43, 63]);
    assert.deepEqual(ticks.flat(), [3, 0, 23, 0, 43, 0]);
    pacer.remove(stream);
    assert.equal(pacer.run(63), Infinity);
  });

  test("spreads streams that all start in one millisecond of the frame", () => {
    const pacer = new Pacer();
    const inSlot = Array(20).fill(0);
    for (let n = 0; n < 1000; n++) pacer.add({ tick: (dueMs) => dueMs >= 100 && inSlot[dueMs % 20]++ }, 0);
    for (let ms = 0; ms < 120; ms++) pacer.run(ms);
    assert.ok(Math.max(...inSlot) <= 53 && inSlot.reduce((sum, count) => sum + count) === 1000, `${inSlot}`);
  });

  test("after a stall sends ten frames, and gives up the rest", () => {
    const { pacer, ticks } = paced(0);
    pacer.run(1000);
    assert.deepEqual([ticks.length, ticks[0], ticks[9]], [10, [820, 41], [1000, 0]]);
  });
});

describe("pacing error", () => {
  test("shows a stall, and audio is timed by when it really left", async () => {
    const call = new VirtualCall().start();
    call.time.runTo(4000);
    const playing = call.play(voice(200));
    call.time.nowMs = 4050;
    assert.deepEqual(call.closeAt(8000).pacingErrorMs, { p99: 0, max: 30 });
    assert.equal((await playing).startMs, 4050);
  });

  test("counts a stall between packets, but only from the answer on", () => {
    const lateness = new Lateness(true);
    lateness.stall(500, 300);
    lateness.stall(1010, 50);
    lateness.answered(1000, 1001);
    assert.deepEqual(lateness.report.pacingErrorMs, { p99: 0, max: 10 });
    lateness.stall(2000, 15);
    assert.equal(lateness.report.pacingErrorMs.max, 15);
    assert.deepEqual(lateness.report.stalls.map(Object.values), [
      [960, 1010, true],
      [1985, 2000, true],
    ]);
  });

  test("lists a late start as a stall, in which no arrival was mistimed", () => {
    const lateness = new Lateness(true);
    lateness.answered(1000, 1300);
    assert.deepEqual(lateness.report.stalls, [{ startMs: 1040, endMs: 1300, mistimedArrivals: false }]);
  });
});
