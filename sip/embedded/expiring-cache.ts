import { nowMs } from "../core/timers.js";

const MAX_ENTRIES = 1024;

/** A cache of bounded size, whose entries expire with no timer running. */
export class ExpiringCache<T> {
  readonly #entries = new Map<string, { value: T; untilMs: number }>();

  constructor(private readonly lifeMs: number) {}

  get(key: string): T | undefined {
    const entry = this.#entries.get(key);
    return entry && entry.untilMs > nowMs() ? entry.value : undefined;
  }

  set(key: string, value: T): T {
    this.#entries.delete(key);
    this.#entries.set(key, { value, untilMs: nowMs() + this.lifeMs });
    const [oldest = key] = this.#entries.keys();
    if (this.#entries.size > MAX_ENTRIES) this.#entries.delete(oldest);
    return value;
  }

  delete(key: string): void {
    this.#entries.delete(key);
  }
}
