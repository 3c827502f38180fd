import type { Command } from "commander";
import { type CompareOptions, compareRuns } from "../../stats/comparison.js";
import { EXIT } from "../exit.js";
import { printComparison } from "../report-view.js";
import { allowMixed, loadRun } from "../stored-runs.js";
import { printJson, Terminal } from "../terminal.js";

export function define(program: Command): void {
  program
    .command("compare")
    .description("exit 1 if a run does significantly worse than a baseline")
    .argument("<baseline>", "the earlier run's folder")
    .argument("<candidate>", "the later run's folder")
    .option("--agent <name>", "the agent to compare, from a run that has several")
    .option(...allowMixed)
    .option("--json", "print the comparison as JSON")
    .action(async (baseline: string, candidate: string, options: CompareOptions & { json?: boolean }) => {
      const comparison = compareRuns(await loadRun(baseline), await loadRun(candidate), options);
      printComparison(Terminal.for(options), comparison);
      if (options.json) printJson(comparison);
      process.exitCode = comparison.regression ? EXIT.failed : EXIT.passed;
    });
}
