/** Keeps the calls to one agent within what its trunk or platform allows. */
import { RateLimiter } from "../line/rate-limiter.js";
import { NumberPool } from "./number-pool.js";

export interface Limits {
  callsPerSecond?: number | undefined;
  concurrency?: number | undefined;
  /** The caller's numbers. */
  from?: readonly string[] | undefined;
  /** Set where only its number tells a call's tool events apart: how long a number rests between calls. */
  numberRestMs?: number | undefined;
}

export class CallLimiter {
  readonly #pool: NumberPool | undefined;
  readonly #rateLimiter: RateLimiter;
  #admitted = 0;

  constructor(private readonly limits: Limits) {
    const { from, numberRestMs, callsPerSecond } = limits;
    this.#rateLimiter = new RateLimiter(callsPerSecond);
    this.#pool = from && numberRestMs !== undefined ? new NumberPool(from, numberRestMs) : undefined;
  }

  /** A caller's number for one call. */
  async lease(signal: AbortSignal): Promise<{ number: string | undefined; release(): void }> {
    const { from } = this.limits;
    return this.#pool?.lease(signal) ?? { number: from?.[this.#admitted++ % from.length], release() {} };
  }

  /** Resolves when the next call may be dialled. */
  pace(signal: AbortSignal): Promise<void> {
    return this.#rateLimiter.turn(signal);
  }
}
