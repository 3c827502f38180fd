import { join } from "node:path";
import type { Command } from "commander";
import { checkThresholds } from "../../record/thresholds.js";
import { resummarise } from "../../run/load/summary.js";
import { GRADING_OPTIONS, RESULT_OPTIONS, toolTimeUncertainty } from "../../run/options/dial.js";
import { gradingModels } from "../../run/options/models.js";
import { repeated } from "../../run/options/readers.js";
import { option, type Values } from "../../run/options/table.js";
import { outcomeOf } from "../../run/outcome.js";
import { checkSql } from "../../run/preflight.js";
import { regrade } from "../../run/regrade.js";
import { withServices } from "../../run/services.js";
import { loadScenarios } from "../../scenario/load.js";
import { gradingScenario } from "../../scenario/scenario.js";
import { loadPrices } from "../../stats/prices.js";
import { summarise } from "../../stats/summary.js";
import { RunFolder } from "../../store/run-folder.js";
import { EXIT } from "../exit.js";
import { JSON_OPTION, withOptions } from "../options.js";
import { printSummary } from "../summary-view.js";
import { printJson, printWarnings, Terminal, titleOf } from "../terminal.js";

const GRADE_OPTIONS = {
  scenarios: option("path", "take the assertions from these files instead (repeatable)", repeated),
  ...GRADING_OPTIONS,
  toolTimeUncertainty,
  ...RESULT_OPTIONS,
  ...JSON_OPTION,
};

type GradeOptions = Values<typeof GRADE_OPTIONS>;

export function define(program: Command): void {
  const command = program
    .command("grade")
    .description("grade a run's stored calls again, without dialling")
    .argument("<dir>", "a run folder");
  withOptions(command, GRADE_OPTIONS).action(async (path: string, options: GradeOptions) => {
    const store = new RunFolder(path);
    const lock = await store.lock();
    process.exitCode = await grade(store, options).finally(lock.close);
  });
}

async function grade(store: RunFolder, options: GradeOptions): Promise<number> {
  const { path } = store;
  const stored = await store.load();
  const expressions = options.threshold ?? [];
  // A summary of an earlier release lacks figures that this grading will give it.
  checkThresholds(expressions, { ...summarise([], stored.run.scenarios), ...stored.run.summary });
  const models = await gradingModels(options);
  const prices = await loadPrices(options.prices);
  const edited = await loadScenarios(options.scenarios ?? [], gradingScenario);
  printWarnings(edited);

  const { run, records } = await withServices(async ({ databases }) => {
    await checkSql(edited, databases);
    return regrade(
      stored,
      { edited, ...models, prices, toolTimeUncertaintyMs: options.toolTimeUncertainty },
      { store, databases },
    );
  });
  await resummarise(path, run, prices);
  const terminal = Terminal.for(options);
  for (const record of records.filter(({ grade, findings }) => grade || findings?.length))
    terminal.verdict(record, titleOf(record));
  const thresholds = checkThresholds(expressions, run.summary);
  printSummary(terminal, run.summary, thresholds, join(path, "calls"));
  if (options.json) printJson(run.summary);
  return EXIT[outcomeOf(records, thresholds)];
}
