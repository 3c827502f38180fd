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
  /** With no key: the sender may retry all the same, so a prompt repeat of the latest request is taken for a retry. */
  mayRetry?: boolean;
}

interface Seen<Outcome> {
  outcome: Promise<Outcome>;
  /** When it finished, and how many requests had started by then. */
  finished?: { atMs: number; started: number };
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
  readonly #seen = new Map<string, Seen<Outcome>>();
  #started = 0;

  /** The outcome of the request that this one repeats, if it repeats one. */
  earlier(invocation: Invocation): Promise<Outcome> | undefined {
    const seen = this.#seen.get(keyOf(invocation));
    if (!seen || (invocation.key ?? invocation.id)) return seen?.outcome;
    if (!invocation.mayRetry) return undefined;
    const { outcome, finished } = seen;
    // Once another tool has run, the same request may well deserve a different answer.
    const isPrompt = !finished || (finished.started === this.#started && nowMs() - finished.atMs < RETRY_WINDOW_MS);
    return isPrompt ? outcome : undefined;
  }

  note(invocation: Invocation, outcome: Promise<Outcome>): void {
    const seen: Seen<Outcome> = { outcome };
    const finish = () => {
      seen.finished = { atMs: nowMs(), started: this.#started };
    };
    this.#started++;
    this.#seen.set(keyOf(invocation), seen);
    outcome.then(finish, finish);
  }
}

const keyOf = (invocation: Invocation) => `${invocation.key ?? invocation.id ?? ""} ${fingerprint(invocation)}`;
