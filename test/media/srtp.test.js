import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import werift from "werift-rtp";
import { ReplayList } from "#media/rtp/replay-list";
import { SRTP_KEY_BYTES, SRTP_SUITES, SrtpContext } from "#media/rtp/srtp";
import { join16, rmsOf, silence, voice } from "../support/audio.js";
import { FAR, joined, packetsOf, rtp, VirtualCall } from "./far-end.js";
import { assertNear } from "./near.js";

const [SUITE] = SRTP_SUITES;
const keyOf = (fill, suite = SUITE) => new Uint8Array(SRTP_KEY_BYTES[suite]).fill(fill);
const keysOf = (send, receive, suite = SUITE) => ({
  suite,
  sendKey: keyOf(send, suite),
  receiveKey: keyOf(receive, suite),
});
const greeting = join16(voice(1000), silence(1000));

function sealed(packets, fill, suite = SUITE) {
  const context = new SrtpContext(suite, keyOf(fill, suite));
  return packets.map(({ atMs, bytes }) => ({ atMs, bytes: context.protect(bytes) }));
}

test("libsrtp's test packet is encrypted to its known bytes, under either tag", () => {
  const key = Buffer.from("e1f97a0d3e018be0d64fa32c06de41390ec675ad498afeebb6960b3aabe6", "hex");
  const plain = rtp({
    payloadType: 15,
    sequence: 0x1234,
    timestamp: 0xdecafbad,
    ssrc: 0xcafebabe,
    payload: Buffer.alloc(16, 0xab),
  });
  const known = Buffer.from("800f1234decafbadcafebabe4e55dc4ce79978d88ca4d215949d2402b78d6acc99ea179b8dbb", "hex");
  assert.deepEqual(new SrtpContext("AES_CM_128_HMAC_SHA1_80", key).protect(plain), known);
  assert.deepEqual(new SrtpContext("AES_CM_128_HMAC_SHA1_32", key).unprotect(known.subarray(0, -6)), plain);
});

for (const suite of SRTP_SUITES) {
  test(`${suite} carries speech, keys and RTCP`, () => {
    const { ours, theirs } = joined({ encrypted: true }, { encrypted: true }, 15);
    theirs.start({ srtp: keysOf(2, 1, suite) });
    ours.start({ srtp: keysOf(1, 2, suite) }).play(voice(500));
    ours.speaker.press("90");
    const { packets, quality } = theirs.closeAt(10_000);
    assert.deepEqual([theirs.heard, theirs.keys, packets.undecryptable], [[["speech", 35, 535]], "90", 0]);
    assertNear(quality.roundTripMs, 30, 0.1);
    assert.ok(!ours.sent.rtp.at(-1).bytes.includes(Buffer.alloc(8, 0xff)), "silence went in the clear");
  });

  test(`${suite} drops and counts RTP and RTCP that come twice`, () => {
    const { theirs } = joined({}, { encrypted: true });
    theirs.start({ srtp: keysOf(2, 1, suite) }).closeAt(600);
    const [report, last] = theirs.sent.rtcp;
    const packets = sealed(packetsOf(greeting), 2, suite);
    const again = [
      { ...packets[10], atMs: 201 },
      { ...packets[3], atMs: 1500 },
    ];
    const call = new VirtualCall({ encrypted: true }).start({ srtp: keysOf(1, 2, suite) });
    call.feed([...packets, ...again]).feed([report, last, { ...report, atMs: 900 }], FAR, "rtcp");
    const { received, replayed, discarded, undecryptable } = call.closeAt(2100).packets;
    assert.deepEqual([received, replayed, discarded, undecryptable], [100, 3, 0, 0]);
    assert.deepEqual(call.heard, [["speech", 0, 1000]]);
  });

  test(`${suite} survives reordering across a wrap, and refuses a changed bit`, () => {
    const packets = sealed(packetsOf(greeting, { sequence: 65_516 }), 2, suite);
    packets[19].atMs += 50;
    packets[70].bytes[30] ^= 1;
    const call = new VirtualCall({ encrypted: true }).start({ srtp: keysOf(1, 2, suite) });
    assert.equal(call.feed(packets).closeAt(2100).packets.undecryptable, 1);
    assert.deepEqual(call.heard, [["speech", 0, 1000]]);
  });
}

for (const [name, packets, srtp] of [
  ["its key", sealed(packetsOf(greeting), 2), keysOf(1, 2)],
  ["the news that there is no key", packetsOf(greeting), undefined],
]) {
  test(`a greeting that arrives before ${name} is heard whole, at its own time`, () => {
    const call = new VirtualCall({ encrypted: true }).feed(packets);
    call.time.runTo(300);
    assert.deepEqual(call.events, []);
    const report = call.start({ srtp }, 0).closeAt(2100);
    assert.deepEqual([call.heard, report.firstPacketMs, report.packets.undecryptable], [[["speech", 0, 1000]], 0, 0]);
  });
}

for (const [name, packets] of [
  ["under the wrong key", sealed(packetsOf(greeting), 3)],
  ["in the clear", packetsOf(greeting)],
]) {
  test(`packets ${name} are counted, and are neither noise nor silence`, () => {
    const call = new VirtualCall({ encrypted: true }).start({ srtp: keysOf(1, 2) });
    const report = call.feed(packets).closeAt(2100);
    assert.deepEqual([report.packets.undecryptable, report.packets.received, call.events], [100, 0, []]);
    assert.equal(rmsOf(report.recording.received), 0);
  });
}

for (const rerouteMs of [400, 600]) {
  test(`no packet is lost when a new key is signalled ${rerouteMs < 500 ? "before" : "after"} it is used`, () => {
    const packets = packetsOf(greeting);
    const call = new VirtualCall({ encrypted: true }).start({ srtp: keysOf(1, 2) });
    call.feed([...sealed(packets.slice(0, 25), 2), ...sealed(packets.slice(25), 3)]).time.runTo(rerouteMs);
    call.reroute({ srtp: keysOf(1, 3) });
    const { received, undecryptable } = call.closeAt(2100).packets;
    assert.deepEqual([received, undecryptable, call.heard], [100, 0, [["speech", 0, 1000]]]);
  });
}

test("the replay list lets each index in once, in any order within its window", () => {
  const steps = fc.array(fc.oneof(fc.integer({ min: -40, max: 40 }), fc.integer({ min: -1100, max: 1100 })), {
    minLength: 200,
  });
  const check = (moves) => {
    const [list, seen] = [new ReplayList(), new Set()];
    let index = 2 ** 33;
    for (const move of moves) {
      index += move;
      const isFresh = !seen.has(index) && index > Math.max(...seen) - 1024;
      assert.equal(list.add(7, index), isFresh);
      seen.add(index);
    }
  };
  fc.assert(fc.property(steps, check), { seed: 3711, numRuns: 30 });
});

test("a key of the wrong length is refused", () => {
  assert.throws(() => new SrtpContext(SUITE, new Uint8Array(16)), /has 30 bytes, not 16/);
});

test("packets of any length and header are sealed as werift seals them, across a wrap", () => {
  const bytes = (minLength, maxLength) => fc.uint8Array({ minLength, maxLength, size: "max" }).map(Buffer.from);
  const headers = fc.record({
    ssrc: fc.nat(),
    csrc: fc.array(fc.nat(), { maxLength: 3 }),
    extensions: fc.array(fc.record({ id: fc.integer({ min: 1, max: 14 }), payload: bytes(1, 9) }), { maxLength: 2 }),
  });
  const property = fc.property(bytes(30, 30), headers, bytes(0, 400), (key, fields, payload) => {
    const [master, salt] = [key.subarray(0, 16), key.subarray(16)];
    const keys = { localMasterKey: master, localMasterSalt: salt, remoteMasterKey: master, remoteMasterSalt: salt };
    const theirs = new werift.SrtpSession({ profile: 1, keys });
    const [sending, receiving] = [new SrtpContext(SUITE, key), new SrtpContext(SUITE, key)];
    for (const sequenceNumber of [0xfffe, 0xffff, 0, 1]) {
      const header = new werift.RtpHeader({ ...fields, csrcLength: fields.csrc.length, sequenceNumber });
      const plain = new werift.RtpPacket(header, payload).serialize();
      const sealed = theirs.encrypt(payload, header);
      assert.deepEqual(sending.protect(plain), sealed);
      assert.deepEqual(receiving.unprotect(sealed), plain);
    }
  });
  fc.assert(property, { seed: 3711 });
});
