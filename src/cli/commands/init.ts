import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Command, InvalidArgumentError, Option } from "commander";
import { DRAFT_FOLDER, draftScenarios } from "../../draft/draft.js";
import { type Files, SCENARIO_FOLDER } from "../../draft/files.js";
import { draftFromTools } from "../../draft/tools/scenarios.js";
import { readToolSchemas } from "../../draft/tools/schemas.js";
import { HarnessError, InputError } from "../../input/errors.js";
import { readText } from "../../input/read-file.js";
import { quoted } from "../../input/shell.js";
import { wholeNumber } from "../../run/options/readers.js";
import { writeRegression } from "../init/from-call.js";
import { AGENT_FILE, starterFiles, writeIfAbsent } from "../init/starter.js";
import { plural, printable } from "../terminal.js";

const DEFAULT_DRAFTS = 5;
const MAX_PROMPT_LENGTH = 100_000;

interface Options {
  tools?: string;
  prompt?: string;
  model?: string;
  drafts?: number;
  from?: string;
  replay?: boolean;
  anonymise?: boolean;
  replace?: [string, string][];
}

export function define(program: Command): void {
  program
    .command("init")
    .description("write an agent file, a scenario and JSON Schemas, or make a scenario of a call; overwrites nothing")
    .argument("[dir]", "the folder to write them in", ".")
    .optionsGroup("Drafting scenarios:")
    .option("--tools <file>", "your agent's tool schemas, as JSON or YAML; each tool gets a scenario")
    .option("--prompt <file>", "your agent's prompt")
    .option("--model <model>", "the language model that reads it and drafts")
    .option("--drafts <n>", `how many to ask for (default: ${DEFAULT_DRAFTS})`, wholeNumber(1, 20))
    .optionsGroup("Making a scenario of a call:")
    .addOption(
      new Option("--from <call>", "the call's folder: DIR/calls/<id>").conflicts([
        "tools",
        "prompt",
        "model",
        "drafts",
      ]),
    )
    .option("--replay", "repeat the caller's turns as they were, in the caller's own voice if there is audio")
    .option("--anonymise", "replace personal details by invented ones")
    .addOption(new Option("--anonymize").implies({ anonymise: true }).hideHelp())
    .option("--replace <old=new>", "replace a fact, named by its key, or any text; repeatable", addReplacement)
    .action((folder: string, options: Options) =>
      options.from === undefined ? init(folder, options) : initFrom(options.from, folder, options),
    );
}

function addReplacement(typed: string, earlier: [string, string][] = []): [string, string][] {
  const [old, standIn] = typed.split(/=(.*)/s).map((part) => part.trim());
  if (!old || !standIn) throw new InvalidArgumentError('It must be OLD=NEW, such as "name=Ada Sample".');
  return [...earlier, [old, standIn]];
}

async function initFrom(from: string, folder: string, { replay, anonymise, replace }: Options): Promise<void> {
  const { path, wasThere, packPath, scenario, clips, notes, leftAlone } = await writeRegression(from, folder, {
    replay,
    anonymise,
    replace,
  });
  const { facts, steps } = scenario.caller;
  const counts = [
    plural(Object.keys(facts).length, "fact"),
    plural(steps.length, "step"),
    plural(scenario.assertions.length, "assertion"),
  ];
  if (clips.size > 0) counts.push(plural(clips.size, "recording"));
  const agent = join(folder, AGENT_FILE);
  const lines = [
    ...(packPath ? [`Wrote ${packPath}, the call's pack as it was run`] : []),
    wasThere ? `Kept  ${path}, which is this scenario already` : `Wrote ${path}: ${counts.join(", ")}`,
    "",
    ...notes,
    ...(leftAlone.length > 0
      ? [`These were left, and may be names: ${leftAlone.join(", ")}. Use --replace OLD=NEW on any that is.`]
      : []),
    "",
    "Read it, and then run it:",
    "",
    `  dialbench run ${quoted(path)} --agent ${existsSync(agent) ? quoted(agent) : "TARGET"}`,
  ];
  console.log(lines.map(printable).join("\n"));
}

async function init(folder: string, options: Options): Promise<void> {
  const stray = (["replay", "anonymise", "replace"] as const).find((name) => options[name]);
  if (stray) throw new InputError(`--${stray} goes only with --from`);
  const drafting = await draftingIn(options);
  const tools = options.tools === undefined ? undefined : await readToolSchemas(options.tools);
  const fromTools = tools && draftFromTools(tools);
  if (fromTools && fromTools.skipped.length === tools.length)
    throw new InputError(
      `${options.tools}: holds no tool that a caller would ask for: ${fromTools.skipped.join(", ")}`,
    );
  await write(folder, await starterFiles(folder, fromTools?.files));
  if (fromTools?.skipped.length)
    console.log(printable(`Left out, since no caller seems to ask for them: ${fromTools.skipped.join(", ")}`));
  if (drafting) {
    const { model, prompt, count } = drafting;
    console.log(`Asking ${model.id} for drafts.`);
    const withTools = tools ? `${prompt}\n\nTools: ${JSON.stringify(tools)}` : prompt;
    const { files, mistakes } = await draftScenarios(model, withTools, count, folder);
    for (const mistake of mistakes) console.error(`Left out the draft ${printable(mistake)}`);
    if (Object.keys(files).length === 0) throw new HarnessError(`model ${model.id} wrote no usable draft`);
    await write(folder, files);
  }

  const path = (name: string) => quoted(join(folder, name));
  const command = `  dialbench run ${path(SCENARIO_FOLDER)} --agent ${path(AGENT_FILE)}`;
  console.log(
    tools
      ? `\nName your agent in ${AGENT_FILE}, read the scenarios, and run them:\n\n${command}`
      : `\nRun the scenario:\n\n${command}\n\nAs init writes it, ${AGENT_FILE} starts the reference agent. Its comments say how to name your own.`,
  );
  if (drafting) console.log(`Read and correct what is in ${path(DRAFT_FOLDER)} before you trust its verdicts.`);
}

async function draftingIn({ prompt: path, model: spec, drafts }: Options) {
  if (path === undefined && spec === undefined && drafts === undefined) return undefined;
  if (path === undefined || spec === undefined)
    throw new InputError("drafts need both --prompt FILE and --model MODEL");
  const prompt = await readText(path, `--prompt ${path}`);
  if (!prompt.trim()) throw new InputError(`--prompt ${path}: is empty`);
  if (prompt.length > MAX_PROMPT_LENGTH)
    throw new InputError(`--prompt ${path}: is longer than the limit of ${MAX_PROMPT_LENGTH} characters`);
  const { openServedModel } = await import("../../providers/model/open.js");
  return { model: await openServedModel(spec), prompt, count: drafts ?? DEFAULT_DRAFTS };
}

async function write(folder: string, files: Files): Promise<void> {
  for (const [name, content] of Object.entries(files)) {
    const path = printable(join(folder, name));
    console.log((await writeIfAbsent(folder, name, content)) ? `Wrote ${path}` : `Kept  ${path}, which exists`);
  }
}
