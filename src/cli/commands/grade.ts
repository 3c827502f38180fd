import { join } from "node:path";
import type { Command } from "commander";
import { checkThresholds } from "../../record/thresholds.js";
import { resummarise } from "../../run/load/summary.js";
import { gradingModels } from "../../run/options/models.js";
import { checkSql } from "../../run/preflight.js";
import { regrade } from "../../run/regrade.js";
import { loadScenarios } from "../../scenario/load.js";
import { gradingScenario } from "../../scenario/scenario.js";
import { loadPrices } from "../../stats/prices.js";
import { RunFolder } from "../../store/run-folder.js";
import { withServices } from "../dial.js";
import {
  judgeOption,
  type ResultOptions,
  toolTimeUncertainty,
  whenUnsureOption,
  withResultOptions,
} from "../dial-options.js";
import { exitCodeOf } from "../exit.js";
import { repeated } from "../options.js";
import { printSummary } from "../summary-view.js";
import { printJson, printWarnings, Terminal, titleOf } from "../terminal.js";

interface GradeOptions extends ResultOptions {
  judge?: string;
  whenUnsure?: string;
  scenarios?: string[];
  toolTimeUncertainty?: number;
}

export function define(program: Command): void {
  const command = program
    .command("grade")
    .description("grade a run's stored calls again, without dialling")
    .argument("<dir>", "a run folder")
    .option("--scenarios <path>", "take the assertions from these files instead (repeatable)", repeated)
    .option(...judgeOption)
    .option(...whenUnsureOption)
    .option(...toolTimeUncertainty);
  withResultOptions(command).action(async (path: string, options: GradeOptions) => {
    const store = new RunFolder(path);
    const lock = await store.lock();
    process.exitCode = await grade(store, options).finally(lock.close);
  });
}

async function grade(store: RunFolder, options: GradeOptions): Promise<number> {
  const { path } = store;
  const stored = await store.load();
  const expressions = options.threshold ?? [];
  checkThresholds(expressions, stored.run.summary);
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
  for (const record of records.filter(({ grade }) => grade)) terminal.verdict(record, titleOf(record));
  const thresholds = checkThresholds(expressions, run.summary);
  printSummary(terminal, run.summary, thresholds, join(path, "calls"));
  if (options.json) printJson(run.summary);
  return exitCodeOf(records, thresholds);
}
