import { basename } from "node:path";
import type { Command } from "commander";
import { allOrMistakes } from "../../input/errors.js";
import { readText } from "../../input/read-file.js";
import { isAgentFile, loadAgent } from "../../platforms/agent-file.js";
import { checkChatCalls, isOnChat } from "../../run/chat-preflight.js";
import { CONFIG_FILE, readConfig } from "../../run/options/config.js";
import { planCalls } from "../../run/plan.js";
import { checkSql } from "../../run/preflight.js";
import { withServices } from "../../run/services.js";
import { loadScenarios } from "../../scenario/load.js";
import { plural, printJson, printWarnings } from "../terminal.js";

export function define(program: Command): void {
  program
    .command("validate")
    .description("check scenarios, packs and agent files, without dialling")
    .argument("<path...>", "files, folders or packs")
    .option("--json", "print the counts as JSON")
    .action(validate);
}

const isConfig = (path: string) => basename(path) === CONFIG_FILE;

async function validate(given: string[], options: { json?: boolean }): Promise<void> {
  const configs = await allOrMistakes(
    given.filter(isConfig).map((path) => readText(path).then(() => readConfig(path))),
  );
  const paths = given.filter((path) => !isConfig(path));
  const isAgent = await Promise.all(paths.map(isAgentFile));
  const agents = await allOrMistakes(paths.filter((_, index) => isAgent[index]).map(loadAgent));
  const scenarios = await loadScenarios(paths.filter((_, index) => !isAgent[index]));
  printWarnings(scenarios);
  // Beside an agent that is phoned, a scenario that needs the wire is no mistake.
  const plan = agents.flatMap((agent) => planCalls(agent, scenarios, 1));
  if (plan.every(isOnChat)) checkChatCalls(plan);
  await withServices((services) => checkSql(scenarios, services.databases));

  const groups = new Map<string, number>();
  for (const { scenario } of scenarios)
    if (scenario.group) groups.set(scenario.group, (groups.get(scenario.group) ?? 0) + 1);
  if (options.json) return printJson({ scenarios: scenarios.length, groups: Object.fromEntries(groups) });
  const byGroup = groups.size > 0 ? ` (${[...groups].map(([name, count]) => `${count} ${name}`).join(", ")})` : "";
  const counts = [
    scenarios.length > 0 && plural(scenarios.length, "scenario") + byGroup,
    agents.length > 0 && plural(agents.length, "agent file"),
    configs.length > 0 && CONFIG_FILE,
  ];
  console.log(`No mistakes in ${counts.filter(Boolean).join(" and ")}.`);
}
