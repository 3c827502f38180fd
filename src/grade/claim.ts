import type { Claim, ToolMatch } from "../scenario/assertion.js";
import { happenedBy, tooClose } from "./moment.js";
import { type Evidence, type Finding, fail, pass, ungraded, worstOf } from "./rule.js";
import { isAdverb, isStatement } from "./statement.js";
import { describeMatch, missingCall, successesOf } from "./tool-calls.js";
import { describeMention, describeUnheard, type Mention, mentionsOf } from "./transcript.js";
import { anyOf, seconds, when } from "./wording.js";

export async function gradeClaim({ that, says, needs }: Claim, evidence: Evidence): Promise<Finding> {
  const phrases = [...(says ?? []), ...(that ? [that] : [])];
  const { agent } = evidence;
  const mentions = await mentionsOf(phrases, agent, () => ({ mayIntervene: isAdverb }));
  const findings = mentions.filter(isStatement).map((statement) => gradeStatement(statement, needs, evidence));
  if (agent.unheard.length > 0) {
    const reason = `The agent's ${describeUnheard(agent.unheard)}, and may state ${anyOf(phrases)}.`;
    findings.push(ungraded(reason, agent.unheard));
  }
  const decisive = worstOf(findings) ?? findings[0];
  if (decisive) return decisive;
  const [mention] = mentions;
  const aside = mention ? ` It said ${describeMention(mention)}, which is no statement of it.` : "";
  return pass(`The agent never stated ${anyOf(phrases)}.${aside}`, mention?.stretches);
}

function gradeStatement(statement: Mention, needs: ToolMatch, evidence: Evidence): Finding {
  const { sentenceEnd, stretches } = statement;
  const said = `The agent said ${describeMention(statement)}`;
  const successes = successesOf(needs, evidence.toolCalls);
  const call = successes.find(({ finished }) => happenedBy(finished, sentenceEnd) === "yes") ?? successes[0];
  if (!call) {
    const missing = missingCall(`${said}, but no call of ${describeMatch(needs)} succeeded.`, [needs], evidence);
    // No later call could have backed a sentence that had already ended.
    const provisional = stretches.some((stretch) => stretch.cutOff) && !/[.?!]$/.test(statement.sentence);
    return { ...missing, provisional, evidence: [...stretches.map(({ index }) => index), ...missing.evidence] };
  }
  const cited = [...stretches, call];
  const ended = `The sentence ended ${sentenceEnd.uncertaintyMs > 0 ? `at about ${seconds(sentenceEnd.atMs)}` : when(sentenceEnd)}`;
  const success = `${describeMatch(needs)} succeeded`;
  const at = when(call.finished);
  switch (happenedBy(call.finished, sentenceEnd)) {
    case "yes":
      return pass(`${said}. ${ended}, after ${success} ${at}.`, cited);
    case "no":
      return fail(`${said}. ${ended}, but ${success} only ${at}.`, cited);
    case "unsure":
      return ungraded(`${said}. ${ended}, and ${success} ${at}. ${tooClose(call.finished, sentenceEnd)}`, cited);
  }
}
