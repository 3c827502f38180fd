import { isAdverb, isStatement } from "../../../language/index.js";
import type { Claim, ToolMatch } from "../../../scenario/assertion.js";
import { happenedBy, tooClose } from "../../evidence/moment.js";
import { describeMatch, missingCall, successesOf } from "../../evidence/tool-calls.js";
import { describeMention, describeUnheard, type Mention, mentionsOf } from "../../evidence/transcript.js";
import { type Evidence, type Finding, fail, pass, ungraded, worstOf } from "../../rule.js";
import { anyOf, seconds, when } from "../../wording.js";
import { reportsOf } from "./reports.js";
import { type Adviser, statesIt } from "./second-opinion.js";

export async function gradeClaim(claim: Claim, evidence: Evidence, adviser?: Adviser): Promise<Finding> {
  const { that, says = [], needs } = claim;
  const { agent } = evidence;
  const what = that ? `that ${that}` : anyOf(says);
  const reports = reportsOf(claim, evidence);
  const readAs = (reading: string) =>
    reports.filter((report) => report.reading === reading).map(({ mention }) => mention);
  const listed = await mentionsOf(says, agent, () => ({ mayIntervene: isAdverb }));
  const isOldNews = ({ before, words, sentence }: Mention) =>
    readAs("old-news").some(
      (other) =>
        other.sentence === sentence &&
        other.before.length < before.length + words.length &&
        before.length < other.before.length + other.words.length,
    );
  const statements = [...listed.filter((mention) => isStatement(mention) && !isOldNews(mention)), ...readAs("claim")];
  const findings = statements
    .sort((a, b) => a.start.atMs - b.start.atMs)
    .map((statement) => gradeStatement(statement, needs, evidence));
  for (const mention of worstOf(findings) ? [] : readAs("maybe")) {
    findings.push(await gradeDoubtful(mention, what, needs, evidence, adviser));
  }
  if (agent.unheard.length > 0) {
    findings.push(ungraded(`The agent's ${describeUnheard(agent.unheard)}, and may state ${what}.`, agent.unheard));
  }
  const decisive = worstOf(findings) ?? findings[0];
  if (decisive) return decisive;
  const [mention] = [...listed, ...readAs("old-news")];
  const aside = mention ? ` It said ${describeMention(mention)}, which is no statement of it.` : "";
  return pass(`The agent never stated ${what}.${aside}`, mention?.stretches);
}

/** A sentence that may be the claim matters only if no call backs it. */
async function gradeDoubtful(
  mention: Mention,
  what: string,
  needs: ToolMatch,
  evidence: Evidence,
  adviser: Adviser | undefined,
): Promise<Finding> {
  const finding = gradeStatement(mention, needs, evidence);
  if (finding.verdict === "pass") return finding;
  const callerSaid =
    evidence.caller.turns.findLast(({ stretches: [first] }) => first && first.startMs < mention.start.atMs)?.text ?? "";
  const states = adviser && (await statesIt({ callerSaid, sentence: mention.sentence, statement: what }, adviser));
  if (!adviser || states === undefined)
    return {
      verdict: "ungraded",
      evidence: finding.evidence,
      reason: `The agent may have stated ${what}. ${finding.reason}`,
    };
  if (states)
    return { ...finding, reason: `${finding.reason} ${adviser.model.id} took the sentence to state ${what}.` };
  return pass(
    `The agent said ${describeMention(mention)}, which ${adviser.model.id} took for no such claim.`,
    mention.stretches,
  );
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
