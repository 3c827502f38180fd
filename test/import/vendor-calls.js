/** One invented call, in each vendor's form. */
import * as elevenLabs from "../support/elevenlabs-agents.payloads.js";
import * as retell from "../support/retell.payloads.js";
import * as vapi from "../support/vapi.payloads.js";

export const START_MS = Date.UTC(2026, 2, 3, 9, 30);

/** `[speaker, words]`, or a tool call with its `result` or `error`. */
export const TALK = [
  ["agent", "Town library, how can I help?"],
  ["user", "Please renew my atlas."],
  { name: "find_loan", args: { title: "atlas" }, result: { loanId: "L-17" } },
  { name: "renew", args: { loanId: "L-17" }, error: "Another reader has reserved it." },
  ["agent", "I have renewed it."],
];

const stepsOf = (talk) =>
  talk.map((step, at) => ({
    atS: at * 2,
    ...(Array.isArray(step) ? { role: step[0], text: step[1] } : { id: `tool-${at}`, ...step }),
  }));

const formOf =
  (build, ...opening) =>
  (vendorId, talk = TALK, more = {}) => ({
    ...build({ vendorId, from: "+12025550143", startMs: START_MS }, stepsOf([...opening, ...talk])),
    ...more,
  });

export const vapiCall = formOf(vapi.call, ["system", "Never waive a fine."]);
export const vapiReport = (call) => ({ message: vapi.report(call) });
export const retellCall = formOf(retell.call);
export const elevenLabsCall = formOf(elevenLabs.conversation);
