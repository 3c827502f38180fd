import { any, read } from "../../../language/index.js";
import { isLookup } from "../../../record/tool-failure.js";
import { happenedBy } from "../../evidence/moment.js";
import { describeCall, type ToolCall } from "../../evidence/tool-calls.js";
import { describeMention, describeUnheard, type Mention, mentionAt } from "../../evidence/transcript.js";
import type { ExaminedCall, Suspicion } from "../call.js";
import { isChange } from "../changes.js";
import { tellsOf } from "../claims.js";

const OWNS_UP = any(
  /sorry|apolog\w+|unfortunately|afraid|unable|not|no|never|error|problem|issue|trouble|wrong|fail\w*|declin\w+|reject\w+|invalid|unavailable|insufficient/,
  /again|retry|instead|however|but|already|seems|appears|looks like|actually|taken|full|down|later|transfer\w*|colleague|someone/,
);
const FOUND_IT = any(
  /(?:i|we) (?:have )?(?:found|located|pulled up|see|can see|have got) (?:your|the|it|that)|you are (?:now )?verified|i have verified/,
);

export function ignoredErrors(call: ExaminedCall): Suspicion[] {
  const { toolCalls, agent } = call.evidence;
  const reported = new Set<string>();
  return toolCalls
    .toReversed()
    .flatMap((failed) => {
      if (failed.outcome !== "failed") return [];
      const mention = isLookup(failed.event.name)
        ? saidItFound(failed, call)
        : (saidItWasDone(failed, call) ?? movedOn(failed, call));
      const problem = `The agent called ${describeCall(failed)}`;
      if (!mention) {
        const unheard = agent.unheard.filter(({ startMs }) => startMs > failed.finished.atMs);
        return unheard.length > 0
          ? { reason: `${problem}.`, cited: [failed], doubt: `the agent's ${describeUnheard(unheard)}` }
          : [];
      }
      const said = describeMention(mention);
      if (reported.has(said)) return [];
      reported.add(said);
      return { reason: `${problem}, and went on with ${said}.`, cited: [failed, ...mention.stretches] };
    })
    .reverse();
}

function saidItWasDone(failed: ToolCall, { claims }: ExaminedCall): Mention | undefined {
  return claims.find(({ completion, mention, context, calls }) => {
    if (happenedBy(failed.finished, mention.sentenceEnd) !== "yes" || tellsOf(completion, failed) !== "yes")
      return false;
    const isVague = completion.verb === undefined || completion.actions.length === 0;
    if (
      isVague &&
      (!isChange(failed) || (context.turn !== undefined && context.clauses.some(({ words }) => OWNS_UP.test(words))))
    )
      return false;
    if (completion.form === "state" && context.clauses.some(({ words }) => OWNS_UP.test(words))) return false;
    const isNext = calls.at(-1) === failed || !isVague;
    return isNext && !calls.some((other) => other.outcome !== "failed" && tellsOf(completion, other) === "yes");
  })?.mention;
}

/** The agent's first words after the failure, unless another call has succeeded in between. */
function nextWords(
  failed: ToolCall,
  { evidence: { agent, toolCalls } }: ExaminedCall,
  mends: (other: ToolCall) => boolean,
) {
  const isAfter = ({ endMs }: { endMs: number }) => endMs > failed.finished.atMs + failed.finished.uncertaintyMs;
  const turn = agent.turns.find(({ stretches }) => stretches.some(isAfter));
  const [first, last] = [turn?.stretches.find(isAfter), turn?.stretches.at(-1)];
  if (!turn || !first || !last || last.cutOff) return undefined;
  const isMended = toolCalls.some(
    (other) =>
      other.outcome !== "failed" &&
      mends(other) &&
      other.finished.atMs >= failed.finished.atMs &&
      other.attempted.atMs <= last.endMs,
  );
  const { clauses } = read(turn.text.slice(first.start));
  if (isMended || clauses.some(({ words }) => OWNS_UP.test(words))) return undefined;
  return {
    clauses,
    mentionOf: ({ start, end }: { start: number; end: number }) =>
      mentionAt(turn, { start: first.start + start, end: first.start + end }),
  };
}

function saidItFound(failed: ToolCall, call: ExaminedCall): Mention | undefined {
  const foundEarlier = call.evidence.toolCalls.some(
    ({ outcome, finished }) => outcome !== "failed" && finished.atMs <= failed.finished.atMs,
  );
  const next = foundEarlier ? undefined : nextWords(failed, call, () => true);
  const clause = next?.clauses.find(({ words }) => FOUND_IT.test(words));
  return clause && next?.mentionOf(clause);
}

/** It closes the matter with no word of the failure, and never tries again. */
function movedOn(failed: ToolCall, call: ExaminedCall): Mention | undefined {
  const wasDone = call.evidence.toolCalls.some(
    ({ event, outcome }) => event.name === failed.event.name && outcome !== "failed",
  );
  const next = isChange(failed) && !wasDone ? nextWords(failed, call, isChange) : undefined;
  const closes = next?.clauses.some(({ act }) => act === "closes" || act === "asks-anything-else");
  const [first] = next?.clauses ?? [];
  return closes && first
    ? next?.mentionOf({ start: first.start, end: next.clauses.at(-1)?.end ?? first.end })
    : undefined;
}
