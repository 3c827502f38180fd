import { createHmac, randomBytes } from "node:crypto";
import { isIPv6 } from "node:net";
import pLimit from "p-limit";
import pg from "pg";
import { HarnessError, InputError } from "../input/errors.js";
import { causeOf } from "../input/post.js";
import { type Cell, type Engine, type Execute, faultOf, type TextResult } from "./engine.js";
import { transact } from "./transaction.js";

const CONNECTIONS = 8;
const OURS = "dialbench";
/** How long the server may take to accept us, or to answer once a statement's own time is up. */
const NETWORK_TIMEOUT_MS = 10_000;
/** SQLSTATEs that report on the connection or the server, not on the statement. */
const SERVER_TROUBLE = /^(08|53|57P|58)/;

export function openPostgres(url: string, statementTimeoutMs: number): Engine {
  if (!/^postgres(ql)?:\/\//.test(url)) throw new InputError("DIALBENCH_DATABASE_URL must start with postgres://");
  const settings = {
    application_name: OURS,
    connectionTimeoutMillis: NETWORK_TIMEOUT_MS,
    statement_timeout: statementTimeoutMs,
    query_timeout: statementTimeoutMs + NETWORK_TIMEOUT_MS,
    types: { getTypeParser: () => (text: string) => text },
  };
  const pool = new pg.Pool({ ...settings, connectionString: url, max: CONNECTIONS });
  // A broken connection fails the statement that uses it, and the pool replaces an idle one.
  pool.on("error", () => {});
  pool.on("connect", (client) => client.on("error", () => {}));
  // The pool would count waiting for a busy connection as failing to connect.
  const inTurn = pLimit(CONNECTIONS);
  const key = randomBytes(32);
  const ownPassword = (role: string) => createHmac("sha256", key).update(role).digest("hex");
  /** The passwords of the roles that an agent can log in as. */
  const lent = new Map<string, string>();
  const engine: Engine = {
    withConnection: (work, role) =>
      inTurn(() => {
        if (role === undefined) return withPooledConnection(pool, work);
        const connectionString = loginUrl(url, role, lent.get(role) ?? ownPassword(role));
        return withRoleConnection(new pg.Client({ ...settings, connectionString }), work);
      }),
    loginFor: (role) => `login password '${ownPassword(role)}'`,
    async expose(role, password) {
      await transact(engine, async (transaction) => {
        await transaction.own(`alter role ${role} login password '${password}'`);
        const defaults = {
          search_path: role,
          timezone: "UTC",
          datestyle: "ISO",
          statement_timeout: statementTimeoutMs,
        };
        for (const [name, value] of Object.entries(defaults)) {
          await transaction.own(`alter role ${role} set ${name} = '${value}'`);
        }
      });
      lent.set(role, password);
      const close = () => revokeLogin(engine, role).finally(() => lent.delete(role));
      let closed: Promise<void> | undefined;
      return { url: loginUrl(url, role, password), close: () => (closed ??= close()) };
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
function revokeLogin(engine: Engine, role: string): Promise<void> {
  return transact(engine, async (transaction) => {
    await transaction.own(`alter role ${role} ${engine.loginFor(role)}`);
    await transaction.own(
      "select pg_terminate_backend(pid) from pg_stat_activity where usename = $1 and application_name <> $2",
      [role, OURS],
    );
  });
}

async function withPooledConnection<T>(pool: pg.Pool, work: (execute: Execute) => Promise<T>): Promise<T> {
  const client = await pool.connect().catch((error: unknown) => {
    throw new HarnessError(`cannot connect to PostgreSQL at DIALBENCH_DATABASE_URL: ${causeOf(error)}`);
  });
  return use(client, work, (broken) => client.release(broken));
}

/** SQL can always take back the role that its session logged in as, so a pack's SQL gets a session of its own. */
async function withRoleConnection<T>(client: pg.Client, work: (execute: Execute) => Promise<T>): Promise<T> {
  client.on("error", () => {});
  await client.connect().catch(async (error: unknown) => {
    await client.end();
    throw new HarnessError(`a call's own role cannot log in to PostgreSQL by its password: ${causeOf(error)}`);
  });
  return use(client, work, () => client.end());
}

async function use<T>(
  client: pg.ClientBase,
  work: (execute: Execute) => Promise<T>,
  release: (broken?: Error) => unknown,
): Promise<T> {
  let broken: HarnessError | undefined;
  try {
    return await work(async (sql, values) => {
      if (broken) throw broken;
      try {
        let last: TextResult = { fields: [], rows: [] };
        for (const text of [sql].flat()) last = await client.query<Cell[]>({ text, values, rowMode: "array" });
        return { fields: last.fields, rows: last.rows };
      } catch (error) {
        if (error instanceof pg.DatabaseError && !SERVER_TROUBLE.test(error.code ?? "")) return faultOf(error);
        broken = new HarnessError(`PostgreSQL failed: ${causeOf(error)}`);
        throw broken;
      }
    });
  } finally {
    await release(broken);
  }
}
