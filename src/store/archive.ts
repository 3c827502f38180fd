/** A run folder as a tar stream: how a run leaves the server's database, and enters it. */

import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import tar from "tar-stream";
import { InputError, messageOf } from "../input/errors.js";
import { RequestError } from "../input/request-error.js";
import { callRecord } from "../record/record.js";
import { type Label, labelsIn, sheetOf } from "../stats/labels.js";
import { type RunFile, runFile } from "../stats/run-file.js";
import { LABELS_FILE, labelsOf } from "./label-rows.js";
import { jsonText, parseStored } from "./run-folder.js";
import { CALL_FILES, findCall, RunRows, UNSAMPLED } from "./run-rows.js";
import type { Database, Sql } from "./sql.js";
import { MAX_FILE_MB, storeWholeRun } from "./whole-run.js";

/** The folder's own name may come first. */
const RUN_FILE = /^(?:[^/]+\/)?(run\.json|labels\.csv|unsampled\.jsonl)$/;
const CALL_FILE = /^(?:[^/]+\/)?calls\/([^/]+)\/(record\.json|audio\.wav|call\.pcap)$/;
export const STORED_ID = /^[\w-]{1,128}$/;

export async function exportRun(sql: Sql, id: string): Promise<Readable> {
  const rows = new RunRows(sql, id);
  const run = await rows.file();
  const archive = tar.pack();
  const add = (name: string, content: string | Buffer) =>
    new Promise<void>((resolve, reject) => {
      archive.entry({ name }, content, (error) => (error ? reject(error) : resolve())).on("error", reject);
    });
  const fill = async () => {
    await add("run.json", jsonText(run));
    for (const call of await sql.query<{ id: string }>("select id from dialbench.calls where run = $1", [id])) {
      await add(`calls/${call.id}/record.json`, jsonText((await findCall(sql, call.id)).record));
      for (const name of CALL_FILES) {
        const bytes = await rows.readFile(call.id, name);
        if (bytes) await add(`calls/${call.id}/${name}`, bytes);
      }
    }
    const unsampled = await rows.readFile(...UNSAMPLED);
    if (unsampled) await add(UNSAMPLED[1], unsampled);
    const labels = await labelsOf(sql, id);
    if (labels.length > 0) await add(LABELS_FILE, sheetOf(labels));
    archive.finalize();
  };
  fill().catch((error: Error) => archive.destroy(error));
  return Readable.from(archive, { objectMode: false });
}

/** Stores the whole run or none of it, and gives its id. Other files, such as a report's, are passed over. */
export const importRun = (database: Database, source: Readable): Promise<string> =>
  storeWholeRun(database, (rows) => storeCalls(rows, source));

async function storeCalls(rows: RunRows, source: Readable) {
  let run: RunFile | undefined;
  let labels: Label[] = [];
  for await (const { path, bytes } of filesIn(source)) {
    const [, id = "", name] = CALL_FILE.exec(path) ?? [];
    const file = CALL_FILES.find((each) => each === name);
    if (name && !STORED_ID.test(id)) throw new InputError(`${path}: a call's id holds only letters, digits, - and _`);
    if (file) await rows.saveFile(id, file, bytes);
    else if (name) {
      const record = parseStored(path, bytes, callRecord);
      if (record.id !== id) throw new InputError(`${path}: id: is not the name of its folder`);
      await rows.saveRecord(record);
    } else if (path.endsWith(LABELS_FILE)) labels = labelsIn(LABELS_FILE, bytes);
    else if (path.endsWith(UNSAMPLED[1])) await rows.saveFile(...UNSAMPLED, bytes);
    else if (run) throw new InputError("the archive holds more than one run.json; import each run by itself");
    else run = parseStored(path, bytes, runFile);
  }
  if (!run) throw new InputError("the archive is not of a run folder: it has no run.json");
  return { run, labels };
}

async function* filesIn(source: Readable): AsyncGenerator<{ path: string; bytes: Buffer }> {
  const archive = tar.extract();
  // Leaving the request open lets a refusal reach its sender. A failure here shows in the loop below.
  pipeline(source.iterator({ destroyOnReturn: false }), archive).catch(() => {});
  try {
    for await (const entry of archive) {
      const { name, type, size = 0 } = entry.header;
      const path = name.replace(/^\.\//, "");
      const wanted = type !== "directory" && (RUN_FILE.test(path) || CALL_FILE.test(path));
      if (wanted && type !== "file") throw new RequestError(400, `${path}: is a link; make the archive with tar -h`);
      if (wanted && size > MAX_FILE_MB * 2 ** 20) throw new RequestError(413, `${path}: is over ${MAX_FILE_MB} MB`);
      if (wanted) yield { path, bytes: await buffer(entry) };
      else entry.resume();
    }
  } catch (error) {
    if (error instanceof RequestError) throw error;
    throw new InputError(`the body is not a whole, uncompressed tar archive: ${messageOf(error)}`);
  }
}
