import type { Command } from "commander";
import { loadAgent } from "../../platforms/agent-file.js";
import { planCalls, select } from "../../run/plan.js";
import { checkSql } from "../../run/preflight.js";
import { loadScenarios } from "../../scenario/load.js";
import { dial, withServices } from "../dial.js";
import { withDialOptions, withModelOptions } from "../dial-options.js";
import { EXIT } from "../exit.js";
import { listOf, wholeNumber } from "../options.js";
import { prepare, type RunOptions } from "../prepare.js";
import { plural, printJson, printWarnings, Terminal } from "../terminal.js";

interface Options extends RunOptions {
  agent: string;
  repeat: number;
  only?: string[];
  dryRun?: boolean;
}

export function define(program: Command): void {
  const command = program
    .command("run")
    .description("run scenarios against an agent, and grade each call")
    .argument("<path...>", "scenario files, folders of them, or packs")
    .requiredOption("--agent <target>", "a SIP or WebSocket URI, a phone number, a chat URL, an agent file, or inbound")
    .option("--repeat <n>", "calls for each scenario", wholeNumber(1, 1000), 1)
    .option("--concurrency <n>", "calls at once", wholeNumber(1, 1000), 4)
    .option("--only <id|group>", "run only these (repeatable, or with commas)", listOf(String))
    .option("--resume", "finish the run in --out, without placing a finished call again")
    .option("--dry-run", "check everything and list the calls, without dialling");
  withModelOptions(command).option(
    "--redials <n>",
    "further tries at a call that the caller spoiled or guessed in (default: 2 for a model, else 0)",
    wholeNumber(0, 10),
  );
  withDialOptions(command).action(async (paths: string[], options: Options) => {
    process.exitCode = await run(paths, options);
  });
}

async function run(paths: string[], options: Options): Promise<number> {
  const agent = await loadAgent(options.agent);
  const scenarios = select(await loadScenarios(paths), options.only ?? []);
  printWarnings(scenarios);
  const prepared = await prepare(planCalls(agent, scenarios, options.repeat), options);
  const { plan, settings, earlier } = prepared;
  const terminal = Terminal.for(options);

  return withServices(async (services) => {
    await checkSql(scenarios, services.databases);
    const size = `${plural(plan.length, "call")} to ${agent.name}, ${settings.concurrency} at a time`;
    if (options.dryRun) {
      const ids = scenarios.map(({ scenario }) => scenario.id);
      terminal.print(`Would place ${size}:\n${ids.map((id) => `  ${id}`).join("\n")}`);
      if (options.json) printJson({ calls: plan.length, scenarios: ids });
      return EXIT.passed;
    }
    terminal.note(
      earlier ? `Resuming ${size}, with ${plural(earlier.records.length, "record")} stored.` : `Placing ${size}.`,
    );
    if (!prepared.options.transcribe) {
      terminal.note("Without transcripts the caller only takes its steps, and what the agent says is ungraded.");
    }
    const { run, exitCode } = await dial(prepared, services, { follow: plan.length === 1 ? plan[0] : undefined });
    if (options.json) printJson(run.summary);
    return exitCode;
  });
}
