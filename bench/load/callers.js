/** Runs SIPp, a bare Node loop or dialbench against a fresh far end, and measures the whole process. Linux only, for `/proc`. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import g711 from "alawmulaw";
import { encodeWav } from "#media/codecs/wav";
import { join16, RATE, silence, voice } from "../../test/support/audio.js";
import { unusedPort } from "../../test/support/far-end.js";
import { startFarEnd } from "./far-end.js";
import { startFarMedia } from "./far-media.js";

const MAIN = fileURLToPath(import.meta.resolve("#src/cli/main"));
const BARE = fileURLToPath(new URL("bare.js", import.meta.url));
const SCENARIO = fileURLToPath(new URL("sipp.xml", import.meta.url));
const BARE_S = 20;
const TICKS_PER_S = 100;
const LONGEST_RUN_MS = 1_800_000;

const SCRIPT = { greetMs: 200, agentMs: 2000, endOfTurnMs: 1500, callerMs: 3000, replyMs: 600 };
const { greetMs, agentMs, endOfTurnMs, callerMs, replyMs } = SCRIPT;
const TURN_MS = callerMs + replyMs + agentMs + endOfTurnMs;
export const callMs = (turns) => greetMs + agentMs + endOfTurnMs + turns * TURN_MS;

export async function sipp({ calls, concurrency, rate, turns }) {
  const turn = join16(silence(agentMs + endOfTurnMs), voice(callerMs), silence(replyMs));
  const local = ["-i", "127.0.0.1", "-mi", "127.0.0.1", "-ci", "127.0.0.1", "-p", await unusedPort()];
  const mediaPort = (await unusedPort()) & ~3;
  const load = ["-mp", mediaPort, "-m", calls, "-l", concurrency, "-r", rate, "-d", callMs(turns)];
  return measure({ "turn.ulaw": g711.mulaw.encode(turn) }, "sipp", ({ uri }) => [
    ...["-sf", SCENARIO, "-nostdin", ...local, ...load],
    uri.split("@")[1],
  ]);
}

/** It has no SIP, so its calls are started here. */
export async function bareNode({ calls }) {
  const argsFor = ({ mediaPort }) => [BARE, mediaPort, calls, BARE_S];
  const run = await measure({}, process.execPath, argsFor, (child, media, seen) => {
    createInterface(child.stdout).on("line", media.start);
    Object.assign(seen, { peak: calls, ended: calls, callSeconds: calls * BARE_S });
  });
  if (run.code !== 0) throw new Error(`the bare loop failed:\n${run.stderr}`);
  return run;
}

export async function dialbench({ calls, concurrency, rate, turns, sample, threads, nodeOptions = [] }) {
  const load = ["--calls", calls, "--concurrency", concurrency, "--rate", rate, "--sample", sample];
  const steps = Array(turns).fill(["--play", "turn.wav"]).flat();
  const rest = [
    "--codec",
    "PCMU",
    "--no-transcribe",
    "--http-port",
    0,
    "--json",
    ...(threads ? ["--media-threads", threads] : []),
  ];
  const result = await measure({ "turn.wav": encodeWav([voice(callerMs)], RATE) }, process.execPath, ({ uri }) => [
    ...[...nodeOptions, MAIN, "load", uri],
    ...[...load, ...steps, ...rest],
  ]);
  if (!result.stdout) throw new Error(`dialbench printed no summary:\n${result.stderr}`);
  return { ...result, summary: JSON.parse(result.stdout) };
}

async function measure(files, program, argsFor, onStart) {
  const cwd = mkdtempSync(join(tmpdir(), "dialbench-bench-"));
  for (const [name, bytes] of Object.entries(files)) writeFileSync(join(cwd, name), bytes);
  const media = await startFarMedia(cwd, { speech: voice(agentMs), greetMs, replyMs });
  const farEnd = await startFarEnd(media);
  const before = cpuSeconds();
  const args = argsFor({ uri: farEnd.uri, mediaPort: media.port });
  const child = spawn(program, args.map(String), { cwd, timeout: LONGEST_RUN_MS });
  onStart?.(child, media, farEnd.seen);
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) child[name].on("data", (text) => (output[name] += text));
  const memory = [];
  const watch = setInterval(() => memory.push({ ended: farEnd.seen.ended, ...megabytesOf(child.pid) }), 250);
  child.on("exit", () => clearInterval(watch));
  const [code] = await once(child, "close").finally(() => {
    clearInterval(watch);
    farEnd.close();
    rmSync(cwd, { recursive: true, force: true });
  });
  const callers = cpuSeconds().children - before.children;
  const heard = await media.close();
  const after = cpuSeconds();
  const perCallSecond = (seconds) => (seconds * 1e6) / farEnd.seen.callSeconds;
  return {
    code,
    ...output,
    ...farEnd.seen,
    ...heard,
    cpuUs: perCallSecond(callers),
    farEndCpuUs: perCallSecond(after.own - before.own + after.children - before.children - callers),
    memory,
    peakMb: Math.max(...memory.map(({ peakMb }) => peakMb)),
  };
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
