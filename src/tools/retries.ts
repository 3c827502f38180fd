/** Tells a request that came again from a tool that was called again, so that no retry runs a write twice. */
import { nowMs } from "../../media/index.js";
import type { Arguments } from "../database/arguments.js";

/** Longer than a sender's back-off, and shorter than it takes a caller to ask for the same thing again. */
const RETRY_WINDOW_MS = 5000;

export interface Invocation {
  name: string;
  arguments: Arguments;
  /** The sender's own id for this tool call. */
  id?: string | undefined;
  /** Equal for a request and its retries, and for no other. The id by default. */
  key?: string | undefined;
  /** How many tool calls that were made together share this key. One by default. */
  copies?: number;
  /** With no key: the sender may retry all the same, so a prompt repeat of a request that failed is taken for a retry. */
  mayRetry?: boolean;
  /** Whether the sender closed its connection before it had our answer. */
  wasAbandoned?(): boolean;
}

interface Seen<Outcome> {
  outcome: Promise<Outcome>;
  /** Of the latest request for it. */
  wasAbandoned: Invocation["wasAbandoned"];
  /** When it finished, and how many requests had started by then. */
  finished?: { atMs: number; started: number; wasRefused: boolean };
}

/** The same for the same tool call, in any order of arguments and whether or not their numbers are quoted. */
export function fingerprint({ name, arguments: args }: Invocation): string {
  return JSON.stringify([name, args], (_, value: unknown) => {
    if (typeof value === "number" || typeof value === "boolean") return String(value);
    if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
    return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
  });
}

export class Retries<Outcome> {
  readonly #seen = new Map<string, Seen<Outcome>[]>();
  #started = 0;

  /** `isRefusal`: whether the sender, given this outcome, takes its request to have failed. */
  constructor(private readonly isRefusal: (outcome: Outcome) => boolean) {}

  /**
   * The outcome of `run`, or of `repeat` if the request is a retry. `repeat` gets the earlier outcome once that is
   * known, so that two attempts never overlap.
   */
  settle(
    invocation: Invocation,
    run: () => Promise<Outcome>,
    repeat: (earlier: Outcome) => Promise<Outcome>,
  ): Promise<Outcome> {
    const key = keyOf(invocation);
    const alike = this.#seen.get(key) ?? [];
    const earlier = this.#retried(invocation, alike);
    const seen: Seen<Outcome> = {
      outcome: earlier?.outcome.then(repeat) ?? run(),
      wasAbandoned: invocation.wasAbandoned,
    };
    if (!earlier) this.#started++;
    this.#seen.set(key, [...alike.filter((each) => each !== earlier), seen]);
    const finish = (wasRefused: boolean) => {
      seen.finished = { atMs: nowMs(), started: this.#started, wasRefused };
    };
    seen.outcome.then(
      (outcome) => finish(this.isRefusal(outcome)),
      () => finish(true),
    );
    return seen.outcome;
  }

  #retried({ id, key = id, copies = 1, mayRetry }: Invocation, alike: Seen<Outcome>[]): Seen<Outcome> | undefined {
    const failed = alike.findLast(({ wasAbandoned, finished }) => wasAbandoned?.() || finished?.wasRefused);
    if (key) return alike.length < copies ? undefined : (failed ?? alike.at(-1));
    if (!mayRetry) return undefined;
    const finished = failed?.finished;
    // Once another tool has run, the model has moved on, and the same request is its own.
    const isPrompt = !finished || (finished.started === this.#started && nowMs() - finished.atMs < RETRY_WINDOW_MS);
    return isPrompt ? failed : undefined;
  }
}

const keyOf = (invocation: Invocation) => `${invocation.key ?? invocation.id ?? ""} ${fingerprint(invocation)}`;
