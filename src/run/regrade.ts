import type { ChatModel } from "../model/open.js";
import type { LoadedScenario } from "../scenario/load.js";
import type { Prices } from "../stats/prices.js";
import type { RunStore } from "../store/store.js";
import type { Databases } from "../tools/databases.js";
import { RunGrader } from "./grader.js";
import type { RunResult } from "./run.js";
import { summarise } from "./summary.js";

export interface Changes {
  /** Their assertions replace those of the stored scenarios with the same ids. */
  edited: readonly LoadedScenario[];
  toolTimeUncertaintyMs: number | undefined;
  judge: ChatModel | undefined;
  prices: Prices;
}

/**
 * Grades stored calls again. Each record keeps its earlier grades, and `run.json` keeps the scenarios and settings
 * as they were run: only its summary and its judge follow the new grades.
 */
export async function regrade(
  { run, records }: RunResult,
  { edited, judge, prices, toolTimeUncertaintyMs = run.settings.toolTimeUncertaintyMs }: Changes,
  { store, databases }: { store: RunStore; databases(): Promise<Databases> },
): Promise<RunResult> {
  const edits = new Map(edited.map(({ scenario }) => [scenario.id, scenario.assertions]));
  const [first] = edited;
  if (first && !run.scenarios.some(({ id }) => edits.has(id))) {
    throw first.file.error(["id"], `this run has no scenario ${[...edits.keys()].join(" or ")}`);
  }
  const scenarios = run.scenarios.map((scenario) => ({
    ...scenario,
    assertions: edits.get(scenario.id) ?? scenario.assertions,
  }));
  const grader = new RunGrader(
    { ...run, scenarios, settings: { ...run.settings, toolTimeUncertaintyMs } },
    databases,
    judge,
  );
  for (const record of records) grader.witness(record);

  const regraded = [];
  for (const record of records) {
    const earlierGrades = [...(record.earlierGrades ?? []), ...(record.grade ? [record.grade] : [])];
    regraded.push({ ...record, grade: await grader.grade(record), earlierGrades });
  }
  const result = {
    run: {
      ...run,
      settings: { ...run.settings, judge: judge?.id ?? null },
      summary: summarise(regraded, scenarios, { ...run.settings, prices }),
    },
    records: regraded,
  };
  for (const record of regraded) await store.saveRecord(record);
  await store.saveRun(result.run);
  return result;
}
