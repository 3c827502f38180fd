/** PGlite in a folder, on a thread of its own. */
import { existsSync } from "node:fs";
import { rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { createBirpc } from "birpc";
import pLimit from "p-limit";
import { HarnessError, InputError, messageOf } from "../input/errors.js";
import { throwFileError } from "../input/read-file.js";
import { writingTo } from "../input/write-file.js";
import type { EmbeddedFunctions } from "./embedded-thread.js";
import { lockFolder } from "./lock.js";
import type { Database, Sql } from "./sql.js";

/** What a probe writes: a few pages or, after a failure, the log segment that PostgreSQL may be waiting for. */
const PROBE_BYTES = { usual: 2 ** 16, afterFailure: 2 ** 24 };
/** SQLSTATEs of a full disk, an I/O error, and the state that PGlite is left in when it cannot write its log. */
const BROKEN = /^(53100|58030|XX000)$/;

export async function openEmbeddedDatabase(folder: string): Promise<Database> {
  const refuse = throwFileError(`--data ${folder}`);
  // PGlite has no lock of its own, and two servers would ruin one folder.
  const onLost = () => refuse(new Error("another server took it over"));
  const unlock = await lockFolder(folder, { staleMs: 10_000, onLost, mode: 0o700 }).catch(refuse);
  const [data, probe] = [join(folder, "postgres"), join(folder, "probe")];
  let pglite: Awaited<ReturnType<typeof startPglite>> | undefined;
  const inProbeTurn = pLimit(1);
  const checkWritable = () =>
    inProbeTurn(writingTo, folder, () =>
      writeFile(probe, Buffer.alloc(pglite ? PROBE_BYTES.usual : PROBE_BYTES.afterFailure)).finally(() =>
        rm(probe, { force: true }),
      ),
    ).then(() => {});

  const isNew = !existsSync(data);
  pglite = await startPglite(data).catch(async (error: unknown) => {
    const cause = await checkWritable().then(() => error, messageOf);
    if (isNew) await rm(data, { recursive: true, force: true });
    unlock();
    throw new InputError(`--data ${folder}: cannot be opened: ${messageOf(cause)}`);
  });

  const sql: Sql = {
    async query<Row>(text: string, values: unknown[] = []) {
      if (!pglite) await checkWritable();
      pglite ??= await startPglite(data);
      const { rpc, thread } = pglite;
      const outcome = await rpc.query(text, values).catch((error) => ({ message: messageOf(error), code: "XX000" }));
      if ("rows" in outcome) return outcome.rows as Row[];
      if (!BROKEN.test(outcome.code ?? "")) throw Object.assign(new Error(outcome.message), { code: outcome.code });
      if (outcome.code === "XX000") {
        // The next statement starts it again, and it recovers from its log as after a crash.
        await thread.terminate();
        pglite = undefined;
      }
      await checkWritable();
      throw new HarnessError(`the database in ${folder} failed: ${outcome.message}`);
    },
  };
  const inTurn = pLimit(1);
  const undoing = async (error: unknown) => {
    if (pglite) await sql.query("rollback").catch(() => {});
    throw error;
  };
  return {
    embedded: true,
    checkWritable,
    // The text may have begun a transaction of its own.
    query: <Row>(text: string, values?: unknown[]) => inTurn(() => sql.query<Row>(text, values).catch(undoing)),
    transaction: (work) =>
      inTurn(async () => {
        await sql.query("begin");
        const result = await work(sql).catch(undoing);
        await sql.query("commit");
        return result;
      }),
    close: () =>
      inTurn(async () => pglite?.rpc.close())
        .finally(() => pglite?.thread.terminate())
        .finally(unlock),
  };
}

async function startPglite(folder: string) {
  const thread = new Worker(new URL("./embedded-thread.js", import.meta.url));
  const rpc = createBirpc<EmbeddedFunctions, object>(
    {},
    { post: (message) => thread.postMessage(message), on: (receive) => thread.on("message", receive), timeout: -1 },
  );
  thread.on("error", (error) => rpc.$close(new HarnessError(`PGlite failed: ${messageOf(error)}`)));
  await rpc.open(folder).catch((error: unknown) => thread.terminate().then(() => Promise.reject(error)));
  return { rpc, thread };
}
