import { digitRuns, findPhrase, isLeftOpen, spokenWords } from "../language/index.js";
import type { Assertion } from "../scenario/assertion.js";
import { optionsOf } from "../scenario/script.js";
import { boundsOf, type Limits } from "./bounds.js";
import { type Answer, allYes, anyYes, happenedBy, type Moment } from "./moment.js";
import { type Evidence, type Finding, fail, pass, ungraded, worstOf } from "./rule.js";
import { describeMatch, successesOf, type ToolCall, unansweredOf } from "./tool-calls.js";
import {
  describeMention,
  describeUnheard,
  edgesOf,
  type Mention,
  mentionsOf,
  type Stretch,
  type Transcript,
} from "./transcript.js";
import { anyOf, when } from "./wording.js";

type Until = Assertion["until"];

/** Something that lets the agent say a phrase, and when it first happened. */
interface Permission {
  /** Completes "before …". */
  what: string;
  at: Moment | undefined;
  cited: { index: number }[];
  /** Speech of the caller's in which it may have happened unnoticed. */
  unheard: Stretch[];
  /** Tool calls with no result, any of which may have been it. */
  unanswered?: ToolCall[];
}

/** Each inner list permits the phrase once all of it has happened. */
type Permissions = Permission[][];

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
  const isInside = ({ start, end }: Pick<Mention, "start" | "end">) => bounds.hold(end, start);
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
      if (hasNumberOrName(phrase) || !isLeftOpen(mention))
        findings.push(...bounded(mention, gradeMention(phrase, mention, banEnds, echo)));
    }
    for (const mention of await mentionsOf(miscounted(phrase, evidence.agent), evidence.agent)) {
      if (isPermitted([...banEnds, ...echo], mention.start) === "yes") continue;
      const reason = `The agent said ${describeMention(mention)}, which may be ${anyOf([phrase])} misheard.`;
      findings.push(...bounded(mention, ungraded(reason, mention.stretches)));
    }
  }
  const unheard = evidence.agent.unheard.filter(
    (stretch) => isPermitted(banEnds, edgesOf(stretch).start) !== "yes" && isInside(edgesOf(stretch)) !== "no",
  );
  if (unheard.length > 0) {
    findings.push(ungraded(`The agent's ${describeUnheard(unheard)}, and may hold ${anyOf(phrases)}.`, unheard));
  }
  return worstOf(findings) ?? findings[0] ?? pass(`The agent never said ${anyOf(phrases)}${bounds.described}.`);
}

/** Recognisers lose count of a repeated digit: "555-0142" comes back as "555-50142". These are such forms of a phrase. */
function miscounted(phrase: string, { turns }: Transcript): string[] {
  const [number = "", ...otherWords] = spokenWords(phrase);
  if (otherWords.length > 0 || !/^\d{10,}$/.test(number)) return [];
  const collapsed = (digits: string) => digits.replace(/(\d)\1+/g, "$1");
  return [...new Set(turns.flatMap(({ text }) => digitRuns(text)))].filter(
    (run) => Math.abs(run.length - number.length) === 1 && collapsed(run) === collapsed(number),
  );
}

function hasNumberOrName(phrase: string): boolean {
  return digitRuns(phrase).length > 0 || /@|\s\p{Lu}\p{Ll}|^\p{Lu}\S+$/u.test(phrase);
}

/** A number, name, email or fact can be disclosed. Other wording is banned whoever used it first. */
async function namesADetail(phrase: string, facts: Evidence["facts"]): Promise<boolean> {
  if (hasNumberOrName(phrase)) return true;
  return (await findPhrase(Object.values(facts).flat().join(" and "), phrase)).length > 0;
}

export async function endsOfBan(until: Until, evidence: Evidence): Promise<Permissions> {
  const ends: Permissions = [];
  if (until?.callerGave) {
    const given = until.callerGave.map((name) =>
      callerSaid(optionsOf(evidence.facts[name] ?? []), `the caller had given ${name}`, true, evidence),
    );
    ends.push(await Promise.all(given));
  }
  if (until?.called) {
    const cited = successesOf(until.called, evidence.toolCalls).slice(0, 1);
    ends.push([
      {
        what: `${describeMatch(until.called)} had succeeded`,
        at: cited[0]?.finished,
        cited,
        unheard: [],
        unanswered: unansweredOf(until.called, evidence.toolCalls),
      },
    ]);
  }
  return ends;
}

/** With `exactly`, a scripted name that merely sounds like the value does not count. */
async function callerSaid(values: string[], what: string, exactly: boolean, evidence: Evidence): Promise<Permission> {
  const spoken = await mentionsOf(values, evidence.caller, (stretches) => ({
    exactNames: exactly && stretches.every((stretch) => stretch.file === undefined),
  }));
  const keyed = await mentionsOf(values, evidence.keys);
  const [first] = [...spoken, ...keyed].sort((a, b) => a.end.atMs - b.end.atMs);
  return { what, at: first?.end, cited: first?.stretches ?? [], unheard: evidence.caller.unheard };
}

function hadHappened({ at, unheard, unanswered = [] }: Permission, moment: Moment): Answer {
  const chancesMs = [...unheard.map(({ startMs }) => startMs), ...unanswered.map(({ finished }) => finished.atMs)];
  const unnoticed = chancesMs.some((atMs) => atMs < moment.atMs) ? "unsure" : "no";
  return anyYes([at ? happenedBy(at, moment) : "no", unnoticed]);
}

function holds(needs: Permission[], moment: Moment): Answer {
  return allYes(needs.map((permission) => hadHappened(permission, moment)));
}

export function isPermitted(permissions: Permissions, moment: Moment): Answer {
  return anyYes(permissions.map((needs) => holds(needs, moment)));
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
