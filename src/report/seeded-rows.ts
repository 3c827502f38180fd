/** What a call's database held before the call, rebuilt from the schema and seeds in `run.json`. */

import type { Databases, Seed } from "../database/databases.js";
import type { CallRecord, DatabaseState } from "../record/record.js";
import { packOf, type RunFile } from "../stats/run-file.js";

export interface Seeded {
  tables: DatabaseState;
  /** Each table's primary key, if it has one. */
  keys: Map<string, string[]>;
  /** What the seed was told that the time is. */
  clockMs: number;
}

const PRIMARY_KEYS = `select c.relname::text as name, json_agg(a.attname) as columns
  from pg_constraint k join pg_class c on c.oid = k.conrelid
  join pg_attribute a on a.attrelid = c.oid and a.attnum = any(k.conkey)
  where k.contype = 'p' and c.relnamespace = (select oid from pg_namespace where nspname = current_schema())
  group by c.relname`;

/** A quoted string or name, which is left alone, or one of the ways to read the clock. */
const CLOCK = /'[^']*'|"[^"]*"|--.*|\b(current_date\b)|\b(now\s*\(\s*\)|current_timestamp\b(?!\s*\())/gi;

/** Seeds say "ten days ago", and a report may be written a month after the run. */
function withClock(sql: string, now: string): string {
  return sql.replace(CLOCK, (text, date, time) =>
    date ? `('${now}'::date)` : time ? `('${now}'::timestamptz)` : text,
  );
}

/** Builds each distinct seed once for each day on which calls used it. */
export class SeededRows {
  readonly #built = new Map<string, Promise<Seeded>>();

  constructor(private readonly databases: () => Promise<Databases>) {}

  of(record: CallRecord, run: Pick<RunFile, "packs" | "scenarios">): Promise<Seeded> {
    const scenario = run.scenarios.find(({ id }) => id === record.scenario?.id);
    const pack = packOf(record, run);
    if (!pack?.schema) return Promise.reject(new Error("run.json has no schema for this call"));
    const seeds = [pack.seed ?? {}, scenario?.seed ?? {}];
    const key = JSON.stringify([record.startedAt.slice(0, 10), pack.schema, seeds]);
    const seeded = this.#built.get(key) ?? this.#build(pack.schema, seeds, Date.parse(record.startedAt));
    this.#built.set(key, seeded);
    return seeded;
  }

  async #build(schema: string, seeds: Seed[], clockMs: number): Promise<Seeded> {
    const now = new Date(clockMs).toISOString();
    const database = await (await this.databases()).create({
      schema: withClock(schema, now),
      seeds: seeds.map((seed) => (typeof seed === "string" ? withClock(seed, now) : seed)),
    });
    try {
      const keys = (await database.query(PRIMARY_KEYS)) as { name: string; columns: string[] }[];
      return { tables: await database.snapshot(), keys: new Map(keys.map((key) => [key.name, key.columns])), clockMs };
    } finally {
      await database.drop();
    }
  }
}
