import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { gzipSync } from "node:zlib";
import {
  AGENT,
  be16,
  be32,
  CALLER,
  call,
  EPOCH_MS,
  ethernet,
  etherType,
  ipPackets,
  LATENCY_MS,
  latenciesOf,
  pcap,
  pcapng,
  readBytes,
  readCalls,
} from "./captures.js";

const CALL = call();
const V6 = call({ calling: { host: "2001:DB8:0::1", port: 5060 }, answering: { host: "2001:db8::2", port: 5080 } });
const SIP = [...CALL.setUp, ...CALL.bye];
const MEDIA = [...CALL.fromAgent, ...CALL.fromCaller];

const before = (header) => (packet) => Buffer.concat([header(packet), packet]);
const inFragments = (datagram, id) => ipPackets(datagram, 128, id).reverse();
const twice = (packets) => packets.flatMap((packet) => [packet, packet]);
const inVxlan = (datagram) => {
  const bytes = Buffer.concat([be32(0x0800_0000, 0x100), ethernet(ipPackets(datagram)[0])]);
  return ipPackets({ from: { host: "10.0.0.1", port: 999 }, to: { host: "10.0.0.2", port: 4789 }, bytes });
};

function assertWhole({ records, errors, warnings, record }) {
  assert.deepEqual([errors, warnings, records.length, record.warnings], [[], [], 1, []]);
  assert.deepEqual([latenciesOf(record), record.metrics.timeToFirstAudioMs], [[LATENCY_MS], 300]);
  assert.deepEqual([record.startedAt, record.sip.length], [new Date(EPOCH_MS).toISOString(), 6]);
  assert.deepEqual([record.packets.received, record.quality.loss], [CALL.fromAgent.length, 0]);
}

describe("the same call is read from", () => {
  const files = {
    Ethernet: () => pcap(CALL.all),
    "frames with a check sequence": () =>
      pcap(CALL.all, { frameOf: (packet) => Buffer.concat([ethernet(packet), be32(7)]) }),
    "two VLAN tags": () => pcap(CALL.all, { frameOf: (packet) => ethernet(packet, [0x88a8, 5, 0x8100, 7]) }),
    "Linux cooked": () =>
      pcap(CALL.all, {
        linkType: 113,
        frameOf: before((packet) => Buffer.concat([Buffer.alloc(14), etherType(packet)])),
      }),
    "Linux cooked 2": () =>
      pcap(CALL.all, { linkType: 276, frameOf: before((packet) => Buffer.concat([etherType(packet)], 20)) }),
    "macOS's loopback": () => pcap(CALL.all, { linkType: 0, frameOf: before(() => be32(2)) }),
    "IPv6, spelt another way in the SDP": () => pcap(V6.all),
    "IPv4 fragments in reverse": () => pcap(CALL.all, { packetsOf: inFragments }),
    "IPv6 fragments, each twice": () => pcap(V6.all, { packetsOf: (each, id) => twice(inFragments(each, id)) }),
    "every packet twice, as on a bridge": () => pcap(twice(CALL.all)),
    VXLAN: () => pcap(CALL.all, { packetsOf: inVxlan }),
    "a big-endian pcapng with its own unit of time": () => pcapng(CALL.all),
    "pcapng files joined end to end": () => Buffer.concat([pcapng(CALL.setUp), pcapng([...MEDIA, ...CALL.bye])]),
  };
  for (const [name, file] of Object.entries(files)) test(name, async (t) => assertWhole(await readBytes(t, file())));
});

describe("SIP over TCP", () => {
  /** The sequence numbers wrap within the first message. */
  function segmentsOf(messages, size) {
    const next = new Map([CALLER, AGENT].map((end) => [end, 2 ** 32 - 100]));
    const opening = [
      [CALLER, AGENT],
      [AGENT, CALLER],
    ].map(([from, to]) => ({ atMs: -1, from, to, sequence: next.get(from) - 1, flags: 2, bytes: be16() }));
    const parts = messages.map((message) => {
      const whole = Buffer.concat([Buffer.from("\r\n\r\n"), message.bytes]);
      const first = next.get(message.from);
      next.set(message.from, first + whole.length);
      return Array.from({ length: Math.ceil(whole.length / size) }, (_, n) => ({
        ...message,
        sequence: first + n * size,
        bytes: whole.subarray(n * size, (n + 1) * size),
      }));
    });
    return { opening, parts };
  }

  test("in segments of a few bytes, of a connection that was open already", async (t) => {
    assertWhole(await readCalls(t, [...segmentsOf(SIP, 5).parts.flat(), ...MEDIA]));
  });

  test("in segments out of order, and sent again", async (t) => {
    const { opening, parts } = segmentsOf(SIP, 90);
    assertWhole(await readCalls(t, [...opening, ...parts.flatMap((each) => twice(each.toReversed())), ...MEDIA]));
  });

  test("a segment that the capture missed costs only its message", async (t) => {
    const { parts } = segmentsOf(SIP, 90);
    parts[1].splice(1, 1);
    const { record } = await readCalls(t, [...parts.flat(), ...MEDIA]);
    assert.deepEqual([record.metrics.ringMs, record.metrics.answerMs, latenciesOf(record)], [null, 200, [LATENCY_MS]]);
  });
});

describe("a file that is not whole", () => {
  for (const [name, whole] of Object.entries({ pcap: pcap(CALL.all), pcapng: pcapng(CALL.all) })) {
    test(`${name}, cut short, gives the call so far and says so`, async (t) => {
      const { record, warnings, errors } = await readBytes(t, whole.subarray(0, Math.floor(whole.length * 0.9) | 1));
      assert.match(warnings.join(), /calls\.pcap: it is cut short/);
      assert.deepEqual([errors, latenciesOf(record), record.end.reason], [[], [LATENCY_MS], "interrupted"]);
      assert.match(record.end.detail, /capture ends before this call does/);
    });

    test(`${name}, damaged, gives the calls before the damage`, async (t) => {
      const { record, errors } = await readBytes(t, Buffer.concat([whole, Buffer.alloc(64, 0xee), whole]));
      assert.match(errors.join(), new RegExp(`calls\\.pcap: cannot be read beyond byte ${whole.length}: `));
      assert.deepEqual([latenciesOf(record), record.end.reason], [[LATENCY_MS], "finished"]);
    });
  }

  test("with no call in it, says why", async (t) => {
    const cases = [
      ["", /is empty/],
      ["INVITE sip:a@b SIP/2.0", /is not a pcap or pcapng file/],
      [gzipSync(pcap(CALL.all)), /unpack it with gunzip/],
      [pcap([]), /holds no call: it has no packets/],
      [pcap(MEDIA), /has RTP, but no SIP.*TLS/],
      [pcap([...MEDIA, ...CALL.bye]), /began before the capture did were left out \(1\)/],
      [pcap(CALL.all, { snap: 96 }), /only their start was captured; capture with -s 0/],
      [pcap(CALL.all, { linkType: 127 }), /link type 127/],
    ];
    for (const [bytes, why] of cases) {
      const { records, errors } = await readBytes(t, bytes);
      assert.deepEqual([records, errors.length], [[], 1]);
      assert.match(errors[0], why);
    }
  });
});
