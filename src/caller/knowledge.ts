import type { Meaning } from "../language/index.js";
import type { Agreed, Fact } from "./facts.js";

/** All that the caller can base an answer on. */
export interface Knowledge {
  /** Of those that answer to one description, the likeliest is first. */
  facts: readonly Fact[];
  agrees: boolean;
  today: string | undefined;
  /** The lines of the scenario that it has spoken. */
  said: readonly string[];
  /** The facts in its last line. */
  justGiven: readonly Fact[];
  /** What it has agreed to, which may differ from what it came for. */
  agreed: readonly Agreed[];
  /** For each fact, how many of its options the agent has said cannot be had. */
  refused: ReadonlyMap<string, number>;
  meaning: Meaning | undefined;
}
