/** What the commands that read run folders share. */
import { allOrMistakes } from "../input/errors.js";
import type { StoredRun } from "../stats/entries.js";
import { RunFolder } from "../store/run-folder.js";

export const allowMixed = ["--allow-mixed", "accept runs with different packs, callers, judges or conditions"] as const;

export async function loadRun(path: string): Promise<StoredRun> {
  return { path, ...(await new RunFolder(path).load()) };
}

export function loadRuns(paths: readonly string[]): Promise<StoredRun[]> {
  return allOrMistakes(paths.map(loadRun));
}
