/** The kinds of file that calls are imported from. */
import { stat } from "node:fs/promises";
import { extname } from "node:path";
import pLimit from "p-limit";
import { InputError } from "../input/errors.js";
import { fileError } from "../input/read-file.js";
import { callsInCapture } from "./capture/capture-file.js";
import { chatsIn } from "./chat-file.js";
import { isPending, type Reader, type ReadOptions } from "./reader.js";
import { callInRecording } from "./sound/recording-file.js";
import { vendorFileCalls } from "./vendor-file.js";

const FILES_AT_ONCE = 16;

const KINDS: { name: string; extensions: string[]; read: Reader }[] = [
  { name: "packet captures", extensions: [".pcap", ".pcapng", ".cap"], read: callsInCapture },
  { name: "two-channel recordings", extensions: [".wav", ".mp3"], read: callInRecording },
  { name: "chat transcripts", extensions: [".jsonl", ".ndjson"], read: chatsIn },
  { name: "Vapi's, Retell's or ElevenLabs' calls", extensions: [".json"], read: vendorFileCalls },
];

export const FILE_EXTENSIONS = KINDS.flatMap(({ extensions }) => extensions);
/** For help and for errors. */
export const FILE_KINDS = KINDS.map(({ name, extensions }) => `${name} (${extensions.join(", ")})`).join(", ");

export interface FilesOptions extends Omit<ReadOptions, "onBytes"> {
  onProgress(progress: { file: string; bytes: number; totalBytes: number }): void;
}

/** Every error and warning names its file. */
export async function* callsIn(files: readonly string[], options: FilesOptions): ReturnType<Reader> {
  const sizes = await pLimit(FILES_AT_ONCE).map(files, (file) =>
    stat(file).then(
      ({ size }) => size,
      () => 0,
    ),
  );
  const totalBytes = sizes.reduce((sum, size) => sum + size, 0);
  let bytesBefore = 0;
  for (const [index, file] of files.entries()) {
    const onBytes = (bytes: number) => options.onProgress({ file, bytes: bytesBefore + bytes, totalBytes });
    onBytes(0);
    yield* callsInFile(file, { ...options, onBytes, onWarning: (warning) => options.onWarning(`${file}: ${warning}`) });
    bytesBefore += sizes[index] ?? 0;
  }
}

async function* callsInFile(file: string, options: ReadOptions): ReturnType<Reader> {
  const read = KINDS.find(({ extensions }) => extensions.includes(extname(file).toLowerCase()))?.read;
  let isEmpty = true;
  try {
    if (!read) throw new InputError(`is of no kind that import reads: ${FILE_KINDS}`);
    for await (const found of read(file, options)) {
      isEmpty = false;
      yield found instanceof InputError || !isPending(found)
        ? found
        : {
            ...found,
            hear: (transcribe) => found.hear(transcribe).catch((error) => Promise.reject(faultOf(file, error))),
          };
    }
    if (isEmpty && !options.signal?.aborted) yield new InputError(`${file}: holds no call`);
  } catch (error) {
    yield faultOf(file, error);
  }
}

/** Throws again what is no fault of the file's. */
function faultOf(file: string, error: unknown): InputError {
  if (error instanceof InputError && error.message.startsWith(`${file}: `)) return error;
  if (error instanceof InputError || (error as NodeJS.ErrnoException).syscall) return fileError(file, error);
  throw error;
}
