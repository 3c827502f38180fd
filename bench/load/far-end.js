/** An agent that costs next to nothing, and shares no code with dialbench: it answers, and hands the call to `media`. */
import { createSocket } from "node:dgram";
import { once } from "node:events";

const HOST = "127.0.0.1";
const BUFFER_BYTES = 4 * 2 ** 20;

export const monotonicMs = () => Number(process.hrtime.bigint()) / 1e6;

/**
 * `media` has the `port` for all calls' RTP, and `start` and `stop`, which take the caller's port. `refuses` is told
 * how many calls are up, and `onCall` is given each answered call's INVITE, its port and the time of its 200.
 * `offer` has the SDP's protocol and formats, and its attributes.
 */
export async function startFarEnd(media, { refuses, onCall, offer = ["RTP/AVP 0"] } = {}) {
  // With the lookup answered in place, a message has left when `send` returns.
  const lookup = (address, _options, found) => found(null, address, 4);
  const sip = createSocket({ type: "udp4", recvBufferSize: BUFFER_BYTES, lookup });
  await Promise.all([once(sip, "listening"), sip.bind(0, HOST)]);
  const uri = `sip:agent@${HOST}:${sip.address().port}`;
  const session = ["v=0", `o=- 1 1 IN IP4 ${HOST}`, "s=-", `c=IN IP4 ${HOST}`, "t=0 0"];
  const sdp = [...session, `m=audio ${media.port} ${offer[0]}`, ...offer.slice(1), "a=rtcp-mux", ""].join("\r\n");
  const calls = new Map();
  /** A caller may use a port again before its last call's BYE has been read. */
  const latestOn = new Map();
  const seen = { answered: 0, refused: 0, ended: 0, peak: 0, callSeconds: 0 };

  function answer(id, invite, answeredMs) {
    const port = Number(/^m=audio (\d+)/m.exec(invite)[1]);
    calls.set(id, { port, startMs: performance.now() });
    latestOn.set(port, id);
    media.start(port);
    seen.answered++;
    seen.peak = Math.max(seen.peak, calls.size);
    onCall?.(invite, port, answeredMs);
  }

  function end(id, { port, startMs }) {
    calls.delete(id);
    if (latestOn.get(port) === id) media.stop(port);
    seen.ended++;
    seen.callSeconds += (performance.now() - startMs) / 1000;
  }

  sip.on("message", (bytes, peer) => {
    const text = bytes.toString();
    const id = /^Call-ID: *(.*)/im.exec(text)?.[1];
    const reply = (status, body = "") => {
      const copied = text.match(/^(?:Via|From|To|Call-ID|CSeq):.*/gim);
      const tagged = copied.map((line) => (/^To:(?!.*;tag=)/i.test(line) ? `${line};tag=far` : line));
      const own = [`Contact: <${uri}>`, ...(body ? ["Content-Type: application/sdp"] : [])];
      const lines = [`SIP/2.0 ${status}`, ...tagged, ...own, `Content-Length: ${body.length}`, "", body];
      const [message, sentMs] = [Buffer.from(lines.join("\r\n")), monotonicMs()];
      sip.send(message, peer.port, HOST);
      return sentMs;
    };
    if (text.startsWith("BYE ")) {
      if (calls.has(id)) end(id, calls.get(id));
      reply("200 OK");
    } else if (text.startsWith("INVITE ") && !calls.has(id) && refuses?.(calls.size)) {
      seen.refused++;
      reply("503 Service Unavailable");
    } else if (text.startsWith("INVITE ")) {
      reply("180 Ringing");
      const answeredMs = reply("200 OK", sdp);
      if (!calls.has(id)) answer(id, text, answeredMs);
    }
  });

  return { uri, seen, close: () => sip.close() };
}
