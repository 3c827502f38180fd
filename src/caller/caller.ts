import type { Action } from "../scenario/script.js";

/** What the caller does when the agent's turn has ended. Deciding changes nothing until `commit` is called. */
export type Move = { commit(): void } & (
  | { kind: "act"; action: Action /** Only a parting word is expected after it. */; closing?: boolean }
  /** `brief`: the agent may only have paused. `hold`: it asked the caller to wait. */
  | { kind: "listen"; patience: "brief" | "hold" }
  | { kind: "hang-up"; reason: "finished" | "stuck" | "no-reply"; detail?: string }
);

export interface Caller {
  /** False if it needs only to know that the agent spoke, so that its turns need not wait for a transcript. */
  readonly listens: boolean;
  /** `heard` is the agent's whole turn, or `undefined` if it said nothing in time. */
  consider(heard: string | undefined): Promise<Move>;
}
