#!/usr/bin/env node
import { readdirSync } from "node:fs";
import { createRequire } from "node:module";
import { Command, CommanderError } from "commander";
import { HarnessError, InputError } from "../input/errors.js";
import { EXIT } from "./exit.js";
import { nameMistakes } from "./options.js";
import { printable } from "./terminal.js";

const { version, description } = createRequire(import.meta.url)("../../../package.json");
const program = new Command("dialbench").description(description).version(version).exitOverride();

// Each file in commands/ defines the command of its name. Loading only the one that is asked for keeps start-up short.
const files = readdirSync(new URL("./commands", import.meta.url)).filter((file) => file.endsWith(".js"));
const asked = `${process.argv[2]}.js`;
for (const file of files.includes(asked) ? [asked] : files) {
  const command: { define(program: Command): void } = await import(`./commands/${file}`);
  command.define(program);
}
for (const option of program.commands.flatMap(({ options }) => options)) nameMistakes(option);

function exitCodeFor(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.passed : EXIT.badInput;
  if (error instanceof InputError || error instanceof HarnessError) {
    for (const line of error.message.split("\n")) console.error(`error: ${printable(line)}`);
  } else {
    console.error(error);
  }
  return error instanceof InputError ? EXIT.badInput : EXIT.harnessFailed;
}

// Node's own code for a crash is 1, which would read as "the agent failed".
process.on("uncaughtException", (error) => process.exit(exitCodeFor(error)));
// A reader that has seen enough, such as `head`, must not cost the calls in progress.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});

await program.parseAsync().catch((error: unknown) => {
  process.exitCode = exitCodeFor(error);
});
