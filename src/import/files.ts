/** The kinds of file that calls are imported from. */
import { extname } from "node:path";
import { InputError } from "../input/errors.js";
import { fileError } from "../input/read-file.js";
import type { CallRecord } from "../record/record.js";
import { chatsIn } from "./chat-file.js";

/** Gives each call of a file in turn. A part that cannot be read is given as an error, and reading goes on. */
type Reader = (file: string) => AsyncGenerator<CallRecord | InputError>;

const READERS: Record<string, Reader> = { ".jsonl": chatsIn, ".ndjson": chatsIn };

export async function* callsIn(files: readonly string[]): ReturnType<Reader> {
  for (const file of files) {
    const read = READERS[extname(file).toLowerCase()];
    if (!read) {
      yield new InputError(`${file}: is not a .jsonl file; import reads chat transcripts, one on each line`);
      continue;
    }
    let isEmpty = true;
    try {
      for await (const found of read(file)) {
        isEmpty = false;
        yield found;
      }
      if (isEmpty) yield new InputError(`${file}: holds no call`);
    } catch (error) {
      if (!(error as NodeJS.ErrnoException).syscall) throw error;
      yield fileError(file, error);
    }
  }
}
