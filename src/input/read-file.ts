/** Reads the files that users name, with errors that say which file and why. */
import { readFile, stat } from "node:fs/promises";
import { constants } from "node:os";
import { getSystemErrorMap } from "node:util";
import { decodeWav, durationMs, type Pcm } from "../../media/index.js";
import { InputError, messageOf } from "./errors.js";

const MEGABYTE = 2 ** 20;
const MAX_TEXT_BYTES = 2 * MEGABYTE;
const MAX_WAV_BYTES = 128 * MEGABYTE;
export const MAX_WAV_MS = 600_000;
/** 54 dB below full scale. */
const AUDIBLE_SAMPLE = 64;

export function fileError(path: string, error: unknown): InputError {
  const { errno = 0 } = error as NodeJS.ErrnoException;
  // Node has no words for a quota.
  const description = errno === -constants.errno.EDQUOT ? "disk quota exceeded" : getSystemErrorMap().get(errno)?.[1];
  return new InputError(`${path}: ${description ?? messageOf(error)}`);
}

/** For `catch`: throws the error again in words that name the file. */
export const throwFileError = (path: string) => (error: unknown) => {
  throw fileError(path, error);
};

export async function readBytes(path: string, limit: number, shownAs = path): Promise<Buffer> {
  try {
    const file = await stat(path);
    if (!file.isFile()) throw new Error("is not a file");
    if (file.size > limit) throw new Error(`is larger than the limit of ${limit / MEGABYTE} MB`);
    return await readFile(path);
  } catch (error) {
    throw fileError(shownAs, error);
  }
}

/** `shownAs` is what an error calls the file, such as its path after the option that named it. */
export async function readText(path: string, shownAs = path, maxBytes = MAX_TEXT_BYTES): Promise<string> {
  const bytes = await readBytes(path, maxBytes, shownAs);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new InputError(`${shownAs}: is not UTF-8 text; save it as UTF-8`);
  }
}

export async function readWav(path: string, shownAs = path): Promise<Pcm> {
  const bytes = await readBytes(path, MAX_WAV_BYTES, shownAs);
  try {
    const audio = decodeWav(bytes);
    if (durationMs(audio) > MAX_WAV_MS) throw new Error(`is longer than the limit of ${MAX_WAV_MS / 60_000} minutes`);
    return audio;
  } catch (error) {
    throw fileError(shownAs, error);
  }
}

/** A warning about a WAV file in which nothing can be heard. */
export function silenceWarning(name: string, { samples }: Pcm): string | undefined {
  const isSilent = samples.every((sample) => Math.abs(sample - (samples[0] ?? 0)) < AUDIBLE_SAMPLE);
  return isSilent ? `${name} is silent, or nearly so` : undefined;
}
