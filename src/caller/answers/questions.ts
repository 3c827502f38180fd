/** The caller's answers to the questions in a turn: those that want a fact, and those that want a yes or a no. */
import { type Clause, isVerbless } from "../../language/index.js";
import { isYesOrNo } from "../facts/facts.js";
import { factsAskedIn, factsNamedIn, holdsNews } from "./asked-facts.js";
import { groundFor } from "./ground.js";
import { does, type Reply, type Turn } from "./turn.js";

const ANY_ONE =
  /\b(?:either|whichever|any one|one of the following|just as well|alternatively|take your pick|otherwise|only need one|failing that|up to you)\b/;
const ALTERNATIVES = /\bor (?!not\b|no\b|so\b)/;
/** "Do you have…?" may be about a yes-or-no fact, where "could you confirm…?" is not. */
const COULD_BE_POLAR = /^(?:\w+ )?(?:do|does|did|have|has|is|are|was|were|any\w*|would|shall|should)\b/;

/** In the order in which they were asked. */
export async function repliesTo(turn: Turn): Promise<Reply[]> {
  const asked: Reply[] = [];
  const named: Reply[] = [];
  for (const clause of turn.clauses) {
    const replies = await repliesToClause(clause, turn);
    if (replies) asked.push(...replies);
    else named.push(...(await factsNamedIn(clause, turn)));
  }
  return withoutRepeats(worthAnswering(asked, named, turn), turn);
}

/** `undefined` for a clause that asks nothing. */
async function repliesToClause(clause: Clause, turn: Turn): Promise<Reply[] | undefined> {
  const { act, words, endsQuestion, requests, values } = clause;
  // "You paying by card?" has dropped its first word.
  const isPolar = act === "asks-yes-or-no" || (act === "states" && endsQuestion && /^you \w+ing\b/.test(words));
  if (isPolar && checksAValue(clause, turn)) return [];
  const grounded = await groundedReply(clause, isPolar, turn);
  if (grounded) return [grounded];
  // A yes answers no "this or that?".
  const isEitherOr = ALTERNATIVES.test(words) && values.length === 0 && turn.stated.length === 0;
  if (isEitherOr && (isPolar || act === "offers")) return [{ kind: "undecided", clause, sure: false }];
  if (isPolar) return [{ kind: "yes-or-no", ground: undefined, clause, sure: false }];
  // Only its question mark shows that "Last four?" asks.
  const isFragment = act === "states" && endsQuestion && (isVerbless(words) || requests.some(({ direct }) => direct));
  const asks = act === "asks-for" || (isFragment && turn.stated.length === 0 && !holdsNews(clause, turn));
  return asks ? factsAskedIn(clause, turn) : undefined;
}

/** "Is it the 3rd?" and "Is that still your address?" are read-backs. */
function checksAValue({ words, values }: Clause, { stated }: Turn): boolean {
  const pointsBack = stated.length > 0 && /^(?:\w+ ){1,2}(?:that|this|it|those|these)\b/.test(words);
  return !ALTERNATIVES.test(words) && (values.length > 0 || pointsBack);
}

async function groundedReply(
  clause: Clause,
  isPolar: boolean,
  { clauses, knowledge }: Turn,
): Promise<Reply | undefined> {
  const { act, words, requests } = clause;
  const hasOr = ALTERNATIVES.test(words);
  const isAsking = clauses.some(({ act, endsQuestion }) =>
    endsQuestion ? act !== "asks-anything-else" : act === "asks-for",
  );
  const listsChoices = act === "states" && hasOr && (isAsking || isVerbless(words));
  const mayBePolar = does("asks-for", "offers")(clause) && (hasOr || COULD_BE_POLAR.test(words));
  const ground =
    (isPolar || listsChoices || mayBePolar) && !requests[0]?.direct ? await groundFor(clause, knowledge) : undefined;
  if (!ground) return undefined;
  const { fact, sure } = ground;
  const answers =
    isPolar ||
    (hasOr && (act !== "asks-for" || (sure && fact !== undefined))) ||
    (sure && fact !== undefined && isYesOrNo(fact));
  if (!answers) return undefined;
  return ground.answer === "tell"
    ? { kind: "fact", fact: ground.fact, clause, sure }
    : { kind: "yes-or-no", ground, clause, sure };
}

/** What is only named, or only faintly asked for, gives way to what the turn plainly does. */
function worthAnswering(asked: Reply[], named: Reply[], { clauses }: Turn): Reply[] {
  const movesOn = clauses.some(does("offers", "checks", "holds", "closes", "asks-anything-else"));
  const isFaint = ({ sure, request, kind, clause }: Reply) =>
    !sure && request !== undefined && !request.direct && !(kind === "fact" && clause.endsQuestion);
  const isClosing = clauses.some(does("asks-anything-else"));
  const firm = asked.filter((reply) => !(movesOn && isFaint(reply)) && (reply.sure || !isClosing));
  const isListed = ({ sure, clause }: Reply) =>
    ANY_ONE.test(clause.words) || (sure && firm.some((other) => other.clause.sentence === clause.sentence));
  const isAllThereIs = ({ kind }: Reply) => !movesOn && (kind === "fact" || firm.length > 0);
  const wanted = named.filter(firm.some(({ fact }) => fact) ? isListed : isAllThereIs);
  return [...firm, ...wanted].sort((a, b) => a.clause.start - b.clause.start);
}

function withoutRepeats(all: Reply[], { clauses }: Turn): Reply[] {
  const first = all.find(({ kind }) => kind === "fact");
  const anyOneWillDo =
    clauses.some(({ words }) => ANY_ONE.test(words)) ||
    all.some(({ request }) => request?.alternative && !request.direct);
  if (anyOneWillDo && first) return [first];
  return all.flatMap((reply) => {
    if (reply.kind === "yes-or-no") return reply;
    const same = all.filter(({ fact }) => fact === reply.fact);
    if (reply.fact) return same[0] === reply ? { ...reply, sure: same.some(({ sure }) => sure) } : [];
    // A question that nothing answers is often the same one again, in other words or with examples.
    const isOwnQuestion =
      (reply.request?.direct || reply.request?.listed) &&
      reply.request.focus &&
      all.every(({ clause }) => clause.act === "asks-for");
    return isOwnQuestion || !all.some(({ fact }) => fact) ? reply : [];
  });
}
