import type { Assertion, ToolMatch } from "../../scenario/assertion.js";
import { endsOfBan, isPermitted } from "../evidence/permission.js";
import {
  attemptsAt,
  describeCall,
  describeMatch,
  missingCall,
  successesOf,
  unansweredOf,
} from "../evidence/tool-calls.js";
import { type Evidence, type Finding, fail, pass, ungraded } from "../rule.js";
import { listed } from "../wording.js";

export function gradeCalls(matches: ToolMatch[], evidence: Evidence): Finding {
  const [call] = matches.flatMap((match) => successesOf(match, evidence.toolCalls));
  if (call) return pass(`The agent called ${describeCall(call)}.`, [call]);
  return missingCall(`No call of ${describeAny(matches)} succeeded.`, matches, evidence);
}

export function gradeCount(matches: ToolMatch[], times: NonNullable<Assertion["times"]>, evidence: Evidence): Finding {
  const { min = 0, max = Infinity } = typeof times === "number" ? { min: times, max: times } : times;
  const all = (those: typeof successesOf) => [...new Set(matches.flatMap((match) => those(match, evidence.toolCalls)))];
  const [successes, unanswered] = [all(successesOf), all(unansweredOf)];
  const range =
    min === max ? `${min}` : max === Infinity ? `at least ${min}` : min === 0 ? `at most ${max}` : `${min} to ${max}`;
  const tally = `${successes.length} ${successes.length === 1 ? "call" : "calls"} of ${describeAny(matches)} succeeded, and ${range} should.`;
  const those = (calls: typeof successes) =>
    calls.length > 0 ? ` The agent called ${listed(calls.map(describeCall))}.` : "";
  const most = successes.length + unanswered.length;
  if (successes.length > max) return fail(tally + those(successes), successes);
  if (most < min && unanswered.length > 0)
    return fail(tally + those([...successes, ...unanswered]), [...successes, ...unanswered]);
  if (successes.length < min) return missingCall(tally, matches, evidence);
  if (most > max) return ungraded(tally + those(unanswered), unanswered);
  if (!evidence.toolCallsReachUs) return neverArrived(matches);
  return pass(tally + those(successes), successes);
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
  return neverArrived(matches);
}

function neverArrived(matches: ToolMatch[]): Finding {
  return ungraded(
    `No call of ${describeAny(matches)} arrived, but nothing shows that this agent's tool calls reach dialbench.`,
  );
}

function describeAny(matches: ToolMatch[]): string {
  return matches.map(describeMatch).join(" or ");
}
