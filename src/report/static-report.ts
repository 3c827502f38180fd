/** Writes a report's folder: pages that open from disk, and the files that CI systems read. */
import { existsSync } from "node:fs";
import { mkdir, readFile, rm } from "node:fs/promises";
import { isAbsolute, join, relative, sep } from "node:path";
import { pathToFileURL } from "node:url";
import pLimit from "p-limit";
import type { Databases } from "../database/databases.js";
import { InputError } from "../input/errors.js";
import { throwFileError } from "../input/read-file.js";
import { writeWhole, writingTo } from "../input/write-file.js";
import { entriesOf, type StoredRun } from "../stats/entries.js";
import type { Report } from "../stats/report.js";
import { RunFolder } from "../store/run-folder.js";
import { callView } from "./call-view.js";
import { comparisonIfAny } from "./comparison/view.js";
import { DATA_CALLBACK, DATA_FOLDER, dataFiles } from "./data-files.js";
import { csvOf } from "./export/csv.js";
import { junitOf } from "./export/junit.js";
import { markdownOf } from "./export/markdown.js";
import { overviewOf, runView } from "./run-view.js";
import { SeededRows } from "./seeded-rows.js";
import { ASSET_FOLDER, ASSETS, SHELL } from "./shell.js";
import type { ComparisonView, RunView } from "./views.js";
import { withWaveformThread } from "./waveform-thread.js";

const CALLS_AT_ONCE = 8;
/** For each run. The other calls' pages give the command that drafts their scenario. */
const MAX_DRAFTS = 200;

interface Options {
  folder: string;
  /** Asked for only if a record has a database. */
  databases: () => Promise<Databases>;
  /** Of the first two runs, where the report is of that comparison. */
  comparison?: ComparisonView;
}

/** `report` is `reportOf(stored)`. Resolves with the path of the page to open. */
export async function writeReport(stored: readonly StoredRun[], report: Report, options: Options): Promise<string> {
  const { folder, databases } = options;
  const runs = entriesOf(stored).flatMap((entry, index) => {
    const agent = report.agents[index];
    return agent ? { ...entry, view: runView(String(index + 1), entry, agent) } : [];
  });
  const [first, ...later] = runs;
  const compared = later.flatMap((run) => {
    const view = first && (options.comparison ?? comparisonIfAny(first, run));
    return view ? { baseline: first.view, candidate: run.view, view } : [];
  });
  const pairs = compared.map(({ baseline, candidate }) => ({ baseline: baseline.id, candidate: candidate.id }));
  const views = runs.map(({ view }) => view);
  const overview = { ...overviewOf(views, report, pairs), opensOn: options.comparison && pairs[0] };
  const documents = {
    "junit.xml": junitOf(runs),
    "calls.csv": csvOf(runs),
    "summary.md": markdownOf(
      runs,
      overview,
      compared.map(({ baseline, candidate, view }) => ({ baseline: baseline.name, candidate: candidate.name, view })),
    ),
    "index.html": SHELL,
  };
  await claim(folder, [...Object.keys(documents), ...ASSETS]);
  const write = (name: string, data: string | Uint8Array) =>
    writingTo(folder, () => writeWhole(join(folder, name), data, false));
  for (const [name, text] of Object.entries(documents)) await write(name, text);
  for (const asset of ASSETS) await write(asset, await readFile(join(ASSET_FOLDER, asset)));

  // As a string, since an object literal would take a stranger's "__proto__" for its prototype.
  const writeData = (path: string[], data: unknown) =>
    write(join(...path), `${DATA_CALLBACK}(${JSON.stringify(JSON.stringify(data))});\n`);
  const seededRows = new SeededRows(databases);
  for (const { path, run, records, view } of runs) {
    await writeData(dataFiles.run(view.id), view);
    const drafted = callsToDraft(view);
    await withWaveformThread((waveformAt) =>
      pLimit(CALLS_AT_ONCE).map(records, async (record) => {
        const own = new RunFolder(path).callFolder(record.id);
        const file = join(own, "audio.wav");
        const recording = existsSync(file)
          ? { url: linkTo(file, folder), waveform: () => waveformAt(file) }
          : undefined;
        const call = await callView(record, run, {
          recording,
          seededRows,
          folder: own,
          drafts: drafted.has(record.id),
        });
        await writeData(dataFiles.call(view.id, record.id), call);
      }),
    );
  }
  for (const { baseline, candidate, view } of compared)
    await writeData(dataFiles.comparison(baseline.id, candidate.id), view);
  await writeData(dataFiles.overview, overview);
  return join(folder, "index.html");
}

/** The examples of what to fix come first, and then the other calls in which something went wrong. */
function callsToDraft({ problems, calls }: RunView): Set<string> {
  const ids = new Set([
    ...problems.flatMap(({ examples }) => examples.map(({ call }) => call)),
    ...[...calls.filter((call) => call.problems), ...calls].map(({ id }) => id),
  ]);
  return new Set([...ids].slice(0, MAX_DRAFTS));
}

/** An earlier report is replaced. Anyone else's file is not. */
async function claim(folder: string, names: string[]): Promise<void> {
  const data = join(folder, DATA_FOLDER);
  const foreign = !existsSync(data) && names.find((name) => existsSync(join(folder, name)));
  if (foreign) throw new InputError(`${folder}: its ${foreign} is not a report's; name another folder with --out`);
  await rm(data, { recursive: true, force: true }).catch(throwFileError(folder));
  await mkdir(data, { recursive: true }).catch(throwFileError(folder));
}

/** The link is relative, so that it survives moving the run folder with its report inside. */
function linkTo(file: string, reportFolder: string): string {
  const path = relative(reportFolder, file);
  return isAbsolute(path) ? pathToFileURL(path).href : path.split(sep).map(encodeURIComponent).join("/");
}
