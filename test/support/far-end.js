/** A phone that a test works by hand: SIP as plain text and RTP as plain bytes, on real sockets. */
import { createSocket } from "node:dgram";
import { EventEmitter, once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import g711 from "alawmulaw";
import { nowMs } from "#media/clock";
import { firstLine, headerOf, response } from "./sip-peer.js";
import { between, during, soundsIn, watchArrivals } from "./timing.js";

const UNSEEN_STALL_MS = 200;

async function bind(t) {
  const socket = createSocket("udp4");
  socket.bind(0, "127.0.0.1");
  await once(socket, "listening");
  t.after(() => socket.close());
  return socket;
}

export async function unusedPort() {
  const socket = createSocket("udp4");
  await once(socket.bind(0, "127.0.0.1"), "listening");
  const { port } = socket.address();
  await once(socket.close(), "close");
  return port;
}

export async function farEnd(t) {
  const [sip, rtp] = await Promise.all([bind(t), bind(t)]);
  return new FarEnd(t, sip, rtp);
}

class FarEnd extends EventEmitter {
  /** Every distinct SIP message and every RTP packet that has come. */
  messages = [];
  packets = [];
  /** By this end's own clock: the audio each way, when each message came, and when the 200 was read. */
  #frames = { caller: [], agent: [] };
  #arrivals = new Map();
  #answer;
  #unread = [];
  #queued = [];
  #sequence = 1000;
  #cseq = 100;

  constructor(t, sip, rtp) {
    super();
    Object.assign(this, { sip, rtp, uri: `sip:agent@127.0.0.1:${sip.address().port}` });
    t.after(() => clearInterval(this.timer));
    const arrival = watchArrivals(t);
    rtp.on("message", (packet) => {
      if (isPcmu(packet)) this.#frames.caller.push({ at: arrival(), samples: samplesIn(packet) });
      this.packets.push(packet);
      this.emit("packet", packet);
    });
    sip.on("message", (bytes, peer) => {
      const text = bytes.toString();
      this.peer = peer;
      if (!text.trim() || this.messages.includes(text)) return;
      this.messages.push(text);
      this.#arrivals.set(text, arrival());
      this.#unread.push(text);
      if (/^(BYE|NOTIFY) /.test(text)) this.reply(text, "200 OK");
      this.emit("message");
    });
  }

  /** The call so far, as timing.js takes it. */
  get witness() {
    return { answer: this.#answer, caller: soundsIn(this.#frames.caller), agent: soundsIn(this.#frames.agent) };
  }

  /** When dialbench dialled. It may have stood still before the INVITE left, and has no pacing error yet to show that. */
  get dialled() {
    const { from, to } = this.#arrivals.get(this.invite);
    return { from: from - UNSEEN_STALL_MS, to };
  }

  /** At most how long the caller went without sending a packet, from the answer on. */
  get longestGapMs() {
    const times = [this.#answer, ...this.#frames.caller.map(({ at }) => at)];
    return Math.max(...times.slice(1).map((at, n) => between(times[n], at).to));
  }

  /** The next message whose first line starts so. */
  async next(start) {
    for (;;) {
      const at = this.#unread.findIndex((text) => firstLine(text).startsWith(start));
      if (at >= 0) return this.#unread.splice(at, 1)[0];
      await once(this, "message");
    }
  }

  send(text) {
    this.sip.send(text, this.peer.port, this.peer.address);
  }

  reply(to, status, { lines = [], contact = this.uri, ...rest } = {}) {
    const typed = rest.body ? ["Content-Type: application/sdp"] : [];
    this.send(response(to, status, { ...rest, lines: [`Contact: <${contact}>`, ...typed, ...lines] }));
  }

  sdp({
    formats = "0 101",
    lines = [],
    host = "127.0.0.1",
    port = this.rtp.address().port,
    protocol = "RTP/AVP",
  } = {}) {
    const head = ["v=0", `o=- 1 ${this.#cseq} IN IP4 127.0.0.1`, "s=-", `c=IN IP4 ${host}`, "t=0 0"];
    return [...head, `m=audio ${port} ${protocol} ${formats}`, "a=rtpmap:101 telephone-event/8000", ...lines, ""].join(
      "\r\n",
    );
  }

  async invited() {
    this.invite = await this.next("INVITE");
    this.mediaPort = Number(/^m=audio (\d+)/m.exec(this.invite)[1]);
    return this.invite;
  }

  /** Answers the INVITE, the next one unless one is in hand, and streams from then on unless `mute`. */
  async answer({ mute, ...content } = {}) {
    if (!this.invite) await this.invited();
    this.#answer = await during(() => {
      this.reply(this.invite, "200 OK", { body: this.sdp(), ...content });
      return this.next("ACK");
    });
    if (!mute) this.stream();
    return this.invite;
  }

  /** Sends a packet every 20 ms: what is queued, or else silence. */
  stream() {
    const startMs = performance.now();
    let sent = 0;
    this.timer ??= setInterval(() => {
      for (; sent < (performance.now() - startMs) / 20; sent++) {
        const { frame = new Int16Array(160), done } = this.#queued.shift() ?? {};
        this.sendRtp(0, g711.mulaw.encode(frame));
        done?.();
      }
    }, 5);
  }

  stopStreaming() {
    clearInterval(this.timer);
  }

  sendRtp(payloadType, payload) {
    const header = Buffer.alloc(12);
    header.set([0x80, payloadType]);
    header.writeUInt32BE(this.rtp.address().port, 8);
    header.writeUInt16BE(++this.#sequence, 2);
    header.writeUInt32BE(this.#sequence * 160, 4);
    const [packet, from] = [Buffer.concat([header, payload]), nowMs()];
    this.rtp.send(packet, this.mediaPort, "127.0.0.1", () => {
      if (isPcmu(packet)) this.#frames.agent.push({ at: { from, to: nowMs() }, samples: samplesIn(packet) });
    });
  }

  play(samples) {
    return new Promise((done) => {
      for (let from = 0; from < samples.length; from += 160) {
        const frame = new Int16Array(160);
        frame.set(samples.subarray(from, from + 160));
        this.#queued.push({ frame, done: from + 160 >= samples.length ? done : undefined });
      }
    });
  }

  stopPlaying() {
    for (const { done } of this.#queued.splice(0)) done?.();
  }

  /** Resolves at the caller's next sound or key press. */
  async sound() {
    while (!isLoud((await once(this, "packet"))[0]));
  }

  /** Resolves when the caller has made a sound and then been quiet for `quietMs`. */
  async turn(quietMs = 300) {
    await this.sound();
    for (let quiet = 0; quiet < quietMs; ) quiet = isLoud((await once(this, "packet"))[0]) ? 0 : quiet + 20;
  }

  /** Sends a request within the call and returns its final response. */
  async request(method, { lines = [], body = "", type = "application/sdp" } = {}) {
    const cseq = ++this.#cseq;
    const build = (name, more, content) =>
      [
        `${name} ${/<(.*?)>/.exec(headerOf(this.invite, "Contact"))[1]} SIP/2.0`,
        `Via: SIP/2.0/UDP 127.0.0.1:${this.sip.address().port};branch=z9hG4bK${name}${cseq}`,
        `From: ${headerOf(this.invite, "To")};tag=far`,
        `To: ${headerOf(this.invite, "From")}`,
        `Call-ID: ${headerOf(this.invite, "Call-ID")}`,
        `CSeq: ${cseq} ${name}`,
        `Contact: <${this.uri}>`,
        ...more,
        ...(content ? [`Content-Type: ${type}`] : []),
        `Content-Length: ${Buffer.byteLength(content)}`,
        "",
        content,
      ].join("\r\n");
    this.send(build(method, lines, body));
    let final;
    do final = await this.next("SIP/2.0");
    while (/^SIP\/2.0 1/.test(final) || headerOf(final, "CSeq") !== `${cseq} ${method}`);
    if (method === "INVITE") this.send(build("ACK", [], body ? "" : this.sdp()));
    await sleep(0);
    return final;
  }
}

const isPcmu = (packet) => (packet[1] & 0x7f) === 0;
const samplesIn = (packet) => g711.mulaw.decode(packet.subarray(12));
const isLoud = (packet) =>
  (packet[1] & 0x7f) === 101 || (isPcmu(packet) && samplesIn(packet).some((sample) => Math.abs(sample) > 500));
