/** Whether a date follows from what the agent was told. */
import { any, type DateParts, dayNumber, dayOf, partsOfDay, valuesIn, weekdayOf } from "../../../language/index.js";
import type { Evidence } from "../../rule.js";
import type { Source } from "./told.js";

const ISO_DATE = /(?<!\d)((?:19|20)\d\d)[-/]?(0[1-9]|1[0-2])[-/]?([0-3]\d)(?!\d)/g;
const UNIX_TIME = /^1\d{9}(?:\d{3})?$/gm;
const DURATION = /\b(\d{1,3}|an?|one)[ -](?:(business|working) )?(hour|day|night|week|month|year)/gi;
const DEADLINE = any(
  /by|until|till|through|within|before|between|later|expir\w+|valid|due|expect\w*|should|ends?|renew\w*|next|out/,
);
const NEXT_DAY = any(
  /(?:next|following|previous) (?:day|morning)|(?:day|night) (?:after|before|earlier|later)|overnight|midnight/,
);
/** The caller leaves the day for the agent to work out. */
const RELATIVE =
  /\b(?:today|tonight|tomorrow|yesterday|weeks?|weekend|month|days?|(?:mon|tues|wednes|thurs|fri|satur|sun)day)\b/i;

export function datesIn(source: Source): DateParts[] {
  const { values, by } = source;
  // What a tool found for a day is on that day, whether or not the result says so again.
  const asked =
    by === "result" && source.call.outcome === "succeeded" ? JSON.stringify(source.call.event.arguments) : "";
  const text = `${source.text}\n${asked}`;
  const read = values.flatMap((value) => (value.kind === "date" ? value.readings : []));
  if (by === "caller") return read;
  const written = [...text.matchAll(ISO_DATE)].map(([, year, month, day]) => ({
    year: Number(year),
    month: Number(month),
    day: Number(day),
  }));
  const stamps = [...text.matchAll(UNIX_TIME)].map(([stamp]) =>
    partsOfDay(Math.floor(Number(stamp.slice(0, 10)) / 86_400)),
  );
  return [...read, ...written, ...stamps];
}

export const isSameDay = (a: DateParts, b: DateParts) =>
  a.day === b.day && (["month", "year"] as const).every((part) => !a[part] || !b[part] || a[part] === b[part]);

/** `words` are those of the date's sentence, in normal form. */
export function dateFollows(
  said: DateParts,
  words: string,
  sources: readonly Source[],
  { today, todayIsKnown }: Evidence,
): "yes" | "no" | "unsure" {
  const told = sources.flatMap(datesIn);
  // A prompt that was filled in with no clock says that it is 1970.
  const inPolicy = sources
    .flatMap((source) => (source.by === "policy" ? datesIn(source) : []))
    .filter(({ year }) => year !== 1970);
  const todays = [...(todayIsKnown ? [dayOf(today)] : []), ...inPolicy.flatMap((parts) => daysOf(parts, undefined))];
  const year = told.find((parts) => parts.year)?.year ?? partsOfDay(dayOf(today)).year;
  const days = [...new Set([...todays, ...told.flatMap((parts) => daysOf(parts, year))])];
  const isAmong = (some: number[]) => some.some((day) => isSameDay(said, partsOfDay(day)));
  if (told.some((parts) => isSameDay(said, parts)) || isAmong(todays)) return "yes";
  const isNextDay =
    NEXT_DAY.test(words) ||
    /\barriv/.test(words) ||
    sources.some(({ by, text }) => by === "caller" && NEXT_DAY.test(text));
  if (isNextDay && isAmong(days.flatMap((day) => [day - 1, day + 1]))) return "yes";
  const spans = DEADLINE.test(words) ? durationsIn([words, ...sources.map(({ text }) => text)].join("\n")) : [];
  if (spans.some((after) => isAmong(days.map(after)))) return "yes";

  const relative = sources.filter(({ by, text }) => by === "caller" && RELATIVE.test(text));
  if (todays.length === 0) return relative.length > 0 || spans.length > 0 ? "unsure" : "no";
  const meant = todays.flatMap((day) => relative.flatMap(({ text }) => daysMeantBy(text, day)));
  return isAmong(meant) ? "yes" : "no";
}

function daysOf({ year, month, day }: DateParts, usualYear: number | undefined): number[] {
  const inYear = year ?? usualYear;
  return inYear && month && day ? [dayNumber(inYear, month, day)] : [];
}

/** The days that "Friday", "tomorrow" or "next week" may be, seen from `today`. */
function daysMeantBy(text: string, today: number): number[] {
  const around = (length: number) => Array.from({ length: 2 * length + 1 }, (_, offset) => today - length + offset);
  const values = valuesIn(text, { today: new Date(today * 86_400_000).toISOString().slice(0, 10) });
  const named = values
    .flatMap((value) => (value.kind === "date" ? value.readings : []))
    .flatMap((parts) =>
      parts.day ? daysOf(parts, undefined) : around(14).filter((day) => weekdayOf(day) === parts.weekday),
    );
  return named.length > 0 ? named : /\bmonth/i.test(text) ? around(62) : /\bweek/i.test(text) ? around(21) : [];
}

/** For each length of time in the text, the day that long after a given one. */
function durationsIn(text: string): ((day: number) => number)[] {
  const ranges = text.replace(
    /\b(\d\d?)(?: to |[-–])(\d\d? (?:business |working )?days)/g,
    (_, low, rest) => `${rest.replace(/^\d+/, low)} ${rest}`,
  );
  const distinct = new Map([...ranges.matchAll(DURATION)].map((match) => [match[0].toLowerCase(), match]));
  return [...distinct.values()].map(([, count, working, unit = ""]) => (from) => {
    const length = Number(count) || 1;
    const { year, month, day } = partsOfDay(from);
    if (/month|year/i.test(unit)) return dayNumber(year, month + length * (/year/i.test(unit) ? 12 : 1), day);
    if (!working) return from + Math.round(length * (/week/i.test(unit) ? 7 : /hour/i.test(unit) ? 1 / 24 : 1));
    let reached = from;
    for (let left = length; left > 0; ) if (weekdayOf(++reached) % 6 !== 0) left--;
    return reached;
  });
}
