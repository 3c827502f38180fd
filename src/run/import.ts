/** Grades and stores calls that dialbench did not place. */

import type { Databases } from "../database/databases.js";
import { withOwnFailures } from "../grade/evidence/patterns.js";
import { DEFAULT_TOOL_TIME_UNCERTAINTY_MS } from "../grade/grade.js";
import { callsIn, type FilesOptions } from "../import/files.js";
import { type HeardCall, isPending, type Transcribe, UNDATED } from "../import/reader.js";
import { HarnessError, InputError } from "../input/errors.js";
import type { Speech, SpeechOptions } from "../providers/speech/open.js";
import { type AgentSide, type CallRecord, FORMAT_VERSION } from "../record/record.js";
import type { LoadedScenario } from "../scenario/load.js";
import type { Prices } from "../stats/prices.js";
import { IMPORTED_CALLER, isImport, type RunFile } from "../stats/run-file.js";
import { summarise } from "../stats/summary.js";
import type { RunFolder } from "../store/run-folder.js";
import { type GradingModels, RunGrader } from "./grader.js";
import { idAmong, improves, outlineOf } from "./imported-calls.js";
import { contentOf } from "./plan.js";
import { regrade } from "./regrade.js";
import type { RunResult } from "./run.js";

export interface ImportSettings extends GradingModels {
  /** Without one, calls are graded by the scenario that the folder has already, if any. */
  scenario: LoadedScenario | undefined;
  /** The recogniser. Without one, speech is timed and not transcribed. */
  stt: string | undefined;
  /** The project's, which the scenario's or its pack's outweighs. */
  language?: string | undefined;
  agentSide: AgentSide | undefined;
  prices: Prices;
  thresholds: string[];
}

export interface ImportContext {
  store: RunFolder;
  databases(): Promise<Databases>;
  speech(options: SpeechOptions): Promise<Speech>;
  signal?: AbortSignal | undefined;
  onRecord?(record: CallRecord): void;
  /** A file or a line could not be read. */
  onProblem(message: string): void;
  /** A part of a file was left out, though nothing is wrong with it. */
  onWarning(message: string): void;
  onProgress?(progress: ImportProgress): void;
}

/** The bytes count all the files together. */
export interface ImportProgress {
  file: string;
  bytes: number;
  totalBytes: number;
  added: number;
}

export interface Imported extends RunResult {
  added: number;
  /** Calls that the folder held already. */
  duplicates: number;
}

/** Nothing is written until a call has been read. The result has an outline of each of the folder's calls. */
export async function importFiles(files: readonly string[], settings: ImportSettings, context: ImportContext) {
  const lock = await context.store.lock();
  return addCalls(files, settings, context).finally(lock.close);
}

async function addCalls(files: readonly string[], settings: ImportSettings, context: ImportContext): Promise<Imported> {
  const { store, databases, signal } = context;
  const { run, records: earlier } = await startingPoint(settings, context);
  const grader = new RunGrader(run, databases, settings);
  const [scenario] = run.scenarios;
  const held = new Map(earlier.map((record) => [record.id, record]));
  const counts = { added: 0, duplicates: 0 };
  const language = scenario?.language ?? run.packs[0]?.language ?? settings.language;
  const transcribe = transcriber({ stt: settings.stt, language }, context, (id) => (run.settings.recogniser = id));
  let repeat = earlier.reduce((last, record) => Math.max(last, record.scenario?.repeat ?? 0), 0);
  let lastMs = Date.parse(run.startedAt);
  for (const { startedAt } of earlier) lastMs = Math.max(lastMs, Date.parse(startedAt));

  async function add(id: string, { record, recording }: HeardCall): Promise<void> {
    record.id = id;
    if (language) record.language = language;
    if (counts.added++ === 0) {
      await store.create();
      await store.saveRun({ ...run, status: "running" });
    }
    if (record.startedAt === UNDATED) {
      // A folder's calls are read in the order of these times, which must be that of the files.
      lastMs = Math.max(Date.now(), lastMs + 1);
      record.startedAt = new Date(lastMs).toISOString();
    }
    if (scenario) {
      record.events = withOwnFailures(record, run.packs[0]?.toolFailsWhen).events;
      record.scenario = { id: scenario.id, repeat: held.get(record.id)?.scenario?.repeat ?? ++repeat, attempt: 1 };
    }
    await grader.complete(record);
    await store.saveMedia(record.id, { recording });
    await store.saveRecord(record);
    held.set(record.id, outlineOf(record));
    context.onRecord?.(record);
  }

  const { agentSide } = settings;
  const onProgress: FilesOptions["onProgress"] = (progress) =>
    context.onProgress?.({ ...progress, added: counts.added });
  for await (const found of callsIn(files, { agentSide, signal, onProgress, onWarning: context.onWarning })) {
    if (signal?.aborted) break;
    try {
      if (found instanceof InputError) throw found;
      const id = idAmong(held, found);
      const known = held.get(id);
      if (known && !improves(found, known, transcribe !== undefined)) counts.duplicates++;
      else await add(id, isPending(found) ? await found.hear(transcribe) : { record: found });
    } catch (error) {
      if (error instanceof InputError) context.onProblem(error.message);
      else if (!signal?.aborted) throw error;
    }
  }

  const records = [...held.values()];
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

/** The recogniser is loaded when the first speech is found, so files with none need no model. */
function transcriber(options: SpeechOptions, { speech, signal }: ImportContext, onLoaded: (id: string) => void) {
  if (options.stt === undefined) return undefined;
  let loading: ReturnType<ImportContext["speech"]> | undefined;
  return (async (audio) => {
    loading ??= speech(options);
    const { recogniser } = await loading;
    if (!recogniser) throw new HarnessError("no recogniser was loaded");
    onLoaded(recogniser.id);
    return recogniser.recognise(audio, { signal });
  }) satisfies Transcribe;
}

/** A folder has one scenario, so naming another grades its earlier calls again. */
async function startingPoint(
  { scenario, judge, adviser, prices }: ImportSettings,
  context: ImportContext,
): Promise<RunResult> {
  const { store, onRecord } = context;
  const content = contentOf(scenario ? [scenario] : []);
  if (!store.exists) return { run: emptyRun(content), records: [] };
  const earlier = await store.load(outlineOf);
  if (!isImport(earlier.run)) {
    throw new InputError(`--out ${store.path}: holds calls that dialbench placed; name another folder`);
  }
  if (!scenario || content.packHash === earlier.run.packHash) return earlier;
  const changes = { edited: [scenario], judge, adviser, prices, toolTimeUncertaintyMs: undefined };
  const regraded = await regrade(await store.load(), changes, context);
  for (const record of regraded.records) onRecord?.(record);
  return { run: regraded.run, records: regraded.records.map(outlineOf) };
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
