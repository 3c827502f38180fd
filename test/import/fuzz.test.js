import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import fc from "fast-check";
import { encodeWav } from "#media/codecs/wav";
import { Network } from "#src/import/capture/network/network";
import { callRecord } from "#src/record/record";
import { join16, silence, voice } from "../support/audio.js";
import { folderWith } from "../support/cli.js";
import { call, ethernet, ipPackets, pcap, pcapng, readFile } from "./captures.js";

const RUNS = { seed: 14, numRuns: Number(process.env.DIALBENCH_FUZZ_RUNS ?? 100) };
const SPEECH = { agent: join16(voice(100), silence(60)), caller: silence(160) };
const SRTP = { lines: [`a=crypto:1 AES_CM_128_HMAC_SHA1_80 inline:${"A".repeat(40)}`] };
const CALLS = [
  ...call({ speech: SPEECH }).all,
  ...call({
    speech: SPEECH,
    id: "6",
    calling: { host: "::1", port: 1 },
    answering: { host: "::2", port: 2 },
    offer: SRTP,
    answer: SRTP,
  }).all,
];

const edits = fc.array(fc.tuple(fc.nat(), fc.oneof(fc.nat(255), fc.constantFrom(0, 255, 10, 32, 48, 58))), {
  minLength: 1,
  maxLength: 30,
  size: "max",
});

function edited(bytes, changes, reach = bytes.length) {
  const copy = Buffer.from(bytes);
  for (const [at, value] of changes) copy[at % reach] = value;
  return copy;
}

const inBytes = (bytes, reach) =>
  fc
    .tuple(edits, fc.nat(3 * bytes.length))
    .map(([changes, length]) => edited(bytes, changes, reach).subarray(0, length));
const inMessages = edits.map((changes) =>
  pcap(
    CALLS.map((each, n) => ({
      ...each,
      bytes: edited(
        each.bytes,
        changes.filter(([at]) => (at >> 10) % CALLS.length === n),
      ),
    })),
  ),
);

const FILES = {
  "a.pcap": inBytes(pcap(CALLS, { packetsOf: (each, id) => ipPackets(each, 256, id) })),
  "a.pcapng": inBytes(pcapng(CALLS)),
  "sip-and-rtp.pcap": inMessages,
  "a.wav": inBytes(encodeWav([SPEECH.caller, SPEECH.agent], 8000), 400),
};

for (const [name, files] of Object.entries(FILES)) {
  test(`a damaged ${name} gives valid records or an error that names it`, async (t) => {
    const path = join(folderWith(t), name);
    const property = fc.asyncProperty(files, async (bytes) => {
      writeFileSync(path, bytes);
      const { records, errors } = await readFile(path);
      for (const record of records) callRecord.parse(JSON.parse(JSON.stringify(record)));
      assert.ok(records.length + errors.length > 0 && errors.every((error) => error.startsWith(`${path}: `)));
    });
    await fc.assert(property, RUNS);
  });
}

test("no damaged header makes the network layers throw, or give more bytes than there were", () => {
  const frames = CALLS.slice(0, 6)
    .concat(CALLS.slice(-3))
    .flatMap((each) => [...ipPackets(each, 200), ...ipPackets({ ...each, sequence: 1 })])
    .map((packet) => ethernet(packet, [0x8100, 1]));
  const damaged = fc
    .tuple(fc.constantFrom(...frames), edits, fc.nat(600))
    .map(([frame, changes, length]) => edited(frame, changes.slice(0, 3), 90).subarray(0, length));
  const property = fc.property(fc.array(damaged, { maxLength: 40, size: "max" }), (given) => {
    let room = Buffer.concat(given).length;
    const take = ({ bytes }) => {
      room -= bytes.length;
      assert.ok(room >= 0);
    };
    const network = new Network({ onSip: take, onRtp: take });
    for (const [atMs, bytes] of given.entries()) network.add({ atMs, bytes, linkType: 1 });
    network.tick(Infinity);
  });
  fc.assert(property, RUNS);
});

test("TCP gives back its messages, however they are cut up, repeated and shuffled", () => {
  const messages = CALLS.filter(({ from }) => from === CALLS[0].from);
  const stream = Buffer.concat(messages.map(({ bytes }) => bytes));
  const pieces = fc.uniqueArray(fc.nat(stream.length - 1), { maxLength: 20 }).chain((cuts) => {
    const starts = [0, ...cuts].sort((a, b) => a - b);
    const spans = starts.flatMap((start, n) => [
      [start, starts[n + 1]],
      [start, starts[n + 2]],
    ]);
    return fc.shuffledSubarray(spans, { minLength: spans.length });
  });
  const property = fc.property(pieces, fc.integer({ min: -1000, max: 1000 }), (spans, first) => {
    const given = [];
    const network = new Network({ onSip: ({ bytes }) => given.push(bytes), onRtp: assert.fail });
    const send = (segment) =>
      network.add({ atMs: 0, linkType: 101, bytes: ipPackets({ ...messages[0], ...segment })[0] });
    send({ sequence: first - 1, flags: 2, bytes: Buffer.alloc(0) });
    for (const [start, end] of spans) send({ sequence: first + start, bytes: stream.subarray(start, end) });
    assert.deepEqual(
      given,
      messages.map(({ bytes }) => bytes),
    );
  });
  fc.assert(property, RUNS);
});
