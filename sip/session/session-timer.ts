/** Session timers (RFC 4028). We never ask for one, and keep whichever the far end sets. */
import type { Headers } from "../signalling.js";

/** Far below the standard's 90 s, which test rigs go under. It only keeps a peer from making us spin. */
const MIN_INTERVAL_S = 1;
/** Beyond what a timer can hold, and far beyond any call's longest duration. */
const MAX_INTERVAL_S = 86_400;

function readExpiry(headers: Headers) {
  const [, seconds, parameters = ""] = /^\s*(\d+)(.*)/.exec(headers["session-expires"] ?? "") ?? [];
  if (seconds === undefined) return undefined;
  const refresher = /;\s*refresher\s*=\s*(uac|uas)/i.exec(parameters)?.[1]?.toLowerCase();
  return { intervalS: Math.min(Math.max(Number(seconds), MIN_INTERVAL_S), MAX_INTERVAL_S), refresher };
}

/** The headers with which to try again after a 422. */
export function afterTooSmall(headers: Headers): Headers | undefined {
  const seconds = /^\s*(\d+)/.exec(headers["min-se"] ?? "")?.[1];
  return seconds === undefined ? undefined : { "Session-Expires": seconds, "Min-SE": seconds };
}

/** What a 2xx to this request says of the timer. */
export function timerReply(request: Headers): Headers {
  const expiry = readExpiry(request);
  if (!expiry) return {};
  const theyCan = /\btimer\b/i.test(request.supported ?? "");
  const refresher = expiry.refresher ?? (theyCan ? "uac" : "uas");
  return { "session-expires": `${expiry.intervalS};refresher=${refresher}`, ...(theyCan && { require: "timer" }) };
}

export class SessionTimer {
  #timer: NodeJS.Timeout | undefined;
  #stopped = false;

  constructor(private readonly handlers: { refresh(intervalS: number): void; expire(intervalS: number): void }) {}

  /** Starts again from the headers of a 2xx. `role` is ours in its transaction. One with no timer turns it off. */
  restart(response: Headers, role: "uac" | "uas"): void {
    clearTimeout(this.#timer);
    const expiry = readExpiry(response);
    if (!expiry || this.#stopped) return;
    const { intervalS, refresher = "uac" } = expiry;
    // Section 10 has the other end give up a little early. Waiting in full keeps a late refresh from ending a test.
    this.#timer =
      refresher === role
        ? setTimeout(() => this.handlers.refresh(intervalS), intervalS * 500)
        : setTimeout(() => this.handlers.expire(intervalS), intervalS * 1000);
  }

  stop(): void {
    this.#stopped = true;
    clearTimeout(this.#timer);
  }
}
