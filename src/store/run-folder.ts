import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { access, constants, mkdir, readdir, readFile, rmdir } from "node:fs/promises";
import { join } from "node:path";
import pLimit from "p-limit";
import type { z } from "zod";
import { wavPieces } from "../../media/index.js";
import type { CallMedia } from "../call/medium.js";
import { HarnessError, InputError } from "../input/errors.js";
import { mistakeLine, parseInput } from "../input/issues.js";
import { fileError, throwFileError } from "../input/read-file.js";
import { writeWhole, writingTo } from "../input/write-file.js";
import { type CallRecord, callRecord, FORMAT_VERSION } from "../record/record.js";
import { type RunFile, runFile } from "../stats/run-file.js";
import { lockFolder } from "./lock.js";

/** A run as `run.json`, and `calls/<id>/record.json` with `audio.wav` for each call. */
export class RunFolder {
  /** A folder for a new run. Nothing is written yet, and one that holds a run already is refused. */
  static fresh(path?: string): RunFolder {
    const stamp = new Date().toISOString().slice(0, 19).replace(/:/g, "-");
    const folder = new RunFolder(path ?? join("dialbench-runs", `${stamp}-${randomBytes(2).toString("hex")}`));
    if (folder.exists)
      throw new InputError(`--out ${path}: already holds a run; name another folder, or finish it with run --resume`);
    return folder;
  }

  /** Keeps an earlier `run.json` from landing on a later one. */
  readonly #inTurn = pLimit(1);
  #lostLock = false;

  constructor(readonly path: string) {}

  /** Keeps other writers out until it is closed. A folder that was made only for the lock goes with it. */
  async lock(): Promise<{ close(): Promise<void> }> {
    const isNew = !existsSync(this.path);
    const onLost = () => (this.#lostLock = true);
    const unlock = await lockFolder(this.path, { staleMs: 5000, onLost }).catch(throwFileError(this.path));
    return {
      close: async () => {
        unlock();
        // Only an empty folder can be removed.
        if (isNew) await rmdir(this.path).catch(() => {});
      },
    };
  }

  get exists(): boolean {
    return existsSync(this.#runPath);
  }

  async create(): Promise<void> {
    const refuse = throwFileError(`--out ${this.path}`);
    await mkdir(join(this.path, "calls"), { recursive: true }).catch(refuse);
    await access(this.path, constants.W_OK).catch(refuse);
  }

  callFolder(id: string): string {
    return join(this.path, "calls", id);
  }

  saveRun(run: RunFile): Promise<void> {
    const text = jsonText(run);
    return this.#inTurn(() => this.#write(this.#runPath, text));
  }

  async saveMedia(id: string, { recording, capture }: CallMedia): Promise<void> {
    if (!recording) return;
    const { sent, received, sampleRateHz } = recording;
    await this.#write(join(this.callFolder(id), "audio.wav"), wavPieces([sent, received], sampleRateHz));
    if (capture) await this.#write(join(this.callFolder(id), "call.pcap"), capture);
  }

  saveRecord(record: CallRecord): Promise<void> {
    return this.#write(this.#recordPath(record.id), jsonText(record));
  }

  /** Each write is whole or absent, whenever the process dies. */
  async #write(path: string, data: string | Uint8Array | Iterable<Uint8Array>): Promise<void> {
    if (this.#lostLock)
      throw new HarnessError(`cannot write to ${this.path}: it was removed, made read-only or taken over`);
    await writingTo(this.path, () => writeWhole(path, data));
  }

  /**
   * The records are in the order in which their calls began. `keep` can leave out of each what is not needed, so
   * that a large folder need not fit in memory whole.
   */
  async load(keep = (record: CallRecord) => record): Promise<{ run: RunFile; records: CallRecord[] }> {
    if (!this.exists) throw new InputError(`${this.path}: is not a run folder: it has no run.json`);
    const run = await readJson(this.#runPath, runFile);
    const calls = join(this.path, "calls");
    const records: CallRecord[] = [];
    for (const id of existsSync(calls) ? await readdir(calls) : []) {
      if (!existsSync(this.#recordPath(id))) continue;
      const record = await readJson(this.#recordPath(id), callRecord);
      if (record.id !== id) throw new InputError(`${this.#recordPath(id)}: id: is not the name of its folder`);
      records.push(keep(record));
    }
    return { run, records: records.sort((a, b) => a.startedAt.localeCompare(b.startedAt)) };
  }

  get #runPath(): string {
    return join(this.path, "run.json");
  }

  #recordPath(id: string): string {
    return join(this.callFolder(id), "record.json");
  }
}

export const jsonText = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

export async function readJson<Schema extends z.ZodType>(path: string, schema: Schema): Promise<z.infer<Schema>> {
  return parseStored(path, await readFile(path).catch(throwFileError(path)), schema);
}

/** Reads the bytes of a `run.json` or a `record.json`. `path` is for messages. */
export function parseStored<Schema extends z.ZodType>(path: string, bytes: Uint8Array, schema: Schema) {
  let value: { formatVersion?: number } | null;
  try {
    value = JSON.parse(new TextDecoder().decode(bytes));
  } catch (error) {
    throw fileError(path, error);
  }
  if ((value?.formatVersion ?? 0) > FORMAT_VERSION) {
    throw new InputError(`${path}: has format ${value?.formatVersion}, which needs a newer dialbench`);
  }
  return parseInput(schema, value, (mistake) => `${path}: ${mistakeLine(mistake)}`);
}
