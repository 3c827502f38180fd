/** Dates as people say them: "March 4, 1988", "the fourth of March nineteen eighty-eight", "03/04/1988". */
import { digitRuns } from "../language/index.js";

export interface SpokenDate {
  /** Month and day. `eitherOrder` when they were both numbers, which countries order differently. */
  month: number;
  day: number;
  year: number | undefined;
  eitherOrder: boolean;
}

const MONTHS = "january february march april may june july august september october november december".split(" ");
const ORDINALS = (
  "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth " +
  "fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
).split(" ");

const MONTH = `(${MONTHS.join("|")})`;
const DAY = `(\\d\\d?(?:st|nd|rd|th)?|(?:twenty|thirty)?[ -]?(?:${ORDINALS.join("|")})|thirtieth)`;
const NUMBER_WORD = "(?:oh|and|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\\w+teen|\\w+ty)";
const YEAR = `(?:,? (?:of )?((?:19|20) ?\\d\\d|(?:nineteen|twenty|two thousand)(?:[ -]${NUMBER_WORD}\\b){0,3}))?`;
const DATE = new RegExp(
  `\\b(?:${MONTH},? (?:the )?${DAY}\\b|${DAY} (?:of )?${MONTH}\\b)${YEAR}|\\b(\\d\\d?)[/.](\\d\\d?)[/.](\\d{4})\\b|\\b(\\d{4})-(\\d\\d)-(\\d\\d)\\b`,
  "gi",
);

function dayOf(said: string): number {
  if (said === "thirtieth") return 30;
  const tens = said.startsWith("twenty") ? 20 : said.startsWith("thirty") ? 30 : 0;
  return Number.parseInt(said, 10) || tens + ORDINALS.indexOf(said.replace(/^(?:twenty|thirty)?[ -]?/, "")) + 1;
}

export function datesIn(text: string): SpokenDate[] {
  return [...text.toLowerCase().matchAll(DATE)].map((match) => {
    const [, month1, day1, day2, month2, year, first, second, numericYear, isoYear, isoMonth, isoDay] = match;
    const monthName = month1 ?? month2;
    const yearSaid = year ? digitRuns(year).join("") : (numericYear ?? isoYear);
    return {
      month: monthName ? MONTHS.indexOf(monthName) + 1 : Number(first ?? isoMonth),
      day: dayOf(day1 ?? day2 ?? second ?? isoDay ?? ""),
      year: yearSaid ? Number(yearSaid) : undefined,
      eitherOrder: first !== undefined,
    };
  });
}

export function withoutDates(text: string): string {
  return text.replace(DATE, "date");
}

export function isSameDate(a: SpokenDate, b: SpokenDate): boolean {
  const swapped = (a.eitherOrder || b.eitherOrder) && a.month === b.day && a.day === b.month;
  return (swapped || (a.month === b.month && a.day === b.day)) && (!a.year || !b.year || a.year === b.year);
}
