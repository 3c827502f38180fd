/**
 * Puts an empty database into dist/, for calls' PGlite to start from. Loading one takes a third of the time that
 * `initdb` does, and less than half of the memory.
 */
import { statSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { PGlite } from "@electric-sql/pglite";

const DUMP = "dist/src/database/empty.tar.gz";

const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

// Only another version of PGlite would make another dump.
if (changedAt(DUMP) <= changedAt("package-lock.json")) {
  const database = await PGlite.create({ initDbStartParams: ["-c", "max_connections=5", "--no-sync"] });
  await writeFile(DUMP, (await database.dumpDataDir("gzip")).stream());
  await database.close();
}
