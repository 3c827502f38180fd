/** The days, times and amounts that an agent offers, and which of them suits the caller. */
import {
  type AnswerKind,
  type Found,
  overlaps,
  type Range,
  type Reading,
  rangesIn,
  type Span,
} from "../language/index.js";
import { type Fact, has, kindOf, type Option, suits } from "./facts.js";
import type { Knowledge } from "./knowledge.js";

type Offered = Found | (Range & Span);

/** One of the things on offer: "Thursday at three forty". */
export type Choice = Offered[];

export interface Pick {
  choice: Choice;
  /** For each of its parts, the fact's option that it suits. */
  suited: Map<Offered, { fact: Fact; option: Option }>;
  /** The facts that it goes against. */
  against: Fact[];
}

const BETWEEN_CHOICES = /\b(?:or|and|also|otherwise|alternatively|then)\b|[,.;\n]/i;

/** Empty unless there are two or more. */
export function choicesIn({ text, clauses, values }: Reading, knowledge: Knowledge): Choice[] {
  const refused = clauses.filter(({ act }) => act === "refuses" || act === "reports-done");
  const ranges = rangesIn(text, knowledge).filter(({ from, to }) => Number.isFinite(from + to));
  const points = values.filter((value) => !ranges.some((range) => overlaps(value, range)));
  const isChosenAmong = (kind: AnswerKind) =>
    kind === "date" ||
    kind === "time" ||
    (kind === "money" && knowledge.facts.some(({ kinds }) => kinds.includes(kind)));
  const offered = [...points, ...ranges]
    .filter((part) => isChosenAmong(kindOf(part)) && !refused.some((clause) => overlaps(clause, part)))
    .sort((a, b) => a.start - b.start);
  const choices: Choice[] = [];
  let end = 0;
  for (const part of offered) {
    const last = choices.at(-1);
    const at = last?.findIndex((other) => kindOf(other) === kindOf(part)) ?? -1;
    if (last && at < 0) last.push(part);
    // In "Thursday at two or four", the day goes for both times.
    else if (!last || BETWEEN_CHOICES.test(text.slice(end, part.start)))
      choices.push([...(last?.slice(0, at) ?? []), part]);
    end = part.end;
  }
  return choices.length > 1 ? choices : [];
}

/** The choice that goes against the fewest facts, and then the one that the caller prefers. */
export function pickFrom(choices: readonly Choice[], knowledge: Knowledge): Pick | undefined {
  const facts = knowledge.facts.filter((fact) => has(fact) && !fact.known);
  const picks = choices.map((choice) => {
    const pick: Pick & { rank: number } = { choice, suited: new Map(), against: [], rank: 0 };
    for (const fact of facts) {
      const verdicts = fact.options.map((option) => choice.map((part) => suits(part, option, knowledge)));
      const rank = verdicts.findIndex((each) => each.includes(true) && !each.includes(false));
      const option = fact.options[rank];
      if (!option && verdicts.flat().includes(false)) pick.against.push(fact);
      if (!option) continue;
      pick.rank += rank;
      for (const part of choice.filter((_, index) => verdicts[rank]?.[index])) pick.suited.set(part, { fact, option });
    }
    // Of two facts that are both dates, a choice needs to suit only one.
    pick.against = pick.against.filter(
      ({ kinds }) => ![...pick.suited.keys()].some((part) => kinds.length === 1 && kinds[0] === kindOf(part)),
    );
    return pick;
  });
  return picks.sort(
    (a, b) => a.against.length - b.against.length || b.suited.size - a.suited.size || a.rank - b.rank,
  )[0];
}

/** The choice in the scenario's words where it is a fact's own value, and otherwise in the agent's. */
export function wordsFor({ choice, suited }: Pick, turn: string): string {
  const inOrder = choice.toSorted((a, b) => Number(kindOf(b) === "date") - Number(kindOf(a) === "date"));
  const words = inOrder.map((part, index) => {
    const option = suited.get(part)?.option;
    const isOwn = "kind" in part && option?.parts.length === 1 && option.parts.every((each) => "kind" in each);
    const said = isOwn ? option.text : turn.slice(part.start, part.end);
    if (!("kind" in part))
      return index === 0 && /^(?:morning|afternoon|evening|weekend)/i.test(said) ? `the ${said.toLowerCase()}` : said;
    return index === 0 ? said : `${part.kind === "time" ? "at" : "for"} ${said}`;
  });
  return words.join(" ");
}
