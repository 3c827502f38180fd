/** PGlite in a folder, on a thread of its own. */
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { createBirpc } from "birpc";
import pLimit from "p-limit";
import lockfile from "proper-lockfile";
import { HarnessError, InputError, messageOf } from "../input/errors.js";
import { fileError } from "../input/read-file.js";
import type { EmbeddedFunctions } from "./embedded-thread.js";
import type { Database, Sql } from "./sql.js";

/** The wait outlasts the lock that a killed server leaves behind. */
const LOCK = { stale: 10_000, update: 2000, retries: { retries: 12, factor: 1, minTimeout: 1000 } };

export async function openEmbeddedDatabase(folder: string): Promise<Database> {
  const unlock = await lock(folder);
  const thread = new Worker(new URL("./embedded-thread.js", import.meta.url));
  const rpc = createBirpc<EmbeddedFunctions, object>(
    {},
    { post: (message) => thread.postMessage(message), on: (receive) => thread.on("message", receive), timeout: -1 },
  );
  thread.on("error", (error) => rpc.$close(new HarnessError(`PGlite failed: ${messageOf(error)}`)));
  const stop = () => thread.terminate().then(() => unlock());
  await rpc.open(join(folder, "postgres")).catch(async (error: unknown) => {
    await stop();
    throw new InputError(`--data ${folder}: cannot be opened: ${messageOf(error)}`);
  });

  const sql: Sql = {
    async query<Row>(text: string, values: unknown[] = []) {
      const outcome = await rpc.query(text, values);
      if ("rows" in outcome) return outcome.rows as Row[];
      throw Object.assign(new Error(outcome.message), { code: outcome.code });
    },
  };
  const inTurn = pLimit(1);
  const undoing = async (error: unknown) => {
    await sql.query("rollback").catch(() => {});
    throw error;
  };
  return {
    embedded: true,
    // The text may have begun a transaction of its own.
    query: <Row>(text: string, values?: unknown[]) => inTurn(() => sql.query<Row>(text, values).catch(undoing)),
    transaction: (work) =>
      inTurn(async () => {
        await sql.query("begin");
        const result = await work(sql).catch(undoing);
        await sql.query("commit");
        return result;
      }),
    close: () => inTurn(() => rpc.close().finally(stop)),
  };
}

/** PGlite has no lock of its own, and two servers would ruin one folder. */
async function lock(folder: string): Promise<() => Promise<void>> {
  try {
    await mkdir(folder, { recursive: true, mode: 0o700 });
    return await lockfile.lock(folder, { ...LOCK, lockfilePath: join(folder, "in-use") });
  } catch (error) {
    const inUse = (error as NodeJS.ErrnoException).code === "ELOCKED";
    throw inUse ? new InputError(`--data ${folder}: another server is using it`) : fileError(`--data ${folder}`, error);
  }
}
