import { join } from "node:path";
import type { Command } from "commander";
import { writeReport } from "../../report/static-report.js";
import { withServices } from "../../run/services.js";
import { loadPrices } from "../../stats/prices.js";
import { reportOf } from "../../stats/report.js";
import { printReport } from "../report-view.js";
import { allowMixed, loadRuns } from "../stored-runs.js";
import { printJson, Terminal } from "../terminal.js";

interface ReportOptions {
  out?: string;
  prices?: string;
  allowMixed?: boolean;
  json?: boolean;
}

export function define(program: Command): void {
  program
    .command("report")
    .description("print statistics and a leaderboard, and write them as pages, JUnit XML, CSV and Markdown")
    .argument("<dir...>", "run folders")
    .option("--out <dir>", "the report's folder (default: report/ in the first run folder)")
    .option("--prices <file>", "a price table (default: dialbench-prices.yaml, else example prices)")
    .option(...allowMixed)
    .option("--json", "print the report as JSON")
    .action(async (paths: [string, ...string[]], options: ReportOptions) => {
      const prices = await loadPrices(options.prices);
      const runs = await loadRuns(paths);
      const report = reportOf(runs, { ...options, prices });
      const terminal = Terminal.for(options);
      printReport(terminal, report);
      const folder = options.out ?? join(paths[0], "report");
      const page = await withServices(({ databases }) => writeReport(runs, report, { folder, databases }));
      terminal.print();
      terminal.row("Report", page);
      if (options.json) printJson(report);
    });
}
