import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { CODECS } from "#media/codecs/codecs";
import { SRTP_KEY_BYTES, SRTP_SUITES } from "#media/rtp/srtp";
import { readBindingResponse } from "#media/sockets/stun";
import { join16, silence, voice } from "../support/audio.js";
import { ELSEWHERE, FAR, joined, packetsOf, rtp, VirtualCall } from "./far-end.js";

const SEEDED = { seed: 3550, numRuns: 60 };
const bytes = (maxLength) => fc.uint8Array({ maxLength, size: "max" }).map((array) => Buffer.from(array));
const word = fc.integer({ min: 0, max: 2 ** 32 - 1 });

/** One of some sound datagrams, with a few bytes changed and perhaps its end cut off. */
const damaged = (datagrams) =>
  fc
    .tuple(fc.constantFrom(...datagrams), fc.array(fc.tuple(fc.nat(70), fc.nat(255)), { maxLength: 3 }), fc.nat(250))
    .map(([datagram, changes, length]) => {
      const copy = Buffer.from(datagram.subarray(0, length));
      for (const [at, value] of changes) copy[at] = value;
      return copy;
    });

const wellFramed = fc
  .record({
    sequence: fc.oneof(fc.nat(12), fc.nat(65_535)),
    timestamp: word,
    ssrc: fc.constantFrom(7, 7, 8),
    payloadType: fc.constantFrom(13, 101, ...CODECS.map(({ format }) => format.payloadType)),
    marker: fc.boolean(),
    payload: bytes(300),
  })
  .map(rtp);

for (const suite of [undefined, ...SRTP_SUITES]) {
  test(`no datagram makes a stream throw or spoils its figures${suite ? `, under ${suite}` : ""}`, () => {
    const key = new Uint8Array(SRTP_KEY_BYTES[suite] ?? 0);
    const srtp = suite && { suite, sendKey: key, receiveKey: key };
    const { ours, theirs } = joined();
    ours.start({ srtp });
    theirs.start({ srtp }).closeAt(600);
    const real = [...theirs.sent.rtp.slice(0, 3), ...theirs.sent.rtcp].map((packet) => packet.bytes);
    const arrival = fc.tuple(
      fc.oneof(bytes(40), damaged(real), wellFramed),
      fc.constantFrom(FAR, FAR, ELSEWHERE),
      fc.constantFrom("rtp", "rtp", "rtcp"),
    );
    fc.assert(
      fc.property(fc.array(arrival, { minLength: 30, maxLength: 60 }), (arrivals) => {
        const call = new VirtualCall({ encrypted: suite !== undefined }).start({ srtp });
        for (const [n, [datagram, ...where]] of arrivals.entries())
          call.feed([{ atMs: n * 9, bytes: datagram }], ...where);
        const { packets, quality, recording } = call.closeAt(1200);
        for (const value of [...Object.values(packets), ...Object.values(quality)])
          assert.ok(value === null || value >= 0);
        assert.ok(recording.received.length < 10 * 8000);
      }),
      SEEDED,
    );
  });
}

test("damaged packets are counted and the call goes on; keep-alives are not counted", () => {
  const good = rtp({ sequence: 1, timestamp: 1, payload: [1, 2, 3, 200] });
  const withFirstByte = (value) => Buffer.concat([Buffer.of(value), good.subarray(1)]);
  const broken = [good.subarray(0, 7), ...[0x00, 0x8f, 0x90, 0xa0].map(withFirstByte)];
  const keepAlives = [Buffer.alloc(0), Buffer.from(`001100002112a442${"00".repeat(12)}`, "hex")];
  const call = new VirtualCall().start().feed(packetsOf(join16(voice(500), silence(600))));
  call.feed([...broken, ...keepAlives].map((datagram) => ({ atMs: 210, bytes: datagram })));
  assert.equal(call.closeAt(1200).packets.malformed, broken.length);
  assert.deepEqual(call.heard, [["speech", 0, 500]]);
});

test("STUN answers are read as RFC 5769 gives them, and no damage makes that throw", () => {
  const id = "2112a442b7e7a701bc34d686fa87dfae";
  const request = Buffer.from(`00010000${id}`, "hex");
  const software = "8022000b7465737420766563746f7220";
  const answers = ["002000080001a147e112a643", "002000140002a1470113a9faa5d3f179bc25f4b5bed2b9d9"].map((address) =>
    Buffer.from(`0101003c${id}${software}${address}`, "hex"),
  );
  assert.deepEqual(
    answers.map((answer) => readBindingResponse(answer, request)),
    [
      { host: "192.0.2.1", port: 32_853 },
      { host: "2001:db8:1234:5678:11:2233:4455:6677", port: 32_853 },
    ],
  );
  assert.equal(readBindingResponse(answers[0], Buffer.from(request).fill(0, 19)), undefined);
  fc.assert(
    fc.property(fc.oneof(bytes(60), damaged(answers)), (datagram) => {
      const address = readBindingResponse(datagram, request);
      return address === undefined || Number.isInteger(address.port);
    }),
    { ...SEEDED, numRuns: 2000 },
  );
});
