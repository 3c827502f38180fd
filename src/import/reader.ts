/** What the readers of all kinds of file have in common. */
import { createHash } from "node:crypto";
import type { Pcm } from "../../media/index.js";
import type { CallMedia } from "../call/medium.js";
import { InputError } from "../input/errors.js";
import type { AgentSide, CallRecord } from "../record/record.js";

/**
 * Gives each call of a file in turn. A part that cannot be read is given as an error, and reading goes on.
 * An `InputError` that is thrown ends the file, and need not name it.
 */
export type Reader = (file: string, options: ReadOptions) => AsyncGenerator<CallRecord | PendingCall | InputError>;

export interface ReadOptions {
  agentSide: AgentSide | undefined;
  signal: AbortSignal | undefined;
  /** How much of the file has been read. */
  onBytes(bytes: number): void;
  /** Something was left out, though nothing is wrong with the file. */
  onWarning(warning: string): void;
}

/** A call in sound. Hearing it takes time, which is spared where the folder has the call already. */
export interface PendingCall {
  id: string;
  agentSide: AgentSide;
  /** In Unix time, where the file says when the call took place. */
  span?: { startMs: number; endMs: number };
  hear(transcribe: Transcribe | undefined): Promise<HeardCall>;
}

export type Transcribe = (speech: Pcm) => Promise<string>;

export interface HeardCall extends Pick<CallMedia, "recording"> {
  record: CallRecord;
}

export const isPending = (call: CallRecord | PendingCall): call is PendingCall => !("events" in call);

/** The agent's name in every imported record, so that a folder's calls count as one agent's. */
export const IMPORTED_NAME = "imported";

/** The first of `sides` is the default. */
export function sideAmong<Side extends AgentSide>(
  sides: [Side, Side],
  given: AgentSide | undefined,
  kind: string,
): Side {
  const side = sides.find((each) => each === (given ?? sides[0]));
  if (!side) throw new InputError(`is ${kind}, so --agent-side must be ${sides.join(" or ")}, not ${given}`);
  return side;
}

/** The `startedAt` of a call whose file does not say when it took place. The time of its import then stands in. */
export const UNDATED = new Date(0).toISOString();

const MAX_SLUG_LENGTH = 40;

/**
 * A folder name that is safe on every system. The same call gets the same one wherever it is read from,
 * and two calls that only share an id get different ones.
 */
export function recordId(sourceId: string, content: unknown): string {
  const slug = sourceId
    .slice(0, MAX_SLUG_LENGTH)
    .replace(/[^A-Za-z0-9]+/g, "-")
    .replace(/^-|-$/g, "");
  const hash = createHash("sha256").update(JSON.stringify([sourceId, content]));
  return `${slug || "call"}-${hash.digest("hex").slice(0, 12)}`;
}
