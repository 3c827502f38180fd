import type { CallRecord } from "../record/record.js";
import type { StoredRun } from "../stats/entries.js";
import { inOrderBegun, RunRows } from "./run-rows.js";
import type { Sql } from "./sql.js";

const RUNS_KEPT = 4;

interface Kept {
  revision: number;
  records: Map<string, CallRecord>;
}

/** Pages ask for a run in progress every second. This reads only the records that are new. */
export class RunCache {
  readonly #kept = new Map<string, Kept>();

  constructor(private readonly sql: Sql) {}

  /** The records lack their SIP messages and database rows, which no figure needs. */
  async load(id: string): Promise<StoredRun> {
    const rows = new RunRows(this.sql, id);
    const run = await rows.file();
    const kept = this.#kept.get(id) ?? { revision: 0, records: new Map() };
    const { records, revision } = await rows.recordsSince(kept.revision);
    if (revision > kept.revision) {
      for (const { sip, database, ...record } of records) kept.records.set(record.id, record);
      kept.revision = revision;
    }
    this.#kept.delete(id);
    this.#kept.set(id, kept);
    for (const oldest of [...this.#kept.keys()].slice(0, -RUNS_KEPT)) this.#kept.delete(oldest);
    return { path: id, run, records: inOrderBegun(kept.records.values()) };
  }
}
