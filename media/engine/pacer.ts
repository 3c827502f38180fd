import { FRAME_MS } from "../codecs/codecs.js";

/** After a stall, at most this many frames are sent at once; older ones are skipped. */
const MAX_CATCH_UP_FRAMES = 10;
/** A new stream passes over a slot that has this many more streams than the mean. */
const CROWDED = 3;

export interface Paced {
  /** Called once for each frame. `skipped` frames before it were given up after a stall. */
  tick(dueMs: number, skipped: number): void;
}

/** The streams that send in one millisecond of every twenty, and when each is next due. */
interface Slot {
  streams: Paced[];
  duesMs: number[];
}

/**
 * Spreads streams over twenty 1 ms slots and calls each every 20 ms. Due times are absolute, so lateness never adds up.
 * It owns no timer: `run` does what is due and says when to call it again.
 */
export class Pacer {
  readonly #slots = Array.from({ length: FRAME_MS }, (): Slot => ({ streams: [], duesMs: [] }));
  readonly #slotOf = new Map<Paced, Slot>();
  #ranToMs = -Infinity;

  /** Its first tick is in the next slot that is not crowded: calls that come at a steady rate would all meet in a few. */
  add(stream: Paced, atMs: number): void {
    this.remove(stream);
    let dueMs = Math.ceil(atMs);
    while (this.#slotAt(dueMs).streams.length >= this.#slotOf.size / FRAME_MS + CROWDED) dueMs++;
    const slot = this.#slotAt(dueMs);
    slot.streams.push(stream);
    slot.duesMs.push(dueMs);
    this.#slotOf.set(stream, slot);
    this.#ranToMs = Math.min(this.#ranToMs, dueMs - 1);
  }

  remove(stream: Paced): void {
    const slot = this.#slotOf.get(stream);
    if (!slot) return;
    const index = slot.streams.indexOf(stream);
    slot.streams.splice(index, 1);
    slot.duesMs.splice(index, 1);
    this.#slotOf.delete(stream);
  }

  /** Returns when the next slot that holds a stream is due, or infinity if none does. */
  run(atMs: number): number {
    const now = Math.floor(atMs);
    for (let ms = Math.max(this.#ranToMs + 1, now - FRAME_MS + 1); ms <= now; ms++) runSlot(this.#slotAt(ms), ms);
    this.#ranToMs = now;
    for (let ms = now + 1; ms <= now + FRAME_MS; ms++) if (this.#slotAt(ms).streams.length > 0) return ms;
    return Infinity;
  }

  #slotAt(ms: number): Slot {
    return this.#slots[(ms + FRAME_MS) % FRAME_MS] as Slot;
  }
}

function runSlot({ streams, duesMs }: Slot, ms: number): void {
  for (let index = 0; index < streams.length; index++) {
    let dueMs = duesMs[index] ?? Infinity;
    let skipped = Math.max(0, (ms - dueMs) / FRAME_MS + 1 - MAX_CATCH_UP_FRAMES);
    for (dueMs += skipped * FRAME_MS; dueMs <= ms; dueMs += FRAME_MS) {
      streams[index]?.tick(dueMs, skipped);
      skipped = 0;
    }
    duesMs[index] = dueMs;
  }
}
