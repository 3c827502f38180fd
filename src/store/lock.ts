import { mkdir, stat } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import lockfile, { type LockOptions } from "proper-lockfile";

const POLL_MS = 200;

/**
 * Resolves with the function that unlocks the folder. A live holder touches its lock every second, and is known by
 * that. The lock of one that was killed is waited out.
 */
export async function lockFolder(folder: string, options: LockOptions & { stale: number }, mode?: number) {
  await mkdir(folder, { recursive: true, mode });
  const lockfilePath = join(folder, "in-use");
  let first: number | undefined;
  for (let waitedMs = 0; waitedMs < 2 * options.stale; waitedMs += await sleep(POLL_MS, POLL_MS)) {
    try {
      return await lockfile.lock(folder, { ...options, lockfilePath, update: 1000 });
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "ELOCKED") throw error;
    }
    const touched = (await stat(lockfilePath).catch(() => undefined))?.mtimeMs;
    first ??= touched;
    if (touched && touched !== first) break;
  }
  throw new Error("another server or command is using it");
}
