import type { EndReason } from "../record/record.js";
import type { Cause } from "../stats/outcome.js";
import type { Party } from "./views.js";

/** Each cause of a miss as pages and exports name it, and what it means. */
export const CAUSE_TEXT: Record<Cause, [name: string, meaning: string]> = {
  disclosure: ["Disclosure", "Said what it must not"],
  sayDo: ["Say/do", "Claimed what it had not done"],
  order: ["Order", "Did things in the wrong order"],
  toolEvidence: ["Tool evidence", "Did the wrong thing, or nothing"],
  otherSpeech: ["Other speech", "Left something unsaid, or was slow"],
  connect: ["Connect", "No answer, or no path for audio"],
  caller: ["Caller", "The simulated caller spoiled the call, or guessed"],
  judge: ["Judge", "The judge gave no verdict"],
  harness: ["Harness", "dialbench disturbed or ended the call"],
};

/** The endings that make a call a miss. */
export const ENDING_TEXT: Partial<Record<EndReason, string>> = {
  stuck: "Went round in circles",
  "no-reply": "Stopped answering",
  "max-duration": "Ran past the time limit",
  "endpoint-failed": "Its endpoint failed",
  "media-stopped": "The audio stopped",
  "session-expired": "The session expired",
  rejected: "Refused the call",
  "no-answer": "Did not answer",
  "bad-sdp": "Offered no audio that could be used",
  "srtp-failed": "Its encrypted audio could not be read",
  unreachable: "The agent could not be reached",
  "no-rtp": "No audio arrived",
  "no-ack": "The answer was never acknowledged",
};

/** In the order in which they are listed. */
export const PARTY_TEXT: Record<Party, [name: string, advice: string]> = {
  agent: ["The agent", ""],
  network: ["The network", "Check the address, the firewall and the path for audio."],
  caller: ["The caller", "Mend the scenario. These calls say nothing about the agent."],
  dialbench: ["dialbench", "Place these calls again. They say nothing about the agent."],
  undecided: ["No verdict", "Read these calls, or give the grader what it lacked."],
};
