/** One upload's way from files on disk to a run in the database. */
import { fork } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { readFile, stat } from "node:fs/promises";
import { constants, setPriority } from "node:os";
import { join } from "node:path";
import { cacheFolder } from "../../providers/speech/cache.js";
import type { ImportEntry } from "../../store/import-entry.js";
import { RunFolder } from "../../store/run-folder.js";
import type { RunRows } from "../../store/run-rows.js";
import type { Database } from "../../store/sql.js";
import { MAX_FILE_MB, storeWholeRun } from "../../store/whole-run.js";
import type { ImportNews, ImportOrder } from "./child.js";

const MAX_MESSAGES = 100;
const MAX_MESSAGE_LENGTH = 1000;

export class ImportJob {
  /** Always up to date. */
  readonly entry: ImportEntry;
  readonly #counts = { problems: 0, warnings: 0 };

  constructor(
    private readonly order: ImportOrder,
    totalBytes: number,
  ) {
    const { files } = order;
    this.entry = {
      ...{ id: randomBytes(8).toString("hex"), status: "waiting", startedAt: new Date().toISOString() },
      ...{ firstFile: files[0] ?? "", files: files.length, progress: { bytes: 0, totalBytes, calls: 0 } },
      ...{ run: null, failure: null, problems: [], warnings: [] },
    };
  }

  async carryOut(database: Database, signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    this.entry.status = "reading";
    await this.#read(signal);
    const folder = new RunFolder(this.order.out);
    if (!folder.exists) throw new Error("no call could be read");
    this.entry.run = await storeWholeRun(database, (rows) => this.#store(folder, rows, signal));
    this.entry.status = "finished";
  }

  /** Hearing a call takes whole seconds of CPU and much memory, which calls in progress must not feel. */
  async #read(signal: AbortSignal): Promise<void> {
    const child = fork(new URL("./child.js", import.meta.url), {
      env: { ...process.env, DIALBENCH_CACHE_DIR: cacheFolder() },
      execArgv: [],
      stdio: ["ignore", "ignore", "inherit", "ipc"],
    });
    if (child.pid) setPriority(child.pid, constants.priority.PRIORITY_LOW);
    let failure: string | undefined = "the process that read the files stopped; the machine may be out of memory";
    child.on("message", (news: ImportNews) => {
      if (news.type === "ended") failure = news.failure;
      else if (news.type !== "progress") this.#note(news.type, news.message);
      else Object.assign(this.entry.progress, { bytes: news.progress.bytes, calls: news.progress.added });
    });
    const kill = () => child.kill();
    signal.addEventListener("abort", kill);
    child.send(this.order);
    await once(child, "close").finally(() => signal.removeEventListener("abort", kill));
    signal.throwIfAborted();
    if (failure !== undefined) throw new Error(failure);
  }

  async #store(folder: RunFolder, rows: RunRows, signal: AbortSignal) {
    const { run, records } = await folder.load();
    const { progress } = this.entry;
    Object.assign(progress, { bytes: progress.totalBytes, calls: records.length });
    for (const record of records) {
      signal.throwIfAborted();
      // No two calls of a server share an id, and the same file may be uploaded again to be read in another way.
      const id = `${record.id}-${rows.id.slice(0, 8)}`;
      const recording = join(folder.callFolder(record.id), "audio.wav");
      const { size } = await stat(recording).catch(() => ({ size: 0 }));
      if (size > MAX_FILE_MB * 2 ** 20) {
        this.#note("warnings", `${record.source?.id ?? id}: its recording is over ${MAX_FILE_MB} MB, and was not kept`);
      } else if (size > 0) await rows.saveFile(id, "audio.wav", await readFile(recording));
      await rows.saveRecord({ ...record, id });
    }
    return { run, labels: [] };
  }

  #note(kind: "problems" | "warnings", message: string): void {
    const more = ++this.#counts[kind] - MAX_MESSAGES;
    if (more > 0) this.entry[kind][MAX_MESSAGES] = `and ${more} more`;
    else this.entry[kind].push(message.slice(0, MAX_MESSAGE_LENGTH));
  }
}
