/** Does what `dialbench import` does, in a process of its own, and tells the server how it goes. */
import { rmSync } from "node:fs";
import { MAX_CALLS } from "../../cluster/run-request.js";
import { messageOf } from "../../input/errors.js";
import { type ImportProgress, importFiles } from "../../run/import.js";
import { type ImportFlags, importSettings } from "../../run/options/import.js";
import { withServices } from "../../run/services.js";
import { RunFolder } from "../../store/run-folder.js";

/** The server holds a run's records in memory to draw its page. */
const MAX_RECORDS_MB = 250;
const PROGRESS_EVERY_MS = 200;

export interface ImportOrder {
  /** Holds the other two folders, and goes when the import has ended. */
  scratch: string;
  /** Where `files` are. */
  uploads: string;
  out: string;
  files: string[];
  flags: ImportFlags;
}

export type ImportNews =
  | { type: "progress"; progress: ImportProgress }
  | { type: "problems" | "warnings"; message: string }
  | { type: "ended"; failure: string | undefined };

const tell = (news: ImportNews) => new Promise((sent) => process.send?.(news, sent));

async function carryOut({ uploads, out, files, flags }: ImportOrder): Promise<void> {
  const settings = await importSettings(flags);
  // From here on, records and messages name each file as its sender did.
  process.chdir(uploads);
  const full = new AbortController();
  const stored = { calls: 0, bytes: 0 };
  let toldAtMs = 0;
  await withServices((services) =>
    importFiles(files, settings, {
      store: new RunFolder(out),
      databases: services.databases,
      speech: (options) => services.speech(options),
      signal: full.signal,
      onProblem: (message) => tell({ type: "problems", message }),
      onWarning: (message) => tell({ type: "warnings", message }),
      onProgress(progress) {
        if (Date.now() < toldAtMs + PROGRESS_EVERY_MS) return;
        toldAtMs = Date.now();
        tell({ type: "progress", progress });
      },
      onRecord(record) {
        stored.bytes += JSON.stringify(record).length;
        if (++stored.calls <= MAX_CALLS && stored.bytes <= MAX_RECORDS_MB * 2 ** 20) return;
        const limit = `${MAX_CALLS} calls and ${MAX_RECORDS_MB} MB of records`;
        full.abort(new Error(`a run holds at most ${limit}; upload the calls in parts`));
      },
    }),
  );
  full.signal.throwIfAborted();
}

process.once("message", async (order: ImportOrder) => {
  // A server that was killed cannot clear up.
  process.once("disconnect", () => {
    rmSync(order.scratch, { recursive: true, force: true, maxRetries: 3 });
    process.exit(1);
  });
  const failure = await carryOut(order).catch(messageOf);
  await tell({ type: "ended", failure: failure ?? undefined });
  process.exit(0);
});
