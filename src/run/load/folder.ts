/** A load run's records go to disk as they come, and are read back for its summary. */

import { createReadStream, existsSync } from "node:fs";
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { createInterface } from "node:readline";
import pLimit from "p-limit";
import { fileError } from "../../input/read-file.js";
import { appendWhole } from "../../input/write-file.js";
import { isGradable } from "../../record/ending.js";
import type { CallRecord } from "../../record/record.js";
import type { RunFolder } from "../../store/run-folder.js";

/** Calls that cannot be graded stay out of `calls/`, where `grade` and `report` would count them as misses. */
const UNGRADED_FILE = "unsampled.jsonl";
const READS_AT_ONCE = 32;

export class LoadFolder {
  readonly #inTurn = pLimit(1);
  readonly #ungradedPath: string;

  constructor(private readonly folder: RunFolder) {
    this.#ungradedPath = join(folder.path, UNGRADED_FILE);
  }

  save(record: CallRecord): Promise<void> {
    if (isGradable(record)) return this.folder.saveRecord(record);
    return this.#inTurn(() => appendWhole(this.#ungradedPath, `${JSON.stringify(record)}\n`));
  }

  /** Every record, without the bulk that no figure rests on, but for those that are needed whole. */
  async outlines(isNeededWhole = (_record: CallRecord) => false): Promise<CallRecord[]> {
    const ids = await readdir(join(this.folder.path, "calls"));
    const paths = ids.map((id) => join(this.folder.callFolder(id), "record.json")).filter(existsSync);
    const outlines = await pLimit(READS_AT_ONCE).map(paths, async (path) => {
      const record: CallRecord = JSON.parse(await readFile(path, "utf8"));
      return isNeededWhole(record) ? record : outlineOf(record);
    });
    if (!existsSync(this.#ungradedPath)) return outlines;
    try {
      for await (const line of createInterface(createReadStream(this.#ungradedPath))) {
        if (line) outlines.push(outlineOf(JSON.parse(line)));
      }
    } catch (error) {
      throw fileError(this.#ungradedPath, error);
    }
    return outlines;
  }
}

function outlineOf({ sip: _sip, database: _database, packets: _packets, ...record }: CallRecord): CallRecord {
  const events = record.events.map((event) =>
    event.type === "tool" ? { ...event, arguments: {}, result: undefined } : event,
  );
  return { ...record, events, warnings: [] };
}
