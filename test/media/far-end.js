/** A stream in virtual time, and a far end that writes its packets byte by byte. */
import { CODECS, findCodec, telephoneEventsFor } from "#media/codecs/codecs";
import { Pacer } from "#media/engine/pacer";
import { RtpStream } from "#media/engine/rtp-stream";

/** Documentation addresses. No socket is ever opened. */
export const FAR = { host: "192.0.2.1", port: 4000 };
export const ELSEWHERE = { host: "192.0.2.77", port: 5000 };

export function formatsOf(name) {
  const codec = findCodec(name);
  return [codec.format, ...telephoneEventsFor([codec])];
}

export function rtp({ sequence, timestamp, ssrc = 7, payloadType = 0, marker = false, payload }) {
  const header = Buffer.of(0x80, (marker ? 0x80 : 0) | payloadType, ...Array(10).fill(0));
  header.writeUInt16BE(sequence & 0xffff, 2);
  header.writeUInt32BE(timestamp >>> 0, 4);
  header.writeUInt32BE(ssrc, 8);
  return Buffer.concat([header, Buffer.from(payload)]);
}

export const headerOf = ({ bytes }) => ({
  marker: bytes[1] > 127,
  payloadType: bytes[1] & 127,
  sequence: bytes.readUInt16BE(2),
  timestamp: bytes.readUInt32BE(4),
  ssrc: bytes.readUInt32BE(8),
});

/** 8 kHz audio as PCMU packets, each with the time at which it is due. */
export function packetsOf(samples, { fromMs = 0, ptimeMs = 20, sequence = 100, timestamp = 5000, ...header } = {}) {
  const encode = findCodec("PCMU").createEncoder();
  const length = ptimeMs * 8;
  return Array.from({ length: Math.ceil(samples.length / length) }, (_, n) => {
    const payload = encode(samples.subarray(n * length, (n + 1) * length));
    const bytes = rtp({ sequence: sequence + n, timestamp: timestamp + n * length, payload, ...header });
    return { atMs: fromMs + n * ptimeMs, bytes };
  });
}

export class VirtualTime {
  nowMs = 0;
  #due = [];

  at(atMs, action) {
    const entry = { atMs, action };
    this.#due.splice(this.#due.findLastIndex((other) => other.atMs <= atMs) + 1, 0, entry);
    return () => {
      entry.action = () => {};
    };
  }

  runTo(untilMs) {
    while (this.#due[0]?.atMs <= untilMs) {
      const { atMs, action } = this.#due.shift();
      this.nowMs = Math.max(this.nowMs, atMs);
      action();
    }
    this.nowMs = untilMs;
  }
}

export class VirtualCall {
  /** What we put on the wire. */
  sent = { rtp: [], rtcp: [] };
  events = [];
  onSend = () => {};
  #wire;

  constructor(options = {}, time = new VirtualTime()) {
    this.time = time;
    const socket = (channel) => ({
      send: (datagram, to) => {
        const bytes = Buffer.from(datagram);
        this.sent[channel].push({ atMs: time.nowMs, to, bytes });
        this.onSend(bytes, channel);
      },
      read() {},
      close() {},
    });
    this.#wire = {
      engine: "kernel",
      nowMs: () => time.nowMs,
      schedule: (atMs, action) => time.at(atMs, action),
      rtp: socket("rtp"),
      rtcp: socket("rtcp"),
    };
    const receive = [...CODECS.map(({ format }) => format), ...telephoneEventsFor(CODECS)];
    this.stream = new RtpStream(this.#wire, { sampleRateHz: 8000, receive, ...options }, (event) =>
      this.events.push(event),
    );
  }

  route({ codec = "PCMU", ...changes } = {}) {
    return { ...FAR, send: formatsOf(codec), receive: formatsOf(codec), sending: true, ...changes };
  }

  start(route, answeredAtMs = this.time.nowMs) {
    const pacer = new Pacer();
    const pace = () => {
      this.time.at(pacer.run(this.time.nowMs), pace);
      this.stream.read(this.time.nowMs);
    };
    this.stream.start(this.route(route), answeredAtMs);
    pacer.add(this.stream, this.time.nowMs);
    pace();
    return this;
  }

  reroute(route) {
    this.stream.route(this.route(route));
  }

  /** Has packets arrive, each at its `atMs`. */
  feed(packets, from = FAR, channel = "rtp") {
    for (const { atMs, bytes } of packets) this.time.at(atMs, () => this.#deliver(bytes, from, atMs, channel));
    return this;
  }

  /** A real socket's buffer is overwritten by the next datagram. */
  #deliver(bytes, from, atMs, channel) {
    const datagram = Buffer.from(bytes);
    this.#wire[channel].onDatagram(datagram, from, atMs);
    datagram.fill(0x55);
  }

  get speaker() {
    return this.stream.audio.speaker;
  }

  play(samples) {
    return this.speaker.play(samples, { start: 0, end: samples.length });
  }

  closeAt(atMs) {
    this.time.runTo(atMs);
    return this.stream.close(0);
  }

  get sounds() {
    return this.events.flatMap((event) => event.sounds ?? []);
  }

  /** Each sound as its kind, start and end, in whole milliseconds. */
  get heard() {
    return this.sounds.map(({ kind, startMs, endMs }) => [kind, Math.round(startMs), Math.round(endMs)]);
  }

  get keys() {
    return this.events.map((event) => event.press?.key ?? "").join("");
  }
}

/** Two streams, each the other's far end. */
export function joined(ourOptions = {}, theirOptions = {}, oneWayMs = 0) {
  const ours = new VirtualCall(ourOptions);
  const theirs = new VirtualCall(theirOptions, ours.time);
  const link = (to) => (bytes, channel) =>
    to.feed(
      [{ atMs: to.time.nowMs + oneWayMs, bytes }],
      { ...FAR, port: FAR.port + (channel === "rtcp" ? 1 : 0) },
      channel,
    );
  ours.onSend = link(theirs);
  theirs.onSend = link(ours);
  return { ours, theirs, time: ours.time };
}
