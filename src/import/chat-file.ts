/** A `.jsonl` file with one chat transcript, or one call of a vendor's, on each line. */

import { InputError, messageOf } from "../input/errors.js";
import type { CallRecord } from "../record/record.js";
import { recordOfChat } from "./chat.js";
import { type Line, linesIn } from "./lines.js";
import type { ReadOptions } from "./reader.js";
import { vendorCallsIn } from "./vendor-file.js";

const MAX_LINE_MB = 16;

export async function* chatsIn(
  file: string,
  options?: Pick<ReadOptions, "onBytes">,
): AsyncGenerator<CallRecord | InputError> {
  for await (const line of linesIn(file, MAX_LINE_MB * 2 ** 20)) {
    options?.onBytes(line.end);
    try {
      const text = textOf(line).trim();
      if (!text) continue;
      const json = jsonIn(text);
      yield* vendorCallsIn(json, file, `${file}:${line.number}`) ?? [recordOfChat(json, { file, line: line.number })];
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      yield new InputError(`${file}:${line.number}: ${error.message}`);
    }
  }
}

function textOf({ bytes }: Line): string {
  if (!bytes) throw new InputError(`is longer than the limit of ${MAX_LINE_MB} MB for a line`);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes).normalize();
  } catch {
    throw new InputError("is not UTF-8 text; save the file as UTF-8");
  }
}

function jsonIn(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new InputError(`is not one whole JSON object: ${messageOf(error)}`);
  }
}
