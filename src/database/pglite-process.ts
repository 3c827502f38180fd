/** The child process that holds PGlite. SQL runs on a worker, so that runaway SQL cannot outlive the parent. */
import { readFile } from "node:fs/promises";
import { isMainThread, type MessagePort, parentPort, Worker } from "node:worker_threads";
import type { Results } from "@electric-sql/pglite";
import { createBirpc } from "birpc";
import { type Cell, type Execute, faultOf } from "./engine.js";

/** Written by scripts/dump-empty-database.js. */
const EMPTY_DATABASE = new URL("./empty.tar.gz", import.meta.url);

export interface PgliteFunctions {
  start(): Promise<void>;
  execute: Execute;
  /** Takes and gives whole messages of PostgreSQL's wire protocol. */
  converse(messages: Uint8Array): Promise<Uint8Array>;
}

function relay(): void {
  const worker = new Worker(new URL(import.meta.url));
  worker.on("message", (message) => process.send?.(message));
  worker.on("exit", (code) => process.exit(code));
  process.on("message", (message) => worker.postMessage(message));
  process.on("disconnect", () => process.exit());
  // Ctrl-C reaches the whole process group, and the parent still has to read each call's final rows.
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => {});
}

const unchanged = (converters: object) =>
  Object.fromEntries(Object.keys(converters).map((type) => [type, (text: string) => text]));

async function startPglite(): Promise<Omit<PgliteFunctions, "start">> {
  const { PGlite, messages } = await import("@electric-sql/pglite");
  const database = await PGlite.create({
    loadDataDir: new Blob([await readFile(EMPTY_DATABASE)]),
    // The default buffers take 128 MB.
    startParams: [...PGlite.defaultStartParams, "-c", "shared_buffers=8MB", "-c", "max_wal_size=32MB"],
  });
  const options = {
    rowMode: "array",
    parsers: unchanged(database.parsers),
    serializers: unchanged(database.serializers),
  } as const;
  const execute: Execute = async (sql, values) => {
    try {
      let last: Results | undefined;
      if (typeof sql === "string") last = await database.query(sql, values, options);
      else for (const statement of sql) [last] = await database.exec(statement, options);
      return { fields: last?.fields ?? [], rows: (last?.rows ?? []) as Cell[][] };
    } catch (error) {
      if (error instanceof messages.DatabaseError) return faultOf(error);
      throw error;
    }
  };
  // The answer is a view of a buffer that PGlite uses again.
  return { execute, converse: async (sent) => (await database.execProtocolRaw(sent)).slice() };
}

function serve(port: MessagePort): void {
  const started = startPglite();
  createBirpc<object, PgliteFunctions>(
    {
      async start() {
        await started;
        // An idle process would never collect the unpacked dump.
        setTimeout(() => globalThis.gc?.());
      },
      execute: async (sql, values) => (await started).execute(sql, values),
      converse: async (messages) => (await started).converse(messages),
    },
    { post: (message) => port.postMessage(message), on: (receive) => port.on("message", receive) },
  );
}

if (isMainThread) relay();
else if (parentPort) serve(parentPort);
