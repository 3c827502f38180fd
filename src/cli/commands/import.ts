import { join } from "node:path";
import type { Command } from "commander";
import { FILE_KINDS } from "../../import/files.js";
import { downloadBar } from "../../providers/speech/progress.js";
import { checkThresholds } from "../../record/thresholds.js";
import { importFiles } from "../../run/import.js";
import { IMPORT_OPTIONS, type ImportFlags, importSettings } from "../../run/options/import.js";
import { outcomeOf } from "../../run/outcome.js";
import { withServices } from "../../run/services.js";
import { RunFolder } from "../../store/run-folder.js";
import { EXIT, stopSignal } from "../exit.js";
import { ImportProgressLine } from "../import-progress.js";
import { JSON_OPTION, type JsonOption, withOptions } from "../options.js";
import { printSummary } from "../summary-view.js";
import { plural, printable, printJson, printWarnings, Terminal, titleOf } from "../terminal.js";

type Options = ImportFlags & JsonOption & { out: string };

export function define(program: Command): void {
  const command = program
    .command("import")
    .description("make a run folder of calls that dialbench did not place")
    .argument("<file...>", FILE_KINDS)
    .requiredOption("--out <dir>", "the run folder: a new one, or one that was imported into before");
  withOptions(command, IMPORT_OPTIONS, JSON_OPTION).action(async (files: string[], options: Options) => {
    process.exitCode = await importInto(files, options);
  });
}

async function importInto(files: string[], options: Options): Promise<number> {
  const settings = await importSettings(options);
  printWarnings(settings.scenario ? [settings.scenario] : []);
  const terminal = Terminal.for(options);
  const signal = stopSignal();
  const [progress, download] = [new ImportProgressLine(), downloadBar()];
  const complain = (kind: string, message: string) =>
    progress.around(() => console.error(`${kind}: ${printable(message)}`));
  let problems = 0;
  const { run, records, added, duplicates } = await withServices((services) =>
    importFiles(files, settings, {
      store: new RunFolder(options.out),
      databases: services.databases,
      speech: (chosen) => services.speech({ ...chosen, onProgress: download.onProgress }).finally(download.stop),
      signal,
      onRecord: (record) =>
        (record.grade || record.findings?.length || record.warnings.length > 0) &&
        progress.around(() => terminal.verdict(record, titleOf(record))),
      onProgress: progress.update,
      onWarning: (message) => complain("warning", message),
      onProblem(message) {
        problems++;
        complain("error", message);
      },
    }),
  ).finally(progress.stop);
  const counts = [
    `Imported ${plural(added, "call")}`,
    duplicates > 0 && `${duplicates} already in the folder`,
    problems > 0 && `${problems} of the lines or files could not be read`,
  ];
  terminal.print(`${counts.filter(Boolean).join("; ")}.`);
  const thresholds = checkThresholds(settings.thresholds, run.summary);
  if (records.length > 0) printSummary(terminal, run.summary, thresholds, join(options.out, "calls"));
  if (options.json) printJson(run.summary);
  if (signal.aborted) return EXIT.interrupted;
  return problems > 0 ? EXIT.badInput : EXIT[outcomeOf(records, thresholds)];
}
