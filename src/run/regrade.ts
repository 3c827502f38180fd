import type { Databases } from "../database/databases.js";
import { InputError } from "../input/errors.js";
import { isUnscored } from "../record/ending.js";
import type { LoadedScenario } from "../scenario/load.js";
import type { Prices } from "../stats/prices.js";
import { isImport } from "../stats/run-file.js";
import { summarise } from "../stats/summary.js";
import type { RunFolder } from "../store/run-folder.js";
import { type GradingModels, RunGrader } from "./grader.js";
import { contentOf } from "./plan.js";
import type { RunResult } from "./run.js";

export interface Changes extends GradingModels {
  /** Their assertions replace those of the stored scenarios with the same ids. */
  edited: readonly LoadedScenario[];
  toolTimeUncertaintyMs: number | undefined;
  prices: Prices;
}

/**
 * Grades and examines stored calls again. Each record keeps its earlier grades, and `run.json` keeps the scenarios and settings
 * as they were run: only its summary and its grading models follow the new grades.
 */
export async function regrade(
  stored: RunResult,
  { edited, judge, adviser, prices, toolTimeUncertaintyMs = stored.run.settings.toolTimeUncertaintyMs }: Changes,
  { store, databases }: { store: RunFolder; databases(): Promise<Databases> },
): Promise<RunResult> {
  const { run, records } = isImport(stored.run) ? underScenario(stored, edited) : stored;
  const edits = new Map(edited.map(({ scenario }) => [scenario.id, scenario.assertions]));
  const [first] = edited;
  if (first && !run.scenarios.some(({ id }) => edits.has(id))) {
    throw first.file.error(["id"], `this run has no scenario ${[...edits.keys()].join(" or ")}`);
  }
  const scenarios = run.scenarios.map((scenario) => ({
    ...scenario,
    assertions: edits.get(scenario.id) ?? scenario.assertions,
  }));
  const grader = new RunGrader({ ...run, scenarios, settings: { ...run.settings, toolTimeUncertaintyMs } }, databases, {
    judge,
    adviser,
  });
  for (const record of records) grader.learnFrom(record);

  const regraded = [];
  for (const { grade, findings: _replaced, ...record } of records) {
    if (!isUnscored(record)) record.earlierGrades = [...(record.earlierGrades ?? []), ...(grade ? [grade] : [])];
    regraded.push(await grader.complete(record));
  }
  // Grading again does not undo the advice that a caller took.
  const callersAdviser = run.settings.caller === "scripted" ? run.settings.whenUnsure : null;
  const result = {
    run: {
      ...run,
      settings: { ...run.settings, judge: judge?.id ?? null, whenUnsure: adviser?.id ?? callersAdviser ?? null },
      summary: summarise(regraded, scenarios, { ...run.settings, prices }),
    },
    records: regraded,
  };
  for (const record of regraded) await store.saveRecord(record);
  await store.saveRun(result.run);
  return result;
}

/** Imported calls were not placed by a scenario, so the one that they are graded by becomes the folder's own. */
function underScenario({ run, records }: RunResult, edited: readonly LoadedScenario[]): RunResult {
  const chosen = edited.length === 1 ? edited[0] : edited.find(({ scenario }) => scenario.id === run.scenarios[0]?.id);
  if (!chosen && edited.length > 0)
    throw new InputError("--scenarios: imported calls take one scenario; name one file");
  if (!chosen) return { run, records };
  const { id } = chosen.scenario;
  return {
    run: { ...run, ...contentOf([chosen]) },
    records: records.map((record, index) => ({ ...record, scenario: { id, repeat: index + 1, attempt: 1 } })),
  };
}
