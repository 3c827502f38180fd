/**
 * A bare SIP callee in a process of its own, with none of dialbench's code. It answers each call with the next
 * programme for the codec dialled, and listens to nothing. Its parent sends the programmes and is told of each call.
 */
import { createSocket } from "node:dgram";
import { once } from "node:events";

const HOST = "127.0.0.1";
const COMFORT_NOISE = 13;
/** Calls that were dialled together are answered one by one, as an agent that has to start for each would. */
const RING_MS = 1000;
const RING_STEP_MS = 53;

const [sip, rtp, rtcp] = await Promise.all(
  [0, 1, 2].map(async () => {
    // The parent's addresses are literal, and looking them up would put off each packet.
    const socket = createSocket({ type: "udp4", lookup: (address, _options, found) => found(null, address, 4) });
    const listening = once(socket, "listening");
    socket.bind(0, HOST);
    await listening;
    return socket;
  }),
);
const portOf = (socket) => socket.address().port;
process.on("disconnect", () => process.exit());
const [codecs] = await once(process, "message");
const calls = new Map();

function respond(request, to, status, sdp = "") {
  const echoed = request.split("\r\n").filter((line) => /^(Via|From|To|Call-ID|CSeq):/i.test(line));
  const headers = [
    ...echoed.map((line) => (/^To:/i.test(line) && !line.includes("tag=") ? `${line};tag=callee` : line)),
    `Contact: <sip:callee@${HOST}:${portOf(sip)}>`,
    ...(sdp ? ["Content-Type: application/sdp"] : []),
    `Content-Length: ${sdp.length}`,
  ];
  sip.send([`SIP/2.0 ${status}`, ...headers, "", sdp].join("\r\n"), to.port, to.address);
}

/** A packet's timestamp is its frame's number times `ticks`, which is how the capture is matched to the programme. */
function play(call, payloads, ticks) {
  const startMs = performance.now();
  let sequence = 0;
  const send = (frame) => {
    if (call.ended || frame >= payloads.length) return;
    const [payload, previous] = [payloads[frame], payloads[frame - 1]];
    if (payload || (previous && ticks === 160)) {
      const header = Buffer.alloc(12);
      header.writeUInt16BE(0x8000 | (previous ? 0 : 0x80) | (payload ? call.payloadType : COMFORT_NOISE));
      header.writeUInt16BE(sequence++, 2);
      header.writeUInt32BE(frame * ticks, 4);
      header.writeUInt32BE(call.callerPort, 8);
      rtp.send([header, payload ?? Buffer.of(70)], call.callerPort, HOST);
    }
    setTimeout(send, Math.max(0, startMs + (frame + 1) * 20 - performance.now()), frame + 1);
  };
  send(0);
}

function answer(invite, from, sipCallId) {
  const codec = invite.match(/^INVITE sip:(\w+)@/)[1];
  const { rtpmap, ticks, programmes } = codecs[codec];
  const call = {
    sipCallId,
    codec,
    id: invite.match(/^X-Dialbench: *(\S+)/im)[1],
    index: [...calls.values()].filter((other) => other.codec === codec).length,
    callerPort: Number(invite.match(/^m=audio (\d+)/m)[1]),
    payloadType: Number(invite.match(new RegExp(`^a=rtpmap:(\\d+) ${rtpmap}`, "im"))[1]),
  };
  call.sdp = [
    ...["v=0", `o=- 1 1 IN IP4 ${HOST}`, "s=-", `c=IN IP4 ${HOST}`, "t=0 0"],
    `m=audio ${portOf(rtp)} RTP/AVP ${call.payloadType}`,
    `a=rtpmap:${call.payloadType} ${rtpmap}`,
    `a=rtcp:${portOf(rtcp)}`,
    "",
  ].join("\r\n");
  calls.set(sipCallId, call);
  process.send(call);
  respond(invite, from, "180 Ringing");
  setTimeout(
    () => {
      call.answered = true;
      respond(invite, from, "200 OK", call.sdp);
      play(call, programmes[call.index], ticks);
    },
    RING_MS + call.index * RING_STEP_MS,
  );
}

sip.on("message", (datagram, from) => {
  const request = datagram.toString();
  const sipCallId = request.match(/^Call-ID: *(\S+)/im)?.[1];
  const call = calls.get(sipCallId);
  if (request.startsWith("INVITE")) {
    if (!call) answer(request, from, sipCallId);
    else if (call.answered) respond(request, from, "200 OK", call.sdp);
  } else if (request.startsWith("BYE") && call) {
    call.ended = true;
    respond(request, from, "200 OK");
  }
});
process.send({ sip: portOf(sip), rtp: portOf(rtp) });
