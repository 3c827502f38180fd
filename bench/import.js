/**
 * How fast captures are imported without transcription, and in how much memory, as they grow.
 * Usage: node bench/import.js [--at-once CALLS] [MB...].
 * Needs asterisk-core-sounds-en-wav, and room for 2.5 times the largest.
 */
import { spawnSync } from "node:child_process";
import { closeSync, mkdtempSync, openSync, readFileSync, rmSync, statSync, writeSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { call, EPOCH_MS, ethernet, inOrder, ipPackets, pcapHeader, pcapRecord } from "../test/import/captures.js";
import { mix, noise, PROMPTS, RATE, readSamples, silence, wavsIn } from "../test/support/audio.js";

const MAIN = fileURLToPath(import.meta.resolve("#src/cli/main"));
const REPORT_USAGE = `data:text/javascript,process.on("exit", () => console.error(JSON.stringify(process.resourceUsage())))`;
const CALL_MS = 60_000;
const BYTES_PER_CALL = 1.383e6;
/** In a pcap record of an Ethernet frame with IPv4. */
const PORTS_AT = 16 + 14 + 20;
const { values, positionals } = parseArgs({
  options: { "at-once": { type: "string", default: "50" } },
  allowPositionals: true,
});
const atOnce = Number(values["at-once"]);
const sizesMb = positionals.length > 0 ? positionals.map(Number) : [100, 1000];

/** Recorded prompts, taken in turn by the two sides, over a faint hiss. */
function conversation() {
  const sides = [silence(CALL_MS), silence(CALL_MS)];
  const clips = wavsIn(PROMPTS)
    .map(readSamples)
    .filter(({ length }) => length > 2 * RATE && length < 6 * RATE);
  for (let [turn, at] = [0, RATE / 2]; at + clips[turn].length < sides[0].length; at += clips[turn++].length + RATE) {
    sides[turn % 2].set(clips[turn], at);
  }
  const [agent, caller] = sides.map((samples, side) => mix(samples, noise(CALL_MS, 20, side + 1)));
  return { agent, caller };
}

const template = call({ speech: conversation() });
const recordOf = (datagram) => ({ ...datagram, record: pcapRecord(datagram.atMs, ethernet(ipPackets(datagram)[0])) });
const media = inOrder([...template.fromAgent, ...template.fromCaller]).map(recordOf);

/** Building each packet afresh would take as long as the import does. */
function moved({ atMs, from, to, record: original }, startMs, shift) {
  const record = Buffer.from(original);
  const micros = Math.round((EPOCH_MS + startMs + atMs) * 1000);
  record.writeUInt32BE(Math.floor(micros / 1e6), 0);
  record.writeUInt32BE(micros % 1e6, 4);
  record.writeUInt16BE(from.port + shift, PORTS_AT);
  record.writeUInt16BE(to.port + shift, PORTS_AT + 2);
  return { atMs: startMs + atMs, record };
}

/** Each call has ports of its own, and the same audio. */
function* packetsOf(index, startMs) {
  const shift = 4 * (index % 15_000);
  const { setUp, bye } = call({
    id: `call-${index}`,
    startMs,
    port: 4000 + shift,
    speech: { agent: silence(0), caller: silence(0) },
  });
  yield* setUp.map(recordOf);
  for (const packet of media) yield moved(packet, startMs, shift);
  for (const message of bye) yield recordOf({ ...message, atMs: message.atMs + CALL_MS });
}

function writeCapture(path, calls, apartMs) {
  const file = openSync(path, "w");
  writeSync(file, pcapHeader());
  let pending = Array.from({ length: calls }, (_, index) => packetsOf(index, index * apartMs)).map((packets) => ({
    packets,
    next: packets.next().value,
  }));
  for (let untilMs = 0; pending.length > 0; untilMs += 200) {
    const due = [];
    for (const each of pending)
      for (; each.next?.atMs < untilMs; each.next = each.packets.next().value) due.push(each.next);
    writeSync(file, Buffer.concat(inOrder(due).map((each) => each.record)));
    pending = pending.filter(({ next }) => next);
  }
  closeSync(file);
}

function measure(megabytes) {
  const calls = Math.ceil((megabytes * 1e6) / BYTES_PER_CALL);
  const folder = mkdtempSync(join(tmpdir(), "dialbench-bench-"));
  try {
    const [path, out] = [join(folder, "calls.pcap"), join(folder, "run")];
    writeCapture(path, calls, CALL_MS / atOnce);
    const startMs = performance.now();
    const args = ["--import", REPORT_USAGE, MAIN, "import", path, "--out", out, "--no-transcribe"];
    const { status, stderr } = spawnSync(process.execPath, args, { encoding: "utf8" });
    const wallMs = performance.now() - startMs;
    if (status !== 0) throw new Error(`the import failed:\n${stderr}`);
    const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(stderr.trim().split("\n").at(-1));
    const cpuMs = (userCPUTime + systemCPUTime) / 1000;
    const { summary } = JSON.parse(readFileSync(join(out, "run.json"), "utf8"));
    return {
      MB: Math.round(statSync(path).size / 1e6),
      "calls at once": Math.min(calls, atOnce),
      calls: `${summary.calls.answered} of ${calls}`,
      latencies: summary.responseLatencyMs.count,
      "wall (s)": +(wallMs / 1000).toFixed(1),
      "CPU (s)": +(cpuMs / 1000).toFixed(1),
      "x real time, wall": Math.round((calls * CALL_MS) / wallMs),
      "x real time, CPU": Math.round((calls * CALL_MS) / cpuMs),
      "peak memory (MB)": Math.round(maxRSS / 1000),
    };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

const rows = sizesMb.map(measure);
const [{ "peak memory (MB)": firstMb }] = rows;
console.log(
  `${cpus().length} cores of ${cpus()[0].model}, Node ${process.version}. Real time is all calls' lengths together.`,
);
console.table(rows.map((row) => ({ ...row, "of the first": +(row["peak memory (MB)"] / firstMb).toFixed(2) })));
