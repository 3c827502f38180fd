import type { CallRecord } from "../record/record.js";
import type { Action, Step } from "../scenario/script.js";

/**
 * What the caller does when the agent's turn has ended. Deciding changes nothing until `commit` is called.
 * After a `closing` act, only a parting word is expected. An act with a `guess` answers the agent's words
 * `asked`, of whose meaning the caller is unsure.
 */
export type Move = { commit(): void } & (
  | { kind: "act"; action: Action; closing?: boolean; guess?: { asked: string } }
  /** One turn whose sentences are spoken as they are written. */
  | { kind: "speak"; sentences: AsyncIterable<string> }
  /** `brief`: the agent may only have paused. `hold`: it asked the caller to wait. */
  | { kind: "listen"; patience: "brief" | "hold" }
  | { kind: "hang-up"; reason: "finished" | "stuck" | "no-reply"; detail?: string }
);

/** A step that is taken while the agent speaks, `afterMs` into its next speech. */
export interface Overlap {
  action: Action;
  afterMs: number;
  manner: "interruption" | "backchannel";
  commit(): void;
}

export function overlapOf(step: Step | undefined, commit: () => void): Overlap | undefined {
  if (!step || "when" in step) return undefined;
  const afterS = step.interrupt ?? step.backchannel;
  const manner = step.interrupt === undefined ? "backchannel" : "interruption";
  return afterS === undefined ? undefined : { action: step, afterMs: afterS * 1000, manner, commit };
}

export interface Caller {
  /** False if it needs only to know that the agent spoke, so that its turns need not wait for a transcript. */
  readonly listens: boolean;
  /** `heard` is the agent's whole turn, or `undefined` if it said nothing in time. */
  consider(heard: string | undefined, signal?: AbortSignal): Promise<Move>;
  overlap?(): Overlap | undefined;
  /** What the record should say of the caller, once the call has ended. */
  review?(record: CallRecord): Promise<CallRecord["caller"]>;
}

export function hangUp(reason: "finished" | "stuck" | "no-reply", detail?: string): Move {
  return { kind: "hang-up", reason, detail, commit() {} };
}
