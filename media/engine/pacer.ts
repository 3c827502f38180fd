import { FRAME_MS } from "../codecs/codecs.js";

/** After a stall, at most this many frames are sent at once; older ones are skipped. */
const MAX_CATCH_UP_FRAMES = 10;

export interface Paced {
  /** Called once for each frame. `skipped` frames before it were given up after a stall. */
  tick(dueMs: number, skipped: number): void;
}

/**
 * Spreads streams over twenty 1 ms slots and calls each every 20 ms. Due times are absolute, so lateness never adds up.
 * It owns no timer: `run` does what is due and says when to call it again.
 */
export class Pacer {
  /** For each slot, its streams and when each is next due. */
  readonly #slots = Array.from({ length: FRAME_MS }, () => new Map<Paced, { dueMs: number }>());
  #ranToMs = -Infinity;

  /** The first tick is the caller's to make, at `atMs`. */
  add(stream: Paced, atMs: number): void {
    this.remove(stream);
    const dueMs = Math.round(atMs) + FRAME_MS;
    this.#slots[dueMs % FRAME_MS]?.set(stream, { dueMs });
  }

  remove(stream: Paced): void {
    for (const slot of this.#slots) slot.delete(stream);
  }

  /** Returns when the next slot that holds a stream is due, or nothing if none does. */
  run(atMs: number): number | undefined {
    const now = Math.floor(atMs);
    for (let ms = Math.max(this.#ranToMs + 1, now - FRAME_MS + 1); ms <= now; ms++) {
      for (const [stream, entry] of this.#slots[ms % FRAME_MS] ?? []) {
        let skipped = Math.max(0, (ms - entry.dueMs) / FRAME_MS + 1 - MAX_CATCH_UP_FRAMES);
        for (entry.dueMs += skipped * FRAME_MS; entry.dueMs <= ms; entry.dueMs += FRAME_MS) {
          stream.tick(entry.dueMs, skipped);
          skipped = 0;
        }
      }
    }
    this.#ranToMs = now;
    for (let ms = now + 1; ms <= now + FRAME_MS; ms++) if (this.#slots[ms % FRAME_MS]?.size) return ms;
    return undefined;
  }
}
