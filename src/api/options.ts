/** Reads an object of options with a command's own definitions, so that both have the same defaults and checks. */
import { Command, InvalidArgumentError, type Option } from "commander";
import type { z } from "zod";
import { InputError } from "../input/errors.js";
import { describeIssues, fieldName, nearest } from "../input/issues.js";

/** These print, or are given as `steps`. */
const COMMAND_LINE_ONLY = ["json", "dryRun", "say", "play", "dtmf", "silence"];

export function readOptions<Parsed>(define: (program: Command) => void, given: object): Parsed {
  const program = new Command();
  define(program);
  const [command = program] = program.commands;
  const options = new Map(command.options.map((option) => [option.attributeName(), option]));
  for (const name of COMMAND_LINE_ONLY) options.delete(name);

  const parsed = command.opts();
  for (const [name, value] of Object.entries(given)) {
    const option = options.get(name);
    if (!option) {
      const meant = nearest(name, [...options.keys(), "steps", "signal"]);
      throw new InputError(`${name}: is not an option${meant ? `; did you mean ${meant}?` : ""}`);
    }
    try {
      if (value !== undefined) parsed[name] = read(option, value);
    } catch (error) {
      throw error instanceof InvalidArgumentError ? new InputError(`${name}: ${error.message}`) : error;
    }
  }
  return parsed as Parsed;
}

/** A list is read as the option repeated. */
function read(option: Option, value: unknown): unknown {
  if (!option.required) {
    if (typeof value === "boolean") return value;
    throw new InvalidArgumentError("It must be true or false.");
  }
  const items = [value].flat();
  // An empty `only` or `threshold` is more likely a slip than a wish for every scenario, or for no gate.
  if (items.length === 0) throw new InvalidArgumentError("It must not be empty.");
  const parsed = items.reduce((earlier, item) => {
    if (typeof item !== "string" && typeof item !== "number")
      throw new InvalidArgumentError("It must be text or a number.");
    return option.parseArg ? option.parseArg(String(item), earlier) : String(item);
  }, undefined);
  if (Array.isArray(value) && !Array.isArray(parsed)) throw new InvalidArgumentError("It takes one value, not a list.");
  return parsed;
}

export function readArguments<Value>(schema: z.ZodType<Value>, given: object): Value {
  const result = schema.safeParse(given, { reportInput: true });
  if (result.success) return result.data;
  const mistakes = describeIssues(schema, result.error.issues);
  throw new InputError(mistakes.map(({ path, message }) => `${fieldName(path)}: ${message}`).join("\n"));
}
