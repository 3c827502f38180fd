/** The days, times and amounts that an agent offers, and which of them the caller takes. */
import { type AnswerKind, type Clause, overlaps, rangesIn, type Span } from "../../language/index.js";
import { type Fact, isOnly, isOwn } from "../facts/facts.js";
import type { Knowledge } from "../facts/knowledge.js";
import { isRange, kindOf, type Option, type Part, suits } from "../facts/options.js";
import { choose } from "../lines.js";
import { repeatPreference, takesAnother } from "./refusals.js";
import { does, type Speech, type Turn } from "./turn.js";

type Offered = Part & Span;

/** One of the things on offer, such as "Thursday at three forty", and how it suits the caller. */
interface Choice {
  parts: Offered[];
  /** For each of its parts, the fact's option that it suits. */
  suited: Map<Offered, { fact: Fact; option: Option }>;
  /** The facts that it goes against. */
  against: Fact[];
  /** How far down their lists those options are. */
  rank: number;
}

const BETWEEN_CHOICES = /\b(?:or|and|also|otherwise|alternatively|then)\b|[,.;\n]/i;

function invitesAChoice({ act, words, values }: Clause): boolean {
  if (act === "asks-for" && /\b(?:which|what (?:time|day|works|would|suits)|prefer)/.test(words)) return true;
  if (values.length > 1 && /\b(?:available|openings?|free|slots?)\b/.test(words)) return act !== "refuses";
  return act !== "refuses" && /\b(?:or|either|any of|pick one|say \w+day)\b/.test(words);
}

/** The choice that goes against the fewest facts, and then the one that the caller prefers. */
export function chooseIn(turn: Turn): Speech | undefined {
  const { clauses, text, knowledge } = turn;
  const offers =
    clauses.some(invitesAChoice) && !clauses.some(does("asks-anything-else", "closes")) ? offersIn(turn) : [];
  const [best, second] = offers
    .map((parts) => choiceOf(parts, knowledge))
    .sort((a, b) => a.against.length - b.against.length || b.suited.size - a.suited.size || a.rank - b.rank);
  if (!best || !second) return undefined;
  const firm = best.against.filter((fact) => !takesAnother(fact, knowledge));
  if (firm.length > 0) return { kind: "tell", line: repeatPreference(firm, knowledge), given: firm };
  const isGrounded = best.suited.size > 0 || best.against.length > 0;
  const isAsked = clauses.some((clause) => clause.endsQuestion || does("asks-for", "offers")(clause));
  if (!isGrounded && !(isAsked && knowledge.agrees)) return undefined;
  return {
    kind: isGrounded ? "tell" : "assent",
    line: choose(wordsFor(best, text)),
    given: [...best.suited.values()].map(({ fact }) => fact),
    agreed: best.parts.flatMap((part) => (isRange(part) ? [] : part)),
    guessAt: isGrounded ? undefined : text,
  };
}

function offersIn({ text, clauses, values, knowledge }: Turn): Offered[][] {
  const ranges = rangesIn(text, knowledge).filter(({ from, to }) => Number.isFinite(from + to));
  const points = values.filter((value) => !ranges.some((range) => overlaps(value, range)));
  const isChosenAmong = (kind: AnswerKind) =>
    kind === "date" || kind === "time" || (kind === "money" && knowledge.facts.some((fact) => isOnly(fact, kind)));
  const closed = clauses.filter(does("refuses", "reports-done"));
  const offered = [...points, ...ranges]
    .filter((part) => isChosenAmong(kindOf(part)) && !closed.some((clause) => overlaps(clause, part)))
    .sort((a, b) => a.start - b.start);
  const offers: Offered[][] = [];
  for (const [index, part] of offered.entries()) {
    const last = offers.at(-1);
    const at = last?.findIndex((other) => kindOf(other) === kindOf(part)) ?? -1;
    if (!last) offers.push([part]);
    else if (at < 0) last.push(part);
    // In "Thursday at two or four", the day goes for both times.
    else if (BETWEEN_CHOICES.test(text.slice(offered[index - 1]?.end, part.start)))
      offers.push([...last.slice(0, at), part]);
  }
  return offers;
}

function choiceOf(parts: Offered[], knowledge: Knowledge): Choice {
  const choice: Choice = { parts, suited: new Map(), against: [], rank: 0 };
  for (const fact of knowledge.facts.filter(isOwn)) {
    const verdicts = fact.options.map((option) => parts.map((part) => suits(part, option, knowledge)));
    const rank = verdicts.findIndex((each) => each.includes(true) && !each.includes(false));
    const option = fact.options[rank];
    if (!option && verdicts.flat().includes(false)) choice.against.push(fact);
    if (!option) continue;
    choice.rank += rank;
    for (const part of parts.filter((_, index) => verdicts[rank]?.[index])) choice.suited.set(part, { fact, option });
  }
  // Of two facts that are both dates, a choice needs to suit only one.
  const against = choice.against.filter(
    (fact) => ![...choice.suited.keys()].some((part) => isOnly(fact, kindOf(part))),
  );
  return { ...choice, against };
}

/** In the scenario's words where a part is a fact's own value, and otherwise in the agent's. */
function wordsFor({ parts, suited }: Choice, turn: string): string {
  const dayFirst = parts.toSorted((a, b) => Number(kindOf(b) === "date") - Number(kindOf(a) === "date"));
  const words = dayFirst.map((part, index) => {
    const offered = turn.slice(part.start, part.end);
    if (isRange(part))
      return index === 0 && /^(?:morning|afternoon|evening|weekend)/i.test(offered)
        ? `the ${offered.toLowerCase()}`
        : offered;
    const option = suited.get(part)?.option;
    const said = option?.parts.length === 1 && !option.parts.some(isRange) ? option.text : offered;
    return index === 0 ? said : `${part.kind === "time" ? "at" : "for"} ${said}`;
  });
  return words.join(" ");
}
