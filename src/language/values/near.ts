/** Values that are not the wanted one, but may be it misheard or said in part. */
import { distance } from "fastest-levenshtein";
import { compare } from "./compare.js";
import type { DateParts, ReadingOptions, Value, ValueOf } from "./value.js";

/** In anything shorter, one other character makes plainly another value. */
const SHORTEST_WITH_A_SLIP = 4;
const SHORTEST_WITH_A_GAP = 6;

/** "Fifteen" and "fifty". */
function soundAlike(a: number | undefined, b: number | undefined): boolean {
  const [low = 0, high = 0] = [a ?? 0, b ?? 0].sort((x, y) => x - y);
  const teen = low % 100;
  return teen >= 13 && teen <= 19 && high === low - teen + (teen - 10) * 10;
}

/** Digits or a code with one character changed, two swapped, or in a long one a character lost or gained. */
export function isOneSlipFrom(said: string, wanted: string): boolean {
  if (said === wanted) return false;
  if (said.length !== wanted.length) return wanted.length >= SHORTEST_WITH_A_GAP && distance(said, wanted) === 1;
  const from = [...wanted].findIndex((character, at) => character !== said[at]);
  const [a, b] = [said.slice(from, from + 2), wanted.slice(from, from + 2)];
  const isOnlyThere = said.slice(from + 2) === wanted.slice(from + 2);
  if (isOnlyThere && soundAlike(Number(a), Number(b))) return true;
  const isSwap = isOnlyThere && a === [...b].reverse().join("");
  return wanted.length >= SHORTEST_WITH_A_SLIP && (isSwap || distance(said, wanted) === 1);
}

export function isNear(said: Value, wanted: Value, options: ReadingOptions): boolean {
  if (compare(said, wanted, options) === "same") return false;
  switch (wanted.kind) {
    case "date":
      return wanted.readings.some((parts) =>
        said.kind === "date"
          ? said.readings.some((each) => isNearDate(each, parts))
          : said.kind === "number" && spellsDate(said, parts),
      );
    case "time":
      return (
        said.kind === "time" &&
        said.readings.some((a) =>
          wanted.readings.some((b) => Math.floor(a / 60) === Math.floor(b / 60) && soundAlike(a % 60, b % 60)),
        )
      );
    case "money":
      return isNearAmount(said, wanted.amount);
    case "code":
      return said.kind === "code" && isOneSlipFrom(said.characters, wanted.characters);
    default:
      return false;
  }
}

/** A whole date is nearly given away by two of its three parts. Of a shorter one, another day is plainly another day. */
function isNearDate(said: DateParts, wanted: DateParts): boolean {
  const parts = (["year", "month", "day"] as const).filter((part) => wanted[part] !== undefined);
  const [odd, second] = parts.filter((part) => said[part] !== wanted[part]);
  if (!odd || second || parts.length < 2) return false;
  const [heard, right] = [said[odd], wanted[odd]];
  if (soundAlike(heard, right)) return true;
  return (
    parts.length === 3 &&
    (heard === undefined ||
      odd === "month" ||
      distance(String(heard), String(right)) === 1 ||
      isOneSlipFrom(String(heard), String(right)))
  );
}

/** "Four, six, eighty-three" and "04061983". */
function spellsDate({ groups }: ValueOf<"number">, { year, month, day }: DateParts): boolean {
  if (!year || !month || !day) return false;
  const [y, m, d] = [`(?:${Math.floor(year / 100)})?${String(year).slice(2)}`, `0?${month}`, `0?${day}`];
  return new RegExp(`^(?:${m}${d}${y}|${d}${m}${y}|${y}${m}${d})$`).test(groups.join(""));
}

function isNearAmount(said: Value, wanted: number): boolean {
  // A small number with no unit is more often a count of something else.
  if (said.kind === "number") return said.amount === wanted && (wanted >= 100 || !Number.isInteger(wanted));
  if (said.kind !== "money") return false;
  const lacksCents = wanted >= 100 && [Math.floor(wanted), Math.round(wanted)].includes(said.amount);
  const digits = (amount: number) => amount.toFixed(Number.isInteger(wanted) ? 0 : 2).replace(".", "");
  // Round amounts differ by one digit as a matter of course.
  const hasSlip = wanted % 50 !== 0 && isOneSlipFrom(digits(said.amount), digits(wanted));
  return lacksCents || hasSlip || said.amount === wanted || soundAlike(said.amount, wanted);
}
