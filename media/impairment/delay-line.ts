import type { Wire } from "../sockets/wire.js";

/** Holds things until they are due, and lets them go in that order: timers alone promise no order. */
export class DelayLine<Item> {
  readonly #held: { dueMs: number; item: Item }[] = [];
  #cancel: (() => void) | undefined;

  constructor(
    private readonly clock: Pick<Wire, "nowMs" | "schedule">,
    private readonly release: (item: Item, dueMs: number) => void,
  ) {}

  add(item: Item, dueMs: number): void {
    const place = this.#held.findLastIndex((held) => held.dueMs <= dueMs) + 1;
    this.#held.splice(place, 0, { dueMs, item });
    if (place === 0) this.#arm();
  }

  /** Takes back all that is held. */
  clear(): { dueMs: number; item: Item }[] {
    this.#cancel?.();
    return this.#held.splice(0);
  }

  #arm(): void {
    this.#cancel?.();
    const [first] = this.#held;
    if (!first) return;
    this.#cancel = this.clock.schedule(first.dueMs, () => {
      const untilMs = Math.max(first.dueMs, this.clock.nowMs());
      for (let held = this.#held[0]; held && held.dueMs <= untilMs; held = this.#held[0]) {
        this.#held.shift();
        this.release(held.item, held.dueMs);
      }
      this.#arm();
    });
  }
}
