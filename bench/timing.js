/**
 * How far dialbench's time to first audio and response latency are from a packet capture's, in milliseconds.
 * Usage: npm run bench:timing -- [--calls N] [--codec NAME]... [--condition NAME]... [--json]
 * Needs tshark with leave to capture on loopback, ffmpeg, and Debian's asterisk-core-sounds-en-wav.
 */
import { execFile, fork } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs, promisify } from "node:util";
import { encodeWav } from "#media/codecs/wav";
import { openSpeech } from "#src/providers/speech/open";
import { join16, prompts } from "../test/support/audio.js";
import { programs } from "../test/support/needs.js";
import { capture, truthOf } from "./timing/capture.js";
import { CODINGS, FRAME, RATE } from "./timing/coding.js";
import { ambience, END_OF_TURN_MS, programme, TURNS, utterances } from "./timing/programme.js";

const CLI = fileURLToPath(new URL("../dist/src/cli/main.js", import.meta.url));
const CONDITIONS = {
  clean: {},
  natural: { natural: true },
  ambience: { noisy: true },
  suppression: { suppress: true },
  busy: { busy: true },
  "natural-ambience": { natural: true, noisy: true },
};

const { values: options } = parseArgs({
  options: {
    calls: { type: "string", default: "20" },
    codec: { type: "string", multiple: true, default: Object.keys(CODINGS) },
    condition: { type: "string", multiple: true, default: Object.keys(CONDITIONS) },
    json: { type: "boolean" },
  },
});
const callCount = Number(options.calls);
const present = { ...programs("tshark", "ffmpeg"), ...prompts };
const problems = [
  ...Object.keys(present).flatMap((name) => (present[name] ? [] : `${name} is not installed`)),
  ...options.codec.flatMap((name) => (name in CODINGS ? [] : `--codec takes ${Object.keys(CODINGS).join(", ")}`)),
  ...options.condition.flatMap((name) =>
    name in CONDITIONS ? [] : `--condition takes ${Object.keys(CONDITIONS).join(", ")}`,
  ),
  ...(Number.isInteger(callCount) && callCount > 0 ? [] : ["--calls takes a whole number"]),
];
if (problems.length > 0) {
  console.error(problems.join("\n"));
  process.exit(2);
}

/** Has one recogniser for each core transcribe without a break. Resolves with a function that stops them. */
async function keepBusy(samples) {
  const engines = await Promise.all(Array.from({ length: availableParallelism() }, () => openSpeech({ stt: "local" })));
  let round = 0;
  // The recogniser remembers what it has heard, so the first sample differs each time.
  const transcribe = ({ recogniser }) =>
    recogniser.recognise({ samples: samples.with(0, round++), sampleRateHz: RATE });
  await Promise.all(engines.map(transcribe));
  let busy = true;
  const working = engines.map(async (engine) => {
    while (busy) await transcribe(engine);
    await engine.close();
  });
  return () => {
    busy = false;
    return Promise.all(working);
  };
}

/** One run of the command line, with all its calls at once. A failed call is a miss, not the end of the benchmark. */
async function dial(codec, sipPort, folder) {
  const words = [
    ...[CLI, "run", "timing.yaml", "--agent", `sip:${codec}@127.0.0.1:${sipPort}`, "--codec", codec, "--out", codec],
    ...["--repeat", callCount, "--concurrency", callCount, "--end-of-turn", END_OF_TURN_MS / 1000],
    ...["--reply-timeout", 5, "--max-duration", 30, "--late-events", 0, "--no-transcribe", "--json"],
  ];
  await promisify(execFile)(process.execPath, words.map(String), { cwd: folder }).catch((error) => {
    if (!existsSync(join(folder, codec, "calls"))) throw error;
  });
}

function encoded(codec, programmes) {
  const { encode, rtpmap, ticks } = CODINGS[codec];
  const payloads = encode(join16(...programmes.map(({ samples }) => samples), new Int16Array(FRAME)));
  const framesOf = ({ sent }) =>
    payloads.splice(0, sent.length).map((payload, frame) => (sent[frame] ? payload : null));
  return { rtpmap, ticks, programmes: programmes.map(framesOf) };
}

/** Places each codec's calls in turn, and returns each call's record beside the truth. */
async function measure({ natural, noisy, suppress, busy }, folder) {
  const clips = utterances(natural);
  const callerClip = clips.find(({ samples }) => samples.length > RATE * 0.7 && samples.length < RATE);
  const material = { clips, callerClip, suppress, background: noisy && ambience() };
  const programmes = Array.from({ length: callCount }, (_, index) => programme(index, material));
  const steps = Array(TURNS).fill({ play: "caller.wav" });
  const assertions = [{ id: "answers", metric: "timeToFirstAudioMs.max<5000" }];
  writeFileSync(join(folder, "caller.wav"), encodeWav([callerClip.samples], RATE));
  writeFileSync(join(folder, "timing.yaml"), JSON.stringify({ id: "timing", caller: { steps }, assertions }));

  const callee = fork(fileURLToPath(new URL("timing/callee.js", import.meta.url)), { serialization: "advanced" });
  const calls = [];
  let stopBusy;
  try {
    callee.send(Object.fromEntries(options.codec.map((codec) => [codec, encoded(codec, programmes)])));
    const [ports] = await once(callee, "message");
    callee.on("message", (call) => calls.push(call));
    if (busy) stopBusy = await keepBusy(programmes[0].samples.subarray(0, 5 * RATE));
    const stopCapture = await capture(ports, join(folder, "capture.pcapng"));
    const runs = [];
    for (const codec of options.codec) runs.push(...(await Promise.allSettled([dial(codec, ports.sip, folder)])));
    await stopBusy?.();
    const packets = await stopCapture();
    for (const run of runs) if (run.reason) throw run.reason;
    return calls.map((call) => ({
      codec: call.codec,
      record: JSON.parse(readFileSync(join(folder, call.codec, "calls", call.id, "record.json"))),
      truth: truthOf(call, packets, { ports, onsets: programmes[call.index].onsets, callerClip }),
    }));
  } finally {
    await stopBusy?.();
    callee.kill();
  }
}

/** Of the absolute errors. A miss is a figure that was due, and that the record or the capture does not give. */
function errorsOf(pairs, due) {
  const errors = pairs
    .map(([measured, truth]) => Math.abs((measured ?? Number.NaN) - truth))
    .filter(Number.isFinite)
    .sort((a, b) => a - b);
  const at = (share) => (errors.length > 0 ? Number(errors[Math.ceil(errors.length * share) - 1].toFixed(2)) : null);
  return { count: errors.length, p50: at(0.5), p95: at(0.95), max: at(1), misses: due - errors.length };
}

const results = { timeToFirstAudioMs: {}, responseLatencyMs: {} };
for (const condition of options.condition) {
  console.error(`${condition}: ${callCount * options.codec.length} calls`);
  const folder = mkdtempSync(join(tmpdir(), "dialbench-timing-"));
  const all = await measure(CONDITIONS[condition], folder).finally(() => rmSync(folder, { recursive: true }));
  for (const codec of options.codec) {
    const calls = all.filter((call) => call.codec === codec);
    const firsts = calls.map(({ record, truth }) => [record.metrics.timeToFirstAudioMs, truth.timeToFirstAudioMs]);
    const replies = calls.flatMap(({ record, truth }) =>
      truth.responseLatenciesMs.map((latencyMs, turn) => [record.metrics.responseLatenciesMs[turn], latencyMs]),
    );
    const disturbed = calls.filter(({ record }) => record.harness?.disturbed).length;
    results.timeToFirstAudioMs[`${condition} ${codec}`] = { ...errorsOf(firsts, callCount), disturbed };
    results.responseLatencyMs[`${condition} ${codec}`] = { ...errorsOf(replies, callCount * TURNS), disturbed };
  }
}

if (options.json) console.log(JSON.stringify(results, null, 2));
else {
  console.log("Error of time to first audio, in ms");
  console.table(results.timeToFirstAudioMs);
  console.log("Error of response latency, in ms");
  console.table(results.responseLatencyMs);
}
