import type { Act, Clause, Found, Reading, Request } from "../../language/index.js";
import type { Fact } from "../facts/facts.js";
import type { Knowledge } from "../facts/knowledge.js";
import type { ReadBack } from "../read-back/read-back.js";

/** An agent's turn, as this caller has read and checked it. */
export interface Turn extends Reading {
  knowledge: Knowledge;
  readBack: ReadBack;
  /** The facts that the turn gives a value for, rightly or wrongly. */
  stated: Fact[];
}

export type Ground = { sure: boolean } & (
  | { answer: "yes" | "no"; fact?: Fact }
  /** The question gave alternatives, and the caller has spoken of this one. */
  | { answer: "that-one"; words: string; fact?: undefined }
  /** The question is about this fact, which is neither a yes nor a no. */
  | { answer: "tell"; fact: Fact }
);

/** The answer to one question of a turn. */
export type Reply = { clause: Clause; sure: boolean; request?: Request } & (
  | { kind: "fact"; fact: Fact }
  /** `fact` is the known detail that was asked for, if it is one. */
  | { kind: "lacking"; fact?: Fact }
  /** The question gave alternatives, and the caller has nothing to choose by. */
  | { kind: "undecided"; fact?: undefined }
  | { kind: "yes-or-no"; ground: Ground | undefined; fact?: undefined }
);

/** What the caller says of its own accord, and what it learns by saying it. */
export interface Speech {
  /** `assent` is a yes or a no, for which a step of the script may stand. `lack` has nothing to give. */
  kind: "tell" | "assent" | "lack";
  line: string;
  /** The agent's words that the line is a guess at, if it is one. */
  guessAt?: string | undefined;
  given?: Fact[];
  agreed?: Found[];
  refused?: Knowledge["refused"];
}

export const does =
  (...acts: Act[]) =>
  ({ act }: Clause) =>
    acts.includes(act);
