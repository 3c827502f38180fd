/** What an agent's turn calls for, given what the caller knows. */
import { type Act, type Clause, type Found, nearestAct, type Reading } from "../language/index.js";
import { choicesIn, pickFrom, wordsFor } from "./choices.js";
import { type Fact, has, isLimited, isMeasure, suits } from "./facts.js";
import { restatesRequest } from "./ground.js";
import type { Knowledge } from "./knowledge.js";
import { choose, correct, insist, LINES, lack, prefer, spell, tell, toldOf } from "./lines.js";
import { type Reply, repliesTo } from "./questions.js";
import { checkReadBack, type ReadBack } from "./read-back.js";

/** What the caller says of its own accord, and what it learns by saying it. */
export interface Speech {
  /** `assent` is a yes or a no, for which a step of the script may stand. `lack` has nothing to give. */
  kind: "tell" | "assent" | "lack";
  line: string;
  /** The agent's words that the line is a guess at, if it is one. */
  guessAt?: string | undefined;
  given?: Fact[];
  agreed?: Found[];
  refused?: Knowledge["refused"];
}

/** A turn that wants no fact and no decision leaves the next move to the script. */
export type Answer = Speech | { kind: "act"; act: Act; guessAt?: string | undefined };

const LIMITED_OFFER =
  /\b(?:only|earliest|soonest|nearest|closest|next (?:available|opening|free)|unfortunately|afraid)\b/;
const RESTATES =
  /^(?:\w+ ){0,3}(?:you (?:want|would like|wish|need|said|are)|that is|i have you|\w+ing (?:an?|your|\d))\b/;

export async function answerTo(reading: Reading, given: Knowledge): Promise<Answer> {
  const knowledge = { ...given, refused: refusalsIn(reading, given) };
  const readBack = await checkReadBack(reading, knowledge);
  const chosen = chooseIn(reading, knowledge);
  const replies = await repliesTo(reading, readBack, knowledge);
  const answer = chosen
    ? withReplies(chosen, replies, knowledge)
    : await answerPlainly(reading, readBack, replies, knowledge);
  return answer.kind === "act" ? answer : { ...answer, refused: knowledge.refused };
}

async function answerPlainly(
  reading: Reading,
  readBack: ReadBack,
  replies: Reply[],
  knowledge: Knowledge,
): Promise<Answer> {
  const { clauses } = reading;
  const last = (...acts: Act[]) => clauses.findLast(({ act }) => acts.includes(act));
  const asksYes = (clause: Clause) =>
    !replies.some((reply) => reply.clause === clause) &&
    (/^(?:checks|offers|asks-yes-or-no)$/.test(clause.act) ||
      (clause.act === "asks-for" && /\b(?:confirm|verif)/.test(clause.words)) ||
      (clause.endsQuestion && /^(?:states|promises|refuses|reports-done)$/.test(clause.act)));
  const question = clauses.findLast(asksYes);
  const movesOn = last("asks-anything-else", "asks-how-to-help", "asks-to-repeat");
  const isAsked = question !== undefined && (movesOn === undefined || movesOn.start < question.start);

  const objection = objectTo(reading, readBack, isAsked ? question : undefined, replies, knowledge);
  if (objection) return withReplies(objection, replies, knowledge);
  if (replies.length > 0) {
    const confirms =
      isAsked && question.act === "checks" && /\b(?:right|correct)$/.test(question.words) && readBack.right.length > 0;
    return withReplies(confirms ? { kind: "tell", line: LINES.confirm } : undefined, replies, knowledge);
  }
  if (isAsked) return assentTo(question, reading, readBack, knowledge);
  const act = (movesOn ?? last("closes", "holds"))?.act;
  if (act) return { kind: "act", act };
  const restates = readBack.right.some(({ known }) => !known) && !last("reports-done", "refuses");
  return restates ? { kind: "tell", line: LINES.confirm, agreed: offeredIn(reading) } : byMeaning(reading, knowledge);
}

/** Counts the options that the agent says cannot be had. One value is given up as soon as anything is refused. */
function refusalsIn({ clauses }: Reading, knowledge: Knowledge): Knowledge["refused"] {
  const refusals = clauses.filter(
    ({ act, words }) => act === "refuses" || (act !== "checks" && LIMITED_OFFER.test(words)),
  );
  const refused = new Map(knowledge.refused);
  for (const fact of refusals.length > 0 ? knowledge.facts.filter((each) => has(each) && !each.known) : []) {
    const count = refused.get(fact.key) ?? 0;
    const option = fact.options[count];
    const isNamed = refusals.some(
      ({ act, values }) => act === "refuses" && values.some((value) => option && suits(value, option, knowledge)),
    );
    const isImplied =
      fact.kinds.some(isMeasure) &&
      (knowledge.justGiven.includes(fact) || !isLimited(fact)) &&
      clauses.some(({ values }) => values.length > 0);
    if (
      option &&
      (isNamed ||
        (isImplied && !refusals.some(({ act, values }) => act === "refuses" && values.length > 0 && isLimited(fact))))
    )
      refused.set(fact.key, count + 1);
  }
  return refused;
}

/** Whether the caller, told that it cannot have what it wanted, takes something else. */
const gives = (fact: Fact, { agrees, refused }: Knowledge) =>
  agrees && !fact.known && !fact.unsettled && !isLimited(fact) && refused.has(fact.key);

function holdOut(facts: readonly Fact[], knowledge: Knowledge): string {
  const spent = facts.find(
    ({ key, options }) => options.length > 1 && (knowledge.refused.get(key) ?? 0) >= options.length,
  );
  return spent ? insist(spent) : prefer(facts.map((fact) => toldOf(fact, knowledge)));
}

function objectTo(
  reading: Reading,
  readBack: ReadBack,
  question: Clause | undefined,
  replies: readonly Reply[],
  knowledge: Knowledge,
): Speech | undefined {
  const acts = new Set(reading.clauses.map(({ act }) => act));
  const isOffer = question?.act === "offers" && !acts.has("checks") && !acts.has("reports-done");
  const isReadBack =
    question !== undefined || acts.has("reports-done") || reading.clauses.some(({ words }) => RESTATES.test(words));
  const isAsked = (fact: Fact) => replies.some((reply) => reply.kind === "fact" && reply.fact === fact);
  const mistakes = readBack.wrong.filter(({ fact, sure }) => {
    if (isAsked(fact) || (gives(fact, knowledge) && !acts.has("reports-done"))) return false;
    if (!sure) return question !== undefined && !isOffer;
    // What is only mentioned may be about something else, unless the rest of what it says is the caller's.
    return fact.known
      ? question !== undefined || knowledge.justGiven.includes(fact)
      : isReadBack || readBack.right.length > 0 || knowledge.justGiven.includes(fact);
  });
  if (mistakes.length === 0) return undefined;
  const facts = mistakes.map(({ fact }) => toldOf(fact, knowledge));
  const spelling = facts.filter((_, index) => mistakes[index]?.spelled).map(({ value }) => ` ${spell(value)}`);
  const line =
    isOffer && facts.every(({ fact }) => !fact.known)
      ? holdOut(
          mistakes.map(({ fact }) => fact),
          knowledge,
        )
      : correct(facts) + spelling.join("");
  return {
    kind: "tell",
    line,
    given: mistakes.map(({ fact }) => fact),
    guessAt: mistakes.every(({ sure }) => sure) ? undefined : reading.text,
  };
}

function chooseIn(reading: Reading, knowledge: Knowledge): Speech | undefined {
  const { clauses, text } = reading;
  const asksWhich = clauses.some(
    ({ act, words }) => act === "asks-for" && /\b(?:which|what (?:time|day|works|would|suits))|\bprefer/.test(words),
  );
  const hasOr = clauses.some(
    ({ act, words, values }) =>
      act !== "refuses" &&
      (/\b(?:or|either|any of|pick one|say \w+day)\b/.test(words) ||
        (act === "states" && values.length > 1 && /\b(?:available|openings?|free|slots?)\b/.test(words))),
  );
  const pick = asksWhich || hasOr ? pickFrom(choicesIn(reading, knowledge), knowledge) : undefined;
  const isClosing = clauses.some(({ act }) => act === "asks-anything-else" || act === "closes");
  if (!pick || isClosing) return undefined;
  const firm = pick.against.filter((fact) => !gives(fact, knowledge));
  if (firm.length > 0) return { kind: "tell", line: holdOut(firm, knowledge), given: firm };
  const isAsked = clauses.some(({ act, endsQuestion }) => endsQuestion || act === "asks-for" || act === "offers");
  const isGrounded = pick.suited.size > 0 || pick.against.length > 0;
  if (!isGrounded && !(isAsked && knowledge.agrees)) return undefined;
  return {
    kind: isGrounded ? "tell" : "assent",
    line: choose(wordsFor(pick, text)),
    given: [...pick.suited.values()].map(({ fact }) => fact),
    agreed: pick.choice.filter((part) => "kind" in part),
    guessAt: isGrounded ? undefined : text,
  };
}

/** Adds the answers to the turn's questions to what the caller says first, if anything. */
function withReplies(first: Speech | undefined, all: readonly Reply[], knowledge: Knowledge): Speech {
  // Once a choice is made or a mistake mended, "which would you like?" has had its answer.
  const replies = first?.given
    ? all.filter(
        (reply) =>
          reply.sure &&
          reply.kind === "fact" &&
          !first.given?.includes(reply.fact) &&
          (reply.fact.known || !reply.fact.kinds.some(isMeasure)),
      )
    : all;
  const facts = replies.flatMap((reply) => (reply.kind === "fact" ? toldOf(reply.fact, knowledge) : []));
  const question = replies.map(({ clause }) => clause.words).join(" ");
  const spelling = /\bspell/.test(question)
    ? facts.filter(({ fact }) => fact.options[0]?.parts.length === 0).map(({ value }) => spell(value))
    : [];
  const firstFact = replies.findIndex(({ kind }) => kind === "fact");
  const lines = replies.flatMap((reply, index) => {
    if (reply.kind === "fact") return index === firstFact ? [tell(facts, question), ...spelling] : [];
    if (reply.kind === "yes-or-no") return yesOrNo(reply, replies.length > 1);
    return reply.fact ? lack(reply.fact.label) : LINES.cannotTell;
  });
  const only = !first && replies.every(({ kind }) => kind === replies[0]?.kind) ? replies[0]?.kind : undefined;
  return {
    ...first,
    kind: only === "lacking" ? "lack" : only === "yes-or-no" ? "assent" : (first?.kind ?? "tell"),
    line:
      only === "lacking" && replies.every(({ clause }) => clause.act !== "offers" && clause.act !== "asks-yes-or-no")
        ? LINES.unknown
        : [...new Set([first?.line ?? [], lines].flat())].join(" "),
    given: [...(first?.given ?? []), ...facts.map(({ fact }) => fact)],
    guessAt: first?.guessAt ?? replies.find(({ sure }) => !sure)?.clause.text,
  };
}

function yesOrNo({ ground, clause }: Reply & { kind: "yes-or-no" }, isOneOfSeveral: boolean): string {
  if (!ground) return isOneOfSeveral ? LINES.cannotTell : LINES.doubt;
  if (ground.answer === "that-one") {
    return clause.act === "asks-yes-or-no"
      ? `Yes, it ${/\b(?:was|were|been)\b/.test(clause.words) ? "was" : "is"} ${ground.words}.`
      : choose(ground.words);
  }
  const [, auxiliary] = /^(?:\w+ ){0,2}?(are|do|have|did|were) you\b/.exec(clause.words) ?? [];
  const echo = auxiliary && ({ are: "am", were: "was" }[auxiliary] ?? auxiliary);
  if (clause.act === "offers") return ground.answer === "yes" ? LINES.agree : LINES.decline;
  if (ground.answer === "yes") return echo ? `Yes, I ${echo}.` : LINES.confirm;
  return echo ? `No, I ${echo} not.` : LINES.deny;
}

const offeredIn = ({ clauses }: Reading) => clauses.flatMap(({ act, values }) => (act === "refuses" ? [] : values));

/** A question that wants a yes, about which nothing is wrong. */
async function assentTo(question: Clause, reading: Reading, readBack: ReadBack, knowledge: Knowledge): Promise<Answer> {
  const agreed = offeredIn(reading);
  const isOffer = question.act === "offers" || readBack.wrong.length > 0;
  const isGrounded = readBack.right.length + readBack.familiar.length > 0;
  if (isOffer) {
    const asWished = readBack.right.some(({ known }) => !known) && readBack.wrong.length === 0;
    return knowledge.agrees || asWished
      ? { kind: "assent", line: LINES.agree, agreed }
      : { kind: "assent", line: LINES.decline };
  }
  if (isGrounded || (await restatesRequest(reading.text, knowledge)))
    return { kind: "assent", line: LINES.confirm, agreed };
  const byLikeness = question.sure ? undefined : await byMeaning(reading, knowledge);
  if (byLikeness?.kind === "act" && byLikeness.act !== "states") return byLikeness;
  if (byLikeness?.kind === "assent") return byLikeness;
  const guessAt = reading.text;
  const repeated = knowledge.justGiven.map((fact) => toldOf(fact, knowledge));
  if (repeated.length > 0 && question.act === "checks")
    return {
      kind: "tell",
      line: correct(repeated).replace(/^No\b/, "Sorry"),
      given: [...knowledge.justGiven],
      guessAt,
    };
  return question.sure
    ? { kind: "assent", line: LINES.cannotTell, guessAt }
    : { kind: "act", act: "asks-how-to-help", guessAt };
}

/** For wording that no pattern knows. Most of it only tells the caller something. */
async function byMeaning({ clauses, text }: Reading, { meaning, agrees }: Knowledge): Promise<Answer> {
  const last = clauses.at(-1);
  const act =
    last && !last.sure && meaning ? await nearestAct(last.endsQuestion ? last.text : text, meaning) : undefined;
  if (act === "offers") return { kind: "assent", line: agrees ? LINES.agree : LINES.decline, guessAt: text };
  return { kind: "act", act: act ?? "states", guessAt: act === "asks-to-repeat" ? text : undefined };
}
