import { isIPv6 } from "node:net";
import pLimit from "p-limit";
import pg from "pg";
import { HarnessError, InputError } from "../errors.js";
import { type Cell, type Engine, type Execute, faultOf } from "./engine.js";
import { causeOf } from "./exchange.js";
import { transact } from "./transaction.js";

const CONNECTIONS = 8;
/** How long the server may take to accept us, or to answer once a statement's own time is up. */
const NETWORK_TIMEOUT_MS = 10_000;
/** SQLSTATEs that report on the connection or the server, not on the statement. */
const SERVER_TROUBLE = /^(08|53|57P|58)/;

export function openPostgres(url: string, statementTimeoutMs: number): Engine {
  if (!/^postgres(ql)?:\/\//.test(url)) throw new InputError("DIALBENCH_DATABASE_URL must start with postgres://");
  const pool = new pg.Pool({
    connectionString: url,
    max: CONNECTIONS,
    application_name: "dialbench",
    connectionTimeoutMillis: NETWORK_TIMEOUT_MS,
    statement_timeout: statementTimeoutMs,
    query_timeout: statementTimeoutMs + NETWORK_TIMEOUT_MS,
    types: { getTypeParser: () => (text: string) => text },
  });
  // A broken connection fails the statement that uses it, and the pool replaces an idle one.
  pool.on("error", () => {});
  pool.on("connect", (client) => client.on("error", () => {}));
  // The pool would count waiting for a busy connection as failing to connect.
  const inTurn = pLimit(CONNECTIONS);
  const engine: Engine = {
    withConnection: (work) => inTurn(() => lend(pool, work)),
    async expose(role, password) {
      await transact(engine, async (transaction) => {
        await transaction.own(`alter role ${role} login password '${password}'`);
        const settings = {
          search_path: role,
          timezone: "UTC",
          datestyle: "ISO",
          statement_timeout: statementTimeoutMs,
        };
        for (const [name, value] of Object.entries(settings)) {
          await transaction.own(`alter role ${role} set ${name} = '${value}'`);
        }
      });
      let closed: Promise<void> | undefined;
      return { url: loginUrl(url, role, password), close: () => (closed ??= shutOut(engine, role)) };
    },
    close: () => pool.end(),
  };
  return engine;
}

/** The same server and database as `url`, with none of its credentials. */
function loginUrl(url: string, role: string, password: string): string {
  const { host, port, database = "" } = new pg.Client({ connectionString: url });
  const kept = [...new URLSearchParams(url.split("?")[1])].filter(([name]) => /^ssl(mode|rootcert)$/.test(name));
  const server = `${isIPv6(host) ? `[${host}]` : encodeURIComponent(host)}:${port}`;
  const query = kept.length > 0 ? `?${new URLSearchParams(kept)}` : "";
  return `postgresql://${role}:${password}@${server}/${encodeURIComponent(database)}${query}`;
}

/** A session left in a transaction would hold locks that keep the schema from being dropped. */
function shutOut(engine: Engine, role: string): Promise<void> {
  return transact(engine, async (transaction) => {
    await transaction.own(`alter role ${role} nologin password null`);
    await transaction.own("select pg_terminate_backend(pid) from pg_stat_activity where usename = $1", [role]);
  });
}

async function lend<T>(pool: pg.Pool, work: (execute: Execute) => Promise<T>): Promise<T> {
  let client: pg.PoolClient;
  try {
    client = await pool.connect();
  } catch (error) {
    throw new HarnessError(`cannot connect to PostgreSQL at DIALBENCH_DATABASE_URL: ${causeOf(error)}`);
  }
  let broken: HarnessError | undefined;
  try {
    return await work(async (text, values) => {
      if (broken) throw broken;
      try {
        const { fields, rows } = await client.query<Cell[]>({ text, values, rowMode: "array" });
        return { fields, rows };
      } catch (error) {
        if (error instanceof pg.DatabaseError && !SERVER_TROUBLE.test(error.code ?? "")) return faultOf(error);
        broken = new HarnessError(`PostgreSQL failed: ${causeOf(error)}`);
        throw broken;
      }
    });
  } finally {
    client.release(broken);
  }
}
