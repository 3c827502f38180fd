import type { Command } from "commander";
import { planCalls, select } from "../../run/plan.js";
import { checkEvidence, checkSql } from "../../run/preflight.js";
import { loadAgent } from "../../scenario/agent.js";
import { loadScenarios } from "../../scenario/load.js";
import { checkDialOptions, dial, withServices } from "../dial.js";
import { type DialOptions, withDialOptions } from "../dial-options.js";
import { EXIT } from "../exit.js";
import { wholeNumber } from "../options.js";
import { plural, printJson, Terminal } from "../terminal.js";

interface RunOptions extends DialOptions {
  agent: string;
  repeat: number;
  concurrency: number;
  only?: string[];
  dryRun?: boolean;
}

export function define(program: Command): void {
  const command = program
    .command("run")
    .description("run scenarios against an agent, and grade each call")
    .argument("<path...>", "scenario files, folders of them, or packs")
    .requiredOption("--agent <target>", "a SIP URI or an agent file")
    .option("--repeat <n>", "calls for each scenario", wholeNumber(1, 1000), 1)
    .option("--concurrency <n>", "calls at once", wholeNumber(1, 1000), 4)
    .option("--only <id|group>", "run only these (repeatable, or with commas)", (given, earlier: string[] = []) => [
      ...earlier,
      ...given.split(",").map((name) => name.trim()),
    ])
    .option("--dry-run", "check everything and list the calls, without dialling");
  withDialOptions(command).action(async (paths: string[], options: RunOptions) => {
    process.exitCode = await run(paths, options);
  });
}

async function run(paths: string[], options: RunOptions): Promise<number> {
  const agent = await loadAgent(options.agent);
  const scenarios = select(await loadScenarios(paths), options.only ?? []);
  checkEvidence(scenarios, agent);
  const checked = await checkDialOptions(
    options,
    scenarios.map(({ scenario }) => scenario),
  );
  const plan = planCalls(agent, scenarios, options.repeat);
  const terminal = Terminal.for(options);

  return withServices(async (services) => {
    await checkSql(scenarios, services.databases);
    const size = `${plural(plan.length, "call")} to ${agent.name}, ${Math.min(options.concurrency, plan.length)} at a time`;
    if (options.dryRun) {
      const ids = scenarios.map(({ scenario }) => scenario.id);
      terminal.print(`Would place ${size}:\n${ids.map((id) => `  ${id}`).join("\n")}`);
      if (options.json) printJson({ calls: plan.length, scenarios: ids });
      return EXIT.passed;
    }
    terminal.note(`Placing ${size}.`);
    if (!options.transcribe)
      terminal.note("Without transcripts the caller only takes its steps, and what the agent says is ungraded.");
    const follow = plan.length === 1 ? plan[0] : undefined;
    const { run, exitCode } = await dial(plan, {
      services,
      options,
      checked,
      concurrency: options.concurrency,
      follow,
    });
    if (options.json) printJson(run.summary);
    return exitCode;
  });
}
