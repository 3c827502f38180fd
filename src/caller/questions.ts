/** The caller's answers to the questions in a turn: those that want a fact, and those that want a yes or a no. */
import {
  type Clause,
  isVerbless,
  overlaps,
  type Reading,
  type Request,
  termsOf,
  WAVES_OFF,
} from "../language/index.js";
import { type Match, matchFact } from "./fact-match.js";
import { type Fact, has, isDuration } from "./facts.js";
import { type Ground, groundFor, isYesOrNo } from "./ground.js";
import type { Knowledge } from "./knowledge.js";
import type { ReadBack } from "./read-back.js";

export type Reply = { clause: Clause; sure: boolean; request?: Request } & (
  | { kind: "fact"; fact: Fact }
  /** `fact` is the known detail that was asked for, if it is one. */
  | { kind: "lacking"; fact?: Fact }
  | { kind: "yes-or-no"; ground: Ground | undefined }
);

interface Turn {
  reading: Reading;
  readBack: ReadBack;
  /** The facts that the turn gives a value for, rightly or wrongly. */
  stated: Fact[];
  knowledge: Knowledge;
}

const ANY_ONE =
  /\b(?:either|whichever|any one|one of the following|just as well|alternatively|take your pick|otherwise|only need one|failing that|up to you)\b/;
/** Around a detail that is named, these say that the agent has it, or make it a place or a means: "sent to your email". */
const NOT_WANTED = {
  before:
    /\b(?:(?<!\b(?:not|to) (?:\w+ ){0,3})(?:have|got|see|found|noted|updated|verified|confirmed|show) (?:\w+ ){0,2}|already .*|thank(?:s| you) for (?:\w+ ){0,2}|my |can not (?:\w+ ){1,3}|(?:to|at|under|by|via|from|on|(?<!(?:key|type|typed) )in|like|chang\w+|updat\w+) (?:(?:your|the|that|this|an?) (?:\w+ )?)?)$/,
  after:
    /\b(?:match(?:es|ed)?|checks? out|not (?:enough|help|needed|required)|already|brought up|(?:is|are) (?:verified|confirmed|fine|on))\b/,
};
const MAX_FRAGMENT_WORDS = 7;

/** In the order in which they were asked. */
export async function repliesTo(reading: Reading, readBack: ReadBack, knowledge: Knowledge): Promise<Reply[]> {
  const turn = { reading, readBack, knowledge, stated: [...readBack.right, ...readBack.wrong.map(({ fact }) => fact)] };
  const asked: Reply[] = [];
  const named: Reply[] = [];
  for (const clause of reading.clauses) {
    const replies = await repliesToClause(clause, turn);
    if (replies) asked.push(...replies);
    else named.push(...(await factsNamedIn(clause, turn)));
  }
  return withoutRepeats(worthAnswering(asked, named, reading), reading);
}

/** Nothing for a clause that asks nothing. */
async function repliesToClause(clause: Clause, turn: Turn): Promise<Reply[] | undefined> {
  const { act, words, endsQuestion, requests } = clause;
  const { reading, stated, knowledge } = turn;
  const hasOr = /\bor\b/.test(words);
  // "You paying by card?"
  const isPolar = act === "asks-yes-or-no" || (act === "states" && endsQuestion && /^you \w+ing\b/.test(words));
  // "Is that still your address?" is about the value before it.
  if (
    isPolar &&
    (stated.length > 0 || clause.values.length > 0) &&
    !hasOr &&
    (clause.values.length > 0 || /^(?:\w+ ){1,2}(?:that|this|it|those|these)\b/.test(words)) &&
    !turn.readBack.right.some(
      (fact) => !fact.known && clause.values.length === 0 && words.includes(fact.options[0]?.text.toLowerCase() ?? ""),
    )
  )
    return [];
  const listsChoices =
    act === "states" &&
    hasOr &&
    (isVerbless(words) || reading.clauses.some((each) => each.endsQuestion || each.act === "asks-for"));
  const mayBePolar = (isPolar || act === "asks-for" || act === "offers" || listsChoices) && !requests[0]?.direct;
  const ground = mayBePolar ? await groundFor(clause, knowledge) : undefined;
  if (
    ground &&
    (isPolar ||
      (hasOr && (ground.fact || act !== "asks-for")) ||
      (ground.sure && ground.fact && isYesOrNo(ground.fact)))
  ) {
    return [
      ground.answer === "tell"
        ? { kind: "fact", fact: ground.fact, clause, sure: ground.sure }
        : { kind: "yes-or-no", ground, clause, sure: ground.sure },
    ];
  }
  // A yes answers no "this or that?".
  const isEitherOr =
    (isPolar || act === "offers") &&
    /\bor (?!not\b|no\b|so\b)/.test(words) &&
    clause.values.length === 0 &&
    stated.length === 0;
  if (isEitherOr)
    return [{ kind: "lacking", clause, sure: false, request: { ...(requests[0] as Request), direct: true } }];
  if (isPolar) return [{ kind: "yes-or-no", ground: undefined, clause, sure: false }];
  const isFragment =
    act === "states" &&
    endsQuestion &&
    stated.length === 0 &&
    !holdsNews(clause, turn) &&
    (isVerbless(words) || requests.some(({ direct }) => direct));
  return act === "asks-for" || isFragment ? factsAskedIn(clause, turn) : undefined;
}

/** "Your account ends in 2261" tells, whatever it names. The "four" of "last four" is no news. */
function holdsNews(clause: Clause, { readBack }: Turn): boolean {
  return [...readBack.strange, ...readBack.familiar].some(
    (value) => overlaps(value, clause) && !(value.kind === "number" && value.amount < 20),
  );
}

const isStated = (fact: Fact, { stated }: Turn) =>
  stated.some((each) => each === fact || (each.known && each.known === fact.known));

async function factsAskedIn(clause: Clause, turn: Turn): Promise<Reply[]> {
  const { knowledge, stated, readBack } = turn;
  const mentioned = readBack.right.filter(({ known }) => !known);
  const replies: Reply[] = [];
  for (const request of clause.requests) {
    const match = await matchFact(request, knowledge.facts, { mentioned, meaning: knowledge.meaning });
    // "Please confirm your visit on May 3" asks for a yes.
    const mayCheck =
      !request.direct &&
      stated.length > 0 &&
      (/\b(?:confirm\w*|verify|tell me if)\b/.test(clause.words) || clause.values.length > 0);
    if (mayCheck && (!match?.named || isStated(match.fact, turn))) continue;
    const isRestOfSentence =
      request.listed &&
      !request.direct &&
      !match?.named &&
      (request.kinds.length === 0 || match?.confidence !== "sure");
    if (isRestOfSentence) continue;
    const facts =
      match && match.confidence !== "none" && has(match.fact) ? withCompanions(request, match.fact, knowledge) : [];
    replies.push(
      ...facts.map((fact): Reply => ({ kind: "fact", fact, clause, request, sure: match?.confidence === "sure" })),
    );
    if (facts.length === 0) replies.push(lacking(clause, request, match, turn));
  }
  return replies;
}

function lacking(clause: Clause, request: Request, match: Match | undefined, { knowledge, readBack }: Turn): Reply {
  const [last] = knowledge.justGiven;
  // "One ends in 1190 and one in 8826. Which is it?"
  const [own, second] = readBack.right;
  if (own && !second && /^which\b/.test(request.words) && !match?.named)
    return { kind: "fact", fact: own, clause, sure: true };
  // "How do you spell that?"
  if (last && /\bspell/.test(clause.words) && !match?.named) return { kind: "fact", fact: last, clause, sure: true };
  const isKnown = match !== undefined && !has(match.fact) && match.confidence !== "none";
  return {
    kind: "lacking",
    clause,
    request,
    sure: isKnown && match.confidence === "sure",
    ...(isKnown && { fact: match.fact }),
  };
}

/** "When?" gets the time with its day, "which dates?" both ends, and "your name?" both of a first and a last name. */
function withCompanions({ kinds, words }: Request, fact: Fact, { facts }: Knowledge): Fact[] {
  const together = (all: Fact[]) => (all.length === 2 && all.includes(fact) ? all : [fact]);
  if (fact.known?.label === "name" && !/\b(?:first|last|sur|given|family) ?name/.test(words)) {
    return together(facts.filter(({ known, label }) => known === fact.known && label !== "name"));
  }
  if (/\bdates\b/.test(words))
    return together(facts.filter((each) => (each.end && each.kinds.join() === "date") || isDuration(each)));
  const moments = facts.filter((each) => !each.known && each.kinds.some((kind) => kinds.includes(kind)));
  return kinds.join() === "date,time" && moments[0]?.kinds[0] !== moments[1]?.kinds[0] ? together(moments) : [fact];
}

/** A clause that asks nothing may still want a fact that it names: "date of birth next". */
async function factsNamedIn(clause: Clause, turn: Turn): Promise<Reply[]> {
  const { act, words } = clause;
  const mayWant = /^(?:states|refuses|promises|asks-to-repeat|asks-how-to-help)$/.test(act);
  if (!mayWant || WAVES_OFF.test(words) || holdsNews(clause, turn)) return [];
  const facts = turn.knowledge.facts.filter(({ known }) => act !== "asks-how-to-help" || !known);
  const replies: Reply[] = [];
  for (const request of clause.requests) {
    const match = await matchFact({ ...request, focus: request.words, kinds: [] }, facts, {
      mentioned: [],
      meaning: undefined,
    });
    if (!match?.named || isStated(match.fact, turn) || isAside(match.fact, words)) continue;
    const { fact } = match;
    const sure = act.startsWith("asks") || (isVerbless(words) && request.words.split(" ").length <= MAX_FRAGMENT_WORDS);
    // An agent speaks of a day or a doctor without wanting one, and seldom so of a personal detail.
    if (!sure && !fact.known && !fact.kinds.includes("reference")) continue;
    replies.push(
      has(fact) ? { kind: "fact", fact, clause, request, sure } : { kind: "lacking", fact, clause, request, sure },
    );
  }
  return replies;
}

function isAside({ descriptions }: Fact, words: string): boolean {
  const terms = descriptions.flatMap(termsOf);
  const each = words.split(" ");
  const at = each.findIndex((word) => termsOf(word).some((term) => terms.includes(term)));
  return (
    NOT_WANTED.before.test(
      each
        .slice(0, at)
        .map((word) => `${word} `)
        .join(""),
    ) || NOT_WANTED.after.test(each.slice(at).join(" "))
  );
}

/** What is only named, or only faintly asked for, gives way to what the turn plainly does. */
function worthAnswering(asked: Reply[], named: Reply[], { clauses }: Reading): Reply[] {
  const movesOn = clauses.some(({ act }) => /^(?:offers|checks|holds|closes|asks-anything-else)$/.test(act));
  const firm = asked.filter(
    (reply) =>
      !movesOn ||
      reply.sure ||
      reply.kind === "yes-or-no" ||
      (reply.request?.direct ?? false) ||
      (reply.kind === "fact" && reply.clause.endsQuestion),
  );
  const isAnswered = firm.some((reply) => reply.kind === "fact" || (reply.kind === "lacking" && reply.fact));
  const isListed = (reply: Reply) => reply.sure && firm.some(({ clause }) => clause.sentence === reply.clause.sentence);
  const wanted = named.filter((reply) =>
    isAnswered
      ? isListed(reply) || ANY_ONE.test(reply.clause.words)
      : !movesOn && (reply.kind === "fact" || firm.length > 0),
  );
  return [...firm, ...wanted].sort((a, b) => a.clause.start - b.clause.start);
}

function withoutRepeats(all: Reply[], { clauses }: Reading): Reply[] {
  const facts = all.filter((reply) => reply.kind === "fact");
  const anyOne =
    clauses.some(({ words }) => ANY_ONE.test(words)) ||
    all.some(({ request }) => request?.alternative && !request.direct);
  if (anyOne && facts.length > 0) return facts.slice(0, 1);
  const hasAnswer = facts.length > 0 || all.some((reply) => reply.kind === "lacking" && reply.fact);
  return all.flatMap((reply) => {
    if (reply.kind === "yes-or-no") return reply;
    // A question that nothing answers is often the same one again, in other words or with examples.
    if (!reply.fact)
      return hasAnswer &&
        !(reply.request?.direct && reply.request.focus && all.every(({ clause }) => clause.act === "asks-for"))
        ? []
        : reply;
    const same = all.filter((other) => other.kind !== "yes-or-no" && other.fact === reply.fact);
    return same[0] === reply ? { ...reply, sure: same.some(({ sure }) => sure) } : [];
  });
}
