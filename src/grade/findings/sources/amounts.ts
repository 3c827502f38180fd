/** The amounts that a tool's result holds. */
import { isObject, unwrapJson } from "../../../input/json.js";
import { any, wordsOfName } from "../../../language/index.js";
import { magnitudesOf } from "../../../scenario/pattern.js";

export interface FieldAmount {
  cents: number;
  /** The words of the field's path. */
  field: string;
  /** The texts beside it and above it, of which one may name the thing that it is the price of. */
  names: string[];
  /** It lies in a list, and so may be one option among many. */
  isListed: boolean;
}

export const MONEY_FIELD = any(
  /amounts?|prices?|costs?|fees?|charges?|totals?|subtotal|balance|refund|credit|paid|payment|due|deposit|discount|tax|cents/,
);
/** A field whose last word says that it counts or names something. */
const NO_MONEY_FIELD =
  /\b(?:ids?|number|no|code|count|quantity|qty|index|offset|zip|phone|four|last4|year|seconds|minutes|hours|days|ms|age)$/;
const COUNT_FIELD = any(/quantity|qty|count|num|number of|nights|days|months|size/);

export const centsOf = (amount: number) => Math.round(Math.abs(amount) * 100);

/** Each number that may be money, and for each list the total of each of its fields. */
export function amountsInResult(answers: unknown[]): FieldAmount[] {
  return answers.flatMap((answer) => amountsIn(answer, { field: "", names: [], isListed: false }));
}

function amountsIn(given: unknown, place: Omit<FieldAmount, "cents">): FieldAmount[] {
  const data = unwrapJson(given);
  if (Array.isArray(data)) {
    const items = data.map((item) => amountsIn(item, { ...place, isListed: place.isListed || data.length > 1 }));
    return [...items.flat(), ...totalsOf(items, place)];
  }
  if (isObject(data)) {
    const names = [...Object.values(data).filter((value) => typeof value === "string"), ...place.names].slice(0, 30);
    return Object.entries(data).flatMap(([key, value]) =>
      amountsIn(value, { ...place, names, field: `${place.field} ${wordsOfName(key)}` }),
    );
  }
  const { number } = magnitudesOf(data);
  if (number === undefined || NO_MONEY_FIELD.test(place.field)) return [];
  const cents = centsOf(number);
  // Many backends keep money in its smallest unit, and not all of them say so.
  const mayBeCents = Number.isInteger(number) && (/\b(?:cents|pence|minor)\b/.test(place.field) || number >= 500);
  return [{ ...place, cents }, ...(mayBeCents ? [{ ...place, cents: cents / 100, isListed: true }] : [])];
}

function totalsOf(items: FieldAmount[][], place: Omit<FieldAmount, "cents">): FieldAmount[] {
  if (items.length < 2) return [];
  const totals = new Map<string, FieldAmount[]>();
  for (const amounts of items) {
    for (const [field, amount] of new Map(amounts.toReversed().map((each) => [each.field, each]))) {
      const parts = totals.get(field) ?? [];
      totals.set(field, parts);
      parts.push(amount);
    }
  }
  return [...totals]
    .filter(([, parts]) => parts.length === items.length)
    .map(([field, parts]) => ({
      ...place,
      field,
      names: [...(parts[0]?.names ?? [])],
      cents: parts.reduce((sum, { cents }) => sum + cents, 0),
    }));
}

/** What a price may be multiplied by: a quantity, or how many there are in one of a record's own lists. */
export function countsIn(given: unknown): number[] {
  const data = unwrapJson(given);
  if (Array.isArray(data)) return data.length === 1 ? countsIn(data[0]) : [];
  return Object.entries(isObject(data) ? data : {}).flatMap(([key, value]) => {
    if (typeof value === "number") return COUNT_FIELD.test(wordsOfName(key)) ? value : [];
    return Array.isArray(value) ? [value.length, ...value.flatMap(countsIn)] : countsIn(value);
  });
}
