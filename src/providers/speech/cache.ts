import { readdir, rm, stat } from "node:fs/promises";
import { join, resolve } from "node:path";
import envPaths from "env-paths";

/** A partial file untouched for this long belongs to a process that was killed. */
const ABANDONED_AFTER_MS = 10 * 60_000;

export function cacheFolder(): string {
  return resolve(process.env.DIALBENCH_CACHE_DIR || envPaths("dialbench").cache);
}

export async function removeAbandonedWrites(folder: string): Promise<void> {
  const partials = (await readdir(folder).catch(() => [])).filter((name) => name.endsWith(".part"));
  // Another process may finish or remove its file meanwhile.
  await Promise.allSettled(
    partials.map(async (name) => {
      const path = join(folder, name);
      if (Date.now() - (await stat(path)).mtimeMs > ABANDONED_AFTER_MS) await rm(path);
    }),
  );
}
