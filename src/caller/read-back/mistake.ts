import type { Fact } from "../facts/facts.js";

/** A fact that the agent has said wrongly. */
export interface Mistake {
  fact: Fact;
  /** False where what was said may be about something else. */
  sure: boolean;
  /** It was the spelling that was wrong. */
  spelled?: boolean;
}

/** `undefined` where the turn says nothing of the fact. */
export type Verdict = "right" | "wrong" | undefined;
