import { createHash } from "node:crypto";

/** Repeatable numbers from 0 up to 1 (xorshift). Each `purpose` has a sequence of its own. */
export function seededRandom(seed: number, purpose: string): () => number {
  let state = createHash("sha256").update(`${purpose}:${seed}`).digest().readInt32BE() || 1;
  return () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (Math.imul(state, 0x2c1b3c6d) >>> 0) / 2 ** 32;
  };
}
