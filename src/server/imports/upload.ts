/** Takes a form of files and fields, and writes the files to disk as they arrive. */
import { createWriteStream } from "node:fs";
import { mkdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import type { FastifyRequest } from "fastify";
import { InputError, messageOf } from "../../input/errors.js";
import { RequestError } from "../../input/request-error.js";

export const MAX_FILES = 1000;
const MAX_FIELDS = 100;
const MAX_FIELD_BYTES = 1000;
const MAX_NAME_BYTES = 255;
/** Room for the headers of a form's parts, which its length counts too. */
const FORM_BYTES = 2 ** 20;

export interface Upload {
  /** Paths within the folder, in the order sent. */
  files: string[];
  bytes: number;
  /** A field that was sent several times is a list, and an empty one is left out. */
  fields: Record<string, unknown>;
}

export async function receiveUpload(request: FastifyRequest, folder: string, maxMb: number): Promise<Upload> {
  const maxBytes = maxMb * 2 ** 20;
  const tooLarge = new RequestError(413, `the files are over ${maxMb} MB, which is this server's --max-upload-mb`);
  if (!request.isMultipart()) throw new RequestError(415, "send the files as multipart/form-data, as curl -F does");
  if (Number(request.headers["content-length"]) > maxBytes + FORM_BYTES) throw tooLarge;

  const upload: Upload = { files: [], bytes: 0, fields: {} };
  const namesakes = new Map<string, number>();
  async function* counted(chunks: AsyncIterable<Buffer>) {
    for await (const chunk of chunks) {
      upload.bytes += chunk.length;
      if (upload.bytes > maxBytes) throw tooLarge;
      yield chunk;
    }
  }
  const limits = { fileSize: Infinity, parts: Infinity, fields: MAX_FIELDS, fieldSize: MAX_FIELD_BYTES };
  try {
    for await (const part of request.parts({ limits })) {
      if (part.type === "field") {
        if (part.valueTruncated) throw new InputError(`${part.fieldname}: is over ${MAX_FIELD_BYTES} bytes`);
        const earlier = upload.fields[part.fieldname];
        if (part.value !== "") upload.fields[part.fieldname] = earlier ? [earlier, part.value].flat() : part.value;
        continue;
      }
      if (upload.files.length === MAX_FILES) throw new RequestError(413, `an upload holds at most ${MAX_FILES} files`);
      const path = pathFor(part.filename, namesakes);
      upload.files.push(path);
      await mkdir(dirname(join(folder, path)), { recursive: true });
      await pipeline(part.file, counted, createWriteStream(join(folder, path)));
    }
  } catch (error) {
    throw refusalFor(error);
  }
  if (upload.files.length === 0) throw new InputError("the form holds no file; with curl, write -F file=@monday.pcap");
  return upload;
}

/** The form's reader has dropped any folders from the name. A second file of one name goes in a folder of its own. */
function pathFor(name: string | undefined, namesakes: Map<string, number>): string {
  if (!name || /[\p{Cc}/\\]/u.test(name) || Buffer.byteLength(name) > MAX_NAME_BYTES) {
    throw new InputError(`a file needs a name of at most ${MAX_NAME_BYTES} bytes, with no control characters`);
  }
  // Some disks take two spellings for one name.
  const key = name.normalize().toLowerCase();
  const count = (namesakes.get(key) ?? 0) + 1;
  namesakes.set(key, count);
  return count === 1 ? name : join(`copy ${count}`, name);
}

function refusalFor(error: unknown): unknown {
  const { code, syscall } = error as NodeJS.ErrnoException;
  if (code === "ENOSPC") return new RequestError(507, "the server's temporary folder has no room for the files");
  if (syscall || error instanceof InputError || error instanceof RequestError) return error;
  return new InputError(`the body is not a whole form: ${messageOf(error)}`);
}
