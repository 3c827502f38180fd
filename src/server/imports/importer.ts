/** The uploads that this server holds. It reads one at a time, and keeps the database told of each. */
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";
import type { Cluster } from "../../cluster/queue.js";
import { messageOf } from "../../input/errors.js";
import { RequestError } from "../../input/request-error.js";
import type { ImportEntry } from "../../store/import-entry.js";
import { addImport, SERVER_STOPPED, saveImport } from "../../store/import-rows.js";
import type { ImportOrder } from "./child.js";
import { ImportJob } from "./job.js";

/** With the limit on an upload's size, this bounds the disk that they take. */
const MAX_HELD = 4;
const SAVE_EVERY_MS = 1000;
const FINAL_SAVE_TRIES = 60;

type Receive = (folder: string) => Promise<Pick<ImportOrder, "files" | "flags"> & { bytes: number }>;

export class Importer {
  readonly #inTurn = pLimit(1);
  readonly #closing = new AbortController();
  readonly #work = new Set<Promise<void>>();
  #held = 0;

  constructor(private readonly cluster: Pick<Cluster, "database" | "log">) {}

  /** Resolves once `receive` has put the files in the folder that it is given. They are read afterwards. */
  async add(receive: Receive): Promise<ImportEntry> {
    if (this.#held === MAX_HELD) {
      throw new RequestError(429, `the server is busy with ${MAX_HELD} imports; try again when one has ended`);
    }
    this.#held++;
    let scratch: string | undefined;
    const release = async () => {
      this.#held--;
      if (scratch) await rm(scratch, { recursive: true, force: true, maxRetries: 3 });
    };
    try {
      scratch = await mkdtemp(join(tmpdir(), "dialbench-upload-"));
      const folders = { scratch, uploads: join(scratch, "files"), out: join(scratch, "run") };
      const { bytes, ...order } = await receive(folders.uploads);
      const job = new ImportJob({ ...folders, ...order }, bytes);
      await addImport(this.cluster.database, job.entry);
      const work = this.#supervise(job, release)
        .catch((error: unknown) => this.cluster.log.error({ cause: messageOf(error) }, "an import was not cleared up"))
        .finally(() => this.#work.delete(work));
      this.#work.add(work);
      return job.entry;
    } catch (error) {
      await release();
      throw error;
    }
  }

  /** An import can take hours, so a server that stops does not wait for it. */
  async close(): Promise<void> {
    this.#closing.abort(new Error(SERVER_STOPPED));
    await Promise.all(this.#work);
  }

  async #supervise(job: ImportJob, release: () => Promise<void>): Promise<void> {
    const { database, log } = this.cluster;
    const { entry } = job;
    const deleted = new AbortController();
    const signal = AbortSignal.any([deleted.signal, this.#closing.signal]);
    const oneAtATime = pLimit(1);
    /** Gives false while the database is away. */
    const save = () =>
      oneAtATime(async () => {
        if (!(await saveImport(database, entry))) deleted.abort(new Error("it was cancelled"));
        return true;
      }).catch(() => false);
    const saving = setInterval(() => oneAtATime.activeCount === 0 && save(), SAVE_EVERY_MS);
    try {
      await new Promise((resolve, reject) => {
        // One that has not begun gives up its files without waiting for its turn.
        signal.addEventListener("abort", () => entry.status === "waiting" && reject(signal.reason));
        this.#inTurn(() => job.carryOut(database, signal)).then(resolve, reject);
      });
    } catch (error) {
      Object.assign(entry, { status: "failed", failure: messageOf(error) });
    }
    clearInterval(saving);
    await release();
    for (let tried = 1; !(await save()) && !signal.aborted && tried < FINAL_SAVE_TRIES; tried++) {
      await sleep(SAVE_EVERY_MS);
    }
    const { id, run, failure, progress } = entry;
    log[failure ? "warn" : "info"]({ import: id, run, calls: progress.calls, failure }, "an import ended");
  }
}
