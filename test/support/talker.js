/** Media for the benchmark's far end that needs only Node: it greets, and replies whenever the caller falls silent. */
import { createSocket } from "node:dgram";
import { once } from "node:events";
import g711 from "alawmulaw";

const HOST = "127.0.0.1";
const FRAME_MS = 20;
const FRAME = 160;
const HEADER = 12;

/** In µ-law, the exponent's bits are inverted: this is a sample over about 500. */
const isLoud = (packet) => packet.subarray(HEADER).some((code) => (code & 0x70) < 0x50);

/** `speech` is what it says each time, at 8 kHz. While `waits` is true, it starts no speech. */
export async function startTalker({ speech, greetMs = 200, replyMs = 600, waits }) {
  const encoded = g711.mulaw.encode(speech);
  const socket = createSocket({ type: "udp4", recvBufferSize: 4 * 2 ** 20 }).bind(0, HOST);
  await once(socket, "listening");
  const calls = new Map();

  socket.on("message", (packet, { port }) => {
    const call = calls.get(port);
    if (call && (packet[1] & 0x7f) === 0 && isLoud(packet)) call.speakAtMs = performance.now() + FRAME_MS + replyMs;
  });

  function speak(call, port) {
    if (call.dueMs >= call.speakAtMs && !waits?.()) Object.assign(call, { speakAtMs: Infinity, spoken: 0 });
    const packet = Buffer.alloc(HEADER + FRAME, 0xff);
    packet.writeUInt32BE(0x8000_0000 + (++call.sequence & 0xffff), 0);
    packet.writeUInt32BE(call.sequence * FRAME, 4);
    packet.writeUInt32BE(port, 8);
    packet.set(encoded.subarray(call.spoken, call.spoken + FRAME), HEADER);
    call.spoken += FRAME;
    socket.send(packet, port, HOST);
  }

  const timer = setInterval(() => {
    const now = performance.now();
    for (const [port, call] of calls) for (; call.dueMs <= now; call.dueMs += FRAME_MS) speak(call, port);
  }, 1);

  return {
    port: socket.address().port,
    start(port) {
      const dueMs = performance.now();
      calls.set(port, { dueMs, speakAtMs: dueMs + greetMs, spoken: encoded.length, sequence: 0 });
    },
    stop: (port) => calls.delete(port),
    close() {
      clearInterval(timer);
      socket.close();
    },
  };
}
