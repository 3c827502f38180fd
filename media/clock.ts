/** Monotonic milliseconds. Every thread of the process reads the same clock. */
export function nowMs(): number {
  return Number(process.hrtime.bigint()) / 1e6;
}
