import { sameCaller } from "../input/caller-number.js";
import { InputError } from "../input/errors.js";

/**
 * Lends each simultaneous call a caller number of its own, since the phone network drops every other mark.
 * The number that has been free longest goes first, and calls are served in the order in which they asked.
 */
export class NumberPool {
  readonly #restMs: number;
  readonly #free: string[];
  readonly #waiting = new Set<(number: string) => void>();
  readonly #resting = new Set<NodeJS.Timeout>();

  /** A released number is not lent for `restMs`, so that a late event cannot land on the next call. */
  constructor(numbers: readonly string[], restMs: number) {
    if (numbers.length === 0) throw new InputError("the pool of caller numbers is empty");
    for (const [index, number] of numbers.entries()) {
      const twin = numbers.slice(0, index).find((other) => sameCaller(other, number));
      if (twin) throw new InputError(`the caller numbers ${twin} and ${number} cannot be told apart`);
    }
    this.#free = [...numbers];
    this.#restMs = restMs;
  }

  /** Waits for a number. Rejects with the signal's reason. */
  async lease(signal?: AbortSignal) {
    signal?.throwIfAborted();
    const number = this.#free.shift() ?? (await this.#wait(signal));
    let released = false;
    return {
      number,
      /** Harmless to repeat. */
      release: () => {
        if (!released) this.#rest(number);
        released = true;
      },
    };
  }

  #wait(signal: AbortSignal | undefined): Promise<string> {
    return new Promise((resolve, reject) => {
      const take = (number: string) => {
        leave();
        resolve(number);
      };
      const giveUp = () => {
        leave();
        reject(signal?.reason);
      };
      const leave = () => {
        signal?.removeEventListener("abort", giveUp);
        this.#waiting.delete(take);
        this.#holdProcess();
      };
      signal?.addEventListener("abort", giveUp);
      this.#waiting.add(take);
      this.#holdProcess();
    });
  }

  #rest(number: string): void {
    const timer = setTimeout(() => {
      this.#resting.delete(timer);
      const [take] = this.#waiting;
      if (take) take(number);
      else this.#free.push(number);
    }, this.#restMs);
    this.#resting.add(timer);
    this.#holdProcess();
  }

  /** A resting number keeps the process alive only while a call waits for it. */
  #holdProcess(): void {
    for (const timer of this.#resting) timer[this.#waiting.size > 0 ? "ref" : "unref"]();
  }
}
