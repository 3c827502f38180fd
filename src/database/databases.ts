/** Gives each call a database of its own, on PGlite or on a PostgreSQL server. */
import { hash } from "node:crypto";
import { HarnessError } from "../input/errors.js";
import type { DatabaseState } from "../record/record.js";
import { CallDatabase } from "./call-database.js";
import type { Engine } from "./engine.js";
import { checkRights, createSchema, dropAbandonedSchemas, newSchemaName } from "./schemas.js";
import { runScript, runSeed, type Seed } from "./script.js";
import { replaceRows } from "./tables.js";
import type { Transaction } from "./transaction.js";

export type { CallDatabase } from "./call-database.js";
export type { Seed } from "./script.js";
export { SqlError, type SqlSource } from "./sql-error.js";
export type { Row } from "./transaction.js";

export interface DatabaseOptions {
  /** A PostgreSQL server. Without it, PGlite runs in a child process. */
  url?: string;
  statementTimeoutMs?: number;
}

export async function openDatabases({ url, statementTimeoutMs = 10_000 }: DatabaseOptions = {}): Promise<Databases> {
  if (!url) {
    const { openPglite } = await import("./pglite-engine.js");
    return new Databases(await openPglite(statementTimeoutMs));
  }
  const { openPostgres } = await import("./postgres-engine.js");
  const engine = openPostgres(url, statementTimeoutMs);
  try {
    await checkRights(engine);
    await dropAbandonedSchemas(engine);
  } catch (error) {
    await engine.close();
    throw error;
  }
  return new Databases(engine);
}

type Fill = (transaction: Transaction) => Promise<void>;

export class Databases {
  readonly #open = new Set<CallDatabase>();
  readonly #building = new Set<Promise<unknown>>();
  /** Hashes of the schemas and seeds from which a database has been made. */
  readonly #proven = new Set<string>();
  #closed: Promise<void> | undefined;

  constructor(private readonly engine: Engine) {}

  async create({ schema, seeds }: { schema: string; seeds: Seed[] }): Promise<CallDatabase> {
    const key = hash("sha256", JSON.stringify([schema, seeds]));
    const isProven = this.#proven.has(key);
    const fills = seeds.flatMap<Fill>((seed, index) =>
      typeof seed === "object" && Object.keys(seed).length === 0
        ? []
        : (transaction) => runSeed(transaction, seed, index, isProven),
    );
    const database = await this.#track(schema, fills);
    this.#proven.add(key);
    return database;
  }

  /** Rebuilds what `snapshot` returned. */
  restore(schema: string, state: DatabaseState): Promise<CallDatabase> {
    return this.#track(schema, [(transaction) => replaceRows(transaction, state)]);
  }

  /** Drops every database still open. */
  close(): Promise<void> {
    this.#closed ??= this.#close();
    return this.#closed;
  }

  async #close(): Promise<void> {
    await Promise.allSettled(this.#building);
    const drops = await Promise.allSettled([...this.#open].map((database) => database.drop()));
    await this.engine.close();
    for (const drop of drops) if (drop.status === "rejected") throw drop.reason;
  }

  async #track(schema: string, fills: Fill[]): Promise<CallDatabase> {
    if (this.#closed) throw new HarnessError("the databases are closed");
    const building = this.#build(schema, fills);
    this.#building.add(building);
    return building.finally(() => this.#building.delete(building));
  }

  async #build(schema: string, fills: Fill[]): Promise<CallDatabase> {
    const name = newSchemaName();
    await createSchema(this.engine, name);
    const database = new CallDatabase(this.engine, name, () => this.#open.delete(database));
    this.#open.add(database);
    try {
      await database.transact((transaction) => runScript(transaction, schema, { kind: "schema" }));
      for (const fill of fills) await database.transact(fill);
      return database;
    } catch (error) {
      // The first error says more than a failure to clean up after it.
      await database.drop().catch(() => {});
      throw error;
    }
  }
}
