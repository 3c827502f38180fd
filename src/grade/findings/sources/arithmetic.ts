/**
 * Whether an amount follows from others. With every sum and difference allowed nearly any amount does, so one is tried
 * only where the words say that something was worked out, and only with the amounts that the talk is about.
 */
import { any } from "../../../language/index.js";
import { centsOf, MONEY_FIELD } from "./amounts.js";
import { holdersOf } from "./codes.js";
import type { Source } from "./told.js";

export interface Workings {
  sources: readonly Source[];
  /** The amounts that were spoken and follow, in cents, latest last. */
  spoken: readonly number[];
  /** What both sides have lately said, in the form that codes are looked for in. */
  talk: string;
  /** The small numbers that were said, by which a price may be multiplied. */
  counts: readonly number[];
}

const SUM = any(
  /total\w*|subtotal|altogether|all in|in all|overall|combined|together|comes? (?:out )?to|adds? up|sum|makes?|brings?|both|all|including|with (?:the )?tax|each|per|apiece|for (?:the )?\d/,
  /owe|due|pay|charged?|refund\w*|back|credit\w*|(?:that|it) (?:is|would be|will be)|equals/,
);
const DIFFERENCE = any(
  /differen\w+|more|less|extra|additional|higher|lower|cheaper|sav(?:e|es|ings?)|remain\w*|left|leav(?:es|ing)|rest|balance|short|net|after|increase|upgrade/,
  /owe|due|pay|charged?|refund\w*|back|credit\w*|equals/,
);
const ROUGHLY = /\b(?:about|around|roughly|approximately|nearly|almost|under|over|close to|or so)\b/;
const [RECENT, MOST_ON_RECORD, MOST_WITH_CENTS] = [6, 8, 40];

/** Every amount that a source states outright. */
export function statedAmounts(sources: readonly Source[]): Set<number> {
  return new Set(sources.flatMap((source) => [0, ...amountsOf(source)]));
}

function amountsOf(source: Source): number[] {
  const inWords = source.values.flatMap((value) => {
    if (value.kind === "money") return centsOf(value.amount);
    if (value.kind !== "number" || source.by === "policy") return [];
    // "Twelve fifty" is either.
    return [centsOf(value.amount), ...(value.groups.length === 2 ? [centsOf(Number(value.groups.join(".")))] : [])];
  });
  return source.by === "result" ? [...inWords, ...source.amounts.map(({ cents }) => cents)] : inWords;
}

/** `words` are those around the amount, in normal form. Without any, it may have been worked out in any way. */
export function isWorkedOut(cents: number, words: string | undefined, workings: Workings): boolean {
  const recent = [...new Set(workings.spoken.toReversed())].slice(0, RECENT);
  const { onRecord, named } = amountsInPlay(workings);
  const isClose = closenessTo(cents, words);
  if ([...recent, ...onRecord, ...named].some(isClose)) return true;

  // An amount that is right to the cent is seldom so by chance, so more is tried for it.
  const hasCents = cents % 100 !== 0;
  const [isSum, isDifference] = [SUM, DIFFERENCE].map((cue) => hasCents || words === undefined || cue.test(words));
  const near = [...new Set([...recent, ...onRecord])];
  const wide = [...new Set([...near, ...named, ...(hasCents ? workings.spoken.toReversed() : [])])];
  const terms = hasCents ? wide.slice(0, MOST_WITH_CENTS) : near;
  const candidates = [
    ...pairs(recent, recent, sum),
    ...shares(near, workings.sources),
    ...(isSum ? [...pairs(terms, terms, sum), ...runs(workings.spoken)] : []),
    ...(isDifference ? pairs(near, wide, difference) : []),
  ];
  const first = hasCents ? terms.slice(0, 12) : recent;
  const longer = isSum || isDifference ? pairs(pairs(first, first, sum), hasCents ? first : near, difference) : [];
  const multiples = isSum || isDifference ? pairs([...recent, ...pairs(recent, near, difference)], workings.counts, product) : [];
  const more = hasCents ? [...pairs(pairs(first, first, sum), first, sum), ...pairs(pairs(first, first, difference), pairs(first, first, difference), sum)] : [];
  const parts = /\b(?:each|per|apiece|a (?:month|night|day|person))\b/.test(words ?? "") ? pairs(near, workings.counts, (a, b) => a / b) : [];
  return [candidates, longer, multiples, more, parts].some((each) => each.some(isClose));
}

const sum = (a: number, b: number) => a + b;
const difference = (a: number, b: number) => Math.abs(a - b);
const product = (a: number, b: number) => a * b;
const pairs = (as: readonly number[], bs: readonly number[], join: (a: number, b: number) => number) =>
  as.flatMap((a, at) => (as === bs ? bs.slice(at + 1) : bs).map((b) => join(a, b)));

/** A total follows the amounts that it adds up. */
function runs(spoken: readonly number[]): number[] {
  let total = 0;
  return spoken.slice(-10).toReversed().map((cents) => (total += cents));
}

/** Each percentage that was told, of each amount, alone, added and taken off. */
function shares(amounts: readonly number[], sources: readonly Source[]): number[] {
  const percents = sources.flatMap(({ text }) =>
    [...text.matchAll(/(?<![\d.])(\d{1,3}(?:\.\d{1,3})?) ?(?:%|per ?cent)/gi)].map(([, percent]) => Number(percent)),
  );
  const rates = sources.flatMap((source) =>
    source.by === "result"
      ? source.amounts.filter(({ field }) => /\b(?:percent\w*|pct|rate)$/.test(field)).map(({ cents }) => (cents < 100 ? cents : cents / 100))
      : [],
  );
  const factors = [...new Set([...percents, ...rates])].flatMap((percent) => [percent, 100 + percent, 100 - percent]);
  return pairs(amounts, factors, (cents, factor) => (cents * factor) / 100);
}

/** "About $40" is any amount that rounds so. */
function closenessTo(cents: number, words = ""): (other: number) => boolean {
  const unit = !ROUGHLY.test(words) || cents % 100 ? 1 : cents % 1000 ? 100 : Math.min(1000, cents / 10);
  return (other) => Math.abs(other - cents) < unit;
}

/** The amounts on the caller's own records, and those of the things that the talk names. Latest first. */
function amountsInPlay({ sources, talk }: Workings): { onRecord: number[]; named: number[] } {
  const amounts = sources.flatMap((source) => (source.by === "result" ? source.amounts : [])).reverse();
  const heard = new Map<string, boolean>();
  const isNamed = (name: string) => {
    if (!heard.has(name)) heard.set(name, name.length >= 4 && holdersOf(name, [{ characters: talk }]).length > 0);
    return heard.get(name);
  };
  const distinct = (some: typeof amounts) => [...new Set(some.map(({ cents }) => cents))].filter((cents) => cents > 0);
  return {
    onRecord: distinct(amounts.filter(({ isListed, field }) => !isListed && MONEY_FIELD.test(field))).slice(0, MOST_ON_RECORD),
    named: distinct(amounts.filter(({ names }) => names.some(isNamed))),
  };
}
