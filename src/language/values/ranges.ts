/** Stretches of times, days and amounts: "after 2 pm", "the afternoon", "next week", "under $50". */
import { overlaps, type Span } from "../words/token.js";
import { dayNumber, dayOf, MONTHS, mondayOf, nextDayWith, partsOfDay, weekdayOf } from "./calendar.js";
import type { Found, ReadingOptions, Value } from "./value.js";
import { valuesIn } from "./values.js";

/** Both ends are inside it. Times are minutes after midnight, dates are day numbers, and weekdays run from 1 for Monday. */
export interface Range {
  of: "time" | "date" | "weekday" | "money" | "number";
  from: number;
  to: number;
}

const LOWER =
  /\b(?:after|from|at least|no (?:earlier|less|fewer) than|not before|later than|over|above|more than|past) $/;
const UPPER =
  /\b(?:before|by|until|till|at most|no (?:later|more) than|not after|earlier than|under|below|less than|fewer than|up to|within) $/;
const LOWER_AFTER = /^ (?:or (?:later|after|more|above|over)|onwards?|at the earliest)\b/;
const UPPER_AFTER = /^ (?:or (?:earlier|before|less|fewer|under)|at (?:the )?(?:latest|most)|max)\b/;

/** A range that begins this late takes a time with no am or pm as one in the evening. */
const EVENING = 17 * 60;

const hours = (from: number, to: number): Range => ({ of: "time", from: from * 60, to: to * 60 - 1 });
const days = (from: number, length: number): Range => ({ of: "date", from, to: from + length - 1 });

function monthFrom(today: number, ahead: number): Range {
  const { year, month } = partsOfDay(today);
  return { of: "date", from: dayNumber(year, month + ahead, 1), to: dayNumber(year, month + ahead + 1, 0) };
}

const NAMED: [RegExp, (match: RegExpExecArray, today: number) => Range][] = [
  [/(?<!good )\bmornings?\b/g, () => hours(5, 12)],
  [/(?<!good )\bafternoons?\b/g, () => hours(12, 17)],
  [/(?<!(?:good|great|nice|lovely|your) )\bevenings?\b/g, () => hours(17, 24)],
  [/\b(this|next) week\b/g, ([, which], today) => days(mondayOf(today) + (which === "next" ? 7 : 0), 7)],
  [/\b(this|next) month\b/g, ([, which], today) => monthFrom(today, which === "next" ? 1 : 0)],
  [/(?<!(?:good|great|nice|lovely|your) )\bweekends?\b/g, () => ({ of: "weekday", from: 6, to: 7 })],
  [/\bweekdays?\b/g, () => ({ of: "weekday", from: 1, to: 5 })],
  [
    new RegExp(`\\b(?:in|during) (${MONTHS.join("|")})\\b`, "g"),
    ([, name = ""], today) => monthFrom(today, (MONTHS.indexOf(name) + 13 - partsOfDay(today).month) % 12),
  ],
];

/** A value as the range of itself alone. A time with no am or pm is taken as one between 7 am and 7 pm. */
function pointOf(value: Value, today: number): Range | undefined {
  const point = (of: Range["of"], at: number | undefined) => (at === undefined ? undefined : { of, from: at, to: at });
  if (value.kind === "time") {
    return point("time", value.readings.find((minutes) => minutes >= 420 && minutes < 1140) ?? value.readings[0]);
  }
  if (value.kind === "money" || value.kind === "number") return point(value.kind, value.amount);
  const [parts] = value.kind === "date" ? value.readings : [];
  if (parts?.weekday !== undefined && parts.day === undefined) return point("weekday", parts.weekday || 7);
  return parts && point("date", nextDayWith(parts, today));
}

export function rangesIn(text: string, options: ReadingOptions = {}): (Range & Span)[] {
  const [lower, today, values] = [text.toLowerCase(), dayOf(options.today), valuesIn(text, options)];
  const ranges: (Range & Span)[] = [];
  for (const [index, value] of values.entries()) {
    const range = ranges.some((earlier) => overlaps(earlier, value))
      ? undefined
      : rangeFrom(lower, value, values[index + 1], today);
    if (range) ranges.push(range);
  }
  for (const [words, rangeOf] of NAMED) {
    for (const match of lower.matchAll(words)) {
      const span = { start: match.index, end: match.index + match[0].length };
      if (!values.some((value) => overlaps(value, span))) ranges.push({ ...rangeOf(match, today), ...span });
    }
  }
  return ranges.sort((a, b) => a.start - b.start);
}

function rangeFrom(text: string, value: Found, next: Found | undefined, today: number): (Range & Span) | undefined {
  const point = pointOf(value, today);
  if (!point) return undefined;
  const [before, after] = [text.slice(0, value.start), text.slice(value.end)];
  const link = next ? text.slice(value.end, next.start).trim() : "";
  const end = next && pointOf(next, today);
  const isSpan = /^(?:to|through|until|till|[-–])$/.test(link) || (link === "and" && before.endsWith("between "));
  if (next && end && isSpan && (point.of === end.of || point.of === "number")) {
    // In "from 7 to 9 pm", the first is the last seven o'clock before the second.
    const starts = value.kind === "time" ? value.readings : [0, 720].map((half) => (point.from % 12) * 60 + half);
    const from = end.of === "time" ? (starts.findLast((minutes) => minutes <= end.to) ?? point.from) : point.from;
    return { of: end.of, from, to: end.to, start: value.start, end: next.end };
  }
  // "After Tuesday" leaves Tuesday out, and "after 2 pm" is content with two o'clock.
  const step =
    (point.of === "date" || point.of === "weekday" || point.of === "number") &&
    /(?<!not )\b(?:after|before|over|under|above|below|(?<!no \w+ )than) $/.test(before)
      ? 1
      : 0;
  const isUpper = UPPER.exec(before)?.index ?? Infinity;
  const isLower = LOWER.exec(before)?.index ?? Infinity;
  const span = { start: Math.min(isUpper, isLower, value.start), end: value.end };
  if (isLower < isUpper || LOWER_AFTER.test(after)) return { ...point, ...span, from: point.from + step, to: Infinity };
  if (isUpper < isLower || UPPER_AFTER.test(after)) return { ...point, ...span, from: -Infinity, to: point.to - step };
  return undefined;
}

/** Whether a value or a range has anything in common with another. `undefined` when they are not of one kind. */
export function meets(a: Value | Range, b: Value | Range, options: ReadingOptions = {}): boolean | undefined {
  const today = dayOf(options.today);
  if ("kind" in a && a.kind === "time" && "of" in b && b.of === "time" && b.from >= EVENING) {
    return a.readings.some((minutes) => minutes >= b.from && minutes <= b.to);
  }
  let [one, other] = [a, b].map((each) => ("kind" in each ? pointOf(each, today) : each));
  if (one?.of === "weekday" && other?.of === "date") [one, other] = [other, one];
  if (!one || !other) return undefined;
  if (one.of === "date" && other.of === "weekday") {
    const { from, to } = one;
    const weekdays =
      to - from >= 6
        ? [1, 2, 3, 4, 5, 6, 7]
        : Array.from({ length: to - from + 1 }, (_, n) => weekdayOf(from + n) || 7);
    return weekdays.some((weekday) => weekday >= other.from && weekday <= other.to);
  }
  return one.of === other.of ? one.from <= other.to && other.from <= one.to : undefined;
}
