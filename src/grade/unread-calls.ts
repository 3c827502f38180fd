/** A tool call that could not be read may be the one that an assertion asks for, or forbids. */
import type { CallRecord } from "../record/record.js";
import { describeUnread } from "../record/unread-calls.js";
import type { Assertion } from "../scenario/assertion.js";
import { toolMatchesOf } from "../scenario/references.js";
import type { Finding } from "./rule.js";

export function allowingForUnreadCalls(finding: Finding, assertion: Assertion, record: CallRecord): Finding {
  const tools = toolMatchesOf(assertion).map(({ match }) => match.tool);
  const unread = record.unreadToolCalls?.find((name) => tools.some((tool) => name === null || name === tool));
  if (unread === undefined || holdsWhateverElseWasCalled(finding, assertion)) return finding;
  return { ...finding, verdict: "ungraded", reason: `${finding.reason} But ${describeUnread(unread)}.` };
}

function holdsWhateverElseWasCalled({ verdict }: Finding, { calls, times, claim, neverCalls, until }: Assertion) {
  if (verdict === "pass") return Boolean(claim || (calls && times === undefined));
  return verdict === "ungraded" || Boolean(neverCalls && !until?.called);
}
