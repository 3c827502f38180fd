import { libc } from "./libc.js";
import { CLOCK_MONOTONIC, createTime, setTimespec } from "./timespec.js";

const TIMER_ABSTIME = 1;
const until = createTime();

/** Blocks the thread until a time on the clock of `process.hrtime`. A signal may end it early. */
export function sleepUntil(atMs: number): void {
  setTimespec(until, atMs);
  libc().clockNanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, until, null);
}
