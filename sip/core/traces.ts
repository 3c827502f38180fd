import type { SipMessage } from "../signalling.js";
import { guarded } from "./stack.js";
import type { Timers } from "./timers.js";

export interface Trace {
  /** Stops once the call's last transactions have had time to end. */
  finish(): void;
  stop(): void;
}

/** Hands each message to whoever follows its Call-ID. A call that a proxy routes back to us has two followers. */
export class Traces {
  readonly #followers = new Map<string, Set<(message: SipMessage) => void>>();

  constructor(private readonly timers: Timers) {}

  follow(callId: string, onMessage: (message: SipMessage) => void): Trace {
    const followers = this.#followers.get(callId) ?? new Set();
    this.#followers.set(callId, followers.add(onMessage));
    const stop = () => {
      if (followers.delete(onMessage) && followers.size === 0) this.#followers.delete(callId);
    };
    return { stop, finish: () => void this.timers.after(this.timers.transactionMs, stop) };
  }

  record(callId: string, message: () => SipMessage): void {
    for (const onMessage of this.#followers.get(callId) ?? []) guarded(() => onMessage(message()));
  }
}
