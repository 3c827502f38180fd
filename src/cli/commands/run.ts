import type { Command } from "commander";
import { RUN_OPTIONS, type RunOptions } from "../../run/options/dial.js";
import { checkSql } from "../../run/preflight.js";
import { prepareRun } from "../../run/prepare.js";
import { withServices } from "../../run/services.js";
import { dial } from "../dial.js";
import { EXIT } from "../exit.js";
import { JSON_OPTION, type JsonOption, withOptions } from "../options.js";
import { plural, printJson, printWarnings, Terminal } from "../terminal.js";

export function define(program: Command): void {
  const command = program
    .command("run")
    .description("run scenarios against an agent, and grade each call")
    .argument("<path...>", "scenario files, folders of them, or packs")
    .requiredOption("--agent <target>", "a SIP or WebSocket URI, a phone number, a chat URL, an agent file, or inbound")
    .option("--dry-run", "check everything and list the calls, without dialling");
  withOptions(command, RUN_OPTIONS, JSON_OPTION).action(run);
}

async function run(paths: string[], options: RunOptions & JsonOption & { agent: string; dryRun?: boolean }) {
  const prepared = await prepareRun(paths, options.agent, options);
  printWarnings([prepared]);
  const { plan, settings } = prepared;
  const terminal = Terminal.for(options);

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
