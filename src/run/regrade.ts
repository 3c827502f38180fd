import { isDeepStrictEqual } from "node:util";
import type { Databases } from "../database/databases.js";
import { InputError } from "../input/errors.js";
import { isUnscored } from "../record/ending.js";
import type { LoadedScenario } from "../scenario/load.js";
import type { Prices } from "../stats/prices.js";
import { isImport, type RunFile } from "../stats/run-file.js";
import { summarise } from "../stats/summary.js";
import type { RunFolder } from "../store/run-folder.js";
import { type GradingModels, RunGrader } from "./grader.js";
import { contentOf, hashOf } from "./plan.js";
import type { RunResult } from "./run.js";

export interface Changes extends GradingModels {
  /** Their assertions replace those of the stored scenarios with the same ids. */
  edited: readonly LoadedScenario[];
  toolTimeUncertaintyMs: number | undefined;
  prices: Prices;
}

/**
 * Grades and examines stored calls again. Each record keeps its earlier grades. `run.json` follows the new grades, and
 * keeps the scenarios as they were run, to which a grading with no edits goes back.
 */
export async function regrade(
  stored: RunResult,
  { edited, judge, adviser, prices, toolTimeUncertaintyMs = stored.run.settings.toolTimeUncertaintyMs }: Changes,
  { store, databases }: { store: RunFolder; databases(): Promise<Databases> },
): Promise<RunResult> {
  const { run, records } = isImport(stored.run)
    ? underScenario(stored, edited)
    : { ...stored, run: withAssertionsOf(edited, stored.run) };
  const { scenarios } = run;
  const grader = new RunGrader({ ...run, settings: { ...run.settings, toolTimeUncertaintyMs } }, databases, {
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

function withAssertionsOf(edited: readonly LoadedScenario[], { asRun, ...stored }: RunFile): RunFile {
  const run: RunFile = { ...stored, ...asRun };
  const edits = new Map(edited.map(({ scenario }) => [scenario.id, scenario.assertions]));
  const [first] = edited;
  if (first && !run.scenarios.some(({ id }) => edits.has(id))) {
    throw first.file.error(["id"], `this run has no scenario ${[...edits.keys()].join(" or ")}`);
  }
  const scenarios = run.scenarios.map((each) => ({ ...each, assertions: edits.get(each.id) ?? each.assertions }));
  if (isDeepStrictEqual(scenarios, run.scenarios)) return run;
  // A run keeps none of the audio that its scenarios played, so the earlier hash stands in for that.
  const audio = hashOf(run) === run.packHash ? [] : [run.packHash];
  const packHash = hashOf({ packs: run.packs, scenarios }, audio);
  return { ...run, scenarios, packHash, asRun: { scenarios: run.scenarios, packHash: run.packHash } };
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
