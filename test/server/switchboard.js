/** A SIP agent that answers many calls at once, greets each, and then keeps it waiting until it is told to hang up. */
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import g711 from "alawmulaw";
import { join16, silence, voice } from "../support/audio.js";
import { headerOf, response, SDP } from "../support/sip-peer.js";

const GREETING = g711.mulaw.encode(join16(silence(200), voice(600), silence(4000)));

async function bound(t) {
  const socket = createSocket("udp4");
  await once(socket.bind(0, "127.0.0.1"), "listening");
  t.after(() => socket.close());
  return socket;
}

/** `onCall` is given each call once it has been greeted. `calls` holds them all, from their INVITE on. */
export async function switchboard(t, onCall) {
  const [sip, rtp] = [await bound(t), await bound(t)];
  const board = { uri: `sip:agent@127.0.0.1:${sip.address().port}`, calls: [], onCall };
  let closed = false;
  t.after(() => (closed = true));

  const portOf = ({ invite }) => Number(/^m=audio (\d+)/m.exec(invite)[1]);

  function sendFrame(call, frame) {
    const header = Buffer.from([0x80, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 7]);
    header.writeUInt16BE(call.packets, 2);
    header.writeUInt32BE(call.packets++ * 160, 4);
    const at = (frame * 160) % GREETING.length;
    rtp.send(Buffer.concat([header, GREETING.subarray(at, at + 160)]), portOf(call), "127.0.0.1");
  }

  /** Says the greeting once more. */
  async function speak(call) {
    for (let frame = 0; frame < 40 && !closed; frame++) {
      sendFrame(call, frame);
      await sleep(20);
    }
  }

  /** Only the caller's answer shows that a busy machine has heard the greeting, so it is repeated until then. */
  async function greet(call) {
    const port = portOf(call);
    let heard = false;
    const listen = (packet, from) => {
      heard ||= from.port === port && g711.mulaw.decode(packet.subarray(12)).some((sample) => sample > 500);
    };
    rtp.setMaxListeners(0).on("message", listen);
    for (let frame = 0; !heard && !call.over && !closed; frame++) {
      sendFrame(call, frame);
      await sleep(20);
    }
    rtp.off("message", listen);
    call.greeted = heard;
    if (heard && !call.over && !closed) await board.onCall?.(call);
  }

  sip.on("message", (bytes, peer) => {
    const text = bytes.toString();
    const send = (message) => closed || sip.send(message, peer.port, peer.address);
    const known = board.calls.find(({ invite }) => headerOf(invite, "Call-ID") === headerOf(text, "Call-ID"));
    if (text.startsWith("BYE ")) {
      known.over = true;
      send(response(text, "200 OK"));
    }
    if (!text.startsWith("INVITE ")) return;
    const lines = [`Contact: <${board.uri}>`, "Content-Type: application/sdp"];
    send(response(text, "200 OK", { lines, body: SDP.replace("4000", rtp.address().port) }));
    if (known) return;
    const call = {
      invite: text,
      id: headerOf(text, "X-Dialbench"),
      url: headerOf(text, "X-Dialbench-Url"),
      from: decodeURIComponent(/sip:([^@]*)@/.exec(headerOf(text, "From"))[1]),
      atMs: Date.now(),
      /** The other calls that were going on when this one came. */
      beside: board.calls.filter(({ over }) => !over),
      packets: 0,
      speak: () => speak(call),
      hangUp() {
        call.over = true;
        send(byeTo(text, sip.address().port));
      },
    };
    board.calls.push(call);
    void greet(call);
  });
  return board;
}

const byeTo = (invite, port) =>
  [
    `BYE ${/<(.*?)>/.exec(headerOf(invite, "Contact"))[1]} SIP/2.0`,
    `Via: SIP/2.0/UDP 127.0.0.1:${port};branch=z9hG4bK${headerOf(invite, "X-Dialbench")}`,
    `From: ${headerOf(invite, "To")};tag=far`,
    `To: ${headerOf(invite, "From")}`,
    `Call-ID: ${headerOf(invite, "Call-ID")}`,
    "CSeq: 1 BYE",
    "Content-Length: 0\r\n\r\n",
  ].join("\r\n");

export const report = (url, name, { headers, ...more } = {}) =>
  fetch(url, { method: "POST", headers, body: JSON.stringify({ type: "tool", name, ...more }) });

export async function booksATable(call) {
  await report(`${call.url}/events`, "book_table");
  call.hangUp();
}
