import { type Command, Option } from "commander";
import { comparisonView } from "../../report/comparison/view.js";
import { writeReport } from "../../report/static-report.js";
import { withServices } from "../../run/services.js";
import { type CompareOptions, entryIn } from "../../stats/comparison.js";
import { loadPrices } from "../../stats/prices.js";
import { reportOf } from "../../stats/report.js";
import { printComparison } from "../comparison-view.js";
import { EXIT } from "../exit.js";
import { allowMixed, loadRun } from "../stored-runs.js";
import { plural, printJson, Terminal } from "../terminal.js";

interface Options extends CompareOptions {
  failOn: "regression" | "newly-failing";
  out?: string;
  json?: boolean;
}

export function define(program: Command): void {
  program
    .command("compare")
    .description("show what changed between two runs, and exit 1 if the later does significantly worse")
    .argument("<baseline>", "the earlier run's folder")
    .argument("<candidate>", "the later run's folder")
    .addOption(
      new Option("--fail-on <what>", "with newly-failing, also exit 1 if any scenario that passed no longer does")
        .choices(["regression", "newly-failing"])
        .default("regression"),
    )
    .option("--out <dir>", "write the two runs side by side here, as pages and Markdown")
    .option("--agent <name>", "the agent to compare, from a run that has several")
    .option(...allowMixed)
    .option("--json", "print the comparison as JSON")
    .action(compare);
}

async function compare(baselinePath: string, candidatePath: string, options: Options): Promise<void> {
  const baseline = entryIn(await loadRun(baselinePath), options.agent);
  const candidate = entryIn(await loadRun(candidatePath), options.agent);
  const comparison = comparisonView(baseline, candidate, options);
  const { regression, newlyFailing } = comparison;
  const isGated = options.failOn === "newly-failing";
  const terminal = Terminal.for(options);
  printComparison(terminal, comparison);
  if (newlyFailing.length > 0 && !regression) {
    const count = plural(newlyFailing.length, "newly failing scenario");
    terminal.print(isGated ? `Failed on ${count}.` : `To fail on the ${count}, add --fail-on newly-failing.`);
  }
  const folder = options.out;
  if (folder !== undefined) {
    const runs = [baseline, candidate];
    const report = reportOf(runs, { prices: await loadPrices(undefined), allowMixed: true, allowRepeats: true });
    terminal.row(
      "Report",
      await withServices(({ databases }) => writeReport(runs, report, { folder, databases, comparison })),
    );
  }
  if (options.json) printJson(comparison);
  process.exitCode = regression || (isGated && newlyFailing.length > 0) ? EXIT.failed : EXIT.passed;
}
