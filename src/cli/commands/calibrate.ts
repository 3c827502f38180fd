import { type Command, Option } from "commander";
import { InputError } from "../../input/errors.js";
import { wholeNumber } from "../../run/options/readers.js";
import { calibrate } from "../../stats/calibration.js";
import { checkAlike, entriesOf, refuseRepeats, type StoredRun } from "../../stats/entries.js";
import { checkGrader, presentGrader, THE_RULES } from "../../stats/graders.js";
import { taskOf } from "../../stats/label-tasks.js";
import { readLabels, writeLabelSheet } from "../../stats/labels.js";
import { drawSample, gradedCalls } from "../../stats/sample.js";
import { printCalibration } from "../calibration-view.js";
import { allowMixed, loadRuns } from "../stored-runs.js";
import { plural, printable, printJson, Terminal } from "../terminal.js";

interface CalibrateOptions {
  grader?: string;
  against?: string;
  labels?: string;
  sample?: number;
  allowMixed?: boolean;
  json?: boolean;
}

const DEFAULT_SHEET = "labels.csv";

export function define(program: Command): void {
  const against = new Option(
    "--against <grader>",
    "check it against an earlier judge's model, or `rules` (the default)",
  );
  program
    .command("calibrate")
    .description("check the judge, or the rules, against labels or another grader")
    .argument("<dir...>", "run folders")
    .option("--grader <grader>", "the judge's model to check, or `rules` (default: whichever graded last)")
    .option("--labels <file>", "check it against this CSV file of labels")
    .addOption(against.conflicts(["labels", "sample"]))
    .option("--sample <calls>", `write this many calls to label to --labels (${DEFAULT_SHEET})`, wholeNumber(1, 10_000))
    .option(...allowMixed)
    .option("--json", "print the result as JSON")
    .action(async (paths: string[], options: CalibrateOptions) => {
      const runs = await loadRuns(paths);
      const mixed = checkAlike(runs, options.allowMixed);
      const grader = options.grader ?? presentGrader(runs);
      const result = options.sample
        ? await writeSample(runs, grader, options.sample, options)
        : await check(runs, grader, mixed, options);
      if (options.json) printJson(result);
    });
}

async function check(runs: StoredRun[], grader: string, mixed: string[], options: CalibrateOptions) {
  const { labels: path, against } = options;
  if (grader === THE_RULES && path === undefined && against === undefined) {
    throw new InputError("no judge is being checked, so give --labels FILE; --sample N draws the calls to label");
  }
  const labels = path === undefined ? undefined : await readLabels(path);
  if (labels?.length === 0) throw new InputError(`${path}: has no labels yet; write pass or fail in its label column`);
  const calibration = calibrate(runs, grader, labels ?? against ?? THE_RULES);
  calibration.warnings.push(...mixed);
  printCalibration(Terminal.for(options), calibration);
  return calibration;
}

async function writeSample(runs: StoredRun[], grader: string, size: number, options: CalibrateOptions) {
  refuseRepeats(runs);
  checkGrader(grader, runs);
  const tasks = drawSample(gradedCalls(entriesOf(runs), grader), size).map(taskOf);
  if (tasks.length === 0) throw new InputError(`no call has a verdict from ${grader}, so there is nothing to label`);
  const file = options.labels ?? DEFAULT_SHEET;
  await writeLabelSheet(file, tasks);
  const statements = tasks.flatMap((task) => task.statements).length;
  const terminal = Terminal.for(options);
  terminal.print(
    printable(`Wrote ${plural(statements, "statement")} about ${plural(tasks.length, "call")} to ${file}.`),
  );
  terminal.note(`Label each pass, fail or unsure, then run calibrate on the same folders with --labels ${file}.`);
  return { file, grader, calls: tasks.length, statements };
}
