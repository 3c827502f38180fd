/** The values of a fact: single ones, ranges, and those that are only words. */
import {
  type AnswerKind,
  compare,
  meets,
  overlaps,
  type Range,
  type ReadingOptions,
  rangesIn,
  type Value,
  type ValueOf,
  valuesIn,
} from "../../language/index.js";

export type Part = Value | Range;

/** One thing that the caller would take: "Thursday", "after 2 pm", "Friday morning", "Delta Dental". */
export interface Option {
  /** As the scenario wrote it. */
  text: string;
  /** Empty for one that is only words. */
  parts: Part[];
}

const LARGEST_COUNT = 999;
/** Words that may stand beside a value without making it a mere part of some name. */
const FILLER =
  /\b(?:on|at|the|in|of|or|and|any|anytime|just|only|time|day|later|early|late|about|around|between|from|this|next|is|fine|people|guests|years?|old|nights?|days|weeks?|months?|hours|minutes)\b/gi;
const KINDS = {
  date: "date",
  weekday: "date",
  time: "time",
  money: "money",
  address: "place",
  code: "reference",
  email: "reference",
} as const;

export const isRange = (part: Part): part is Range => "of" in part;
export const isNumber = (part: Part): part is ValueOf<"number"> => !isRange(part) && part.kind === "number";

/** Names, addresses and emails are compared by sound, as phrases. */
export const isWords = ({ parts }: Option) =>
  parts.length === 0 || parts.some((part) => !isRange(part) && (part.kind === "address" || part.kind === "email"));

export function optionOf(text: string, options: ReadingOptions): Option {
  const ranges = rangesIn(text, options);
  const values = valuesIn(text, options).filter((value) => !ranges.some((range) => overlaps(range, value)));
  const parts = [...values, ...ranges].sort((a, b) => a.start - b.start);
  const rest = parts.reduceRight((left, { start, end }) => left.slice(0, start) + left.slice(end), text);
  // "The Big 4" is a name, and an address is one with or without its town.
  const isValue = !/\p{L}/u.test(rest.replace(FILLER, "")) || values.some(({ kind }) => kind === "address");
  return { text, parts: isValue ? parts : [] };
}

export function kindOf(part: Part): AnswerKind {
  const kind = isRange(part) ? part.of : part.kind;
  if (kind !== "number") return KINDS[kind];
  return isNumber(part) && (part.amount > LARGEST_COUNT || /^0\d/.test(part.groups.join(""))) ? "reference" : "count";
}

/** Whether a value or range that was said suits an option. `undefined` when it says nothing of it. */
export function suits(said: Part, { parts }: Option, options: ReadingOptions): boolean | undefined {
  const verdicts = parts.flatMap((part) => {
    if (isRange(said) || isRange(part)) return meets(said, part, options) ?? [];
    const likeness = compare(said, part, options);
    return likeness === "unrelated" ? [] : likeness !== "different";
  });
  return verdicts.length === 0 ? undefined : verdicts.every(Boolean);
}
