/** Readers for option values. What they throw is reported after the option's name. */

import type { z } from "zod";
import { InputError } from "../../input/errors.js";
import { describeIssues, fieldName, IN_PLAIN_WORDS } from "../../input/issues.js";

const MAX_SECONDS = 4 * 3600;

export function wholeNumber(min: number, max: number) {
  return (given: string): number => {
    const value = /^\d+$/.test(given.trim()) ? Number(given) : NaN;
    if (value >= min && value <= max) return value;
    throw new InputError(`It must be a whole number from ${min} to ${max}.`);
  };
}

export function seconds(min: number) {
  return (given: string): number => {
    const value = Number(/^(\d+\.?\d*|\.\d+) ?s?$/.exec(given.trim())?.[1]);
    if (value >= min && value <= MAX_SECONDS) return value;
    throw new InputError(`It must be a number of seconds from ${min} to ${MAX_SECONDS}.`);
  };
}

export function oneOf<Choice extends string>(choices: readonly Choice[]) {
  return (given: string): Choice => {
    const chosen = choices.find((choice) => choice === given);
    if (chosen) return chosen;
    throw new InputError(`Allowed choices are ${choices.join(", ")}.`);
  };
}

/** Reads an option as a file's field of the same kind is read. */
export function bySchema<Value>(schema: z.ZodType<Value>) {
  return (given: string): Value => {
    const result = schema.safeParse(given, IN_PLAIN_WORDS);
    if (result.success) return result.data;
    const [{ path = [], message = "" } = {}] = describeIssues(schema, result.error.issues);
    const subject =
      typeof path[0] === "string"
        ? `Its ${fieldName(path)} `
        : /^(?:must|is|needs|holds|names) /.test(message)
          ? "It "
          : "";
    throw new InputError(`${subject}${message}${message.endsWith("?") ? "" : "."}`);
  };
}

export function repeated(given: string, earlier: string[] = []): string[] {
  return [...earlier, given];
}

/** For an option that may be repeated, or given a list with commas. */
export function listOf<Value>(read: (given: string) => Value) {
  return (given: string, earlier: Value[] = []): Value[] => [
    ...earlier,
    ...given.split(",").map((item) => read(item.trim())),
  ];
}
