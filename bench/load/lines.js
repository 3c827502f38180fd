/** The kinds of line that are measured. Each has dialbench's options for it, and starts a far end for a call's frames. */
import { createRequire } from "node:module";
import g711 from "alawmulaw";
import { startFarEnd } from "./far-end.js";
import { startFarMedia } from "./far-media.js";
import { startFarSocket } from "./far-socket.js";
import { widened } from "./script.js";

const require = createRequire(import.meta.url);
const KEY = Buffer.alloc(30, 7);

export const LINES = {
  g711: { options: ["--codec", "PCMU"], start: overSip(["RTP/AVP 0"], pcmu) },
  srtp: {
    options: ["--codec", "PCMU", "--srtp"],
    start: overSip(["RTP/SAVP 0", `a=crypto:1 AES_CM_128_HMAC_SHA1_80 inline:${KEY.toString("base64")}`], srtp),
  },
  opus: { options: ["--codec", "opus"], start: overSip(["RTP/AVP 111", "a=rtpmap:111 opus/48000/2"], opus) },
  websocket: { options: [], start: (_folder, frames) => startFarSocket(frames) },
};

function rtp(payloadType, sequence, ticks, payload) {
  const header = Buffer.of(0x80, payloadType, sequence >> 8, sequence, 0, 0, 0, 0, 0, 0, 0, 1);
  header.writeUInt32BE(sequence * ticks, 4);
  return Buffer.concat([header, payload]);
}

function pcmu() {
  return (samples, n) => rtp(0, n, 160, g711.mulaw.encode(samples));
}

function srtp() {
  const { RtpHeader, SrtpSession } = require("werift-rtp");
  const [key, salt] = [KEY.subarray(0, 16), KEY.subarray(16)];
  const keys = { localMasterKey: key, localMasterSalt: salt, remoteMasterKey: key, remoteMasterSalt: salt };
  const session = new SrtpSession({ profile: 1, keys });
  return (samples, n) => {
    const plain = pcmu()(samples, n);
    return session.encrypt(plain.subarray(12), RtpHeader.deSerialize(plain));
  };
}

function opus() {
  const encoder = new (require("@discordjs/opus").OpusEncoder)(16_000, 1);
  encoder.setBitrate(32_000);
  return (samples, n) => rtp(111, n, 960, encoder.encode(Buffer.from(widened(samples, 2).buffer)));
}

function overSip(offer, createPacker) {
  return async (folder, frames) => {
    const pack = createPacker();
    const tape = frames.map(({ samples, isOnset }, n) => ({ bytes: pack(samples, n), isOnset }));
    const media = await startFarMedia(folder, tape);
    const answers = [];
    const onCall = (invite, port, atMs) => answers.push({ id: /^X-Dialbench: *(\w+)/im.exec(invite)?.[1], port, atMs });
    const { uri, seen, close } = await startFarEnd(media, { offer, onCall });
    return {
      uri,
      seen,
      async close() {
        close();
        const { onsets, ...heard } = await media.close();
        return { ...heard, truth: truthOf(answers, onsets) };
      },
    };
  };
}

/** By call id. An onset belongs to the latest call that was answered on its port. */
function truthOf(answers, onsets) {
  const truth = new Map();
  const latestOn = new Map();
  for (const { id, port, atMs, waitMs } of [...answers, ...onsets].sort((a, b) => a.atMs - b.atMs)) {
    const call = latestOn.get(port);
    if (waitMs === undefined) latestOn.set(port, { id, atMs });
    else if (truth.has(call.id)) truth.get(call.id).repliesMs.push(waitMs);
    else truth.set(call.id, { firstAudioMs: atMs - call.atMs, repliesMs: [] });
  }
  return truth;
}
