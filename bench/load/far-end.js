/**
 * An agent that costs next to nothing: it answers, greets, and replies whenever the caller falls silent. It shares no
 * code with dialbench, and notes how evenly the caller's packets arrive.
 */
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { createHistogram } from "node:perf_hooks";
import g711 from "alawmulaw";

const HOST = "127.0.0.1";
const FRAME_MS = 20;
const FRAME = 160;
const HEADER = 12;
const SILENCE = Buffer.alloc(FRAME, 0xff);
/** Calls share sockets, so that one wake-up reads many packets. */
const RTP_SOCKETS = 8;
const BUFFER_BYTES = 4 * 2 ** 20;

async function bind() {
  const lookup = (address, _options, found) => found(null, address, 4);
  const socket = createSocket({ type: "udp4", lookup, recvBufferSize: BUFFER_BYTES });
  const listening = once(socket, "listening");
  socket.bind(0, HOST);
  await listening;
  return socket;
}

/** In µ-law, the exponent's bits are inverted: this is a sample over about 500. */
const isLoud = (packet) => {
  for (let at = HEADER; at < packet.length; at += 5) if ((packet[at] & 0x70) < 0x50) return true;
  return false;
};

/**
 * `speech` is what it says each time, at 8 kHz. `refuses` is told how many calls are up, and `onCall` is given each
 * answered call's INVITE. While `waits` is true, it starts no speech.
 */
export async function startFarEnd({ speech, greetMs = 200, replyMs = 600, refuses, waits, onCall }) {
  const encoded = Buffer.from(g711.mulaw.encode(speech));
  const frames = Array.from({ length: Math.floor(encoded.length / FRAME) }, (_, n) =>
    encoded.subarray(n * FRAME, (n + 1) * FRAME),
  );
  const sip = await bind();
  const rtp = await Promise.all(Array.from({ length: RTP_SOCKETS }, bind));
  const byId = new Map();
  const streams = new Map();
  const byPort = new Array(65_536).fill(undefined);
  const slots = Array.from({ length: FRAME_MS }, () => new Set());
  const errorsUs = createHistogram();
  const seen = { answered: 0, refused: 0, ended: 0, peak: 0, callSeconds: 0, packets: 0, lost: 0, turns: 0 };
  let tickMs = Math.floor(performance.now());

  function hear(packet, { port }) {
    if ((packet[1] & 0x7f) !== 0) return;
    const atMs = performance.now();
    const sequence = (packet[2] << 8) | packet[3];
    // SIPp sends all its calls from one port, so streams are told apart by their SSRC.
    const ssrc = packet.readInt32BE(8);
    const stream = streams.get(ssrc);
    if (stream) {
      const step = (sequence - stream.sequence) & 0xffff;
      seen.lost += step - 1;
      errorsUs.record(1 + Math.round(Math.abs(atMs - stream.atMs - step * FRAME_MS) * 1000));
      stream.atMs = atMs;
      stream.sequence = sequence;
    } else streams.set(ssrc, { atMs, sequence });
    seen.packets++;
    const call = byPort[port];
    if (call && isLoud(packet)) call.speakAtMs = atMs + FRAME_MS + replyMs;
  }

  function speak(call, atMs) {
    if (atMs >= call.speakAtMs && !waits?.()) {
      call.speakAtMs = Infinity;
      call.frame = 0;
      seen.turns++;
    }
    const { packet } = call;
    if (call.frame <= frames.length) packet.set(frames[call.frame++] ?? SILENCE, HEADER);
    packet.writeUInt16BE(++call.sequence & 0xffff, 2);
    packet.writeUInt32BE(call.sequence * FRAME, 4);
    call.socket.send(packet, call.port, HOST);
  }

  const timer = setInterval(() => {
    for (const now = performance.now(); tickMs <= now; tickMs++) {
      for (const call of slots[tickMs % FRAME_MS]) speak(call, tickMs);
    }
  }, 1);

  function answer(id, invite) {
    const port = Number(/^m=audio (\d+)/m.exec(invite)[1]);
    const packet = Buffer.concat([Buffer.from([0x80, 0, 0, 0, 0, 0, 0, 0, 0, 0, port >> 8, port & 0xff]), SILENCE]);
    const startMs = performance.now();
    const slot = slots[seen.answered % FRAME_MS];
    const socket = rtp[seen.answered++ % RTP_SOCKETS];
    const call = { port, packet, socket, slot, startMs, sequence: 0, frame: Infinity, speakAtMs: Infinity };
    byId.set(id, call);
    call.speakAtMs = startMs + greetMs;
    byPort[port] = call;
    slot.add(call);
    seen.peak = Math.max(seen.peak, byId.size);
    onCall?.(invite);
    return call;
  }

  function end(id, call) {
    byId.delete(id);
    if (byPort[call.port] === call) byPort[call.port] = undefined;
    call.slot.delete(call);
    seen.ended++;
    seen.callSeconds += (performance.now() - call.startMs) / 1000;
  }

  sip.on("message", (bytes, peer) => {
    const text = bytes.toString();
    const id = /^Call-ID: *(.*)/im.exec(text)?.[1];
    const reply = (status, body = "") => {
      const copied = text.match(/^(?:Via|From|To|Call-ID|CSeq):.*/gim);
      const tagged = copied.map((line) => (/^To:(?!.*;tag=)/i.test(line) ? `${line};tag=far` : line));
      const own = [`Contact: <${uri}>`, ...(body ? ["Content-Type: application/sdp"] : [])];
      const lines = [`SIP/2.0 ${status}`, ...tagged, ...own, `Content-Length: ${body.length}`, "", body];
      sip.send(lines.join("\r\n"), peer.port, HOST);
    };
    if (text.startsWith("BYE ")) {
      if (byId.has(id)) end(id, byId.get(id));
      reply("200 OK");
    } else if (text.startsWith("INVITE ") && !byId.has(id) && refuses?.(byId.size)) {
      seen.refused++;
      reply("503 Service Unavailable");
    } else if (text.startsWith("INVITE ")) {
      const { socket } = byId.get(id) ?? answer(id, text);
      const session = ["v=0", `o=- 1 1 IN IP4 ${HOST}`, "s=-", `c=IN IP4 ${HOST}`, "t=0 0"];
      reply("180 Ringing");
      reply("200 OK", [...session, `m=audio ${socket.address().port} RTP/AVP 0`, "a=rtcp-mux", ""].join("\r\n"));
    }
  });
  for (const socket of rtp) socket.on("message", hear);
  const uri = `sip:agent@${HOST}:${sip.address().port}`;

  return {
    uri,
    seen,
    /** How far the time between two packets of a call was from 20 ms. */
    pacingErrorMs: (percentile) => (errorsUs.percentile(percentile) - 1) / 1000,
    close() {
      clearInterval(timer);
      for (const socket of [sip, ...rtp]) socket.close();
    },
  };
}
