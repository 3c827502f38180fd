import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parentPort } from "node:worker_threads";
import { messages, PGlite, types } from "@electric-sql/pglite";
import { createBirpc } from "birpc";

/** PostgreSQL reads only the files of its own major version, so a PGlite with another must convert users' folders. */
export const POSTGRES_MAJOR = "19";

/** PGlite's own take a second for a long recording. */
const BYTES = {
  parsers: { [types.BYTEA]: (text: string) => new Uint8Array(Buffer.from(text.slice(2), "hex")) },
  serializers: { [types.BYTEA]: (bytes: Uint8Array) => `\\x${Buffer.from(bytes).toString("hex")}` },
};

let database: PGlite;

const functions = {
  async open(folder: string) {
    const stamp = join(folder, "PG_VERSION");
    const major = existsSync(stamp) ? readFileSync(stamp, "utf8").trim() : POSTGRES_MAJOR;
    if (major !== POSTGRES_MAJOR) throw new Error(`it is in PostgreSQL ${major}'s format, from another dialbench`);
    database = await PGlite.create(folder, {
      initDbStartParams: ["-c", "shared_buffers=2MB", "-c", "max_connections=5", "--no-sync"],
      startParams: [...PGlite.defaultStartParams, "-c", "shared_buffers=16MB", "-c", "max_wal_size=64MB"],
      ...BYTES,
    });
  },
  async query(text: string, values: unknown[]): Promise<{ rows: unknown[] } | { message: string; code?: string }> {
    try {
      const result = values.length > 0 ? await database.query(text, values) : (await database.exec(text)).at(-1);
      return { rows: result?.rows ?? [] };
    } catch (error) {
      if (error instanceof messages.DatabaseError) return { message: error.message, code: error.code };
      throw error;
    }
  },
  close: () => database.close(),
};

export type EmbeddedFunctions = typeof functions;

const port = parentPort;
if (port) {
  createBirpc(functions, { post: (message) => port.postMessage(message), on: (take) => port.on("message", take) });
}
