/** The part of a call in which a rule looks, as `before` and `after` set it. */
import type { Assertion, ToolMatch } from "../../scenario/assertion.js";
import type { Evidence } from "../rule.js";
import { when } from "../wording.js";
import { type Answer, allYes, anyYes, happenedBy, type Moment } from "./moment.js";
import { attemptsAt, describeMatch, type ToolCall } from "./tool-calls.js";

export type Limits = Pick<Assertion, "before" | "after">;

export interface Bounds {
  /** Whether something that ran from `start` to `end` lies inside. */
  contain(start: Moment, end: Moment): Answer;
  /** Such as " before cancel was called (at 4.20 s)". Empty where the rule looks at the whole call. */
  described: string;
  /** Why `contain` may be unsure. */
  doubt: string;
  cited: ToolCall[];
  /** When the bounds closed, if they did. */
  closedAt: Moment | undefined;
}

/**
 * What must be said before a call is late once the call is attempted, whatever the backend makes of it. What must not be
 * said before a call stays banned until one succeeds. `closesOn` chooses between the two.
 */
export function boundsOf({ before, after }: Limits, closesOn: "attempt" | "success", evidence: Evidence): Bounds {
  const opening = after && edgeAt(after, "success", evidence);
  const closing = before && edgeAt(before, closesOn, evidence);
  const edges = [opening, closing].filter((edge) => edge !== undefined);
  const opposite = { yes: "no", no: "yes", unsure: "unsure" } as const;
  return {
    contain: (start, end) => allYes([opening?.isPast(start) ?? "yes", opposite[closing?.isPast(end) ?? "no"]]),
    described: [opening && ` after ${opening.described}`, closing && ` before ${closing.described}`]
      .filter(Boolean)
      .join(" and"),
    doubt: edges.find(({ doubt }) => doubt)?.doubt ?? "the times are too close",
    cited: edges.flatMap(({ call }) => call ?? []),
    closedAt: closing?.at,
  };
}

function edgeAt(match: ToolMatch, on: "attempt" | "success", { toolCalls, toolCallsReachUs }: Evidence) {
  const momentOf = (call: ToolCall) => (on === "attempt" ? call.attempted : call.finished);
  const attempts = attemptsAt(match, toolCalls).toSorted((a, b) => momentOf(a).atMs - momentOf(b).atMs);
  const call = attempts.find(({ outcome }) => on === "attempt" || outcome === "succeeded");
  const unanswered = on === "success" ? attempts.find(({ outcome }) => outcome === "unknown") : undefined;
  const at = call && momentOf(call);
  const isPast = (moment: Moment): Answer => {
    const mayBe = !toolCallsReachUs || (unanswered && happenedBy(unanswered.finished, moment) !== "no");
    return anyYes([at ? happenedBy(at, moment) : "no", mayBe ? "unsure" : "no"]);
  };
  const described = `${describeMatch(match)} ${on === "attempt" ? "was called" : "succeeded"}${at ? ` (${when(at)})` : ""}`;
  const doubt = toolCallsReachUs
    ? unanswered && "the transcript holds no result for that call"
    : "nothing shows that this agent's tool calls reach dialbench";
  return { call, at, isPast, described, doubt };
}
