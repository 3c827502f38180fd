/** The server's database: a PostgreSQL server, or PGlite in a folder. */
import pg from "pg";
import { HarnessError, InputError } from "../input/errors.js";
import { causeOf } from "../input/post.js";

export interface Sql {
  /** With no values, the text may hold several statements, and the rows are the last one's. */
  query<Row>(text: string, values?: unknown[]): Promise<Row[]>;
}

export interface Database extends Sql {
  /** No other process can use it. */
  embedded: boolean;
  /** Commits if `work` resolves. `work` must use only the `Sql` that it is given. */
  transaction<Result>(work: (sql: Sql) => Promise<Result>): Promise<Result>;
  /** Rejects, with the cause, if a write would fail. */
  checkWritable(): Promise<void>;
  close(): Promise<void>;
}

const CONNECTIONS = 5;
const CONNECT_TIMEOUT_MS = 30_000;
const QUERY_TIMEOUT_MS = 60_000;
/** A process that froze inside a transaction would otherwise keep its locks from all the others. */
const BEGIN = "begin; set local idle_in_transaction_session_timeout = '20s'";

export async function openPostgresDatabase(url: string): Promise<Database> {
  if (!/^postgres(ql)?:\/\//.test(url)) throw new InputError("DIALBENCH_DATABASE_URL must start with postgres://");
  const pool = new pg.Pool({
    connectionString: url,
    max: CONNECTIONS,
    application_name: "dialbench",
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
    query_timeout: QUERY_TIMEOUT_MS,
  });
  // A broken connection fails the statement that uses it, and the pool replaces an idle one.
  pool.on("error", () => {});
  pool.on("connect", (client) => client.on("error", () => {}));
  await pool.query("select").catch(async (error: unknown) => {
    await pool.end();
    throw new HarnessError(`cannot connect to PostgreSQL at DIALBENCH_DATABASE_URL: ${causeOf(error)}`);
  });
  return {
    ...sqlOn(pool),
    embedded: false,
    async transaction(work) {
      const client = await pool.connect();
      let broken = false;
      try {
        await client.query(BEGIN);
        const result = await work(sqlOn(client));
        await client.query("commit");
        return result;
      } catch (error) {
        await client.query("rollback").catch(() => (broken = true));
        throw error;
      } finally {
        client.release(broken);
      }
    },
    async checkWritable() {
      const { rowCount } = await pool.query("select where current_setting('transaction_read_only')::boolean");
      if (rowCount) throw new HarnessError("the database is read-only");
    },
    close: () => pool.end(),
  };
}

const sqlOn = (client: pg.Pool | pg.PoolClient): Sql => ({
  query: async (text, values) => [await client.query(text, values)].flat().at(-1)?.rows ?? [],
});

/** A time as RFC 3339, whatever the server's date style and time zone. */
export const isoTime = (column: string) => `to_char(${column} at time zone 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"')`;
