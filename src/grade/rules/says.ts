import { boundsOf, type Limits } from "../evidence/bounds.js";
import { missingCall, successesOf } from "../evidence/tool-calls.js";
import { describeMention, describeUnheard, edgesOf, type Mention, mentionsOf } from "../evidence/transcript.js";
import { type Evidence, type Finding, fail, failSoFar, openUntil, pass, ungraded } from "../rule.js";
import { anyOf } from "../wording.js";
import { nearestTo } from "./nearest.js";
import { doubtAboutWording } from "./other-wordings.js";

export async function gradeSays(phrases: string[], limits: Limits, evidence: Evidence): Promise<Finding> {
  const { agent, toolCalls } = evidence;
  const bounds = boundsOf(limits, "attempt", evidence);
  const mentions = await mentionsOf(phrases, agent);
  const first = (answer: string) => mentions.find(({ start, end }) => bounds.contain(start, end) === answer);
  const cite = (mention: Mention) => [...mention.stretches, ...bounds.cited];
  const [inside, doubtful, outside] = [first("yes"), first("unsure"), mentions.at(-1)];
  if (inside)
    return pass(
      `The agent said ${describeMention(inside)}${bounds.described && `,${bounds.described}`}.`,
      cite(inside),
    );
  if (doubtful) {
    return ungraded(
      `The agent said ${describeMention(doubtful)}. Whether that was${bounds.described} is unknown: ${bounds.doubt}.`,
      cite(doubtful),
    );
  }

  const wanted = `${anyOf(phrases)}${bounds.described}`;
  const closedMs = bounds.closedAt?.atMs ?? Infinity;
  const unheard = agent.unheard.filter(
    (stretch) => bounds.contain(edgesOf(stretch).end, edgesOf(stretch).start) !== "no",
  );
  if (unheard.length > 0) {
    return openUntil(
      closedMs,
      ungraded(`The agent was not heard to say ${wanted}, but its ${describeUnheard(unheard)}.`, unheard),
    );
  }
  if (limits.after && successesOf(limits.after, toolCalls).length === 0 && evidence.toolCallsReachUs) {
    return missingCall(`The agent was to say ${wanted}, but no such call succeeded.`, [limits.after], evidence);
  }
  const doubt = doubtAboutWording(phrases, agent);
  if (doubt) return openUntil(closedMs, doubt);
  const failure = bounds.closedAt ? fail : failSoFar;
  if (outside) {
    const misplaced = failure(`The agent did not say ${wanted}. It said ${describeMention(outside)}.`, cite(outside));
    // To say it too late is the agent's own choice of order.
    return outside.end.atMs > closedMs ? misplaced : openUntil(closedMs, misplaced);
  }
  const nearest = await nearestTo(phrases, agent);
  const reason = `The agent never said ${wanted}.${nearest ? ` Nearest: ${describeMention(nearest)}.` : ""}`;
  const everythingSaid = agent.turns.flatMap((turn) => turn.stretches);
  return openUntil(closedMs, failure(reason, [...(nearest?.stretches ?? []), ...everythingSaid]));
}
