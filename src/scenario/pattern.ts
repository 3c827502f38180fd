/** The patterns of `where` and `toolFailsWhen`. A pattern stays plain JSON, so that `run.json` can keep it. */
import { distance } from "fastest-levenshtein";
import { RE2JS } from "re2js";
import { z } from "zod";
import { messageOf } from "../input/errors.js";
import { oneOrMore, values } from "../input/fields.js";
import type { Mistake, Path } from "../input/issues.js";
import { isObject } from "../input/json.js";

export const OPERATORS = [
  "equals",
  "not",
  "oneOf",
  "min",
  "max",
  "contains",
  "startsWith",
  "endsWith",
  "matches",
  "present",
  "fields",
] as const;

export type Operator = (typeof OPERATORS)[number];

/** What other tools call our operators. Taken for the name of a field, one would silently match nothing. */
const OTHER_NAMES: [RegExp, string][] = [
  [/^(?:gte?|ge|minimum|atleast|above|over|(?:greater|more)(?:than\w*)?|>=?)$/, "min"],
  [/^(?:lte?|le|maximum|atmost|below|under|(?:less|fewer)(?:than\w*)?|<=?)$/, "max"],
  [/^(?:between|range|within|approx\w*|closeto)$/, "min and max"],
  [/^(?:regexp?|pattern|match|like|glob)$/, "matches"],
  [/^(?:includes?|has|substring|containing|icontains)$/, "contains"],
  [/^(?:in|any|anyof|enum|or)$/, "oneOf"],
  [/^(?:ne|neq|nin|isnot|noneof|not(?:in|equals?|contains?)|excludes?|!=)$/, "not"],
  [/^(?:eq|is|==?)$/, "equals"],
  [/^(?:exists|absent|missing)$/, "present"],
  [/^(?:beginswith|prefix)$/, "startsWith"],
];

const MAX_REGEX_CHARACTERS = 500;
const MAX_REGEX_STEPS = 2000;

export const isOperator = (key: string): key is Operator => OPERATORS.some((operator) => operator === key);

/** The operator that a key was probably meant as. */
export function operatorMeant(key: string): string | undefined {
  const typed = key.toLowerCase().replace(/[$_ -]/g, "");
  const isSlip = (name: string) => distance(typed, name.toLowerCase()) <= (name.length > 4 ? 1 : 0);
  return OPERATORS.find(isSlip) ?? OTHER_NAMES.find(([names]) => names.test(typed))?.[1];
}

/** RE2 takes time in proportion to the text, whatever the expression. `/late/i` and `(?i)late` both ignore case. */
export function regexOf(written: string): RE2JS {
  if (written.length > MAX_REGEX_CHARACTERS) throw new Error(`it is longer than ${MAX_REGEX_CHARACTERS} characters`);
  const [, source = written, flags = ""] = /^\/(.+)\/([gimsu]*)$/s.exec(written) ?? [];
  const regex = RE2JS.compile(flags.replace(/[gu]/g, "").replace(/.+/, "(?$&)") + source);
  if (regex.programSize() > MAX_REGEX_STEPS) throw new Error("it repeats too much");
  return regex;
}

/** A number, a day or a time of day, as something that can be put in order. A day with a time is both. */
export function magnitudesOf(value: unknown): { number?: number; day?: number; time?: number } {
  if (typeof value === "number") return { number: value };
  if (typeof value !== "string") return {};
  const written = value.trim();
  if (/^[+-]?[$£€]?(?:\d+(?:,\d{3})*(?:\.\d*)?|\.\d+)$/.test(written))
    return { number: Number(written.replace(/[$£€,]/g, "")) };
  const [, date, clock = ""] = /^(\d{4}-\d\d-\d\d)?[T ]?(.*)$/s.exec(written) ?? [];
  const [, hour, minute, half] =
    /^(\d\d?)(?::([0-5]\d)|(?= ?[ap]\.?m))(?::[\d.]+)? ?(?:([ap])\.?m\.?|Z|[+-][\d:]+)?$/i.exec(clock) ?? [];
  const hours = half ? (Number(hour) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hour);
  return { ...(date && { day: Date.parse(date) }), ...(hour && { time: (hours * 60 + Number(minute ?? 0)) * 60_000 }) };
}

/** How far `value` lies above `limit`, in what the limit states. `NaN` when the two cannot be compared. */
export function excessOver(limit: unknown, value: unknown): number {
  const [bound, actual] = [magnitudesOf(limit), magnitudesOf(value)];
  const units = (["number", "day", "time"] as const).filter((unit) => bound[unit] !== undefined);
  return units.length === 0 ? NaN : units.reduce((sum, unit) => sum + (actual[unit] ?? NaN) - (bound[unit] ?? NaN), 0);
}

function mistakesIn(pattern: unknown, path: Path): Mistake[] {
  if (Array.isArray(pattern)) return pattern.flatMap((item, index) => mistakesIn(item, [...path, index]));
  if (!isObject(pattern)) return [];
  const hasOperators = Object.keys(pattern).some(isOperator);
  const mistakes = Object.entries(pattern).flatMap(([key, value]): Mistake[] => {
    const at = [...path, key];
    if (isOperator(key)) return operandMistakes(key, value, at);
    const meant = operatorMeant(key);
    if (!meant && !hasOperators && !key.startsWith("$")) return mistakesIn(value, at);
    const advice = meant ? `; did you mean ${meant}?` : ` (${OPERATORS.join(", ")}).`;
    return [{ path: at, message: `is not an operator${advice} A field of this name goes under \`fields\`` }];
  });
  if (mistakes.length > 0 || !("min" in pattern && "max" in pattern)) return mistakes;
  return excessOver(pattern.min, pattern.max) >= 0
    ? []
    : [{ path, message: "matches nothing: `min` and `max` must be of one kind, and `min` no higher" }];
}

function operandMistakes(operator: Operator, operand: unknown, path: Path): Mistake[] {
  const unless = (isRight: boolean, message: string) => (isRight ? [] : [{ path, message }]);
  const isText = (typeof operand === "string" && operand !== "") || typeof operand === "number";
  switch (operator) {
    case "equals":
      return [];
    case "not":
      return mistakesIn(operand, path);
    case "oneOf":
      return Array.isArray(operand) && operand.length > 0
        ? mistakesIn(operand, path)
        : unless(false, "must be a list of values");
    case "min":
    case "max":
      return unless(
        excessOver(operand, operand) === 0,
        "must be a number, a day such as 2027-03-01 or a time such as 14:30",
      );
    case "contains":
      return isObject(operand)
        ? mistakesIn(operand, path)
        : unless(isText, "must be text, or a pattern for one item of a list");
    case "startsWith":
    case "endsWith":
      return unless(isText, "must be text");
    case "present":
      return unless(typeof operand === "boolean", "must be true or false");
    case "fields":
      return isObject(operand) ? fieldMistakes(operand, path) : unless(false, "must be a set of fields");
    case "matches":
      return isText ? regexMistakes(String(operand), path) : unless(false, "must be a regular expression, in quotes");
  }
}

function regexMistakes(written: string, path: Path): Mistake[] {
  try {
    regexOf(written);
    return [];
  } catch (error) {
    const lacking = /\(\?<?[=!]|\\[1-9]/.test(written) ? "; look-arounds and back-references are not supported" : "";
    return [{ path, message: `is not a usable regular expression: ${messageOf(error)}${lacking}` }];
  }
}

function fieldMistakes(fields: Record<string, unknown>, path: Path): Mistake[] {
  return Object.entries(fields).flatMap(([name, pattern]) => mistakesIn(pattern, [...path, name]));
}

function refuse(mistakes: Mistake[], context: z.RefinementCtx): void {
  for (const { path, message } of mistakes) context.addIssue({ code: "custom", path: [...path], message });
}

/** A pattern for each of some of a tool's arguments. */
export const argumentPatterns = values.superRefine((fields, context) => refuse(fieldMistakes(fields, []), context));

export const toolFailsWhen = oneOrMore(
  z
    .union([z.string(), z.number(), z.boolean(), values], "must be a value, or a pattern such as { outcome: refused }")
    .refine((pattern) => !isObject(pattern) || Object.keys(pattern).length > 0, "would match every result")
    .superRefine((pattern, context) => refuse(mistakesIn(pattern, []), context)),
).describe("Patterns for the results that mean that a tool failed, beside the usual ones.");
