/** Asks the scheduler to run the calling thread on time. A refusal, or another system, leaves the thread as it was. */
import { getPriority } from "node:os";
import { libc, whyNoSystemCalls } from "./libc.js";

const SCHED_SETATTR = process.arch === "arm64" ? 274 : 314;
const KEEP_POLICY = 8;
/** `sched_attr`, in 32-bit words. */
const ATTRIBUTES = { words: 12, size: 0, flags: 2, nice: 4, runtime: 6 };
const SHORTEST_SLICE_NS = 100_000;
const NICE_STEPS = 15;
const MAX_CORES = 1024;

/** A short time slice lets it run as soon as it wakes, from Linux 6.12 on. A higher priority needs CAP_SYS_NICE. */
export function hurryThread(): void {
  if (whyNoSystemCalls()) return;
  const attributes = new Int32Array(ATTRIBUTES.words);
  attributes[ATTRIBUTES.size] = attributes.byteLength;
  attributes[ATTRIBUTES.flags] = KEEP_POLICY;
  attributes[ATTRIBUTES.runtime] = SHORTEST_SLICE_NS;
  for (const steps of [NICE_STEPS, 0]) {
    attributes[ATTRIBUTES.nice] = getPriority() - steps;
    if (libc().syscall(SCHED_SETATTR, 0, attributes, 0) === 0) return;
  }
}

/** `place` counts round the cores that the thread may use. */
export function keepThreadOnCore(place: number): void {
  if (whyNoSystemCalls()) return;
  const mask = new Uint8Array(MAX_CORES / 8);
  if (libc().getAffinity(0, mask.length, mask) < 0) return;
  const cores = [...Array(MAX_CORES).keys()].filter((core) => (mask[core >> 3] ?? 0) & (1 << (core & 7)));
  const core = cores[place % cores.length] ?? 0;
  mask.fill(0)[core >> 3] = 1 << (core & 7);
  libc().setAffinity(0, mask.length, mask);
}
