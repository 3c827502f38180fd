import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { join16, noise, rmsOf, silence, tone, voice } from "../support/audio.js";
import { ELSEWHERE, FAR, formatsOf, packetsOf, rtp, VirtualCall } from "./far-end.js";
import { assertNear } from "./near.js";

const greeting = join16(silence(507), voice(1000), silence(1493));
const GREETING = [["speech", 507, 1507]];
const CLEAN = { lost: 0, reordered: 0, discarded: 0, malformed: 0, undecryptable: 0, replayed: 0 };
const faultsOf = ({ packets: { sent: _sent, received: _received, ...faults } }) => faults;
const answered = (route) => new VirtualCall().start(route);

describe("a far end's packets", () => {
  for (const ptimeMs of [10, 20, 30, 60]) {
    test(`of ${ptimeMs} ms give the first packet and the first speech as two figures`, () => {
      const call = answered().feed(packetsOf(greeting, { ptimeMs, fromMs: 3 }));
      const report = call.closeAt(3100);
      assert.equal(report.firstPacketMs, 3);
      assert.deepEqual(call.heard, [["speech", 510, 1510]]);
      assertNear(call.events[0].atMs, 510, 10, "audible");
      assert.deepEqual(report.quality, { ...report.quality, loss: 0, jitterMs: 0, roundTripMs: null });
    });
  }

  test("that never come leave every figure unmeasured", () => {
    const { quality, firstPacketMs, source } = answered().closeAt(1000);
    assert.deepEqual(quality, { loss: null, jitterMs: null, maxJitterMs: null, roundTripMs: null, mos: null });
    assert.deepEqual([firstPacketMs, source], [undefined, undefined]);
  });

  test("may wrap their sequence number and their timestamp", () => {
    const call = answered().feed(packetsOf(greeting, { sequence: 65_500, timestamp: 2 ** 32 - 8000 }));
    assert.deepEqual(faultsOf(call.closeAt(3100)), CLEAN);
    assert.deepEqual(call.heard, GREETING);
  });

  for (const [name, change] of Object.entries({
    "change SSRC": { ssrc: 8, sequence: 160, timestamp: 9e8 },
    "jump far ahead": { sequence: 30_000, timestamp: 9e8 },
    "jump ahead by more than could have been sent": { sequence: 1150, timestamp: 13_000 },
    "jump back": { sequence: 60_000, timestamp: 0 },
  })) {
    test(`may ${name} in mid-word, which is not loss`, () => {
      const call = answered().feed(packetsOf(greeting.subarray(0, 8000)));
      const report = call.feed(packetsOf(greeting.subarray(8000), { fromMs: 1000, ...change })).closeAt(3100);
      assert.deepEqual(faultsOf(report), CLEAN);
      assert.deepEqual(call.heard, GREETING);
      assert.equal(report.quality.maxJitterMs, 0);
    });
  }

  test("of a second SSRC do not break into the first", () => {
    const call = answered().feed(packetsOf(greeting));
    call.feed(packetsOf(noise(2000, 5000), { ssrc: 9, fromMs: 110 })).closeAt(3100);
    assert.deepEqual(call.heard, GREETING);
  });

  test("are put back in order, and counted when lost, late or repeated", () => {
    const packets = packetsOf(greeting);
    packets[40].atMs += 30;
    packets[90].atMs += 300;
    packets.push({ ...packets[50] });
    packets.splice(100, 3);
    const call = answered().feed(packets);
    const report = call.closeAt(3100);
    assert.deepEqual(faultsOf(report), { ...CLEAN, lost: 3, reordered: 2, discarded: 2 });
    assert.equal(report.quality.loss, 3 / 150);
    assert.deepEqual(call.heard, GREETING);
    assert.deepEqual(report.recording.received, answered().feed(packetsOf(greeting)).closeAt(3100).recording.received);
  });

  for (const comfort of [false, true]) {
    test(`may stop${comfort ? ", but for comfort noise," : ""} in a pause that stays in the recording`, () => {
      const call = answered().feed(packetsOf(voice(600), { fromMs: 200 }));
      const pause = Array.from({ length: comfort ? 10 : 0 }, (_, n) => ({
        atMs: 800 + n * 200,
        bytes: rtp({ sequence: 130 + n, timestamp: 9800 + n * 1600, payloadType: 13, payload: [40, 120, 130] }),
      }));
      call.feed(pause).feed(packetsOf(voice(600), { fromMs: 3000, sequence: 130 + pause.length, timestamp: 27_400 }));
      call.time.runTo(1400);
      assert.deepEqual(call.heard, [["speech", 200, 800]]);
      const report = call.closeAt(4500);
      assert.deepEqual(call.heard.at(-1), ["speech", 3000, 3600]);
      assert.deepEqual(faultsOf(report), CLEAN);
      assert.equal(rmsOf(report.recording.received.subarray(800 * 8, 3000 * 8)), 0);
      assert.ok(rmsOf(report.recording.received.subarray(3000 * 8, 3020 * 8)) > 1000);
    });
  }

  test("sent ahead of real time start on arrival, and end when a listener would hear the end", () => {
    const rushed = packetsOf(voice(3000)).map(({ atMs, bytes }) => ({ atMs: 500 + atMs / 20, bytes }));
    const call = answered().feed(rushed);
    call.time.runTo(3400);
    assert.deepEqual(call.heard, []);
    call.closeAt(4500);
    assert.deepEqual(call.heard, [["speech", 500, 3500]]);
  });

  test("are read by the payload numbers of their own direction", () => {
    const call = answered({ receive: [{ ...formatsOf("PCMU")[0], payloadType: 96 }] });
    call.feed(packetsOf(greeting, { payloadType: 96 })).closeAt(3100);
    assert.deepEqual(call.heard, GREETING);
    assert.equal(call.sent.rtp[1].bytes[1], 0);
  });

  test("in a codec that was never agreed are not heard", () => {
    const call = answered().feed(packetsOf(greeting, { payloadType: 18 }));
    assert.equal(call.closeAt(3100).packets.discarded, 150);
    assert.deepEqual(call.heard, []);
  });

  test("on hold are never speech", () => {
    const call = answered().feed(packetsOf(join16(greeting, greeting)));
    call.reroute({ held: true, sending: false });
    call.time.runTo(1700);
    call.reroute();
    call.closeAt(6100);
    assert.deepEqual(call.heard, [
      ["music", 507, 1507],
      ["speech", 3507, 4507],
    ]);
    assert.equal(call.sounds[0].audio, undefined);
  });

  test("before the answer are kept apart from those after it", () => {
    const call = new VirtualCall().feed(
      packetsOf(join16(silence(100), voice(900), silence(200), voice(800), silence(900))),
    );
    call.time.runTo(1100);
    assert.equal(call.start().closeAt(3000).firstPacketMs, 1100);
    assert.deepEqual(call.heard, [
      ["speech", 100, 1000],
      ["speech", 1200, 2000],
    ]);
  });
});

describe("symmetric RTP", () => {
  const targetAt = (call, atMs) => call.sent.rtp.find((packet) => packet.atMs >= atMs).to;

  test("latches on an address that the SDP never named, and loses none of its audio", () => {
    const call = answered().feed(packetsOf(join16(voice(1000), silence(700)), { fromMs: 105 }), ELSEWHERE);
    const report = call.closeAt(2000);
    assert.deepEqual([targetAt(call, 140), targetAt(call, 160), report.source], [FAR, ELSEWHERE, ELSEWHERE]);
    assert.deepEqual(call.heard, [["speech", 105, 1105]]);
    assert.deepEqual(faultsOf(report), CLEAN);
  });

  test("lets no stray packet in, even as the first or with the right numbers", () => {
    const strays = packetsOf(tone(3000, 900));
    const call = answered().feed([strays[0], { ...strays[100], atMs: 1990 }], ELSEWHERE);
    const report = call.feed(packetsOf(greeting).slice(1)).closeAt(3100);
    assert.deepEqual(call.heard, GREETING);
    assert.equal(report.packets.discarded, 2);
    assert.equal(rmsOf(report.recording.received.subarray(1600 * 8)), 0);
    assert.ok(call.sent.rtp.every(({ to }) => to.host === FAR.host));
  });

  test("stays with a source that keeps sending, against a burst from another", () => {
    const burst = packetsOf(noise(400, 5000), { ssrc: 9 }).map(({ bytes }) => ({ atMs: 2005, bytes }));
    const call = answered().feed(packetsOf(greeting)).feed(burst, ELSEWHERE);
    assert.deepEqual(call.closeAt(3100).source, FAR);
    assert.deepEqual(call.heard, GREETING);
  });

  test("follows a NAT that changes its mapping in mid-word", () => {
    const packets = packetsOf(greeting);
    const call = answered().feed(packets.slice(0, 50)).feed(packets.slice(50), ELSEWHERE);
    assert.deepEqual(faultsOf(call.closeAt(3100)), CLEAN);
    assert.deepEqual(call.heard, GREETING);
    assert.deepEqual(targetAt(call, 1200), ELSEWHERE);
  });

  test("keeps its latch when the SDP repeats, and moves when the SDP does", () => {
    const moved = { host: FAR.host, port: 4010 };
    const call = answered().feed(packetsOf(silence(1100)), ELSEWHERE);
    call.time.runTo(500);
    call.reroute();
    call.time.runTo(1000);
    call.reroute(moved);
    call.closeAt(2000);
    assert.deepEqual([targetAt(call, 510), targetAt(call, 1010), targetAt(call, 1900)], [ELSEWHERE, moved, moved]);
  });
});

describe("key presses", () => {
  /** Three packets while the key is down, then its end three times. */
  const press = (code, index, header = {}) =>
    Array.from({ length: 6 }, (_, n) => ({
      atMs: index * 160 + n * 20,
      bytes: rtp({
        sequence: index * 6 + n,
        timestamp: index * 1280,
        payloadType: 101,
        marker: n === 0,
        payload: [code, n < 3 ? 10 : 0x8a, 0, 160],
        ...header,
      }),
    }));
  const keysOf = (packets) => {
    const call = answered().feed(packets);
    call.closeAt(2000);
    return call.keys;
  };

  test("give one digit each, however often the end is repeated", () => {
    assert.equal(keysOf([1, 1, 11, 0].flatMap((code, index) => press(code, index))), "11#0");
  });

  test("give one digit each when only the start, or only the end, arrives", () => {
    assert.equal(keysOf([...press(5, 0).slice(0, 2), ...press(5, 1).slice(4), ...press(5, 2).slice(0, 1)]), "555");
  });

  test("are not repeated by an end packet that the next press overtook", () => {
    const first = press(4, 0);
    first[5].atMs = 190;
    assert.equal(keysOf([...first, ...press(2, 1)]), "42");
  });

  test("are not multiplied by a relay that restamps each packet", () => {
    const packets = [...press(7, 0), ...press(7, 1)];
    for (const { atMs, bytes } of packets) bytes.writeUInt32BE(atMs * 8, 4);
    assert.equal(keysOf(packets), "77");
  });

  test("may come under an SSRC of their own", () => {
    const call = answered().feed(packetsOf(greeting));
    assert.deepEqual(faultsOf(call.feed(press(3, 5, { ssrc: 99 })).closeAt(3100)), CLEAN);
    assert.deepEqual([call.keys, call.heard], ["3", GREETING]);
  });
});
