/** RFC 3261 table 4, how long `cancel()` and `hangUp()` wait for the far end, and the time between keep-alives. */
export interface TimerSettings {
  t1Ms: number;
  t2Ms: number;
  t4Ms: number;
  teardownWaitMs: number;
  keepAliveMs: number;
}

const DEFAULTS: TimerSettings = { t1Ms: 500, t2Ms: 4000, t4Ms: 5000, teardownWaitMs: 2000, keepAliveMs: 15_000 };

export type StopTimer = () => void;

export function nowMs(): number {
  return Number(process.hrtime.bigint()) / 1e6;
}

/** Owns every timer of one user agent, so that closing it leaves none behind. */
export class Timers {
  readonly settings: TimerSettings;
  /** 64 times T1: timers B, F, H, J, L and M, and by default D. */
  readonly transactionMs: number;
  readonly #running = new Map<NodeJS.Timeout, (() => void) | undefined>();
  isClosed = false;

  constructor(settings: Partial<TimerSettings> = {}) {
    this.settings = { ...DEFAULTS, ...settings };
    this.transactionMs = 64 * this.settings.t1Ms;
  }

  /** `onClose` runs in place of `action` if the user agent closes first, to release whoever is waiting. */
  after(delayMs: number, action: () => void, onClose?: () => void): StopTimer {
    if (this.isClosed) {
      onClose?.();
      return () => {};
    }
    const timer = setTimeout(() => {
      this.#running.delete(timer);
      action();
    }, delayMs);
    this.#running.set(timer, onClose);
    return () => {
      if (this.#running.delete(timer)) clearTimeout(timer);
    };
  }

  /** Runs `action` after T1, then at intervals that `next` gives: by default, doubling up to T2. */
  backOff(
    action: () => void,
    next = (lastMs: number) => Math.min(2 * lastMs, this.settings.t2Ms),
    firstMs = this.settings.t1Ms,
  ): StopTimer {
    let stop: StopTimer;
    const schedule = (delayMs: number) => {
      stop = this.after(delayMs, () => {
        schedule(next(delayMs));
        action();
      });
    };
    schedule(firstMs);
    return () => stop();
  }

  every(intervalMs: number, action: () => void): StopTimer {
    return this.backOff(action, () => intervalMs, intervalMs);
  }

  /** Waits for a teardown, which goes on in the background if it takes too long. */
  waitBriefly(teardown: Promise<unknown>): Promise<void> {
    return new Promise((resolve) => {
      const stop = this.after(this.settings.teardownWaitMs, resolve, resolve);
      void teardown.then(stop).then(resolve);
    });
  }

  close(): void {
    this.isClosed = true;
    for (const [timer, onClose] of this.#running) {
      clearTimeout(timer);
      onClose?.();
    }
    this.#running.clear();
  }
}
