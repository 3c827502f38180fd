#!/usr/bin/env node
import { createRequire } from "node:module";
import { Command, CommanderError } from "commander";
import { HarnessError, InputError } from "../errors.js";
import { addAgent } from "./agent.js";
import { addCall } from "./call.js";
import { addDemo } from "./demo.js";
import { EXIT } from "./exit.js";
import { addGrade } from "./grade.js";
import { addModels } from "./models.js";
import { addRun } from "./run.js";
import { printable } from "./terminal.js";
import { addValidate } from "./validate.js";

const { version, description } = createRequire(import.meta.url)("../../../package.json");
const program = new Command("dialbench").description(description).version(version).exitOverride();
for (const add of [addDemo, addCall, addRun, addGrade, addValidate, addAgent, addModels]) add(program);

function exitCodeFor(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.passed : EXIT.badInput;
  const expected = error instanceof InputError || error instanceof HarnessError;
  if (expected)
    console.error(
      error.message
        .split("\n")
        .map((line) => `error: ${printable(line)}`)
        .join("\n"),
    );
  else console.error(error);
  return error instanceof InputError ? EXIT.badInput : EXIT.harnessFailed;
}

// Node's own code for a crash is 1, which would read as "the agent failed".
process.on("uncaughtException", (error) => process.exit(exitCodeFor(error)));
// A reader that has seen enough, such as `head`, must not cost the calls in progress.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});

await program.parseAsync().catch((error: unknown) => {
  process.exitCode = exitCodeFor(error);
});
