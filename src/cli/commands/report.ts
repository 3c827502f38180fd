import type { Command } from "commander";
import { loadPrices } from "../../stats/prices.js";
import { reportOf } from "../../stats/report.js";
import { printReport } from "../report-view.js";
import { allowMixed, loadRuns } from "../stored-runs.js";
import { printJson, Terminal } from "../terminal.js";

interface ReportOptions {
  prices?: string;
  allowMixed?: boolean;
  json?: boolean;
}

export function define(program: Command): void {
  program
    .command("report")
    .description("print each run's statistics, and a leaderboard of several agents")
    .argument("<dir...>", "run folders")
    .option("--prices <file>", "a price table (default: dialbench-prices.yaml, else example prices)")
    .option(...allowMixed)
    .option("--json", "print the report as JSON")
    .action(async (paths: string[], options: ReportOptions) => {
      const prices = await loadPrices(options.prices);
      const report = reportOf(await loadRuns(paths), { ...options, prices });
      printReport(Terminal.for(options), report);
      if (options.json) printJson(report);
    });
}
