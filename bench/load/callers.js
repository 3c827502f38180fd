/** Runs SIPp or dialbench against a fresh far end, and measures the whole process. Linux only, for `/proc`. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import g711 from "alawmulaw";
import { encodeWav } from "#media/codecs/wav";
import { RATE } from "../../test/support/audio.js";
import { unusedPort } from "../../test/support/far-end.js";
import { LINES } from "./lines.js";
import { agentFrames, callerLoop, callerSpeech, callMs } from "./script.js";

const MAIN = fileURLToPath(import.meta.resolve("#src/cli/main"));
const SCENARIO = fileURLToPath(new URL("sipp.xml", import.meta.url));
const TICKS_PER_S = 100;
const LONGEST_RUN_MS = 1_800_000;

export async function sipp({ calls, concurrency, rate, turns }) {
  const local = ["-i", "127.0.0.1", "-mi", "127.0.0.1", "-ci", "127.0.0.1", "-p", await unusedPort()];
  const mediaPort = (await unusedPort()) & ~3;
  const load = ["-mp", mediaPort, "-m", calls, "-l", concurrency, "-r", rate, "-d", callMs(turns)];
  return measure({ line: "g711", turns }, { "turn.ulaw": g711.mulaw.encode(callerLoop()) }, (uri) => [
    ...["sipp", "-sf", SCENARIO, "-nostdin", ...local, ...load],
    uri.split("@")[1],
  ]);
}

export async function dialbench({ calls, concurrency, rate, turns, line, sample, threads, nodeOptions = [] }) {
  const load = ["--calls", calls, "--concurrency", concurrency, "--rate", rate, "--sample", sample];
  const steps = Array(turns).fill(["--play", "turn.wav"]).flat();
  const rest = ["--no-transcribe", "--http-port", 0, "--json", "--out", "out"];
  const result = await measure({ line, turns }, { "turn.wav": encodeWav([callerSpeech()], RATE) }, (uri) => [
    ...[process.execPath, ...nodeOptions, MAIN, "load", uri],
    ...[...load, ...steps, ...LINES[line].options, ...rest, ...(threads ? ["--media-threads", threads] : [])],
  ]);
  if (!result.stdout) throw new Error(`dialbench printed no summary:\n${result.stderr}`);
  return { ...result, summary: JSON.parse(result.stdout) };
}

async function measure({ line, turns }, files, commandFor) {
  const cwd = mkdtempSync(join(tmpdir(), "dialbench-bench-"));
  try {
    for (const [name, bytes] of Object.entries(files)) writeFileSync(join(cwd, name), bytes);
    const farEnd = await LINES[line].start(cwd, agentFrames(turns));
    const before = cpuSeconds();
    const [program, ...args] = commandFor(farEnd.uri).map(String);
    const ran = await watch(spawn(program, args, { cwd, timeout: LONGEST_RUN_MS }), farEnd.seen).catch((error) => ({
      error,
    }));
    const callers = cpuSeconds().children - before.children;
    const heard = await farEnd.close();
    if (ran.error) throw ran.error;
    const after = cpuSeconds();
    const perCallSecond = (seconds) => (seconds * 1e6) / farEnd.seen.callSeconds;
    return {
      ...ran,
      ...farEnd.seen,
      ...heard,
      records: recordsIn(cwd),
      cpuUs: perCallSecond(callers),
      farEndCpuUs: perCallSecond(after.own - before.own + after.children - before.children - callers),
    };
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}

async function watch(child, seen) {
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) child[name].on("data", (text) => (output[name] += text));
  const memory = [];
  const timer = setInterval(() => memory.push({ ended: seen.ended, ...megabytesOf(child.pid) }), 250);
  child.on("exit", () => clearInterval(timer));
  await once(child, "close").finally(() => clearInterval(timer));
  return { ...output, memory, peakMb: Math.max(...memory.map(({ peakMb }) => peakMb)) };
}

function recordsIn(folder) {
  return readdirSync(folder, { recursive: true }).flatMap((name) => {
    if (!/(record\.json|unsampled\.jsonl)$/.test(name)) return [];
    const text = readFileSync(join(folder, name), "utf8");
    return (name.endsWith("l") ? text.split("\n").filter(Boolean) : [text]).map((json) => JSON.parse(json));
  });
}

/** User and system time of this process, and of its children that have ended. */
function cpuSeconds() {
  const fields = readFileSync("/proc/self/stat", "utf8").split(") ")[1].split(" ");
  const [user, system, childUser, childSystem] = fields.slice(11, 15).map((ticks) => ticks / TICKS_PER_S);
  return { own: user + system, children: childUser + childSystem };
}

function megabytesOf(pid) {
  const status = readFileSync(`/proc/${pid}/status`, "utf8");
  const field = (name) => Number(new RegExp(`${name}:\\s*(\\d+)`).exec(status)?.[1] ?? 0) / 1024;
  return { nowMb: field("VmRSS"), peakMb: field("VmHWM") };
}
