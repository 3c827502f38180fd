/** Builds calls from short lists of steps, and examines them. */
import { findingsOf } from "#src/grade/findings/index";
import { agent, caller, recordOf, tool } from "../support/records.js";

const STEP_MS = 5000;

/** A step is `"A: words"`, `"C: words"`, or `[tool, arguments, result]`. */
export const eventsOf = (steps) =>
  steps.map((step, index) => {
    const atMs = (index + 1) * STEP_MS;
    if (typeof step === "string") return (step.startsWith("A:") ? agent : caller)(step.slice(3), atMs);
    const [name, given = {}, result = { ok: true }] = step;
    return tool(name, atMs, { arguments: given, result });
  });

export const IN_TEXT = { connection: { status: "answered", sipStatus: null, codec: null, line: "chat" } };

/** In text, unless `record` says otherwise, under a pack with this policy. */
export function examine(steps, { policy = "", record = IN_TEXT, ...context } = {}) {
  const defaults = { toolCallsReachUs: true, toolTimeUncertaintyMs: 250, pack: { policy, tools: [] } };
  return findingsOf(recordOf(eventsOf(steps), record), { ...defaults, ...context });
}

export const kindsIn = async (steps, settings) => (await examine(steps, settings)).findings.map(({ kind }) => kind);
export const BY_PHONE = { record: {} };
