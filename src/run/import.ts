/** Grades and stores calls that dialbench did not place. */

import type { Databases } from "../database/databases.js";
import { withOwnFailures } from "../grade/evidence/patterns.js";
import { DEFAULT_TOOL_TIME_UNCERTAINTY_MS } from "../grade/grade.js";
import { callsIn } from "../import/files.js";
import { InputError } from "../input/errors.js";
import { type CallRecord, FORMAT_VERSION } from "../record/record.js";
import type { LoadedScenario } from "../scenario/load.js";
import type { Prices } from "../stats/prices.js";
import { IMPORTED_CALLER, isImport, type RunFile } from "../stats/run-file.js";
import { summarise } from "../stats/summary.js";
import type { RunFolder } from "../store/run-folder.js";
import { type GradingModels, RunGrader } from "./grader.js";
import { contentOf } from "./plan.js";
import { regrade } from "./regrade.js";
import type { RunResult } from "./run.js";

export interface ImportSettings extends GradingModels {
  /** Without one, calls are graded by the scenario that the folder has already, if any. */
  scenario: LoadedScenario | undefined;
  prices: Prices;
  thresholds: string[];
}

export interface ImportContext {
  store: RunFolder;
  databases(): Promise<Databases>;
  signal?: AbortSignal | undefined;
  onRecord?(record: CallRecord): void;
  /** A file or a line could not be read. */
  onProblem(message: string): void;
}

export interface Imported extends RunResult {
  added: number;
  /** Calls that the folder held already. */
  duplicates: number;
}

/** Nothing is written until a call has been read. The result holds the folder's earlier calls too. */
export async function importFiles(files: readonly string[], settings: ImportSettings, context: ImportContext) {
  const lock = await context.store.lock();
  return addCalls(files, settings, context).finally(lock.close);
}

async function addCalls(files: readonly string[], settings: ImportSettings, context: ImportContext): Promise<Imported> {
  const { store, databases, signal } = context;
  const { run, records } = await startingPoint(settings, context);
  const grader = new RunGrader(run, databases, settings);
  const [scenario] = run.scenarios;
  const known = new Set(records.map(({ id }) => id));
  const counts = { added: 0, duplicates: 0 };
  let repeat = records.reduce((last, record) => Math.max(last, record.scenario?.repeat ?? 0), 0);
  let lastMs = Date.parse(records.at(-1)?.startedAt ?? run.startedAt);

  for await (const record of callsIn(files)) {
    if (signal?.aborted) break;
    if (record instanceof InputError) context.onProblem(record.message);
    else if (known.has(record.id)) counts.duplicates++;
    else {
      if (counts.added++ === 0) {
        await store.create();
        await store.saveRun({ ...run, status: "running" });
      }
      // A folder's calls are read in the order of these times, which must be that of the files.
      lastMs = Math.max(Date.now(), lastMs + 1);
      record.startedAt = new Date(lastMs).toISOString();
      if (scenario) {
        record.events = withOwnFailures(record, run.packs[0]?.toolFailsWhen).events;
        record.scenario = { id: scenario.id, repeat: ++repeat, attempt: 1 };
        record.grade = await grader.grade(record);
      }
      await store.saveRecord(record);
      known.add(record.id);
      records.push(record);
      context.onRecord?.(record);
    }
  }

  const agents = new Map(records.map(({ agent: { name, target } }) => [name, { name, target }]));
  run.status = signal?.aborted ? "interrupted" : "finished";
  run.settings.agents = [...agents.values()];
  if (settings.thresholds.length > 0) run.settings.thresholds = settings.thresholds;
  if (scenario && settings.judge && counts.added > 0) run.settings.judge = settings.judge.id;
  if (scenario && settings.adviser && counts.added > 0) run.settings.whenUnsure = settings.adviser.id;
  run.summary = summarise(records, run.scenarios, { ...run.settings, prices: settings.prices });
  if (records.length > 0) await store.saveRun(run);
  return { run, records, ...counts };
}

/** A folder has one scenario, so naming another grades its earlier calls again. */
async function startingPoint(
  { scenario, judge, adviser, prices }: ImportSettings,
  context: ImportContext,
): Promise<RunResult> {
  const { store, onRecord } = context;
  const content = contentOf(scenario ? [scenario] : []);
  if (!store.exists) return { run: emptyRun(content), records: [] };
  const earlier = await store.load();
  if (!isImport(earlier.run)) {
    throw new InputError(`--out ${store.path}: holds calls that dialbench placed; name another folder`);
  }
  if (!scenario || content.packHash === earlier.run.packHash) return earlier;
  const changes = { edited: [scenario], judge, adviser, prices, toolTimeUncertaintyMs: undefined };
  const regraded = await regrade(earlier, changes, context);
  for (const record of regraded.records) onRecord?.(record);
  return regraded;
}

function emptyRun(content: ReturnType<typeof contentOf>): RunFile {
  return {
    formatVersion: FORMAT_VERSION,
    startedAt: new Date().toISOString(),
    status: "running",
    settings: {
      agents: [],
      caller: IMPORTED_CALLER,
      judge: null,
      whenUnsure: null,
      voice: null,
      recogniser: null,
      toolTimeUncertaintyMs: DEFAULT_TOOL_TIME_UNCERTAINTY_MS,
      thresholds: [],
    },
    ...content,
    summary: summarise([], content.scenarios),
  };
}
