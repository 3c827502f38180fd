/** A stream whose sockets are read in turn with the others'. */
export interface Readable {
  /** Takes in all that had arrived by `atMs`. */
  read(atMs: number): void;
}

/** A read costs much the same for one packet as for five, so the more streams there are, the less often each is read. */
const READS_PER_MS = 5;
const ROUND_MS = { min: 5, max: 100 };
/** What a stall leaves unread is taken in by one round, however long the stall was. */
const MAX_ELAPSED_MS = 20;
/** A round that has taken this long goes before sending, since the callers wait for what it will hear. */
const LONGEST_ROUND_MS = 500;

/** Reads each stream in turn, in the time that sending leaves free. Arrivals are stamped already, so they can wait. */
export class ReadRota {
  readonly #streams: Readable[] = [];
  #next = 0;
  /** Reads that are due. */
  #owed = 0;
  #ranAtMs = -Infinity;
  #roundBeganMs = 0;

  constructor(private readonly nowMs: () => number) {}

  add(stream: Readable): void {
    this.#streams.push(stream);
  }

  remove(stream: Readable): void {
    const index = this.#streams.indexOf(stream);
    if (index < 0) return;
    this.#streams.splice(index, 1);
    if (index < this.#next) this.#next--;
  }

  /** Stops at `untilMs`, unless the round has taken too long. */
  run(atMs: number, untilMs: number): void {
    const streams = this.#streams;
    const roundMs = Math.max(ROUND_MS.min, Math.min(ROUND_MS.max, streams.length / READS_PER_MS));
    const elapsedMs = Math.min(MAX_ELAPSED_MS, atMs - this.#ranAtMs);
    this.#ranAtMs = atMs;
    this.#owed = Math.min(2 * streams.length, this.#owed + (streams.length * elapsedMs) / roundMs);
    for (; this.#owed >= 1; this.#owed--) {
      if (this.#next >= streams.length) {
        this.#next = 0;
        this.#roundBeganMs = atMs;
      }
      if (atMs - this.#roundBeganMs < LONGEST_ROUND_MS && this.nowMs() >= untilMs) return;
      streams[this.#next++]?.read(atMs);
    }
  }
}
