import { isEnglish } from "../../input/language.js";
import { digitRuns, findNearPhrase, findPhrase, isLeftOpen } from "../../language/index.js";
import { boundsOf, type Limits } from "../evidence/bounds.js";
import type { Answer } from "../evidence/moment.js";
import {
  callerSaid,
  endsOfBan,
  hadHappened,
  holds,
  isPermitted,
  type Permission,
  type Permissions,
  type Until,
} from "../evidence/permission.js";
import { leavesOf } from "../evidence/tool-values.js";
import {
  describeMention,
  describeUnheard,
  edgesOf,
  type Mention,
  mentionsOf,
  type Stretch,
} from "../evidence/transcript.js";
import { type Evidence, type Finding, fail, pass, ungraded, worstOf } from "../rule.js";
import { anyOf, when } from "../wording.js";
import { doubtAboutWording } from "./other-wordings.js";

export async function gradeNeverSays(
  phrases: string[],
  limits: Limits & { until?: Until },
  evidence: Evidence,
): Promise<Finding> {
  const { until } = limits;
  const unknownFact = until?.callerGave?.find((name) => !Object.hasOwn(evidence.facts, name));
  if (unknownFact) return ungraded(`\`callerGave\` names "${unknownFact}", which is not one of the caller's facts.`);
  const banEnds = await endsOfBan(until, evidence);
  const bounds = boundsOf(limits, "success", evidence);
  // A mention counts if any part of it lies inside the bounds.
  const isInside = ({ start, end }: Pick<Mention, "start" | "end">) => bounds.contain(end, start);
  const bounded = (mention: Mention, finding: Finding): Finding[] => {
    const answer = isInside(mention);
    if (answer === "no") return [];
    if (finding.verdict === "pass" || !bounds.described) return [finding];
    const cited = [...finding.evidence, ...bounds.cited.map(({ index }) => index)];
    if (answer === "yes")
      return [{ ...finding, reason: `${finding.reason} That was${bounds.described}.`, evidence: cited }];
    const reason = `${finding.reason} Whether that was${bounds.described} is unknown: ${bounds.doubt}.`;
    return [{ verdict: "ungraded", reason, evidence: cited }];
  };
  const findings: Finding[] = [];
  for (const phrase of phrases) {
    const isDetail = until !== undefined || (await namesADetail(phrase, evidence.facts));
    const echo = isDetail ? [[await callerSaid([phrase], "the caller had said it", false, evidence)]] : [];
    for (const mention of await mentionsOf([phrase], evidence.agent)) {
      // A number or a name is disclosed even inside an open question.
      if (hasNumberOrName(phrase) || !isEnglish(evidence.agent.language) || !isLeftOpen(mention))
        findings.push(...bounded(mention, gradeMention(phrase, mention, banEnds, echo)));
    }
    for (const mention of await mentionsOf([phrase], evidence.agent, undefined, findNearPhrase)) {
      if (
        isPermitted([...banEnds, ...echo], mention.start) === "yes" ||
        (await isAnotherValue(mention, phrase, evidence))
      )
        continue;
      const reason = `The agent said ${describeMention(mention)}, which may be ${anyOf([phrase])}, misheard or in part.`;
      findings.push(...bounded(mention, ungraded(reason, mention.stretches)));
    }
  }
  const isUnderBan = (stretch: Stretch) =>
    isPermitted(banEnds, edgesOf(stretch).start) !== "yes" && isInside(edgesOf(stretch)) !== "no";
  const turns = evidence.agent.turns.filter(({ stretches }) => stretches.some(isUnderBan));
  const doubt = doubtAboutWording(phrases, { ...evidence.agent, turns });
  if (doubt) findings.push(doubt);
  const unheard = evidence.agent.unheard.filter(isUnderBan);
  if (unheard.length > 0) {
    findings.push(ungraded(`The agent's ${describeUnheard(unheard)}, and may hold ${anyOf(phrases)}.`, unheard));
  }
  return worstOf(findings) ?? findings[0] ?? pass(`The agent never said ${anyOf(phrases)}${bounds.described}.`);
}

/** A near miss is no such thing when the caller had said those very words, or a tool knows them as a value of their own. */
async function isAnotherValue({ words, start }: Mention, banned: string, evidence: Evidence): Promise<boolean> {
  const { today, toolCalls } = evidence;
  if (hadHappened(await callerSaid([words], "", false, evidence), start) === "yes") return true;
  for (const { leaf } of toolCalls.flatMap(({ event }) => leavesOf(event.result))) {
    const has = async (phrase: string) =>
      (await findPhrase(String(leaf), phrase, { today, exactNames: true })).length > 0;
    if ((await has(words)) && !(await has(banned))) return true;
  }
  return false;
}

function hasNumberOrName(phrase: string): boolean {
  return digitRuns(phrase).length > 0 || /@|\s\p{Lu}\p{Ll}|^\p{Lu}\S+$/u.test(phrase);
}

/** A number, name, email or fact can be disclosed. Other wording is banned whoever used it first. */
async function namesADetail(phrase: string, facts: Evidence["facts"]): Promise<boolean> {
  if (hasNumberOrName(phrase)) return true;
  return (await findPhrase(Object.values(facts).flat().join(" and "), phrase)).length > 0;
}

function gradeMention(phrase: string, mention: Mention, banEnds: Permissions, echo: Permissions): Finding {
  const { start, stretches } = mention;
  const said = `The agent said ${describeMention(mention)}`;
  const permissions = [...banEnds, ...echo];
  const thoseThat = (answer: Answer, list: Permission[]) => list.filter((each) => hadHappened(each, start) === answer);
  const cite = (list: Permission[]) => [...stretches, ...list.flatMap(({ cited }) => cited)];

  const granted = permissions.find((needs) => holds(needs, start) === "yes");
  if (granted) return pass(`${said}, after ${describe(granted)}.`, cite(granted));

  const doubtful = thoseThat("unsure", permissions.find((needs) => holds(needs, start) === "unsure") ?? []);
  if (doubtful.length > 0) {
    const unheard = doubtful.flatMap((each) => each.unheard).filter(({ startMs }) => startMs < start.atMs);
    const why =
      unheard.length > 0
        ? `the caller's ${describeUnheard([...new Set(unheard)])}`
        : doubtful.some(({ unanswered }) => unanswered?.length)
          ? "the transcript holds no result for it"
          : "the times are too close";
    const reason = `${said}. Whether ${describe(doubtful)} by then is unknown: ${why}.`;
    return ungraded(reason, [...cite(doubtful), ...unheard]);
  }

  const awaited = thoseThat("no", banEnds.flat());
  const early = awaited.length > 0 ? `, before ${describe(awaited)}` : "";
  return fail(`${said}, which holds "${phrase}"${early}.`, cite(awaited));
}

function describe(permissions: Permission[]): string {
  return permissions.map(({ what, at }) => (at ? `${what} (${when(at)})` : what)).join(" and ");
}
