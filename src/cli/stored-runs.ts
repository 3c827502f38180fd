/** What the commands that read run folders share. */
import { allOrMistakes } from "../input/errors.js";
import type { StoredRun } from "../stats/entries.js";
import { RunFolder } from "../store/run-folder.js";
import { printable, type Terminal } from "./terminal.js";

export const allowMixed = ["--allow-mixed", "accept runs with different packs, callers, judges or conditions"] as const;

export async function loadRun(path: string): Promise<StoredRun> {
  return { path, ...(await new RunFolder(path).load()) };
}

export function loadRuns(paths: readonly string[]): Promise<StoredRun[]> {
  return allOrMistakes(paths.map(loadRun));
}

export function printWarnings(terminal: Terminal, warnings: readonly string[]): void {
  if (warnings.length > 0) terminal.print();
  for (const warning of warnings) terminal.print(`warning: ${printable(warning)}`);
}
