/** Turns schema issues into words for someone who is looking at a YAML file. */
import { distance } from "fastest-levenshtein";
import { z } from "zod";
import { InputError } from "./errors.js";

export type Path = readonly PropertyKey[];

export interface Mistake {
  path: Path;
  message: string;
}

const TYPE_NAMES: Record<string, string> = {
  string: "text",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  array: "a list",
  object: "a set of fields",
  record: "a set of fields",
};

/** What the length of each type counts. */
const UNITS: Record<string, string> = { string: "character", array: "item" };

export function fieldName(path: Path): string {
  return path
    .map((key, index) => (typeof key === "number" ? `[${key}]` : `${index ? "." : ""}${String(key)}`))
    .join("");
}

/** The options of a parse whose issues a person will read. A schema's own message outweighs these words. */
export const IN_PLAIN_WORDS = { reportInput: true, error: plainWordsFor };

/** Throws one `InputError`, with a line for each mistake. */
export function parseInput<Schema extends z.ZodType>(schema: Schema, value: unknown, lineOf = mistakeLine) {
  const result = schema.safeParse(value, IN_PLAIN_WORDS);
  if (result.success) return result.data;
  throw new InputError(describeIssues(schema, result.error.issues).map(lineOf).join("\n"));
}

export const mistakeLine = ({ path, message }: Mistake): string => `${fieldName(path)}: ${message}`;

export function describeIssues(schema: z.ZodType, issues: readonly z.core.$ZodIssue[]): Mistake[] {
  return issues.flatMap((issue): Mistake[] => {
    if (issue.code !== "unrecognized_keys") return [{ path: issue.path, message: describe(issue) }];
    return issue.keys.map((key) => {
      const meant = nearest(key, fieldNames(schema));
      return { path: [...issue.path, key], message: `is not a field here${meant ? `; did you mean ${meant}?` : ""}` };
    });
  });
}

/** The candidate that a slip of the fingers could have turned into `word`. */
export function nearest(word: string, candidates: readonly string[]): string | undefined {
  const apart = (candidate: string) => distance(word.toLowerCase(), candidate.toLowerCase());
  return candidates
    .filter((candidate) => candidate !== word && apart(candidate) <= Math.min(2, word.length / 3))
    .sort((a, b) => apart(a) - apart(b))[0];
}

function plainWordsFor(issue: z.core.$ZodRawIssue): string | undefined {
  switch (issue.code) {
    case "too_small":
      if (issue.origin in UNITS && issue.minimum === 1 && !issue.exact) return "is empty";
      return bound(issue, issue.inclusive === false ? "more than" : "at least", issue.minimum);
    case "too_big":
      return bound(issue, issue.inclusive === false ? "less than" : "at most", issue.maximum);
    case "not_multiple_of":
      return `must be a multiple of ${issue.divisor}`;
    case "invalid_format":
      return issue.format === "regex" ? `must match ${issue.pattern}` : `is not a valid ${issue.format}`;
    case "invalid_union":
    case "invalid_key":
    case "custom":
      return "is not in a form that is allowed here";
    default:
      return undefined;
  }
}

function bound({ origin, exact }: { origin: string; exact?: boolean }, relation: string, limit: number | bigint) {
  const unit = UNITS[origin];
  if (!unit) return `must be ${relation} ${limit}`;
  return `must have ${exact ? "exactly" : relation} ${limit} ${unit}${limit === 1 ? "" : "s"}`;
}

function describe(issue: z.core.$ZodIssue): string {
  if (issue.code === "invalid_value") return `must be one of ${issue.values.join(", ")}`;
  if (issue.code !== "invalid_type") return issue.message;
  const { input, expected } = issue;
  if (input === undefined) return "is missing";
  if (input === null) return "has no value";
  const found = Array.isArray(input) ? "array" : typeof input;
  const hint = expected === "string" && found === "object" ? '; if the text holds ": ", put it in quotes' : "";
  return `must be ${TYPE_NAMES[expected] ?? expected}, not ${TYPE_NAMES[found] ?? found}${hint}`;
}

/** The name of every field at any depth. */
function fieldNames(schema: z.ZodType): string[] {
  const names = new Set<string>();
  z.toJSONSchema(schema, {
    unrepresentable: "any",
    override: ({ jsonSchema }) => {
      for (const name of Object.keys(jsonSchema.properties ?? {})) names.add(name);
    },
  });
  return [...names];
}
