/**
 * What a second of call costs dialbench and SIPp, and how evenly their packets arrive, against one far end on loopback.
 * Usage: npm run bench:load -- [--calls N] [--line KIND] [--sample SHARE] [--threads N] [--most] [--soak CALLS]
 * Needs Linux, a C compiler and SIPp (Debian's sip-tester).
 */
import { availableParallelism, cpus } from "node:os";
import { parseArgs } from "node:util";
import { quantile } from "d3-array";
import { dialbench, sipp } from "./load/callers.js";
import { LINES } from "./load/lines.js";
import { callMs } from "./load/script.js";

const TARGET = { pacingMs: 3, firstAudioMs: 2, cpuRatio: 2, megabytes: 600 };
/** Every call is dialled within `rampS`, so that all of them are up together for much of their length. */
const FULL = { turns: 8, rampS: 15 };
const SOAK_AT_ONCE = 250;

const { values: options } = parseArgs({
  options: {
    calls: { type: "string", default: "1000" },
    line: { type: "string", default: "g711" },
    sample: { type: "string", default: "0.1" },
    threads: { type: "string" },
    most: { type: "boolean" },
    steps: { type: "string", default: "5" },
    soak: { type: "string" },
  },
});
const { line, sample, threads } = options;
if (!LINES[line]) throw new Error(`--line must be one of ${Object.keys(LINES).join(", ")}`);

const allAtOnce = (calls, { turns, rampS }) => ({
  ...{ line, sample, threads, turns },
  ...{ calls, concurrency: calls, rate: Math.ceil(calls / rampS) },
});

/** How far dialbench's figures are from the far end's. */
function errorsOf({ records, truth }) {
  const errors = (pairsOf) =>
    records
      .flatMap(({ id, metrics }) => (truth.has(id) ? pairsOf(metrics, truth.get(id)) : []))
      .flatMap(([ours, theirs]) => (ours === null ? [] : Math.abs(ours - theirs)));
  const spread = (values) => ({ p50: quantile(values, 0.5), p99: quantile(values, 0.99), max: quantile(values, 1) });
  return {
    firstAudioMs: spread(errors((ours, { firstAudioMs }) => [[ours.timeToFirstAudioMs, firstAudioMs]])),
    replyMs: spread(errors((ours, { repliesMs }) => ours.responseLatenciesMs.map((ms, n) => [ms, repliesMs[n]]))),
  };
}

/** The far end of a WebSocket has no kernel's time for a frame, so there it is the median of the calls' own p99. */
const pacingOf = ({ pacingMs, records }) =>
  pacingMs?.p99 ?? quantile(records, 0.5, ({ harness }) => harness?.pacingErrorMs?.p99);

/** A call counts only if it ran to its end, and dialbench timed the greeting and every reply. */
function faultsOf(run, { calls, turns }) {
  const { summary, ended, peak, lost } = run;
  const timed = summary.timeToFirstAudioMs.count + summary.responseLatencyMs.count;
  const unheard = run.records.reduce((sum, { packets }) => sum + (packets?.lost ?? 0), 0);
  return [
    Math.min(ended, summary.calls.passed) < calls && `${calls - Math.min(ended, summary.calls.passed)} calls lost`,
    peak < calls && `only ${peak} at once`,
    timed !== calls * (turns + 1) && `${timed} of ${calls * (turns + 1)} turns timed`,
    lost + unheard > 0 && `${lost + unheard} packets lost`,
    pacingOf(run) > TARGET.pacingMs && "a p99 pacing error over 3 ms",
  ].filter(Boolean);
}

const rowOf = (run) => ({
  "at once": run.peak,
  ended: run.ended,
  "packets lost": run.lost,
  "pacing p50 ms": +run.pacingMs.p50.toFixed(2),
  "p99 ms": +run.pacingMs.p99.toFixed(2),
  "max ms": +run.pacingMs.max.toFixed(1),
  "CPU µs/s": Math.round(run.cpuUs),
  "far end µs/s": Math.round(run.farEndCpuUs),
  "peak MB": Math.round(run.peakMb),
});

const inMs = (spread) =>
  Object.entries(spread)
    .map(([name, ms]) => `${name} ${ms?.toFixed(2)} ms`)
    .join(", ");

async function compare(calls) {
  if (line !== "g711") throw new Error("SIPp is compared on g711 only: add --most or --soak");
  const load = allAtOnce(calls, FULL);
  console.log(`${calls} calls of ${callMs(FULL.turns) / 1000} s, from SIPp and dialbench in turn`);
  const theirs = await sipp(load);
  if (theirs.ended < calls) throw new Error(`SIPp ended only ${theirs.ended} calls:\n${theirs.stderr}`);
  const ours = await dialbench(load);
  console.table({ SIPp: rowOf(theirs), dialbench: rowOf(ours) });
  const ratio = ours.cpuUs / theirs.cpuUs;
  const { firstAudioMs, replyMs } = errorsOf(ours);
  console.log(`On its ${ours.records[0].harness.engine} engine, dialbench took ${ratio.toFixed(2)} times SIPp's CPU.`);
  console.log(`Error in the time to first audio: ${inMs(firstAudioMs)}. In the response latency: ${inMs(replyMs)}.`);
  const missed = [
    ...faultsOf(ours, load),
    !(firstAudioMs.p99 <= TARGET.firstAudioMs) && `first audio more than ${TARGET.firstAudioMs} ms out`,
    ratio > TARGET.cpuRatio && `more than ${TARGET.cpuRatio} times SIPp's CPU`,
    ours.peakMb > TARGET.megabytes && `over ${TARGET.megabytes} MB`,
  ].filter(Boolean);
  console.log(missed.length > 0 ? `Targets missed: ${missed.join("; ")}.` : "Every target was met.");
}

/** Goes up by half until a number fails, and then halves the gap. */
async function findMost(first) {
  let [held, failed] = [0, Infinity];
  for (let step = 0, calls = first; step < Number(options.steps); step++) {
    const load = allAtOnce(calls, FULL);
    const run = await dialbench(load);
    const faults = faultsOf(run, load);
    const errors = inMs({ pacing: pacingOf(run), "first audio": errorsOf(run).firstAudioMs.p99 });
    const cost = `${Math.round(run.cpuUs)} µs/s, ${Math.round(run.peakMb)} MB`;
    console.log(`${calls} calls: ${faults.join("; ") || "held"}. Errors at p99: ${errors}. ${cost}.`);
    if (faults.length > 0) failed = calls;
    else held = calls;
    calls = Math.round(failed === Infinity ? calls * 1.5 : (held + failed) / 2);
  }
  console.log(held > 0 ? `The most calls that held: ${held}.` : "None of these held.");
}

/** Calls that only hear the greeting, so that many come and go. */
async function soak(calls) {
  const load = { calls, concurrency: SOAK_AT_ONCE, rate: 100, turns: 0, line, sample, threads };
  const { memory, summary, peakMb } = await dialbench(load);
  const tenths = Array.from({ length: 10 }, (_, tenth) => {
    const within = memory.filter(({ ended }) => ended > 0 && Math.floor((ended * 10) / calls) === tenth);
    const sizes = within.map(({ nowMb }) => nowMb).sort((a, b) => a - b);
    return Math.round(sizes[sizes.length >> 1]);
  });
  console.log(`${summary.calls.passed} of ${calls} calls passed, ${SOAK_AT_ONCE} at once.`);
  console.log("They ended:", summary.endings, `${summary.timeToFirstAudioMs.count} were timed.`);
  console.log(`Median MB in each tenth of them: ${tenths.join(" ")}. Peak, with the summary: ${Math.round(peakMb)}.`);
}

console.log(`${availableParallelism()} cores of ${cpus()[0]?.model}, Node ${process.version}`);
if (options.soak) await soak(Number(options.soak));
else await (options.most ? findMost : compare)(Number(options.calls));
