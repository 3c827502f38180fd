/** What the kernel saw of a call, read with tshark. */
import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import g711 from "alawmulaw";
import { folderWith, startProgram } from "./cli.js";
import { exactly, soundsIn } from "./timing.js";

/** Captures what passes these loopback ports, each a number or a range such as "4000-4009". `stop()` gives the file. */
export async function startCapture(t, ports) {
  const path = join(folderWith(t), "capture.pcapng");
  const filter = ports.map((port) => `udp portrange ${port}`).join(" or ");
  const capture = startProgram(t, "dumpcap", ["-i", "lo", "-f", filter, "-a", "duration:120", "-w", path]);
  await capture.printed(/File: /);
  return {
    async stop() {
      capture.child.kill("SIGINT");
      await capture.ended;
      return path;
    },
  };
}

export async function tshark(path, ...args) {
  return (await promisify(execFile)("tshark", ["-r", path, ...args], { maxBuffer: 2 ** 26 })).stdout.trim();
}

async function datagramsIn(path) {
  const fields = ["frame.time_relative", "udp.srcport", "udp.dstport", "udp.payload"].flatMap((name) => ["-e", name]);
  return (await tshark(path, "-T", "fields", ...fields)).split("\n").map((row) => {
    const [seconds, from, to, hex] = row.split("\t");
    return { atMs: seconds * 1000, from: Number(from), to: Number(to), bytes: Buffer.from(hex, "hex") };
  });
}

/** RFC 3550 6.4.1: from a sender report of ours to the report that names it, less the delay that the latter owns to. */
function roundTripsIn(sent, received) {
  return received.flatMap(({ atMs, bytes }) => {
    const block = bytes.subarray(bytes[1] === 200 ? 28 : 8);
    const hasBlock = (bytes[0] & 0x1f) > 0;
    const named = hasBlock && sent.find((ours) => ours.bytes.readUInt32BE(10) === block.readUInt32BE(16));
    return named ? atMs - named.atMs - (block.readUInt32BE(20) * 1000) / 65_536 : [];
  });
}

/** The capture as a witness for timing.js, of dialbench's one call to `sipPort`, in PCMU with SIP over UDP. */
export async function witnessIn(path, sipPort) {
  const datagrams = await datagramsIn(path);
  const sip = (start) =>
    datagrams.find(({ from, to, bytes }) => [from, to].includes(sipPort) && bytes.toString().startsWith(start));
  const port = Number(/^m=audio (\d+)/m.exec(sip("INVITE").bytes)[1]);
  const on = (side, port) => datagrams.filter((datagram) => datagram[side] === port);
  const sounds = (side) =>
    soundsIn(
      on(side, port)
        .filter(({ bytes }) => (bytes[1] & 0x7f) === 0)
        .map(({ atMs, bytes }) => ({ at: exactly(atMs), samples: g711.mulaw.decode(bytes.subarray(12)) })),
    );
  return {
    // dialbench read the 200 before it sent the ACK.
    answer: { from: sip("SIP/2.0 200").atMs, to: sip("ACK").atMs },
    caller: sounds("from"),
    agent: sounds("to"),
    roundTripsMs: roundTripsIn(on("from", port + 1), on("to", port + 1)),
  };
}
