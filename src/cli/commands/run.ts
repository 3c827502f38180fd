import type { Command } from "commander";
import { InputError } from "../../input/errors.js";
import { RUN_OPTIONS, type RunOptions } from "../../run/options/dial.js";
import { readOptions } from "../../run/options/table.js";
import { type EarlierMisses, missesIn } from "../../run/origin.js";
import { checkSql } from "../../run/preflight.js";
import { prepareRun } from "../../run/prepare.js";
import { withServices } from "../../run/services.js";
import { dial } from "../dial.js";
import { EXIT } from "../exit.js";
import { JSON_OPTION, type JsonOption, withOptions } from "../options.js";
import { plural, printable, printJson, printWarnings, Terminal } from "../terminal.js";

export function define(program: Command): void {
  const command = program
    .command("run")
    .description("run scenarios against an agent, and grade each call")
    .argument("[path...]", "scenario files, folders of them, or packs; optional with --only-failed")
    .option("--agent <target>", "a SIP or WebSocket URI, a phone number, a chat URL, an agent file, or inbound")
    .option("--dry-run", "check everything and list the calls, without dialling");
  withOptions(command, RUN_OPTIONS, JSON_OPTION).action(run);
}

type Options = RunOptions & JsonOption & { agent?: string; dryRun?: boolean };

/** With --only-failed, what the command does not say is as the earlier run was given it. */
function prepareAsTyped(paths: string[], options: Options, command: Command, earlier: EarlierMisses | undefined) {
  const files = paths.length > 0 ? paths : (earlier?.paths ?? []);
  const agent = options.agent ?? earlier?.agent;
  const why = earlier ? `, since ${options.onlyFailed} does not say what it was` : "";
  if (files.length === 0) throw new InputError(`missing required argument 'path'${why}`);
  if (agent === undefined) throw new InputError(`required option '--agent <target>' not specified${why}`);
  const typed = Object.entries(options).filter(([name]) => command.getOptionValueSource(name) !== "default");
  const merged = { ...readOptions(RUN_OPTIONS, earlier?.options ?? {}), ...Object.fromEntries(typed) };
  return prepareRun(files, agent, merged, earlier);
}

async function run(paths: string[], options: Options, command: Command) {
  const terminal = Terminal.for(options);
  const earlier = options.onlyFailed === undefined ? undefined : await missesIn(options.onlyFailed);
  if (earlier?.misses.length === 0) {
    terminal.print(printable(`No call of ${options.onlyFailed} missed, so there is nothing to place.`));
    if (options.json) printJson(null);
    return;
  }
  const prepared = await prepareAsTyped(paths, options, command, earlier);
  printWarnings([prepared]);
  const { plan, settings } = prepared;

  await withServices(async (services) => {
    await checkSql(plan, services.databases);
    const size = `${plural(plan.length, "call")} to ${plan[0]?.agent.name}, ${settings.concurrency} at a time`;
    if (options.dryRun) {
      const ids = [...new Set(plan.map(({ scenario }) => scenario?.id))];
      terminal.print(`Would place ${size}:\n${ids.map((id) => `  ${id}`).join("\n")}`);
      return options.json && printJson({ calls: plan.length, scenarios: ids });
    }
    terminal.note(`Placing ${size}.`);
    if (!prepared.options.transcribe) {
      terminal.note("Without transcripts the caller only takes its steps, and what the agent says is ungraded.");
    }
    const follow = plan.length === 1 ? plan[0] : undefined;
    const { summary, outcome } = await dial(prepared, services, terminal, { follow });
    if (options.json) printJson(summary);
    process.exitCode = EXIT[outcome];
  });
}
