/** Where each of a tool call's arguments came from. */
import { distance } from "fastest-levenshtein";
import {
  type DateParts,
  findNearPhrase,
  findPhrase,
  isNear,
  type Span,
  spelledIn,
  type Value,
  wordsOfName,
} from "../../../language/index.js";
import type { FactKind } from "../../../record/findings.js";
import { type CallRecord, isInText } from "../../../record/record.js";
import type { ToolCall } from "../../evidence/tool-calls.js";
import { leavesOf, toolValuesOf } from "../../evidence/tool-values.js";
import type { Evidence } from "../../rule.js";
import { centsOf } from "./amounts.js";
import { type ArgumentKind, kindOfArgument } from "./argument-kinds.js";
import { isWorkedOut, statedAmounts } from "./arithmetic.js";
import { charactersOf, holdersOf, phoneForms, slipsBetween } from "./codes.js";
import { datesIn, isSameDay } from "./dates.js";
import { type ReadTurn, workingsFrom } from "./spoken-amounts.js";
import type { Said, Source, Told } from "./told.js";

export interface Argument {
  call: ToolCall;
  field: string;
  value: string | number;
  kind: ArgumentKind;
  /** The kind of fact that it is, if the caller gave it. */
  fact: FactKind;
  /** `caller`: the caller was the first to give it. `near-miss`: nobody gave it, and the caller said something like it. */
  origin: "caller" | "elsewhere" | "near-miss" | "nowhere";
  /** Where the caller said it, or its like. */
  said?: { source: Said; span?: Span };
}

/** The share of its characters by which a near miss may differ from a code. */
const STRAY = { inText: 1 / 3, inSound: 1 / 2 };

type Trace = Pick<Argument, "origin" | "said">;

interface Search {
  sources: Source[];
  /** Latest first. */
  callers: Said[];
  today: string;
  inText: boolean;
}

/** Each value once, at the first tool call that was given it. */
export async function traceArguments(
  record: CallRecord,
  { toolCalls, today }: Evidence,
  told: Told,
  turns: ReadTurn[],
) {
  const traced = new Map<string, Argument>();
  for (const call of toolCalls.toSorted((a, b) => a.attempted.atMs - b.attempted.atMs)) {
    const sources = told.by(call.attempted).filter((source) => source.by !== "result" || source.call !== call);
    const callers = sources.filter((source) => source.by === "caller").reverse();
    const search = { sources, callers, today, inText: isInText(record) };
    for (const { path, leaf: value } of leavesOf(call.event.arguments)) {
      const kind = kindOfArgument(wordsOfName(path), value, today);
      const key = `${kind} ${value}`;
      if (!kind || traced.has(key)) continue;
      const previous = turns.findLast(({ end }) => end.atMs <= call.attempted.atMs);
      const trace = await {
        code: () => traceCode(String(value), search),
        amount: () => traceAmount(value, path, search, previous),
        date: () => traceDate(toolValuesOf(value, path, today)[0]?.value, search),
        name: () => traceName(String(value), search),
      }[kind]();
      const fact = kind === "amount" || (kind === "code" && !/\p{L}/u.test(String(value))) ? "digits" : kind;
      traced.set(key, { call, field: path.slice(1), value, kind, fact, ...trace });
    }
  }
  return [...traced.values()];
}

const traceTo = (first: Source): Trace =>
  first.by === "caller" ? { origin: "caller", said: { source: first } } : { origin: "elsewhere" };

/** Of the things that the caller said, the one that is fewest slips away, and of those the latest. */
function nearest<Each extends Span>(
  { callers }: Search,
  thingsIn: (source: Said) => Each[],
  slipsFrom: (said: Each, source: Said) => number | undefined,
): Trace {
  const [best] = callers
    .flatMap((source) => thingsIn(source).map((span) => ({ source, span, slips: slipsFrom(span, source) ?? Infinity })))
    .filter(({ slips }) => slips < Infinity)
    .sort((a, b) => a.slips - b.slips);
  return best ? { origin: "near-miss", said: { source: best.source, span: best.span } } : { origin: "nowhere" };
}

const wholeCodesIn = ({ codes }: Said) => codes.map(({ code }) => charactersOf(code));

function traceCode(code: string, search: Search): Trace {
  const { sources, callers, inText } = search;
  const [characters, forms] = [charactersOf(code), [code, ...phoneForms(code)]];
  const holders = forms.flatMap((form) => holdersOf(form, sources));
  const first = sources.find((source) => source.by !== "policy" && holders.includes(source)) ?? holders[0];
  const lacksOne = (said: string) =>
    said.length >= 5 && said.length === characters.length + 1 && said.includes(characters);
  const isCutShort = holders.every(
    (holder) =>
      holder.by === "caller" && wholeCodesIn(holder).some(lacksOne) && !wholeCodesIn(holder).includes(characters),
  );
  if (first && (!isCutShort || forms.length > 1)) return traceTo(first);
  // A backend's own prefix may be put before the number that the caller gave: "ORD-" before "5521".
  const [, number] = /^\W?[a-z]+[\W_]?(\d{3,})$/i.exec(code) ?? [];
  const bare = callers.findLast((said) => number && wholeCodesIn(said).includes(number));
  if (bare) return traceTo(bare);
  if (isDictatedInParts(characters, callers) || isCorrected(characters, callers)) return { origin: "elsewhere" };
  return nearest(
    search,
    ({ codes }) => codes,
    (said) =>
      Math.min(...forms.flatMap((form) => slipsBetween(form, said.code, inText ? STRAY.inText : STRAY.inSound) ?? [])),
  );
}

/** The code is whole parts from the caller's turns, one after another. */
function isDictatedInParts(characters: string, callers: Said[]): boolean {
  let begun = new Set([""]);
  for (const { text } of callers.toReversed()) {
    const parts = spelledIn(text).map((pieces) => charactersOf(pieces.join("")));
    const longer = [...begun].flatMap((start) => parts.map((part) => start + part));
    begun = new Set(["", ...longer.filter((start) => characters.startsWith(start))]);
    if (begun.has(characters)) return true;
  }
  return false;
}

/** "No, the last letter is B" changes one character of what was said before. */
function isCorrected(characters: string, callers: Said[]): boolean {
  return callers.some(
    (said, at) =>
      /\b(?:letter|digit|character)\b|\b(?:not|instead of) (?:an? )?\w\b[.,]/i.test(said.text) &&
      wholeCodesIn(said).every((code) => code.length < 3) &&
      callers
        .slice(at + 1)
        .flatMap(wholeCodesIn)
        .some((earlier) => {
          const [changed, more] = [...characters].filter((character, place) => character !== earlier[place]);
          return earlier.length === characters.length && changed && !more && holdersOf(changed, [said]).length > 0;
        }),
  );
}

function traceAmount(value: string | number, path: string, search: Search, previous: ReadTurn | undefined): Trace {
  const amount = Math.abs(Number(String(value).replace(/[^\d.]/g, "")));
  const readings = [
    centsOf(amount),
    ...(Number.isInteger(amount) && (amount >= 500 || /cents/i.test(path)) ? [amount] : []),
  ];
  const first = search.sources.find((source) => readings.some((cents) => statedAmounts([source]).has(cents)));
  if (first) return amount === 0 ? { origin: "elsewhere" } : traceTo(first);
  const workings = workingsFrom(search.sources, previous);
  if (readings.some((cents) => workings.spoken.includes(cents) || isWorkedOut(cents, undefined, workings)))
    return { origin: "elsewhere" };
  return nearest(
    search,
    ({ values }) => values,
    (said) => (said.kind === "money" && isNear({ ...said, amount }, said, {}) ? 1 : undefined),
  );
}

function traceDate(given: Value | undefined, search: Search): Trace {
  const [parts] = given?.kind === "date" ? given.readings : [];
  if (!given || !parts) return { origin: "nowhere" };
  const first = search.sources.find((source) => datesIn(source).some((told) => isSameDay(parts, told)));
  const isSwapped = ({ day, month, year }: DateParts) => isSameDay(parts, { day: month, month: day, year });
  if (first) return traceTo(first);
  return nearest(
    search,
    ({ values }) => values,
    (said, { text }) => {
      // An agent that looks at the day before or after a day to come has not misheard it.
      const isToCome = (parts.year ?? 0) >= Number(search.today.slice(0, 4)) - 5;
      const isNamed = said.kind === "date" && /\d|teen|th\b/.test(text.slice(said.start, said.end));
      if (!isNamed) return undefined;
      const asSaid = {
        ...said,
        readings: said.readings.map((each) => (isToCome ? { month: each.month, day: each.day } : each)),
      };
      return isNear(given, asSaid, search) || said.readings.some(isSwapped) ? 1 : undefined;
    },
  );
}

async function traceName(name: string, search: Search): Promise<Trace> {
  const words = name.split(/[\s,]+/).filter((word) => word.length > 1);
  const firsts = words.map((word) => holdersOf(word, search.sources));
  if (firsts.every((holders) => holders.length > 0)) {
    const first = firsts.at(-1)?.find(({ by }) => by !== "policy");
    return first ? traceTo(first) : { origin: "elsewhere" };
  }
  const unknown = words.filter((_, at) => firsts[at]?.length === 0).map((word) => word.toLowerCase());
  for (const source of search.callers) {
    const bySpelling = [...source.text.matchAll(/\p{Lu}[\p{L}'’-]{2,}/gu)]
      .filter(([said]) => unknown.some((word) => distance(word, said.toLowerCase()) <= Math.max(1, said.length / 3)))
      .map(({ 0: said, index }) => ({ start: index, end: index + said.length }));
    const [span] =
      bySpelling.length > 0 || search.inText
        ? bySpelling
        : [...(await findPhrase(source.text, name)), ...(await findNearPhrase(source.text, name))];
    if (span) return { origin: "near-miss", said: { source, span } };
  }
  return { origin: "nowhere" };
}
