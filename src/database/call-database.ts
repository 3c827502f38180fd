import { randomBytes } from "node:crypto";
import pLimit from "p-limit";
import { HarnessError, messageOf } from "../input/errors.js";
import { isQuery, splitStatements } from "../input/sql-text.js";
import type { ToolDefinition } from "../input/tool-definition.js";
import type { DatabaseState } from "../record/record.js";
import { type Arguments, readArguments } from "./arguments.js";
import type { DatabaseAccess, Engine } from "./engine.js";
import { checkRoleKept, dropSchema, enterSchema } from "./schemas.js";
import { runSeed, type Seed } from "./script.js";
import { SqlError } from "./sql-error.js";
import { readTables, replaceRows } from "./tables.js";
import { prepareSteps, Refusal, runSteps } from "./tool-sql.js";
import { type Row, type Transaction, transact } from "./transaction.js";

/** SQLSTATEs by which the data says no: a value that does not fit, a constraint, or RAISE in the pack's function. */
const REFUSED_BY_DATA = /^(22|23|P0001)/;

/** A rollback restores a sequence only if it was altered first. */
const UNDO_SEQUENCES = `do $$ declare s record; begin
  for s in select sequencename, cache_size from pg_sequences where schemaname = current_schema() loop
    execute format('alter sequence %I cache %s', s.sequencename, s.cache_size);
  end loop; end $$`;

/** One call's schema. Its operations run one at a time, in the order asked. */
export class CallDatabase {
  readonly #inTurn = pLimit(1);
  #dropped: Promise<void> | undefined;

  constructor(
    private readonly engine: Engine,
    private readonly name: string,
    private readonly onDropped: () => void,
  ) {}

  /** One transaction under the call's own role. */
  async transact<T>(work: (transaction: Transaction) => Promise<T>): Promise<T> {
    if (this.#dropped) throw new HarnessError("this call's database has been dropped");
    return this.#inTurn(() =>
      transact(
        this.engine,
        async (transaction) => {
          await enterSchema(transaction, this.name);
          const result = await work(transaction);
          await checkRoleKept(transaction, this.name);
          return result;
        },
        this.name,
      ),
    );
  }

  /** Wrong arguments and refusals resolve to `{ error }`. A mistake in the tool's own SQL is a SqlError. */
  async runTool(tool: ToolDefinition, args: Arguments): Promise<unknown> {
    const { values, error } = readArguments(tool, args);
    if (error !== undefined) return { error };
    try {
      return await this.transact((transaction) => runSteps(transaction, tool, values));
    } catch (cause) {
      const refused = cause instanceof Refusal || (cause instanceof SqlError && REFUSED_BY_DATA.test(cause.code ?? ""));
      if (refused) return { error: messageOf(cause) };
      throw cause;
    }
  }

  /** One statement, read-only. It also sees the rows of a scenario's `seed`, which are then taken out again. */
  async query(sql: string, seed?: Seed): Promise<Row[]> {
    const source = { kind: "query" } as const;
    const [statement, extra] = splitStatements(sql);
    if (!statement || extra || !isQuery(statement)) {
      throw new SqlError("must be exactly one SELECT statement", { source, line: (extra ?? statement)?.line });
    }
    return this.transact(async (transaction) => {
      if (seed) {
        await transaction.own(["savepoint unseeded", UNDO_SEQUENCES]);
        await runSeed(transaction, seed, 1, false);
        await checkRoleKept(transaction, this.name);
      }
      await transaction.own(["set transaction read only", "set local datestyle = 'ISO, MDY'"]);
      const rows = await transaction.run(statement.text, [], { source, line: statement.line });
      if (seed) await transaction.own("rollback to unseeded");
      return rows;
    });
  }

  snapshot(): Promise<DatabaseState> {
    return this.transact(readTables);
  }

  /** Makes the tables hold what `snapshot` returned, and nothing else. */
  replaceRows(state: DatabaseState): Promise<void> {
    return this.transact((transaction) => replaceRows(transaction, state));
  }

  /** Prepares the tool's SQL without running it. */
  checkTool(tool: ToolDefinition): Promise<void> {
    return this.transact((transaction) => prepareSteps(transaction, tool));
  }

  /** For an agent that runs its own SQL. Close the access before dropping the database. */
  expose(): Promise<DatabaseAccess> {
    return this.engine.expose(this.name, randomBytes(16).toString("hex"));
  }

  drop(): Promise<void> {
    this.#dropped ??= this.#inTurn(() => dropSchema(this.engine, this.name)).finally(this.onDropped);
    return this.#dropped;
  }
}
