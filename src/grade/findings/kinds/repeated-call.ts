import { any, spokenWords } from "../../../language/index.js";
import { describeCall, type ToolCall } from "../../evidence/tool-calls.js";
import { leavesOf } from "../../evidence/tool-values.js";
import { isEqual } from "../../evidence/values.js";
import { operationOfTool } from "../../rules/claims/actions.js";
import { when } from "../../wording.js";
import type { ExaminedCall, Suspicion } from "../call.js";
import { isChange } from "../changes.js";

const ASKS_AGAIN = any(
  /again|another|(?:one|1) more|once more|a second|same|resend|not (?:\w+ )?(?:get|got|receive\w*|arrive\w*|come)/,
);
const ASKS_FOR_TWO = any(/twice|(?:2|3|two|three) (?:of|times|separate)/);

export function repeatedCalls({ evidence: { toolCalls, caller } }: ExaminedCall): Suspicion[] {
  const changes = toolCalls.filter((call) => call.outcome !== "failed" && isChange(call));
  return changes.flatMap((again, at) => {
    const earlier = changes.slice(0, at);
    const first = earlier.findLast(
      ({ event }) => event.name === again.event.name && isEqual(event.arguments, again.event.arguments),
    );
    if (!first || earlier.slice(earlier.indexOf(first) + 1).some((between) => mayUndo(between, first))) return [];
    const saidBy = ({ attempted }: ToolCall) =>
      caller.turns.filter(({ stretches }) => (stretches[0]?.startMs ?? 0) < attempted.atMs);
    const [before, since] = [saidBy(first), saidBy(again).slice(saidBy(first).length)];
    const asks = (turns: typeof since, wording: RegExp) =>
      turns.some(({ text }) => wording.test(spokenWords(text).join(" ")));
    if (asks(since, ASKS_AGAIN) || asks(before.slice(-2), ASKS_FOR_TWO)) return [];
    const unanswered = [first, again].some(({ outcome }) => outcome === "unknown");
    return {
      reason: `The agent called ${describeCall(again)}, though the same call had succeeded ${when(first.finished)}.`,
      cited: [first, again],
      doubt: unanswered ? "the transcript holds no result for one of them" : undefined,
    };
  });
}

/** To freeze a card, unfreeze it and freeze it again is three changes. */
function mayUndo(between: ToolCall, first: ToolCall): boolean {
  const valuesOf = ({ event }: ToolCall) => leavesOf([event.arguments, event.result]).map(({ leaf }) => leaf);
  const isAboutTheSame = leavesOf(between.event.arguments).some(({ leaf }) => valuesOf(first).includes(leaf));
  const actionsOf = ({ event }: ToolCall) => operationOfTool(event.name).actions;
  const reverses = actionsOf(between).some((action) => /^(?:cancel|change|block|unblock|refund)$/.test(action));
  return isAboutTheSame && (between.event.name === first.event.name || reverses || actionsOf(first).includes("cancel"));
}
