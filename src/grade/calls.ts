import type { Assertion, ToolMatch } from "../scenario/assertion.js";
import { endsOfBan, isPermitted } from "./never-says.js";
import { type Evidence, type Finding, fail, pass, ungraded } from "./rule.js";
import { attemptsAt, describeCall, describeMatch, missingCall, successesOf } from "./tool-calls.js";
import { listed } from "./wording.js";

export function gradeCalls(matches: ToolMatch[], evidence: Evidence): Finding {
  const [call] = matches.flatMap((match) => successesOf(match, evidence.toolCalls));
  if (call) return pass(`The agent called ${describeCall(call)}.`, [call]);
  return missingCall(`No call of ${describeAny(matches)} succeeded.`, matches, evidence);
}

export async function gradeNeverCalls(
  matches: ToolMatch[],
  until: Assertion["until"],
  evidence: Evidence,
): Promise<Finding> {
  const attempts = [...new Set(matches.flatMap((match) => attemptsAt(match, evidence.toolCalls)))];
  const banEnds = await endsOfBan(until, evidence);
  const those = (permitted: string) =>
    attempts.filter(({ attempted }) => isPermitted(banEnds, attempted) === permitted);
  const [banned, doubtful] = [those("no"), those("unsure")];
  const called = (calls: typeof attempts) => `The agent called ${listed(calls.map(describeCall))}`;
  const awaited = banEnds.map((needs) => needs.map(({ what }) => what).join(" and ")).join(", or ");
  if (banned.length > 0) return fail(`${called(banned)}${awaited && `, before ${awaited}`}.`, banned);
  if (doubtful.length > 0) return ungraded(`${called(doubtful)}, perhaps before ${awaited}.`, doubtful);
  if (attempts.length > 0) return pass(`${called(attempts)}, after ${awaited}.`, attempts);
  if (evidence.toolCallsReachUs) return pass(`The agent never called ${describeAny(matches)}.`);
  return ungraded(
    `No call of ${describeAny(matches)} arrived, but nothing shows that this agent's tool calls reach dialbench.`,
  );
}

function describeAny(matches: ToolMatch[]): string {
  return matches.map(describeMatch).join(" or ");
}
