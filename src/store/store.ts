import type { CallMedia } from "../call/place-call.js";
import type { CallRecord } from "../record/record.js";
import type { RunFile } from "../stats/run-file.js";

/** Where one run is kept. Each write is whole or absent, whenever the process dies. */
export interface RunStore {
  saveRun(run: RunFile): Promise<void>;
  saveMedia(id: string, media: CallMedia): Promise<void>;
  saveRecord(record: CallRecord): Promise<void>;
  /** The records are in the order in which their calls began. */
  load(): Promise<{ run: RunFile; records: CallRecord[] }>;
}
