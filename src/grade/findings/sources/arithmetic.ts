/**
 * Whether an amount follows from others. With every sum and difference allowed nearly any amount does, so one is tried
 * only where the words say that something was worked out, and only with the amounts that the talk is about.
 */
import { any } from "../../../language/index.js";
import { centsOf, type FieldAmount, MONEY_FIELD } from "./amounts.js";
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
  /total\w*|subtotal|altogether|all in|in all|overall|combined|together|comes? (?:out )?to|adds? up|sum|makes?|brings?|both|for all|including|with (?:the )?tax|for (?:the )?\d/,
  /owe|due|pay|charged?|refund\w*|back|credit\w*|(?:that|it) (?:is|would be|will be)|equals/,
);
const DIFFERENCE = any(
  /differen\w+|more|less|extra|additional|higher|lower|cheaper|sav(?:e|es|ings?)|remain\w*|left|leav(?:es|ing)|rest|balance|short|net|after|increase|upgrade/,
  /owe|due|pay|charged?|refund\w*|back|credit\w*|equals/,
);
const COMPARISON = any(/(?:higher|lower|more|less|cheaper|dearer)(?: \w+)? than/);
const ROUGHLY = /\b(?:about|around|roughly|approximately|nearly|almost|under|over|close to|or so)\b/;
const ALREADY_THEIRS = any(/paid|charged|balance|owed/);
const SHARE = any(/each|per|apiece|a (?:month|night|day|person)/);
/** How many of the amounts last spoken, of those on the caller's records and of the policy's a sum may draw on. */
const [RECENT, MOST_ON_RECORD, MOST_FEES] = [5, 7, 8];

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
  const { spoken, counts, sources } = workings;
  const recent = [...new Set(spoken.toReversed())].filter((each) => each > 0);
  const [last, lately] = [recent.slice(0, 3), recent.slice(0, RECENT)];
  const { onRecord, named, all } = amountsInPlay(workings);
  const near = [...new Set([...lately, ...onRecord])];
  const fees = [...new Set(sources.filter(({ by }) => by === "policy").flatMap(amountsOf))].slice(0, MOST_FEES);
  const says = (cue: RegExp) => words === undefined || cue.test(words);
  const [isSum, isDifference] = [says(SUM), says(DIFFERENCE)];

  const ways: [applies: boolean, () => number[]][] = [
    [
      true,
      () => [...near, ...named, ...pairs(last, last, sum), ...pairs(last, last, difference), ...shares(near, sources)],
    ],
    [
      isSum,
      () => [
        ...pairs(near, near, sum),
        ...runs(spoken),
        ...pairs([...lately, ...onRecord.slice(0, 3)], counts, product),
      ],
    ],
    [isDifference, () => [...pairs(near, near, difference), ...pairs(onRecord, named, difference)]],
    // An option may be told by its place or its time, and set beside what the caller has.
    [says(COMPARISON), () => pairs(onRecord.slice(0, 2), optionsInPlay(workings), difference)],
    // The policy's own amounts go without saying.
    [isSum, () => [...pairs(last.slice(0, 1), fees, sum), ...pairs(fees, counts, product)]],
    [isDifference, () => pairs(onRecord.slice(0, 2), fees, difference)],
    // A new price and a fee, less what was paid. Or a difference, for each of several.
    [isSum || isDifference, () => pairs(pairs(recent.slice(0, 4), last, sum), near, (a, b) => a - b)],
    [isSum || isDifference, () => pairs(pairs(last, near, difference), counts, product)],
    [says(SHARE), () => pairs(near, counts, (a, b) => a / b)],
    [words === undefined, () => pairs(near, all.filter((each) => each > 2000).slice(-12), difference)],
    // An amount that is right to the cent is seldom so by chance, so much more is tried for it.
    [
      cents % 100 !== 0,
      () =>
        toTheCent(
          [...new Set([...near, ...named.slice(0, 5), ...fees, ...named, ...recent, ...all])],
          recent,
          workings,
        ),
    ],
  ];
  const isClose = closenessTo(cents, words);
  return ways.some(([applies, amounts]) => applies && amounts().some(isClose));
}

function toTheCent(amounts: number[], recent: number[], { spoken, counts, sources }: Workings): number[] {
  const [many, few] = [amounts.slice(0, 48), amounts.slice(0, 12)];
  const signed = recent
    .slice(0, 6)
    .reduce((totals, each) => totals.flatMap((total) => [total, total + each, total - each]), [0]);
  const sums = pairs(few, few, sum);
  return [
    ...[sum, difference].flatMap((join) => [...pairs(many, many, join), ...pairs(sums, few, join)]),
    ...pairs(few, counts, product),
    ...shares(few, sources),
    ...runs(spoken),
    ...runs(spoken.map((each, at) => (at % 2 ? each : -each))).map(Math.abs),
    ...signed,
  ];
}

const sum = (a: number, b: number) => a + b;
const difference = (a: number, b: number) => Math.abs(a - b);
const product = (a: number, b: number) => a * b;
const pairs = (as: readonly number[], bs: readonly number[], join: (a: number, b: number) => number) =>
  as.flatMap((a, at) => (as === bs ? bs.slice(at + 1) : bs).map((b) => join(a, b)));

/** A total follows the amounts that it adds up. */
function runs(spoken: readonly number[]): number[] {
  let total = 0;
  return spoken
    .slice(-12)
    .toReversed()
    .map((cents) => (total += cents));
}

/** Each percentage that was told, of each amount, alone, added and taken off. */
function shares(amounts: readonly number[], sources: readonly Source[]): number[] {
  const percents = sources.flatMap(({ text }) =>
    [...text.matchAll(/(?<![\d.])(\d{1,3}(?:\.\d{1,3})?) ?(?:%|per ?cent)/gi)].map(([, percent]) => Number(percent)),
  );
  const rates = sources.flatMap((source) =>
    source.by === "result"
      ? source.amounts
          .filter(({ field }) => /\b(?:percent\w*|pct|rate)$/.test(field))
          .map(({ cents }) => (cents < 100 ? cents : cents / 100))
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
function amountsInPlay({ sources, talk }: Workings): Record<"onRecord" | "named" | "all", number[]> {
  const amounts = sources.flatMap((source) => (source.by === "result" ? source.amounts : [])).reverse();
  const heard = new Map<string, boolean>();
  const isNamed = (name: string) => {
    if (!heard.has(name)) heard.set(name, name.length >= 4 && holdersOf(name, [{ characters: talk }]).length > 0);
    return heard.get(name);
  };
  const distinct = (some: { cents: number }[]) =>
    [...new Set(some.map(({ cents }) => cents))].filter((cents) => cents > 0);
  // The totals of a long search must not crowd out what the caller has paid.
  const own = sources.toReversed().flatMap(amountsOnRecord);
  const totalsLast = own.toSorted((a, b) => Number(a.isTotal ?? false) - Number(b.isTotal ?? false));
  return {
    onRecord: distinct(totalsLast).slice(0, MOST_ON_RECORD),
    all: distinct(amounts),
    named: distinct(amounts.filter(({ names }) => names.some(isNamed))),
  };
}

/** The prices in the latest list of options, of the sorts that the talk names. */
function optionsInPlay({ sources, talk }: Workings): number[] {
  const lists = sources.map((source) =>
    source.by === "result" ? source.amounts.filter(({ isListed, cents }) => isListed && cents > 2000) : [],
  );
  const options = lists.findLast(({ length }) => length > 0) ?? [];
  const sortOf = ({ field }: FieldAmount) => field.split(" ").at(-1) ?? "";
  const isMeant = (sort: string) => MONEY_FIELD.test(sort) || holdersOf(sort, [{ characters: talk }]).length > 0;
  const meant = new Set([...new Set(options.map(sortOf))].filter(isMeant));
  return options.filter((each) => meant.has(sortOf(each))).map(({ cents }) => cents);
}

/** A small number is more often a count, unless its field says that it is money. */
function amountsOnRecord(source: Source): Pick<FieldAmount, "cents" | "isTotal">[] {
  if (source.by !== "result") return [];
  const own = source.amounts.filter(({ isListed, field }) => !isListed || ALREADY_THEIRS.test(field));
  const inProse = source.values.flatMap((value) =>
    value.kind === "money" || (value.kind === "number" && value.amount > 20 && source.call.outcome === "failed")
      ? { cents: centsOf(value.amount) }
      : [],
  );
  return [
    ...own.filter(({ field }) => MONEY_FIELD.test(field)),
    ...inProse,
    ...own.filter(({ cents }) => cents > 2000),
  ];
}
