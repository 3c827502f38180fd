/** PGlite in a folder, on a thread of its own. */
import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { createBirpc } from "birpc";
import pLimit from "p-limit";
import { HarnessError, InputError, messageOf } from "../input/errors.js";
import { fileError } from "../input/read-file.js";
import type { EmbeddedFunctions } from "./embedded-thread.js";
import { lockFolder } from "./lock.js";
import type { Database, Sql } from "./sql.js";

export async function openEmbeddedDatabase(folder: string): Promise<Database> {
  // PGlite has no lock of its own, and two servers would ruin one folder.
  const unlock = await lockFolder(folder, { stale: 10_000 }, 0o700).catch((error: unknown) => {
    throw fileError(`--data ${folder}`, error);
  });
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
