/** The facts that one clause wants, whether it asks for them or only names them. */
import { type Clause, isVerbless, overlaps, type Request, termsOf, WAVES_OFF } from "../../language/index.js";
import { type Fact, has, isDuration, isOnly, isOwn, isSameDetail } from "../facts/facts.js";
import { NAME } from "../facts/known-keys.js";
import { type Match, matchFact } from "../facts/match.js";
import { does, type Reply, type Turn } from "./turn.js";

/** Around a detail that is named, these say that the agent has it, or make it a place or a means: "sent to your email". */
const NOT_WANTED = {
  had: /\b(?:(?<!\b(?:not|to) (?:\w+ ){0,3})(?:have|got|see|found|noted|updated|verified|confirmed|show) (?:\w+ ){0,2}|already .*|thank(?:s| you) for (?:\w+ ){0,2}|my |can not (?:\w+ ){1,3})$/,
  means:
    /\b(?:to|at|under|by|via|from|on|(?<!(?:key|type|typed) )in|like|chang\w+|updat\w+) (?:(?:your|the|that|this|an?) (?:\w+ )?)?$/,
  after:
    /\b(?:match(?:es|ed)?|checks? out|not (?:enough|help|needed|required)|already|brought up|(?:is|are) (?:verified|confirmed|fine|on))\b/,
};
const MAX_FRAGMENT_WORDS = 7;

/** "Your account ends in 2261" tells, whatever it names. The "four" of "last four" is no news. */
export function holdsNews(clause: Clause, { readBack }: Turn): boolean {
  const values = [...readBack.strange, ...readBack.familiar].filter((value) => overlaps(value, clause));
  return values.some((value) => value.kind !== "number" || value.amount >= 20);
}

const isStated = (fact: Fact, { stated }: Turn) => stated.some((each) => isSameDetail(each, fact));

export async function factsAskedIn(clause: Clause, turn: Turn): Promise<Reply[]> {
  const { facts, meaning } = turn.knowledge;
  // "Please confirm your visit on May 3" asks for a yes.
  const mayCheck =
    turn.stated.length + turn.values.length > 0 &&
    (/\b(?:confirm\w*|verify|tell me if)\b/.test(clause.words) || clause.values.length > 0);
  const replies: Reply[] = [];
  for (const request of clause.requests) {
    const match = await matchFact(request, facts, { mentioned: turn.readBack.right.filter(isOwn), meaning });
    const sure = match?.confidence === "sure";
    const isCheck = mayCheck && (!match?.named || isStated(match.fact, turn));
    const isRestOfSentence =
      request.listed &&
      !match?.named &&
      !(sure ? request.kinds.length > 0 : match?.confidence !== "guess" && request.kinds.includes("reference"));
    if (!request.direct && (isCheck || isRestOfSentence)) continue;
    const given =
      match && match.confidence !== "none" && has(match.fact) ? withCompanions(request, match.fact, facts) : [];
    replies.push(...given.map((fact): Reply => ({ kind: "fact", fact, clause, request, sure })));
    if (given.length === 0) replies.push(unmatched(clause, request, match, turn));
  }
  return replies;
}

function unmatched(clause: Clause, request: Request, match: Match | undefined, { knowledge, readBack }: Turn): Reply {
  // "One ends in 1190 and one in 8826. Which is it?", and "How do you spell that?", point to their fact.
  const listed = /^which\b/.test(request.words) && readBack.right.length === 1 ? readBack.right[0] : undefined;
  const name = knowledge.facts.find((fact) => fact.known === NAME && has(fact));
  const meant =
    listed ?? (/\bspell/.test(clause.words) ? (readBack.right[0] ?? knowledge.justGiven[0] ?? name) : undefined);
  if (meant && !match?.named) return { kind: "fact", fact: meant, clause, sure: true };
  if (!match || has(match.fact) || match.confidence === "none")
    return { kind: "lacking", clause, request, sure: false };
  return { kind: "lacking", fact: match.fact, clause, request, sure: match.confidence === "sure" };
}

/** "When?" gets the time with its day, "which dates?" both ends, and "your name?" both of a first and a last name. */
function withCompanions({ kinds, words }: Request, fact: Fact, facts: readonly Fact[]): Fact[] {
  const together = (pair: Fact[]) => (pair.length === 2 && pair.includes(fact) ? pair : [fact]);
  if (fact.known === NAME && !/\b(?:first|last|sur|given|family) ?name/.test(words)) {
    return together(facts.filter(({ known, label }) => known === NAME && label !== NAME.label));
  }
  if (/\bdates\b/.test(words))
    return together(facts.filter((each) => (each.end && isOnly(each, "date")) || isDuration(each)));
  const [days = [], times = []] = (["date", "time"] as const).map((kind) =>
    facts.filter((each) => isOwn(each) && isOnly(each, kind)),
  );
  return kinds.includes("time") && kinds.includes("date") && days.length === 1 ? together([...days, ...times]) : [fact];
}

/** A clause that asks nothing may still want a fact that it names: "date of birth next". */
export async function factsNamedIn(clause: Clause, turn: Turn): Promise<Reply[]> {
  const isAsking = does("asks-to-repeat", "asks-how-to-help")(clause);
  const mayWant = isAsking || does("states", "refuses", "promises")(clause);
  if (!mayWant || WAVES_OFF.test(clause.words) || holdsNews(clause, turn)) return [];
  // Asked what the matter is, a caller who has made its request already gives the fact that says.
  const mayAnswer = ({ known }: Fact) =>
    clause.act !== "asks-how-to-help" || (!known && turn.knowledge.said.length > 0);
  const facts = turn.knowledge.facts.filter((fact) => mayAnswer(fact) && !fact.kinds.includes("count"));
  const replies: Reply[] = [];
  for (const request of clause.requests) {
    const { fact, named } = (await matchFact({ ...request, focus: request.words, kinds: [] }, facts)) ?? {};
    if (!fact || !named || isStated(fact, turn) || isAside(fact, clause.words)) continue;
    const sure = isAsking || (isVerbless(clause.words) && request.words.split(" ").length <= MAX_FRAGMENT_WORDS);
    // An agent speaks of a day or a doctor without wanting one, and seldom so of a personal detail.
    if (sure || fact.known || fact.kinds.includes("reference"))
      replies.push({ kind: has(fact) ? "fact" : "lacking", fact, clause, request, sure });
  }
  return replies;
}

function isAside({ descriptions }: Fact, clause: string): boolean {
  const terms = descriptions.flatMap(termsOf);
  const { index = 0 } =
    [...clause.matchAll(/\S+/g)].find(([word]) => termsOf(word).some((term) => terms.includes(term))) ?? {};
  const before = clause.slice(0, index);
  return NOT_WANTED.had.test(before) || NOT_WANTED.means.test(before) || NOT_WANTED.after.test(clause.slice(index));
}
