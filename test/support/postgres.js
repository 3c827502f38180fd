/** A throwaway PostgreSQL server on loopback. */
import { execFile, execFileSync } from "node:child_process";
import { once } from "node:events";
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";
import pg from "pg";
import { needs, onPath } from "./needs.js";

const DEBIAN_FOLDER = "/usr/lib/postgresql";
const PASSWORD = "throwaway-password";

const output = (program, ...args) => execFileSync(program, args, { encoding: "utf8" }).trim();

const binFolder = [
  ...(process.env.PATH ?? "").split(delimiter),
  ...(onPath("pg_config") ? [output("pg_config", "--bindir")] : []),
  ...(existsSync(DEBIAN_FOLDER)
    ? readdirSync(DEBIAN_FOLDER).map((version) => join(DEBIAN_FOLDER, version, "bin"))
    : []),
].find((folder) => ["initdb", "pg_ctl", "postgres"].every((program) => existsSync(join(folder, program))));

/** PostgreSQL refuses to run as root. `null` when there is nobody else to run it as. */
function findAccount() {
  if (process.getuid?.() !== 0) return {};
  try {
    return { uid: Number(output("id", "-u", "postgres")), gid: Number(output("id", "-g", "postgres")) };
  } catch {
    return null;
  }
}

const account = binFolder && findAccount();

/** Options for `test` or `describe`. */
export const needsPostgres = needs({ PostgreSQL: Boolean(account) });

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** `url` is a superuser's, and `query` runs as that user. */
export async function startPostgres() {
  const folder = mkdtempSync(join(tmpdir(), "dialbench-postgres-"));
  if (account.uid) chownSync(folder, account.uid, account.gid);
  const options = { ...account, cwd: folder };
  const run = (program, ...args) => promisify(execFile)(join(binFolder, program), ["-D", "data", ...args], options);
  const port = await freePort();
  writeFileSync(join(folder, "password"), PASSWORD);
  await run("initdb", "-U", "postgres", "--pwfile=password", "--auth=scram-sha-256", "-E", "UTF8", "--no-locale", "-N");
  // The odd time zone and date style show up any value that depends on the server's settings.
  const settings = `port = ${port}\nlisten_addresses = '127.0.0.1'\nunix_socket_directories = ''\nfsync = off
    timezone = 'Asia/Kolkata'\ndatestyle = 'German'\n`;
  writeFileSync(join(folder, "data", "postgresql.auto.conf"), settings);
  await run("pg_ctl", "-l", "log", "start");

  const stop = () => {
    process.off("exit", stop);
    execFileSync(join(binFolder, "pg_ctl"), ["-D", "data", "-m", "immediate", "stop"], options);
    rmSync(folder, { recursive: true });
  };
  process.on("exit", stop);
  const url = `postgres://postgres:${PASSWORD}@127.0.0.1:${port}/postgres`;
  const query = async (sql) => {
    const client = new pg.Client(url);
    await client.connect();
    return client
      .query(sql)
      .then(({ rows }) => rows)
      .finally(() => client.end());
  };
  const whileStopped = async (work) => {
    await run("pg_ctl", "-m", "fast", "stop");
    await work().finally(() => run("pg_ctl", "-l", "log", "start"));
  };
  return { url, query, stop, whileStopped };
}
