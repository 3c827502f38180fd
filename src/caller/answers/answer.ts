/** What an agent's turn calls for, given what the caller knows: a choice, a correction, facts, a yes, or nothing. */
import { type Act, type Clause, type Found, nearestAct, type Reading } from "../../language/index.js";
import { isMeasure, isOwn } from "../facts/facts.js";
import type { Knowledge } from "../facts/knowledge.js";
import { ADDRESS } from "../facts/known-keys.js";
import { correct, currentValuesOf, LINES, spell } from "../lines.js";
import type { Mistake } from "../read-back/mistake.js";
import { checkReadBack } from "../read-back/read-back.js";
import { chooseIn } from "./choices.js";
import { restatesRequest } from "./ground.js";
import { repliesTo } from "./questions.js";
import { refusalsAfter, repeatPreference, takesAnother } from "./refusals.js";
import { does, type Reply, type Speech, type Turn } from "./turn.js";
import { speechOf } from "./wording.js";

/** A turn that wants no fact and no decision leaves the next move to the script. */
export type Answer = Speech | { kind: "act"; act: Act; guessAt?: string | undefined };

const RESTATES =
  /^(?:\w+ ){0,3}(?:you (?:want|would like|wish|need|said|are)|that is|i have you|\w+ing (?:an?|your|\d))\b/;

const movesOn = does("asks-anything-else", "asks-how-to-help", "asks-to-repeat");
const offeredIn = ({ clauses }: Turn) => clauses.flatMap(({ act, values }) => (act === "refuses" ? [] : values));

export async function answerTo(reading: Reading, earlier: Knowledge): Promise<Answer> {
  const knowledge = { ...earlier, refused: refusalsAfter(reading, earlier) };
  const readBack = await checkReadBack(reading, knowledge);
  const answer = await answerOf({
    ...reading,
    knowledge,
    readBack,
    stated: [...readBack.right, ...readBack.wrong.map(({ fact }) => fact)],
  });
  return answer.kind === "act" ? answer : { ...answer, refused: knowledge.refused };
}

async function answerOf(turn: Turn): Promise<Answer> {
  const { clauses, readBack, knowledge } = turn;
  const replies = await repliesTo(turn);
  const question = questionForAYes(turn, replies);
  const first = chooseIn(turn) ?? objectionTo(turn, question, replies);
  if (first) return speechOf(first, replies, knowledge);
  if (replies.length > 0) {
    const confirms =
      question?.act === "checks" && /\b(?:right|correct)$/.test(question.words) && readBack.right.length > 0;
    return speechOf(confirms ? { kind: "tell", line: LINES.confirm } : undefined, replies, knowledge);
  }
  if (question) return assentTo(question, turn);
  const last = clauses.findLast(movesOn) ?? clauses.findLast(does("closes", "holds"));
  if (last) return { kind: "act", act: last.act };
  // "I have two tickets for Friday" waits for a yes, although it asks nothing.
  const own = readBack.right.filter(isOwn);
  const isRecap =
    own.length > 1 ||
    own.some(({ kinds }) => kinds.some(isMeasure)) ||
    clauses.some(({ words }) => RESTATES.test(words));
  const restates = own.length > 0 && isRecap && !clauses.some(does("reports-done", "refuses"));
  return restates ? { kind: "tell", line: LINES.confirm, agreed: offeredIn(turn) } : byMeaning(turn);
}

/** The last clause that wants a yes or a no about the turn as a whole, unless the agent moves on after it. */
function questionForAYes({ clauses }: Turn, replies: readonly Reply[]): Clause | undefined {
  const wantsYes = (clause: Clause) =>
    does("checks", "offers", "asks-yes-or-no")(clause) ||
    (clause.act === "asks-for" && /\b(?:confirm|verif)/.test(clause.words)) ||
    (clause.endsQuestion && does("states", "promises", "refuses", "reports-done")(clause));
  const last = clauses.findLast(
    (clause) => movesOn(clause) || (wantsYes(clause) && !replies.some((reply) => reply.clause === clause)),
  );
  return last && !movesOn(last) ? last : undefined;
}

function objectionTo(
  { clauses, text, readBack, knowledge }: Turn,
  question: Clause | undefined,
  replies: readonly Reply[],
): Speech | undefined {
  const isDone = clauses.some(does("reports-done"));
  const isOffer = question?.act === "offers" && !isDone && !clauses.some(does("checks"));
  // What is only mentioned may be about something else, unless the rest of what is said is the caller's.
  const isAboutOwn = isDone || readBack.right.length > 0 || clauses.some(({ words }) => RESTATES.test(words));
  const matters = ({ fact, sure }: Mistake) => {
    const isAskedFor = replies.some((reply) => reply.kind === "fact" && reply.fact === fact);
    if (isAskedFor || (takesAnother(fact, knowledge) && !isDone)) return false;
    if (!sure) return question !== undefined && !isOffer;
    return question !== undefined || knowledge.justGiven.includes(fact) || (isOwn(fact) && isAboutOwn);
  };
  const mistakes = readBack.wrong.filter(matters);
  if (mistakes.length === 0) return undefined;
  const given = mistakes.map(({ fact }) => fact);
  const told = currentValuesOf(given, knowledge);
  const spellings = told.filter((_, index) => mistakes[index]?.spelled).map(({ value }) => spell(value));
  const line =
    isOffer && given.every(isOwn) ? repeatPreference(given, knowledge) : [correct(told), ...spellings].join(" ");
  return { kind: "tell", line, given, guessAt: mistakes.every(({ sure }) => sure) ? undefined : text };
}

/** For a question that wants a yes, and to which the caller has no objection. */
async function assentTo(question: Clause, turn: Turn): Promise<Answer> {
  const { readBack, knowledge, text: guessAt } = turn;
  const agreed = offeredIn(turn);
  if (question.act === "offers" || readBack.wrong.length > 0) {
    const isAsWished = readBack.right.some(isOwn) && readBack.wrong.length === 0;
    return knowledge.agrees || isAsWished
      ? { kind: "assent", line: LINES.agree, agreed }
      : { kind: "assent", line: LINES.decline };
  }
  const isGrounded =
    readBack.right.length + readBack.familiar.length > 0 || (await restatesRequest(turn.text, knowledge));
  if (isGrounded) return { kind: "assent", line: LINES.confirm, agreed };
  if (!question.sure) {
    const alike = await byMeaning(turn);
    return alike.kind === "act" && alike.act === "states" ? { kind: "act", act: "asks-how-to-help", guessAt } : alike;
  }
  // A recogniser that makes nothing of a street's name still gets the house's number, so a yes is the best guess.
  const houses = knowledge.facts.flatMap(({ known, options }) => (known === ADDRESS ? options : []));
  const isHouse = (value: Found) =>
    value.kind === "number" && houses.some(({ text }) => text.startsWith(`${value.amount} `));
  if (readBack.strange.some(isHouse)) return { kind: "assent", line: LINES.confirm, agreed, guessAt };
  // A check in which the caller hears nothing of its own has probably mangled what it just said.
  const given = question.act === "checks" ? [...knowledge.justGiven] : [];
  if (given.length === 0) return { kind: "assent", line: LINES.cannotTell, guessAt };
  return {
    kind: "tell",
    line: correct(currentValuesOf(given, knowledge), "Sorry"),
    given,
    guessAt,
  };
}

/** For wording that no pattern knows. Most of it only tells the caller something. */
async function byMeaning({ clauses, text, knowledge: { meaning, agrees } }: Turn): Promise<Answer> {
  const last = clauses.at(-1);
  const act =
    last && !last.sure && meaning ? await nearestAct(last.endsQuestion ? last.text : text, meaning) : undefined;
  if (act === "offers") return { kind: "assent", line: agrees ? LINES.agree : LINES.decline, guessAt: text };
  return { kind: "act", act: act ?? "states", guessAt: act === "asks-to-repeat" ? text : undefined };
}
