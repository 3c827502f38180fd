/** Dates as people say and type them. */
import { MONTHS, mondayOf, partsOfDay, WEEKDAYS, weekdayOf } from "./calendar.js";
import { pattern, type Reader } from "./normal-text.js";
import type { DateParts, Value } from "./value.js";

const MONTH = `(?<month>${MONTHS.join("|")}|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)`;
const WEEKDAY = `(?<weekday>${WEEKDAYS.join("|")})s?`;
const ON_WEEKDAY = `(?:(?:(?:this|next|this coming) )?(?<weekday>${WEEKDAYS.join("|")}|mon|tues?|wed|thur?s?|fri) (?:, )?)?`;
const DAY = "(?<day>[0-2]?\\d|3[01])";
const WHOLE_YEAR = "(?:19|20)\\d\\d|(?:19|20) (?:0 \\d|\\d\\d)";
/** What follows a number that is a time or an amount, and so no day or year. */
const NOT_A_MEASURE = "(?! (?:[ap] ?m|oclock|dollars|point)\\b)";
const IN_YEAR = `(?:(?: ,| of| in)? (?<year>${WHOLE_YEAR}|[4-9]\\d(?=$| [,.]))${NOT_A_MEASURE})?`;
/** After "the third", anything else is what is being counted. */
const AFTER_A_DAY =
  /^(?:$| (?:[,._]|at|or|and|in|is|to|for|from|through|until|works|would|instead|then|please|right)\b| [,._])/;

const dateOf = (...readings: DateParts[]): Value | undefined => {
  const possible = readings.filter(({ month = 1, day = 1 }) => month >= 1 && month <= 12 && day >= 1 && day <= 31);
  return possible.length > 0 ? { kind: "date", readings: possible } : undefined;
};

const indexIn = (names: string[], said: string) => names.findIndex((name) => name.startsWith(said));

/** A year of two digits is the nearest one: up to twenty years on, or else in the past. */
function yearOf(said: string, today: number): number {
  const year = Number(said.replaceAll(" ", ""));
  if (year >= 100) return year;
  return 2000 + year <= partsOfDay(today).year + 20 ? 2000 + year : 1900 + year;
}

function partsIn({ year, month, day, weekday }: Partial<Record<string, string>>, today: number): DateParts {
  return {
    ...(year && { year: yearOf(year, today) }),
    ...(month && { month: indexIn(MONTHS, month) + 1 }),
    ...(day && { day: Number(day) }),
    ...(weekday && { weekday: indexIn(WEEKDAYS, weekday) }),
  };
}

const inWords: Reader["read"] = (groups, { before, after, written, today }) => {
  const isVerb = groups.month === "may" && !written.includes("May") && /\b(?:i|you|we|it|they|that) $/.test(before);
  const asksLeave = written.toLowerCase().endsWith("may") && /^ (?:i|we|be|have|not)\b/.test(after);
  return isVerb || asksLeave ? undefined : dateOf(partsIn(groups, today));
};

/** "Next Tuesday" is the first one to come for some speakers, and the one in next week for others. */
function relativeWeekday(which: string, weekday: number, today: number): number[] {
  const inThisWeek = mondayOf(today) + ((weekday + 6) % 7);
  const coming = today + ((weekday - weekdayOf(today) + 6) % 7) + 1;
  if (which === "last") return [today - ((weekdayOf(today) - weekday + 6) % 7) - 1, inThisWeek - 7];
  if (which === "last week") return [inThisWeek - 7];
  if (which === "next week") return [inThisWeek + 7];
  if (which === "next") return [coming, inThisWeek + 7];
  return weekday === weekdayOf(today) && which !== "coming" ? [today] : [coming];
}

const DAYS_AWAY: Record<string, number> = { yesterday: -1, today: 0, tonight: 0, tomorrow: 1 };

export const DATE_READERS: Reader[] = [
  {
    pattern: pattern("(?<year>(?:19|20)\\d\\d)[-/](?<month>\\d\\d?)[-/](?<day>\\d\\d?)(?: t(?= \\d))?"),
    read: ({ year, month, day }) => dateOf({ year: Number(year), month: Number(month), day: Number(day) }),
  },
  {
    pattern: pattern("(?<![/-])(?<a>\\d\\d?)[-/](?<b>\\d\\d?)[-/](?<year>(?:19|20)?\\d\\d)(?![/-])"),
    read({ a, b, year: said = "" }, { today }) {
      const year = yearOf(said, today);
      return dateOf({ year, month: Number(a), day: Number(b) }, { year, month: Number(b), day: Number(a) });
    },
  },
  {
    pattern: pattern("(?<!/)(?<a>\\d\\d?)/(?<b>\\d\\d?|(?:19|20)\\d\\d)(?!/)"),
    read({ a = "", b = "" }, { written, today }) {
      if (/^(?:24\/7|1\/[234]|2\/3|3\/4)$/.test(written)) return undefined;
      const expiry = b.length > 1 ? [{ month: Number(a), year: yearOf(b, today) }] : [];
      return dateOf({ month: Number(a), day: Number(b) }, ...expiry, { month: Number(b), day: Number(a) });
    },
  },
  {
    pattern: pattern(`${ON_WEEKDAY}(?:the )?${DAY}th (?:of )?${MONTH}(?! \\d\\d?th)${IN_YEAR}`),
    read: inWords,
  },
  {
    pattern: pattern(`(?<!\\b\\d\\d? (?:of )?)${MONTH}(?: of| ,)? (?<year>${WHOLE_YEAR})(?! \\d)${NOT_A_MEASURE}`),
    read: inWords,
  },
  {
    pattern: pattern(`${ON_WEEKDAY}${MONTH} (?:\\. |, )?(?:the )?${DAY}(?:th|${NOT_A_MEASURE})${IN_YEAR}`),
    read: inWords,
  },
  { pattern: pattern(`${ON_WEEKDAY}(?:the )?${DAY} (?:of )?${MONTH}${IN_YEAR}`), read: inWords },
  {
    pattern: pattern(`${ON_WEEKDAY}(?:the )?${DAY}th of (?<which>this|next|the) month`),
    read(groups, { today }) {
      const { month } = partsOfDay(today);
      return dateOf({ ...partsIn(groups, today), month: groups.which === "next" ? (month % 12) + 1 : month });
    },
  },
  {
    pattern: pattern(`${ON_WEEKDAY}(?:the |(?<=_ or ))${DAY}th`),
    read(groups, { before, after, written, today }) {
      // "The first" and "the second" are more often choices than days.
      const isDay = Number(groups.day) > 3 || groups.weekday || /\d/.test(written) || /\bon $/.test(before);
      return isDay && AFTER_A_DAY.test(after) ? dateOf(partsIn(groups, today)) : undefined;
    },
  },
  {
    pattern: pattern(
      `(?:(?<lead>(?:this|next|last) week|this|next|last|coming) (?:on |coming )?)?${WEEKDAY}(?: (?:of )?(?<tail>(?:this|next|last) week))?`,
    ),
    read({ lead, tail, weekday: name = "" }, { today }) {
      const [which, weekday] = [tail ?? lead, WEEKDAYS.indexOf(name)];
      if (!which) return dateOf({ weekday });
      const days = new Set(relativeWeekday(which, weekday, today));
      return dateOf(...[...days].map((day) => ({ ...partsOfDay(day), weekday })));
    },
  },
  {
    pattern: pattern(
      "(?<further>(?:the )?day (?:after|before) |a week (?:from )?)?(?<day>today|tonight|tomorrow|yesterday)",
    ),
    read({ further = "", day = "" }, { before, after, today }) {
      // "How can I help you today?" names no day.
      const isNamed = /(?:^|\b(?:for|on|is|by|until|from|later|or|be|leaving|starting) |_ )$/.test(before);
      if (day === "today" && !further && !isNamed && !/^ (?:at|or|_)/.test(after)) return undefined;
      const more = further.includes("week") ? 7 : further.includes("after") ? 1 : further ? -1 : 0;
      return dateOf(partsOfDay(today + (DAYS_AWAY[day] ?? 0) + more));
    },
  },
  {
    pattern: pattern("in (?<a>\\d\\d?|a) (?<unitA>day|week)s?|(?<b>\\d\\d?|a) (?<unitB>day|week)s? from now"),
    read({ a, b, unitA, unitB }, { today }) {
      return dateOf(partsOfDay(today + (Number(a ?? b) || 1) * ((unitA ?? unitB) === "week" ? 7 : 1)));
    },
  },
];
