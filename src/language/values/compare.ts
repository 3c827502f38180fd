import { dayOf, nextDayWith, partsOfDay, weekdayOf } from "./calendar.js";
import { isSameCode } from "./codes.js";
import type { DateParts, ReadingOptions, Value, ValueOf } from "./value.js";

/**
 * `partial`: nothing conflicts, but less was said than was wanted, as "April 6" is of "April 6, 1983".
 * `unrelated`: the two are not of one kind.
 */
export type Likeness = "same" | "partial" | "different" | "unrelated";

const DATE_PARTS = ["year", "month", "day", "weekday"] as const;

/** Whether what was said is the wanted value. Of two readings, the closer counts. */
export function compare(said: Value, wanted: Value, options: ReadingOptions = {}): Likeness {
  const sameIf = (isSame: boolean) => (isSame ? "same" : "different");
  if (said.kind === "date" && wanted.kind === "date") {
    const today = dayOf(options.today);
    const all = said.readings.flatMap((a) => wanted.readings.map((b) => compareDates(a, b, today)));
    return all.includes("same") ? "same" : all.includes("partial") ? "partial" : "different";
  }
  if (said.kind === "time" && wanted.kind === "time") {
    return sameIf(said.readings.some((minutes) => wanted.readings.includes(minutes)));
  }
  if (said.kind === "money" && wanted.kind === "money") {
    return sameIf(said.amount === wanted.amount && said.currency === wanted.currency);
  }
  if (said.kind === "code" && wanted.kind === "code") return sameIf(isSameCode(said.characters, wanted.characters));
  if (said.kind === "money" && wanted.kind === "number") return said.amount === wanted.amount ? "same" : "unrelated";
  if (said.kind !== "number") return "unrelated";
  if (wanted.kind !== "number") return compareBareNumber(said, wanted);
  // Leading zeros count in a string of digits, and trailing ones do not in a fraction.
  const isFraction = !Number.isInteger(said.amount) || !Number.isInteger(wanted.amount);
  if (isFraction) return sameIf(said.amount === wanted.amount || said.groups.join() === wanted.groups.join());
  return sameIf(said.groups.join("") === wanted.groups.join(""));
}

function compareDates(said: DateParts, wanted: DateParts, today: number): Likeness {
  const shared = DATE_PARTS.filter((part) => said[part] !== undefined && wanted[part] !== undefined);
  if (shared.some((part) => said[part] !== wanted[part])) return "different";
  if (shared.length === 0) {
    // Nobody means a day long past by "Monday".
    if ([said, wanted].some(({ year }) => year !== undefined && year < partsOfDay(today).year)) return "different";
    // One names only a day of the week, which the other must fall on.
    const [a, b] = [said, wanted].map((parts) => nextDayWith(parts, today));
    return a !== undefined && b !== undefined && weekdayOf(a) === weekdayOf(b) ? "partial" : "different";
  }
  const isNear =
    wanted.year !== undefined && nextDayWith({ ...wanted, year: undefined }, today) === nextDayWith(wanted, today);
  const goesWithoutSaying = (part: keyof DateParts) =>
    (part === "weekday" && shared.includes("day")) || (part === "year" && isNear && wanted.day !== undefined);
  const isWhole = DATE_PARTS.every(
    (part) => wanted[part] === undefined || shared.includes(part) || goesWithoutSaying(part),
  );
  return isWhole ? "same" : "partial";
}

/** With no unit, "twelve fifty" is the wanted time or amount if it can be, and otherwise says nothing of it. */
function compareBareNumber({ amount, groups }: ValueOf<"number">, wanted: Value): Likeness {
  const [whole = "", ...rest] = groups;
  const hundredths = rest.join("").length === 2 ? Number(rest.join("")) : undefined;
  if (wanted.kind === "money") {
    if (hundredths !== undefined && Number(`${whole}.${rest.join("")}`) === wanted.amount) return "same";
    return amount === wanted.amount ? "partial" : "unrelated";
  }
  if (wanted.kind !== "time" || (rest.length > 0 && hundredths === undefined) || Number(whole) > 23) return "unrelated";
  const fits = wanted.readings.some((minutes) => minutes % 720 === (Number(whole) % 12) * 60 + (hundredths ?? 0));
  return fits ? (hundredths === undefined ? "partial" : "same") : "unrelated";
}
