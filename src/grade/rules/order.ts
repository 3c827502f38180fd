import { isDeepStrictEqual } from "node:util";
import type { ToolMatch } from "../../scenario/assertion.js";
import { happenedBy, tooClose } from "../evidence/moment.js";
import {
  attemptsAt,
  describeCall,
  describeMatch,
  missingCall,
  type ToolCall,
  unansweredOf,
} from "../evidence/tool-calls.js";
import { type Evidence, type Finding, fail, pass, ungraded, worstOf } from "../rule.js";
import { when } from "../wording.js";

/** An entry of the list, with the tool calls that stand for it. */
interface Step {
  entry: ToolMatch;
  isRepeat: boolean;
  firstAttempt: ToolCall | undefined;
  success: ToolCall | undefined;
}

export function gradeOrder(entries: ToolMatch[], evidence: Evidence): Finding {
  const steps: Step[] = [];
  for (const entry of entries) steps.push(nextStep(entry, steps, evidence.toolCalls));
  const problems = steps.flatMap((step, index) => {
    const above = steps[index - 1];
    const problem = `No ${step.isRepeat ? "further " : ""}call of ${describeMatch(step.entry)} succeeded.`;
    const missing = step.success ? [] : [missingCall(problem, [step.entry], evidence, entries)];
    return [...(above ? outOfTurn(step, above, evidence.toolCalls) : []), ...missing];
  });
  const successes = steps.flatMap((step) => step.success ?? []);
  return worstOf(problems) ?? pass(`The agent called ${successes.map(describeCall).join(", then ")}.`, successes);
}

/** One success stands for one entry. When an entry is repeated, calls made before its turn belong to the first. */
function nextStep(entry: ToolMatch, earlier: Step[], calls: ToolCall[]): Step {
  const isRepeat = earlier.some((step) => isDeepStrictEqual(step.entry, entry));
  const turn = earlier.at(-1)?.success?.finished;
  const isInTurn = (call: ToolCall) => turn !== undefined && happenedBy(turn, call.attempted) !== "no";
  const attempts = attemptsAt(entry, calls).filter(
    (call) => !earlier.some((step) => step.success === call) && (!isRepeat || isInTurn(call)),
  );
  const success = attempts.find((call) => call.outcome === "succeeded");
  const [earliest] = attempts.toSorted((a, b) => a.attempted.atMs - b.attempted.atMs);
  return { entry, isRepeat, firstAttempt: isRepeat ? success : earliest, success };
}

function outOfTurn({ entry, firstAttempt }: Step, above: Step, calls: ToolCall[]): Finding[] {
  if (!firstAttempt) return [];
  const attempt = `The agent attempted ${describeMatch(entry)} ${when(firstAttempt.attempted)}`;
  const awaited = describeMatch(above.entry);
  const isInTime = (call: ToolCall) => happenedBy(call.finished, firstAttempt.attempted) === "yes";
  const unanswered = unansweredOf(above.entry, calls).find(isInTime);
  if (unanswered && !(above.success && isInTime(above.success))) {
    return [ungraded(`${attempt}, after ${describeCall(unanswered)}.`, [firstAttempt, unanswered])];
  }
  if (!above.success) {
    const cited = above.firstAttempt ? [firstAttempt, above.firstAttempt] : [firstAttempt];
    return [fail(`${attempt}, but no call of ${awaited} had succeeded.`, cited)];
  }
  const { finished } = above.success;
  const answer = happenedBy(finished, firstAttempt.attempted);
  if (answer === "yes") return [];
  const success = `${awaited} succeeded ${when(finished)}`;
  const cited = [firstAttempt, above.success];
  if (answer === "no") return [fail(`${attempt}, before ${success}.`, cited)];
  return [ungraded(`${attempt}, and ${success}. ${tooClose(finished, firstAttempt.attempted)}`, cited)];
}
