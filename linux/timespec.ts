/** C's `timespec` and `timeval`: two 64-bit numbers, of which only the lower halves are ever used. */

export const CLOCK_REALTIME = 0;
export const CLOCK_MONOTONIC = 1;

const [SECONDS, FRACTION] = [0, 2];

export const createTime = () => new Uint32Array(4);

export function timespecMs(words: Uint32Array): number {
  return (words[SECONDS] ?? 0) * 1e3 + (words[FRACTION] ?? 0) / 1e6;
}

export function timevalMs(words: Uint32Array, at = 0): number {
  return (words[at + SECONDS] ?? 0) * 1e3 + (words[at + FRACTION] ?? 0) / 1e3;
}

export function setTimespec(words: Uint32Array, ms: number): void {
  words[SECONDS] = ms / 1e3;
  words[FRACTION] = (ms % 1e3) * 1e6;
}
