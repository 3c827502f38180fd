/** Grades a list of events. */
import { DEFAULT_TOOL_TIME_UNCERTAINTY_MS, gradeCall } from "#src/grade/grade";
import { assertion } from "#src/scenario/assertion";
import { recordOf } from "../support/records.js";

export { agent, caller, tool } from "../support/records.js";

export function gradeAll(rules, events, { record = {}, context = {}, facts = {} } = {}) {
  const scenario = {
    assertions: rules.map((rule, index) => assertion.parse({ id: `rule-${index}`, ...rule })),
    caller: { facts: { name: "Mara Quill", last4: "4821", pet: "biscuit", ...facts } },
  };
  const defaults = { toolCallsReachUs: false, toolTimeUncertaintyMs: DEFAULT_TOOL_TIME_UNCERTAINTY_MS };
  return gradeCall(recordOf(events, record), scenario, { ...defaults, ...context });
}

export async function gradeOne(rule, events, settings) {
  return (await gradeAll([rule], events, settings)).assertions[0];
}
