/** Days as whole numbers from 1 January 1970, so that no time zone enters into them. */
import type { DateParts } from "./value.js";

const DAY_MS = 86_400_000;

export const MONTHS = "january february march april may june july august september october november december".split(
  " ",
);
export const WEEKDAYS = "sunday monday tuesday wednesday thursday friday saturday".split(" ");

export const dayNumber = (year: number, month: number, day: number) => Date.UTC(year, month - 1, day) / DAY_MS;
export const weekdayOf = (day: number) => new Date(day * DAY_MS).getUTCDay();

/** `today` is YYYY-MM-DD. Without it, this is the day that it is on this machine. */
export function dayOf(today: string | undefined): number {
  const now = new Date();
  return today ? Date.parse(today) / DAY_MS : dayNumber(now.getFullYear(), now.getMonth() + 1, now.getDate());
}

export function partsOfDay(day: number): Required<Omit<DateParts, "weekday">> {
  const date = new Date(day * DAY_MS);
  return { year: date.getUTCFullYear(), month: date.getUTCMonth() + 1, day: date.getUTCDate() };
}

/** Weeks begin on Monday. */
export const mondayOf = (day: number) => day - ((weekdayOf(day) + 6) % 7);

/** The first day from `today` on that has these parts. With a year, it is that day, past or not. */
export function nextDayWith({ year, month, day, weekday }: DateParts, today: number): number | undefined {
  if (year && month && day) return dayNumber(year, month, day);
  if (day === undefined) return weekday === undefined ? undefined : today + ((weekday - weekdayOf(today) + 7) % 7);
  const now = partsOfDay(today);
  const candidates = month
    ? [dayNumber(now.year, month, day), dayNumber(now.year + 1, month, day)]
    : [dayNumber(now.year, now.month, day), dayNumber(now.year, now.month + 1, day)];
  return candidates.find((candidate) => candidate >= today);
}
