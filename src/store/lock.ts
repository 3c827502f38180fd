/** A lock on a folder. proper-lockfile works the same way, but puts signal handlers into any program that imports it. */
import { rmSync, statSync, utimesSync } from "node:fs";
import { mkdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

const POLL_MS = 200;
const TOUCH_MS = 1000;

interface LockOptions {
  /** A lock that nobody has touched for this long was left by a process that was killed. */
  staleMs: number;
  /** Called if another took the lock while this process stood still. */
  onLost(): void;
  mode?: number;
}

const touchedAt = (path: string) => statSync(path, { throwIfNoEntry: false })?.mtimeMs;

/** Resolves with the function that unlocks the folder. A live holder is known by touching its lock every second. */
export async function lockFolder(folder: string, { staleMs, onLost, mode }: LockOptions): Promise<() => void> {
  await mkdir(folder, { recursive: true, mode });
  const path = join(folder, "in-use");
  const firstSeen = touchedAt(path);
  for (let waitedMs = 0; !(await create(path)); waitedMs += await sleep(POLL_MS, POLL_MS)) {
    const touched = touchedAt(path);
    if (touched === undefined) continue;
    if (touched !== firstSeen) throw new Error("another server or command is using it");
    if (Math.max(waitedMs, Date.now() - touched) > staleMs) await rm(path, { recursive: true, force: true });
  }
  return keepTouching(path, onLost);
}

function create(path: string): Promise<boolean> {
  return mkdir(path).then(
    () => true,
    (error: NodeJS.ErrnoException) => (error.code === "EEXIST" ? false : Promise.reject(error)),
  );
}

function keepTouching(path: string, onLost: () => void): () => void {
  let touched = touchedAt(path);
  const unlock = () => {
    clearInterval(timer);
    process.off("exit", unlock);
    if (touchedAt(path) === touched) rmSync(path, { recursive: true, force: true });
  };
  const timer = setInterval(() => {
    try {
      if (touchedAt(path) !== touched) throw new Error("the lock is another's");
      utimesSync(path, new Date(), new Date());
      touched = touchedAt(path);
    } catch {
      clearInterval(timer);
      onLost();
    }
  }, TOUCH_MS).unref();
  process.on("exit", unlock);
  return unlock;
}
