import { resolve } from "node:path";
import { z } from "zod";
import { InputError } from "../input/errors.js";
import { oneOrMore, text } from "../input/fields.js";
import { parseInput } from "../input/issues.js";
import { checkThresholds } from "../record/thresholds.js";
import { importFiles } from "../run/import.js";
import { IMPORT_OPTIONS, importSettings } from "../run/options/import.js";
import { readOptions } from "../run/options/table.js";
import { outcomeOf } from "../run/outcome.js";
import { withServices } from "../run/services.js";
import { RunFolder } from "../store/run-folder.js";
import type { RunResult } from "./types.js";

/** The options of `dialbench import`, in camel case. */
export interface ImportOptions {
  out: string;
  scenario?: string | undefined;
  judge?: string | undefined;
  whenUnsure?: string | undefined;
  threshold?: string | readonly string[] | undefined;
  prices?: string | undefined;
  transcribe?: boolean | undefined;
  stt?: string | undefined;
  language?: string | undefined;
  agentSide?: "answering" | "calling" | "left" | "right" | undefined;
  /** Stops after the call in hand. The promise then rejects with the signal's reason. */
  signal?: AbortSignal | undefined;
}

export interface ImportResult extends RunResult {
  /** A message for each line or file that could not be read. */
  problems: string[];
  /** What was left out of files that could be read, such as calls that began before a capture did. */
  warnings: string[];
}

const importArguments = z.object({ files: oneOrMore(text), out: text });

/** Makes a run folder of calls that dialbench did not place, as `dialbench import` does. */
export async function importCalls(files: string | readonly string[], options: ImportOptions): Promise<ImportResult> {
  const given = parseInput(importArguments, { files, out: options?.out });
  const { out: _out, signal, ...flags } = options;
  const settings = await importSettings(readOptions(IMPORT_OPTIONS, flags));
  const problems: string[] = [];
  const warnings: string[] = [];
  const store = new RunFolder(given.out);
  const imported = await withServices((services) =>
    importFiles(given.files, settings, {
      ...{ store, signal, databases: services.databases },
      speech: (options) => services.speech(options),
      onProblem: (message) => problems.push(message),
      onWarning: (message) => warnings.push(message),
    }),
  );
  signal?.throwIfAborted();
  if (imported.records.length === 0) throw new InputError(problems.join("\n"));
  const { run, records } = await store.load();
  const thresholds = checkThresholds(settings.thresholds, run.summary);
  const passed = problems.length === 0 && outcomeOf(records, thresholds) === "passed";
  return { passed, summary: run.summary, thresholds, folder: resolve(given.out), records, problems, warnings };
}
