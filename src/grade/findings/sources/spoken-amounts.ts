/** The amounts that the agent says, in order, each with whether it follows from what came before. */
import { type Found, sentences, spokenWords, type ValueOf, valuesIn } from "../../../language/index.js";
import type { Moment } from "../../evidence/moment.js";
import { mentionAt, type Turn } from "../../evidence/transcript.js";
import type { Evidence } from "../../rule.js";
import { centsOf } from "./amounts.js";
import { isWorkedOut, statedAmounts, type Workings } from "./arithmetic.js";
import { spokenForms } from "./codes.js";
import type { Source, Told } from "./told.js";

export interface ReadTurn {
  turn: Turn;
  values: Found[];
  end: Moment;
  sources: Source[];
  /** Its amounts that follow from nothing. */
  unexplained: (Found & ValueOf<"money">)[];
  /** What is known once it has been said. */
  workings: Workings;
}

const LARGEST_COUNT = 12;

export function readTurns({ agent, today }: Evidence, told: Told): ReadTurn[] {
  const read: ReadTurn[] = [];
  for (const turn of agent.turns) {
    const { end } = mentionAt(turn, { start: 0, end: turn.text.length });
    const [sources, values] = [told.by(end), valuesIn(turn.text, { today })];
    const previous = read.at(-1);
    const workings = workingsFrom(sources, previous, turn.text, values);
    read.push({ turn, values, end, sources, ...explain(turn.text, values, workings) });
  }
  return read;
}

/** What the agent had to work with, after its turn `previous` and in saying `text`. */
export function workingsFrom(
  sources: Source[],
  previous: ReadTurn | undefined,
  text = "",
  values: Found[] = [],
): Workings {
  const callers = sources.filter(({ by }) => by === "caller");
  const since = callers.filter(({ at }) => at.atMs >= (previous?.end.atMs ?? -Infinity));
  const asked = since
    .flatMap((said) => said.values)
    .flatMap((value) => (value.kind === "money" ? centsOf(value.amount) : []));
  const counts = [
    ...callers,
    { text: previous?.turn.text ?? "", values: previous?.values ?? [] },
    { text, values },
  ].flatMap(countsSaid);
  return {
    sources,
    spoken: [...(previous?.workings.spoken ?? []), ...asked].slice(-100),
    talk: [spokenForms(`${previous?.turn.text ?? ""}\n${text}`), ...since.map(({ characters }) => characters)].join(
      "\n",
    ),
    counts: [
      ...new Set([
        ...(/\b(?:both|twice|double|pair|round.trip)\b/i.test(text) ? [2] : []),
        ...counts,
        ...sources.flatMap(countsIn),
      ]),
    ].filter((count) => count > 1),
  };
}

/** A count is followed by what it counts, as the number of a list's item is not. */
const countsSaid = ({ text, values }: { text: string; values: Found[] }) =>
  values.flatMap((value) => {
    const isCount =
      value.kind === "number" &&
      Number.isInteger(value.amount) &&
      /^[ -][a-z]{3}/.test(text.slice(value.end, value.end + 4));
    return isCount && value.amount <= LARGEST_COUNT ? value.amount : [];
  });

const countsIn = (source: Source) =>
  source.by === "result" ? source.counts.filter((count) => count <= LARGEST_COUNT) : [];

/** A total may come before its parts, so what is left over is tried again with all that the turn holds. */
function explain(text: string, values: Found[], before: Workings): Pick<ReadTurn, "unexplained" | "workings"> {
  const figures = values.filter((value) => value.kind === "money" || (value.kind === "number" && value.amount > 20));
  if (figures.length === 0) return { unexplained: [], workings: before };
  const stated = new Set([...statedAmounts(before.sources), ...before.spoken]);
  const spoken = [...before.spoken];
  const follows = (value: Found, known: number[]) => {
    if (value.kind !== "money") return value.kind === "number" && stated.has(centsOf(value.amount));
    const cents = centsOf(value.amount);
    return stated.has(cents) || isWorkedOut(cents, wordsAround(text, value, figures), { ...before, spoken: known });
  };
  const left = [];
  for (const value of figures) {
    if (!("amount" in value)) continue;
    if (follows(value, spoken)) {
      spoken.push(centsOf(value.amount));
      stated.add(centsOf(value.amount));
    } else if (value.kind === "money") left.push(value);
  }
  const unexplained = left.filter((value) => {
    const partsAfter = figures
      .filter((other) => other.start > value.start)
      .flatMap((other) => ("amount" in other && stated.has(centsOf(other.amount)) ? centsOf(other.amount) : []));
    return !follows(value, [...spoken, ...partsAfter.slice(0, 4).reverse()]);
  });
  const explained = left.filter((value) => !unexplained.includes(value)).map(({ amount }) => centsOf(amount));
  return { unexplained, workings: { ...before, spoken: [...spoken, ...explained] } };
}

/** The words of its sentence, as far as the amounts on either side. */
function wordsAround(text: string, value: Found, figures: Found[]): string {
  const sentence = sentences(text).find(({ end }) => end >= value.end) ?? { start: 0, end: text.length };
  const at = figures.indexOf(value);
  const from = Math.max(sentence.start, figures[at - 1]?.end ?? 0);
  const to = Math.min(sentence.end, figures[at + 1]?.start ?? Infinity);
  return spokenWords(`${text.slice(from, value.start)} … ${text.slice(value.end, to)}`.replace("=", " equals ")).join(
    " ",
  );
}
