/** The amounts that a tool's result holds. */
import { isObject, unwrapJson } from "../../../input/json.js";
import { any, wordsOfName } from "../../../language/index.js";
import { magnitudesOf } from "../../../scenario/pattern.js";
import { leavesOf } from "../../evidence/tool-values.js";

export interface FieldAmount {
  cents: number;
  /** The words of the field's path. */
  field: string;
  /** What the item of a list that holds it is called: its ids and names. */
  names: string[];
  /** It lies in a list, and so may be one option among many. */
  isListed: boolean;
  /** It adds up a list, which means nothing if that is a list of options. */
  isTotal?: boolean;
}

export const MONEY_FIELD = any(
  /amounts?|prices?|costs?|fees?|charges?|totals?|subtotal|balance|refund|credit|paid|payment|due|deposit|discount|tax|cents/,
);
/** A field whose last word says that it counts or names something. */
const NO_MONEY_FIELD =
  /\b(?:ids?|number|no|code|count|quantity|qty|index|offset|zip|phone|four|last4|year|seconds|minutes|hours|days|ms|age)$/;
const COUNT_FIELD = any(/quantity|qty|count|num|number of|nights|days|months|size/);
const MOST_NAMES = 12;
/** A few things that are kept by their ids are the caller's own. Many are a catalogue. */
const MOST_OWN_BY_ID = 6;

export const centsOf = (amount: number) => Math.round(Math.abs(amount) * 100);

/** Each number that may be money, and for each list the total of each of its fields. */
export function amountsInResult(answers: unknown[]): FieldAmount[] {
  return answers.flatMap((answer) => amountsIn(answer, { field: "", names: [], isListed: false }));
}

function amountsIn(given: unknown, place: Omit<FieldAmount, "cents">): FieldAmount[] {
  const data = unwrapJson(given);
  const list = itemsOf(data);
  if (list) {
    const isListed = place.isListed || list.length > (Array.isArray(data) ? 1 : MOST_OWN_BY_ID);
    const items = list.map((item) =>
      amountsIn(item, { ...place, isListed, names: [...namesIn(item), ...(isListed ? [] : place.names)] }),
    );
    return [...items.flat(), ...totalsOf(items, place)];
  }
  if (isObject(data)) {
    return Object.entries(data).flatMap(([key, value]) =>
      amountsIn(value, { ...place, field: `${place.field} ${wordsOfName(key)}` }),
    );
  }
  const { number } = magnitudesOf(data);
  if (number === undefined || NO_MONEY_FIELD.test(place.field)) return [];
  const cents = centsOf(number);
  // Many backends keep money in its smallest unit, and not all of them say so.
  const mayBeCents = Number.isInteger(number) && (/\b(?:cents|pence|minor)\b/.test(place.field) || number >= 500);
  return [{ ...place, cents }, ...(mayBeCents ? [{ ...place, cents: cents / 100, isListed: true }] : [])];
}

/** A list may be written as an object whose keys are ids. */
function itemsOf(data: unknown): unknown[] | undefined {
  if (Array.isArray(data)) return data;
  const entries = Object.entries(isObject(data) ? data : {});
  return entries.length > 1 && entries.every(([key, item]) => /\d{3}/.test(key) && isObject(item))
    ? entries.map(([, item]) => item)
    : undefined;
}

const namesIn = (item: unknown) =>
  leavesOf(item)
    .filter(({ path }) => /(?:id|number|code|name|title|description|label|sku)$/i.test(path))
    .slice(0, MOST_NAMES)
    .map(({ leaf }) => String(leaf));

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
      isTotal: true,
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
