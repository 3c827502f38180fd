/** A `voice_ws` agent that costs as little as Node allows: it writes frames that were made beforehand, and reads none. */
import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { monotonicMs } from "./far-end.js";
import { widened } from "./script.js";

/** RFC 6455 1.3. */
const GUID = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";
const BINARY_OF_960_BYTES = Buffer.of(0x82, 126, 960 >> 8, 960);
/** The only frame of the caller's that is not audio: a masked close with a status. */
const CLOSE = { opening: Buffer.of(0x88, 0x82), bytes: 8, answer: Buffer.of(0x88, 0) };

export async function startFarSocket(frames) {
  const tape = frames.map(({ samples }) =>
    Buffer.concat([BINARY_OF_960_BYTES, Buffer.from(widened(samples, 3).buffer)]),
  );
  const greeting = frames.findIndex(({ isOnset }) => isOnset);
  const seen = { ended: 0, peak: 0, callSeconds: 0 };
  const [calls, truth] = [new Set(), new Map()];

  const server = createServer().on("upgrade", ({ headers }, socket) => {
    const accept = createHash("sha1").update(`${headers["sec-websocket-key"]}${GUID}`).digest("base64");
    const lines = ["HTTP/1.1 101 OK", "Upgrade: websocket", "Connection: Upgrade", `Sec-WebSocket-Accept: ${accept}`];
    const call = { id: headers["x-dialbench"], socket, played: 0, openMs: monotonicMs() };
    socket.setNoDelay().write(`${lines.join("\r\n")}\r\n\r\n`);
    seen.peak = Math.max(seen.peak, calls.add(call).size);
    socket.on("error", () => calls.delete(call));
    socket.on("data", (bytes) => {
      if (bytes.at(-CLOSE.bytes) !== CLOSE.opening[0] || bytes.at(1 - CLOSE.bytes) !== CLOSE.opening[1]) return;
      // Masked audio can end in those bytes by chance, but not in a status of 1000 as well.
      if ((bytes.readUInt16BE(bytes.length - 6) ^ bytes.readUInt16BE(bytes.length - 2)) !== 1000) return;
      calls.delete(call);
      socket.end(CLOSE.answer);
      seen.ended++;
      seen.callSeconds += (monotonicMs() - call.openMs) / 1000;
    });
  });
  const timer = setInterval(() => {
    const atMs = monotonicMs();
    for (const call of calls) {
      for (; call.played < Math.min(tape.length, (atMs - call.openMs) / 20); call.played++) {
        if (call.played === greeting) truth.set(call.id, { firstAudioMs: monotonicMs() - call.openMs, repliesMs: [] });
        call.socket.write(tape[call.played]);
      }
    }
  }, 2);
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    uri: `ws://127.0.0.1:${server.address().port}`,
    seen,
    async close() {
      clearInterval(timer);
      server.close();
      return { lost: 0, truth };
    },
  };
}
