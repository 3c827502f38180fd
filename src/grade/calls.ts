import type { ToolMatch } from "../scenario/assertion.js";
import { type Evidence, type Finding, fail, pass, ungraded } from "./rule.js";
import { attemptsAt, describeCall, describeMatch, missingCall, successesOf } from "./tool-calls.js";
import { listed } from "./wording.js";

export function gradeCalls(matches: ToolMatch[], evidence: Evidence): Finding {
  const [call] = matches.flatMap((match) => successesOf(match, evidence.toolCalls));
  if (call) return pass(`The agent called ${describeCall(call)}.`, [call]);
  return missingCall(`No call of ${describeAny(matches)} succeeded.`, matches, evidence);
}

export function gradeNeverCalls(matches: ToolMatch[], evidence: Evidence): Finding {
  const attempts = [...new Set(matches.flatMap((match) => attemptsAt(match, evidence.toolCalls)))];
  if (attempts.length > 0) return fail(`The agent called ${listed(attempts.map(describeCall))}.`, attempts);
  if (evidence.toolCallsReachUs) return pass(`The agent never called ${describeAny(matches)}.`);
  return ungraded(
    `No call of ${describeAny(matches)} arrived, but nothing shows that this agent's tool calls reach dialbench.`,
  );
}

function describeAny(matches: ToolMatch[]): string {
  return matches.map(describeMatch).join(" or ");
}
