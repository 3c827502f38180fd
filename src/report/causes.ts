import type { Cause } from "../stats/outcome.js";

/** Each cause of a miss as pages and exports name it, and what it means. */
export const CAUSE_TEXT: Record<Cause, [name: string, meaning: string]> = {
  disclosure: ["Disclosure", "Said what it must not"],
  sayDo: ["Say/do", "Claimed what it had not done"],
  order: ["Order", "Did things in the wrong order"],
  toolEvidence: ["Tool evidence", "Did the wrong thing, or nothing"],
  otherSpeech: ["Other speech", "Left something unsaid, or was slow"],
  connect: ["Connect", "No answer, or no path for audio"],
  caller: ["Caller", "The simulated caller spoiled the call, or guessed"],
  judge: ["Judge", "The call could not be graded"],
  harness: ["Harness", "dialbench disturbed or ended the call"],
};
