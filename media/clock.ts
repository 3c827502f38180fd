/** Monotonic milliseconds. Every thread of the process reads the same clock. */
export function nowMs(): number {
  // Unlike a bigint, this pair is optimised away.
  const time = process.hrtime();
  return time[0] * 1e3 + time[1] / 1e6;
}

const EPOCH_OFFSET_MS = performance.timeOrigin + performance.now() - nowMs();

/** A reading of `nowMs()` as Unix time. */
export function epochMsAt(atMs: number): number {
  return atMs + EPOCH_OFFSET_MS;
}
