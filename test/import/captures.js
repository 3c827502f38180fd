/** Calls as lists of datagrams, and those as capture files, for what real tools cannot be made to do on demand. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { findCodec } from "#media/codecs/codecs";
import { hostBytes } from "#media/rtp/address";
import { buildRtp } from "#media/rtp/packet";
import { callsIn } from "#src/import/files";
import { InputError } from "#src/input/errors";
import { join16, silence, voice } from "../support/audio.js";
import { folderWith } from "../support/cli.js";

export const EPOCH_MS = Date.UTC(2025, 2, 4, 9);
export const CALLER = { host: "192.0.2.1", port: 5060 };
export const AGENT = { host: "198.51.100.2", port: 5060 };

/** From the answer: a greeting at 300 ms, a turn with a pause in it, and a reply 740 ms after that. */
export const SPEECH = {
  agent: join16(silence(300), voice(700), silence(3040), voice(600), silence(760)),
  caller: join16(silence(1500), voice(500), silence(700), voice(600), silence(2100)),
};
export const LATENCY_MS = 740;
export const ANSWER_MS = 200;

export const sdp = ({ host, port }, { formats = "0 101", protocol = "RTP/AVP", lines = [] } = {}) =>
  ["v=0", "o=- 1 1 IN IP4 192.0.2.9", "s=-", `c=IN IP${host.includes(":") ? 6 : 4} ${host}`, "t=0 0"]
    .concat(`m=audio ${port} ${protocol} ${formats}`, "a=rtpmap:101 telephone-event/8000", ...lines, "")
    .join("\r\n");

/** `say(atMs, end, "INVITE", { cseq })` gives a request, and `say(atMs, end, "200 OK", { to: "INVITE" })` a response. */
export function dialog({ id = "call-1", calling = CALLER, answering = AGENT, hops = 1, startMs = 0 } = {}) {
  return (atMs, by, what, { to, cseq = 1, body = "", type = "application/sdp", headers = [], tag = "b" } = {}) => {
    const method = to ?? what;
    const opens = tag === "" || (what === "INVITE" && cseq === 1);
    const parties = ["<sip:+15550100@example.test>;tag=a", `<sip:agent@example.test>${opens ? "" : `;tag=${tag}`}`];
    if ((by === "calling") === Boolean(to)) parties.reverse();
    const vias = Array.from(
      { length: hops },
      (_, hop) => `Via: SIP/2.0/UDP a.test;branch=z9hG4bK${hops - hop}${method}${cseq}`,
    );
    const text = [to ? `SIP/2.0 ${what}` : `${what} sip:agent@example.test SIP/2.0`, ...vias]
      .concat(`From: ${parties[0]}`, `To: ${parties[1]}`, `Call-ID: ${id}`, `CSeq: ${cseq} ${method}`, ...headers)
      .concat(body ? `Content-Type: ${type}` : [], `Content-Length: ${body.length}`, "", body);
    const [from, target] = by === "calling" ? [calling, answering] : [answering, calling];
    return { atMs: startMs + atMs, from, to: target, bytes: Buffer.from(text.join("\r\n")) };
  };
}

export function rtp(samples, from, to, startMs, { payloadType = 0, ssrc = from.port, first = 0 } = {}) {
  const payloads = findCodec("PCMU").createEncoder()(samples);
  return Array.from({ length: Math.floor(samples.length / 160) }, (_, n) => {
    const header = { ssrc, payloadType, sequence: (first + n) & 0xffff, timestamp: (first + n) * 160, marker: false };
    const bytes = Buffer.from(buildRtp(header, payloads.subarray(n * 160, (n + 1) * 160)));
    return { atMs: startMs + n * 20, from, to, bytes };
  });
}

/** One hop of a whole call, in parts that a test can change. `all` has them together. */
export function call(options = {}) {
  const { calling = CALLER, answering = AGENT, startMs = 0, port = 4000, speech = SPEECH, offer, answer } = options;
  const { callerMedia = { host: calling.host, port }, agentMedia = { host: answering.host, port: port + 2 } } = options;
  const say = dialog(options);
  const endMs = ANSWER_MS + speech.agent.length / 8;
  const parts = {
    setUp: [
      say(0, "calling", "INVITE", { body: sdp(callerMedia, offer) }),
      say(50, "answering", "180 Ringing", { to: "INVITE" }),
      say(ANSWER_MS, "answering", "200 OK", { to: "INVITE", body: sdp(agentMedia, answer) }),
      say(ANSWER_MS + 1, "calling", "ACK"),
    ],
    fromCaller: rtp(speech.caller, callerMedia, agentMedia, startMs + ANSWER_MS, options),
    fromAgent: rtp(speech.agent, agentMedia, callerMedia, startMs + ANSWER_MS, options),
    bye: [say(endMs, "calling", "BYE", { cseq: 9 }), say(endMs + 1, "answering", "200 OK", { to: "BYE", cseq: 9 })],
  };
  return { ...parts, say, callerMedia, agentMedia, all: Object.values(parts).flat() };
}

export const be16 = (...values) => Buffer.from(values.flatMap((value) => [value >> 8, value]));
export const be32 = (...values) => be16(...values.flatMap((value) => [value >>> 16, value]));
export const inOrder = (packets) => packets.toSorted((a, b) => a.atMs - b.atMs);

/** The IP packets of a datagram, or of a TCP segment if it has a `sequence`, in fragments of `size` bytes. */
export function ipPackets({ from, to, bytes, sequence, flags = 0x18 }, size = Infinity, id = 1) {
  const isTcp = sequence !== undefined;
  const rest = isTcp ? [be32(sequence, 0), be16(0x5000 | flags, 1000, 0, 0)] : [be16(8 + bytes.length, 0)];
  const whole = Buffer.concat([be16(from.port, to.port), ...rest, bytes]);
  const [protocol, hosts] = [isTcp ? 6 : 17, [hostBytes(from.host), hostBytes(to.host)]];
  const packets = [];
  for (let at = 0; at < whole.length; at += size) {
    const [part, more] = [whole.subarray(at, at + size), Number(at + size < whole.length)];
    const fragment = whole.length > size ? be16(protocol << 8, at | more, 0, id) : Buffer.alloc(0);
    const header = from.host.includes(":")
      ? [
          be16(0x6000, 0, fragment.length + part.length, ((fragment.length ? 44 : protocol) << 8) | 64),
          ...hosts,
          fragment,
        ]
      : [be16(0x4500, 20 + part.length, id, (more << 13) | (at / 8), 0x4000 | protocol, 0), ...hosts];
    packets.push(Buffer.concat([...header, part]));
  }
  return packets;
}

export const etherType = (packet) => be16(packet[0] >> 4 === 6 ? 0x86dd : 0x0800);
export const ethernet = (packet, tags = []) =>
  Buffer.concat([Buffer.alloc(12), be16(...tags), etherType(packet), packet]);

export const pcapHeader = (linkType = 1) => be32(0xa1b2c3d4, 0x2_0004, 0, 0, 0x4_0000, linkType);

export function pcapRecord(atMs, frame, snap = Infinity) {
  const micros = Math.round((EPOCH_MS + atMs) * 1000);
  const kept = frame.subarray(0, snap);
  return Buffer.concat([be32(Math.floor(micros / 1e6), micros % 1e6, kept.length, frame.length), kept]);
}

/** `packetsOf` turns a datagram into IP packets, and `frameOf` each of those into a frame. */
export function pcap(datagrams, { linkType, frameOf = ethernet, packetsOf = (each) => ipPackets(each), snap } = {}) {
  const records = inOrder(datagrams).flatMap((datagram, index) =>
    packetsOf(datagram, index).map((packet) => pcapRecord(datagram.atMs, frameOf(packet), snap)),
  );
  return Buffer.concat([pcapHeader(linkType), ...records]);
}

/** Big-endian, with times in 1/2^20 s counted from an offset, none of which Wireshark's tools write here. */
export function pcapng(datagrams) {
  const block = (type, ...parts) => {
    const body = Buffer.concat(parts);
    const length = 12 + Math.ceil(body.length / 4) * 4;
    return Buffer.concat([be32(type, length), Buffer.concat([body], length - 12), be32(length)]);
  };
  const packets = inOrder(datagrams).map((datagram) => {
    const [frame, ticks] = [ethernet(ipPackets(datagram)[0]), Math.round((datagram.atMs / 1000) * 2 ** 20)];
    return block(6, be32(1, Math.floor(ticks / 2 ** 32), ticks, frame.length, frame.length), frame);
  });
  return Buffer.concat([
    block(0x0a0d0d0a, be32(0x1a2b3c4d, 0x1_0000, -1, -1)),
    block(1, be16(113, 0, 0, 0)),
    block(1, be16(1, 0, 0, 0, 9, 1, 0x9400, 0, 14, 8), be32(0, EPOCH_MS / 1000, 0)),
    ...packets,
  ]);
}

/** Reads a file as an import does, and stores nothing. */
export async function readFile(path, { agentSide, transcribe } = {}) {
  const read = { records: [], recordings: [], errors: [], warnings: [] };
  const options = { agentSide, onProgress() {}, onWarning: (warning) => read.warnings.push(warning) };
  for await (const found of callsIn([path], options)) {
    try {
      if (found instanceof InputError) throw found;
      const { record, recording } = await found.hear(transcribe);
      read.records.push(record);
      read.recordings.push(recording);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      read.errors.push(error.message);
    }
  }
  return { ...read, record: read.records[0] };
}

export function readBytes(t, bytes, { name = "calls.pcap", ...options } = {}) {
  const path = join(folderWith(t), name);
  writeFileSync(path, bytes);
  return readFile(path, options);
}

export const readCalls = (t, datagrams, options) => readBytes(t, pcap(datagrams), options);

export const latenciesOf = ({ metrics }) => metrics.responseLatenciesMs.map((ms) => ms && Math.round(ms));
