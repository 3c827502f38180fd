/** Writes files whole, with errors that say which folder and why. */
import { randomUUID } from "node:crypto";
import { mkdir, open, rename, rm, writeFile } from "node:fs/promises";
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
export async function writeWhole(
  path: string,
  data: string | Uint8Array | Iterable<Uint8Array> | AsyncIterable<Uint8Array>,
  flush = true,
): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  const partial = `${path}.${randomUUID()}.part`;
  try {
    await writeFile(partial, data, { flush });
    await rename(partial, path);
  } finally {
    await rm(partial, { force: true });
  }
}

/** Adds all of the text or none of it. One append to a file must end before the next begins. */
export function appendWhole(path: string, text: string): Promise<void> {
  return writingTo(dirname(path), async () => {
    const file = await open(path, "a");
    const { size } = await file.stat();
    await file
      .appendFile(text)
      .catch((error: unknown) => file.truncate(size).then(() => Promise.reject(error)))
      .finally(() => file.close());
  });
}
