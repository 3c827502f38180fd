/** Writes files whole, with errors that say which folder and why. */
import { randomUUID } from "node:crypto";
import { mkdir, rename, rm, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { HarnessError } from "./errors.js";
import { fileError } from "./read-file.js";

/** Runs `work`, and names the folder and the cause if the system refuses it something. */
export function writingTo<Result>(folder: string, work: () => Promise<Result>): Promise<Result> {
  return work().catch((error: NodeJS.ErrnoException) => {
    throw error?.syscall ? new HarnessError(`cannot write to ${fileError(folder, error).message}`) : error;
  });
}

/**
 * The file appears whole or not at all, however many processes write it at once.
 * write-file-atomic would not do: it takes the short write of a full disk for a whole one.
 */
export async function writeWhole(path: string, data: string | Uint8Array | AsyncIterable<Uint8Array>): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  const partial = `${path}.${randomUUID()}.part`;
  try {
    await writeFile(partial, data, { flush: true });
    await rename(partial, path);
  } finally {
    await rm(partial, { force: true });
  }
}
