import { setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";
import { nowMs } from "../../media/index.js";

/** A timer that is this late is made up for, so that a high rate is still reached. A longer stall is not. */
const SLACK_MS = 5;

/** Gives turns at a rate. Each counts from when the last was really given, so a stall is followed by no burst. */
export class RateLimiter {
  readonly #inOrder = pLimit(1);
  #nextMs = -Infinity;

  constructor(private readonly perSecond: number | undefined) {}

  async turn(signal: AbortSignal): Promise<void> {
    const { perSecond } = this;
    if (!perSecond) return;
    await this.#inOrder(async () => {
      signal.throwIfAborted();
      while (nowMs() < this.#nextMs) await sleep(Math.ceil(this.#nextMs - nowMs()), undefined, { signal });
      const atMs = nowMs();
      this.#nextMs = (atMs - this.#nextMs > SLACK_MS ? atMs : this.#nextMs) + 1000 / perSecond;
    });
  }
}
