/** Keeps the calls to one agent within what its trunk or platform allows. */
import { Spacer } from "../line/spacer.js";
import { NumberPool } from "../platform/number-pool.js";

export interface Limits {
  callsPerSecond?: number | undefined;
  concurrency?: number | undefined;
  /** The caller's numbers. */
  from?: readonly string[] | undefined;
  /** Set where only its number tells a call's tool events apart: how long a number rests between calls. */
  numberRestMs?: number | undefined;
}

export class Gate {
  readonly #pool: NumberPool | undefined;
  readonly #spacer: Spacer;
  #admitted = 0;

  constructor(private readonly limits: Limits) {
    const { from, numberRestMs, callsPerSecond } = limits;
    this.#spacer = new Spacer(callsPerSecond);
    this.#pool = from && numberRestMs !== undefined ? new NumberPool(from, numberRestMs) : undefined;
  }

  /** A caller's number for one call. */
  async lease(signal: AbortSignal): Promise<{ number: string | undefined; release(): void }> {
    const { from } = this.limits;
    return this.#pool?.lease(signal) ?? { number: from?.[this.#admitted++ % from.length], release() {} };
  }

  /** Resolves when the next call may be dialled. */
  pace(signal: AbortSignal): Promise<void> {
    return this.#spacer.turn(signal);
  }
}
