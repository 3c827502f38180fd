/** Refuses, before anything starts, whatever a call in text could never do or show. */
import { ruleOf } from "../grade/rules/index.js";
import { InputError } from "../input/errors.js";
import { isChat } from "../line/chat/address.js";
import { type Agent, PACK_POLICY } from "../platforms/agent-file.js";
import { measurements } from "../record/measurements.js";
import { readThreshold } from "../record/thresholds.js";
import { type Action, actionsOf } from "../scenario/script.js";
import type { PlannedCall } from "./plan.js";

const WIRE_STEPS = ["play", "dtmf", "silence", "interrupt", "backchannel"] as const;
const WIRE_FIGURES = Object.keys(measurements.shape).filter((name) => !name.startsWith("disturbed"));
const NEEDS_WIRE = "needs a phone line, and the chat line carries only text";

export const isOnChat = ({ agent }: { agent: Agent }): boolean => isChat(agent.target);

export function checkChatCalls(plan: readonly PlannedCall[]): void {
  const mistakes = new Set(plan.filter(isOnChat).flatMap(mistakesIn));
  if (mistakes.size > 0) throw new InputError([...mistakes].join("\n"));
}

/** `summary` is any summary of the run, in which the thresholds' figures are looked up. */
export function checkChatThresholds(thresholds: readonly string[], summary: object): void {
  for (const threshold of thresholds) {
    const [figure = ""] = readThreshold(threshold, summary).path.split(".");
    if (WIRE_FIGURES.includes(figure)) throw new InputError(`--threshold "${threshold}": ${NEEDS_WIRE}`);
  }
}

function mistakesIn(call: PlannedCall): string[] {
  const { agent, pack, conditions } = call;
  const mistakes: string[] = [];
  if (conditions && hasSettings(conditions.settings)) mistakes.push(`--conditions ${conditions.name}: ${NEEDS_WIRE}`);
  if (agent.prompt === PACK_POLICY && !pack?.pack.policy) {
    mistakes.push(`${agent.name} has \`prompt: ${PACK_POLICY}\`, which needs a pack with a policy`);
  }
  if (!call.scenario) {
    return [...mistakes, ...call.steps.flatMap(wireKeysOf).map((key) => `the step ${key}: ${NEEDS_WIRE}`)];
  }
  const { caller, assertions } = call.scenario;
  const fields = [
    ...(hasSettings(call.scenario.conditions) ? [["conditions"]] : []),
    ...actionsOf(caller).flatMap(({ action, path }) => wireKeysOf(action).map((key) => ["caller", ...path, key])),
    ...assertions
      .map(ruleOf)
      .flatMap((rule, index) => (rule?.needsPhoneLine ? [["assertions", index, rule.name]] : [])),
  ];
  return [...mistakes, ...fields.map((path) => call.file.error(path, NEEDS_WIRE).message)];
}

const wireKeysOf = (action: Action) => WIRE_STEPS.filter((key) => key in action);

const hasSettings = (conditions: object = {}) => Object.keys(conditions).length > 0;
