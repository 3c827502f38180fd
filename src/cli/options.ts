/** Gives Commander the options of a table. */
import { type Command, InvalidArgumentError, Option } from "commander";
import { InputError } from "../input/errors.js";
import { flag, type OptionTable, under } from "../run/options/table.js";

export const JSON_OPTION = under("Results:", { json: flag("print the result as JSON, alone on standard output") });

export interface JsonOption {
  json?: boolean | undefined;
}

export function withOptions(command: Command, ...tables: OptionTable[]): Command {
  for (const [name, { takes, help, group, read, byDefault }] of tables.flatMap(Object.entries)) {
    const dashed = name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
    const option = new Option(takes ? `--${dashed} <${takes}>` : `--${byDefault ? "no-" : ""}${dashed}`, help);
    if (read) option.argParser(read).default(byDefault);
    command.addOption(group ? option.helpGroup(group) : option);
  }
  return command;
}

/** Has Commander report what an option's reader throws, together with the option's name. */
export function nameMistakes(option: Option): void {
  const { parseArg } = option;
  if (!parseArg) return;
  option.argParser((given, earlier) => {
    try {
      return parseArg(given, earlier);
    } catch (error) {
      throw error instanceof InputError ? new InvalidArgumentError(error.message) : error;
    }
  });
}
