import { nowMs } from "../../media/index.js";

/** Adds up the time for which calls are connected, and says when it reaches a cap. */
export class MinutesCap {
  #connected = 0;
  #sinceMs = nowMs();
  #timer: NodeJS.Timeout | undefined;

  constructor(
    private leftMs: number,
    private readonly onSpent: () => void,
  ) {}

  readonly count = (connected: boolean): void => {
    const atMs = nowMs();
    this.leftMs -= this.#connected * (atMs - this.#sinceMs);
    this.#sinceMs = atMs;
    this.#connected += connected ? 1 : -1;
    clearTimeout(this.#timer);
    if (this.#connected > 0) this.#timer = setTimeout(this.onSpent, Math.max(0, this.leftMs / this.#connected));
  };
}
