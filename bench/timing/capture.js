/** The truth: when the kernel saw each packet, and where in those packets the speech lies. */
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { CODINGS, FRAME, RATE } from "./coding.js";

const LOOPBACK = process.platform === "darwin" ? "lo0" : "lo";
const LONGEST_S = 600;
/** Silence on the caller's side for this many frames ends one of its turns. */
const GAP_FRAMES = 50;
const LOUD = 2000;
const SEARCH = 640;

/** Resolves once tshark is listening, with a function that stops it and returns the packets. */
export async function capture(ports, file) {
  const filter = `udp and host 127.0.0.1 and (port ${ports.sip} or port ${ports.rtp})`;
  const options = ["-q", "-i", LOOPBACK, "-B", "64", "-f", filter, "-a", `duration:${LONGEST_S}`, "-w", file];
  const tshark = spawn("tshark", options, { stdio: ["ignore", "ignore", "pipe"] });
  const exited = once(tshark, "exit");
  let said = "";
  await new Promise((resolve, reject) => {
    tshark.stderr.on("data", (text) => {
      said += text;
      if (said.includes("Capture started")) resolve();
    });
    exited.then(() => reject(new Error(`tshark cannot capture on ${LOOPBACK}:\n${said}`)), reject);
  });
  return async () => {
    // The kernel hands packets over in batches.
    await sleep(500);
    tshark.kill("SIGINT");
    await exited;
    const fields = ["frame.time_relative", "udp.srcport", "udp.dstport", "udp.payload"].flatMap((name) => ["-e", name]);
    const asData = Object.values(ports).flatMap((port) => ["-d", `udp.port==${port},data`]);
    return execFileSync("tshark", ["-n", "-r", file, ...asData, "-T", "fields", ...fields], {
      maxBuffer: 2 ** 29,
      stdio: "pipe",
    })
      .toString()

      .split("\n")
      .filter(Boolean)
      .map((line) => line.split("\t"))
      .map(([seconds, from, to, hex]) => ({
        atMs: seconds * 1000,
        from: +from,
        to: +to,
        bytes: Buffer.from(hex, "hex"),
      }));
  };
}

/** Where each playing of the clip lies in the decoded audio: roughly by its level, then exactly by correlation. */
function positionsOf(clip, audio) {
  const isLoud = (sample) => Math.abs(sample) > LOUD;
  const lead = clip.findIndex(isLoud);
  const positions = [];
  for (let at = 0; at < audio.length; at++) {
    if (!isLoud(audio[at])) continue;
    let best = { score: -Infinity };
    for (let start = Math.max(0, at - lead - SEARCH); start <= at - lead + SEARCH; start++) {
      let score = 0;
      for (let n = Math.min(clip.length, audio.length - start) - 1; n >= 0; n--) score += clip[n] * audio[start + n];
      if (score > best.score) best = { score, start };
    }
    positions.push(best.start);
    at += clip.length + GAP_FRAMES * FRAME;
  }
  return positions;
}

/** A call's time to first audio and response latencies, by the definitions in docs/measurement.md. */
export function truthOf(call, packets, { ports, onsets, callerClip }) {
  const { ticks, delayMs, decode } = CODINGS[call.codec];
  const offsetMs = (position) => ((position % FRAME) * 1000) / RATE;
  const answer = packets.find(
    ({ from, bytes }) => from === ports.sip && bytes.includes("SIP/2.0 200") && bytes.includes(call.sipCallId),
  );
  const bye = packets.find(
    ({ to, bytes }) => to === ports.sip && bytes.includes("BYE sip") && bytes.includes(call.sipCallId),
  );
  const audio = packets.filter(
    ({ atMs, bytes }) =>
      atMs >= answer.atMs && atMs <= (bye?.atMs ?? Infinity) && (bytes[1] & 127) === call.payloadType,
  );

  const theirs = audio.filter(({ from, to }) => from === ports.rtp && to === call.callerPort);
  const startsMs = onsets.map((onset) => {
    const position = onset + (delayMs * RATE) / 1000;
    const packet = theirs.find(({ bytes }) => bytes.readUInt32BE(4) === Math.floor(position / FRAME) * ticks);
    return packet?.atMs + offsetMs(position);
  });

  const ours = audio.filter(({ from, to }) => from === call.callerPort && to === ports.rtp);
  const endsMs = positionsOf(callerClip.samples, decode(ours.map(({ bytes }) => bytes.subarray(12)))).map((start) => {
    const position = start + callerClip.last;
    return ours[Math.floor(position / FRAME)]?.atMs + offsetMs(position);
  });
  return {
    timeToFirstAudioMs: startsMs[0] - answer.atMs,
    responseLatenciesMs: startsMs.slice(1).map((startMs, turn) => startMs - endsMs[turn]),
  };
}
