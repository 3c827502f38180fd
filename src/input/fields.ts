/**
 * Field types shared by the files that users write. The YAML reader keeps a number as text whenever reading it as
 * a number would change how it was typed (`0189`, `1.10`, `+14155550123`), so these accept both.
 */
import { z } from "zod";
import { messageOf } from "./errors.js";

/** Text that is not blank. */
export const text = z.preprocess(
  (value) => (typeof value === "number" || typeof value === "boolean" ? String(value) : value),
  z.string().trim().min(1, "must not be empty"),
);

/** One item or a list of them, read as a list. */
export function oneOrMore<Item extends z.ZodType>(item: Item) {
  return z.preprocess(
    (value) => (value === undefined || Array.isArray(value) ? value : [value]),
    z.array(item).min(1, "must not be empty"),
  );
}

/** A name that is safe in a file name, a command line and a metric label. */
export const identifier = text.pipe(
  z.string().regex(/^[\p{L}\p{N}][\p{L}\p{N}_.-]*$/u, "may hold only letters, digits, '-', '_' and '.'"),
);

/** A row, or a tool's arguments. */
export const values = z.record(z.string(), z.unknown());

/** A number, with or without its unit: `1.50`, `2s`, `15 dB`. */
export function quantity(unit: string, min: number, max: number) {
  const written = new RegExp(String.raw`^(-?\d+\.?\d*|\.\d+) ?(?:${unit})?$`, "i");
  const range = `must be a number from ${min} to ${max}${unit && ` ${unit}`}`;
  return z.preprocess(
    (value) => (typeof value === "string" ? Number(written.exec(value.trim())?.[1]) : value),
    z
      .custom<number>((value) => typeof value === "number" && value >= min && value <= max, range)
      .meta({ type: "number", minimum: min, maximum: max }),
  );
}

/** A whole number from 1. */
export const count = z.preprocess(
  (value) => (typeof value === "string" && /^\d+$/.test(value) ? Number(value) : value),
  z.int().min(1, "must be 1 or more"),
);

export const seconds = quantity("s", 0, 3600);

export const calendarDay = text.pipe(z.iso.date("must be a day such as 2027-03-01"));

/** Text in which `${NAME}` stands for an environment variable. */
export const expanded = text.transform((value, context) =>
  value.replace(/\$\{(\w+)\}/g, (_, name: string) => {
    const found = process.env[name];
    if (found === undefined) context.addIssue({ code: "custom", message: `the variable ${name} is not set` });
    return found ?? "";
  }),
);

/** Text as a function reads it. What the function throws is the mistake. */
export function readBy<Value>(read: (typed: string) => Value, source: z.ZodType<string> = text) {
  return source.transform((typed, context) => {
    try {
      return read(typed);
    } catch (error) {
      context.addIssue({ code: "custom", message: messageOf(error) });
      return z.NEVER;
    }
  });
}
