/**
 * What a second of call costs dialbench and SIPp, and how evenly their packets arrive, against one far end on loopback.
 * Usage: npm run bench:load -- [--calls N] [--sample SHARE] [--threads N] [--most] [--soak CALLS]
 * Needs Linux, a C compiler and SIPp (Debian's sip-tester).
 */
import { availableParallelism, cpus } from "node:os";
import { parseArgs } from "node:util";
import { bareNode, callMs, dialbench, sipp } from "./load/callers.js";

const TARGET = { pacingMs: 3, cpuRatio: 4, megabytes: 1024 };
const TURNS = 6;
/** Every call is dialled within this time, so that all of them are up together for most of their length. */
const RAMP_S = 15;
const SOAK_AT_ONCE = 250;
const SEARCH_STEPS = 5;

const { values: options } = parseArgs({
  options: {
    calls: { type: "string", default: "1000" },
    sample: { type: "string", default: "0.1" },
    threads: { type: "string" },
    most: { type: "boolean" },
    soak: { type: "string" },
  },
});

const allAtOnce = (calls, turns) => ({
  calls,
  concurrency: calls,
  rate: Math.ceil(calls / RAMP_S),
  turns,
  sample: options.sample,
  threads: options.threads,
});

/** A call counts only if it ran to its end, and dialbench timed the greeting and every reply. */
function faultsOf({ summary, ended, peak, lost, pacingMs }, { calls, turns }) {
  const timed = summary.timeToFirstAudioMs.count + summary.responseLatencyMs.count;
  return [
    Math.min(ended, summary.calls.passed) < calls && `${calls - Math.min(ended, summary.calls.passed)} calls lost`,
    peak < calls && `only ${peak} at once`,
    timed !== calls * (turns + 1) && `${timed} of ${calls * (turns + 1)} turns timed`,
    lost > 0 && `${lost} packets lost`,
    pacingMs.p99 > TARGET.pacingMs && `p99 pacing error ${pacingMs.p99.toFixed(1)} ms`,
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

async function compare(calls) {
  const load = allAtOnce(calls, TURNS);
  console.log(`${calls} calls of ${callMs(TURNS) / 1000} s, from SIPp, a bare Node loop and dialbench in turn`);
  const theirs = await sipp(load);
  if (theirs.ended < calls) throw new Error(`SIPp ended only ${theirs.ended} calls:\n${theirs.stderr}`);
  const bare = await bareNode(load);
  const ours = await dialbench(load);
  console.table({ SIPp: rowOf(theirs), "bare Node": rowOf(bare), dialbench: rowOf(ours) });
  const ratio = ours.cpuUs / theirs.cpuUs;
  const { p50, p99 } = ours.summary.responseLatencyMs;
  console.log(`dialbench took ${ratio.toFixed(2)} times SIPp's CPU for each second of call.`);
  console.log(`Its p99 pacing error was ${(ours.pacingMs.p99 / theirs.pacingMs.p99).toFixed(2)} times SIPp's.`);
  console.log(`It timed replies that were sent after 600 to 620 ms at p50 ${p50} ms and p99 ${p99} ms.`);
  console.log(`The bare loop took ${(bare.cpuUs / theirs.cpuUs).toFixed(2)} times SIPp's CPU.`);
  const missed = [
    ...faultsOf(ours, load),
    ratio > TARGET.cpuRatio && `more than ${TARGET.cpuRatio} times SIPp's CPU`,
    ours.peakMb > TARGET.megabytes && `over ${TARGET.megabytes} MB`,
  ].filter(Boolean);
  console.log(missed.length > 0 ? `Targets missed: ${missed.join("; ")}.` : "Every target was met.");
}

/** Goes up by half until a number fails, and then halves the gap. */
async function findMost(first) {
  let [held, failed] = [0, Infinity];
  for (let step = 0, calls = first; step < SEARCH_STEPS; step++) {
    const load = allAtOnce(calls, 4);
    const run = await dialbench(load);
    const faults = faultsOf(run, load);
    console.log(`${calls} calls: ${faults.join("; ") || `held, with a p99 of ${run.pacingMs.p99.toFixed(1)} ms`}`);
    if (faults.length > 0) failed = calls;
    else held = calls;
    calls = Math.round(failed === Infinity ? calls * 1.5 : (held + failed) / 2);
  }
  console.log(held > 0 ? `The most calls that held: ${held}.` : "None of these held.");
}

/** Calls that only hear the greeting, so that many come and go. */
async function soak(calls) {
  const load = { calls, concurrency: SOAK_AT_ONCE, rate: 100, turns: 0, sample: options.sample };
  const { memory, summary, peakMb } = await dialbench(load);
  const tenths = Array.from({ length: 10 }, (_, tenth) => {
    const within = memory.filter(({ ended }) => ended > 0 && Math.floor((ended * 10) / calls) === tenth);
    const sizes = within.map(({ nowMb }) => nowMb).sort((a, b) => a - b);
    return Math.round(sizes[sizes.length >> 1]);
  });
  console.log(`${summary.calls.passed} of ${calls} calls passed, ${SOAK_AT_ONCE} at once.`);
  console.log("They ended:", summary.endings);
  console.log(`Median MB in each tenth of them: ${tenths.join(" ")}. Peak, with the summary: ${Math.round(peakMb)}.`);
}

console.log(`${availableParallelism()} cores of ${cpus()[0]?.model}, Node ${process.version}`);
if (options.soak) await soak(Number(options.soak));
else await (options.most ? findMost : compare)(Number(options.calls));
