import type { CallRecord } from "../record/record.js";
import type { StoredRun } from "../stats/entries.js";
import { inOrderBegun, RunRows } from "./run-rows.js";
import type { Sql } from "./sql.js";

const RUNS_KEPT = 4;

interface CachedRun {
  revision: number;
  records: Map<string, CallRecord>;
}

/** Pages ask for a run in progress every second. This reads only the records that are new. */
export class RunCache {
  readonly #runs = new Map<string, CachedRun>();

  constructor(private readonly sql: Sql) {}

  /** The records lack their SIP messages and database rows, which no figure needs. */
  async load(id: string): Promise<StoredRun> {
    const rows = new RunRows(this.sql, id);
    const run = await rows.file();
    const cached = this.#runs.get(id) ?? { revision: 0, records: new Map() };
    const { records, revision } = await rows.recordsSince(cached.revision);
    if (revision > cached.revision) {
      for (const { sip, database, ...record } of records) cached.records.set(record.id, record);
      cached.revision = revision;
    }
    this.#runs.delete(id);
    this.#runs.set(id, cached);
    for (const oldest of [...this.#runs.keys()].slice(0, -RUNS_KEPT)) this.#runs.delete(oldest);
    return { path: id, run, records: inOrderBegun(cached.records.values()) };
  }
}
