/** Stores a run that was made elsewhere: all of it, or none. */
import { attemptsOf } from "../stats/attempts.js";
import type { Label } from "../stats/labels.js";
import type { RunFile } from "../stats/run-file.js";
import { saveLabel } from "./label-rows.js";
import { RunRows } from "./run-rows.js";
import type { Database } from "./sql.js";

/** An hour of wideband stereo. */
export const MAX_FILE_MB = 230;

/** Nobody sees the run until `storeCalls` has resolved. Gives its id. */
export async function storeWholeRun(
  database: Database,
  storeCalls: (rows: RunRows) => Promise<{ run: RunFile; labels: Label[] }>,
): Promise<string> {
  const rows = await RunRows.create(database);
  try {
    const { run, labels } = await storeCalls(rows);
    const { first } = attemptsOf((await rows.recordsSince(0)).records);
    await database.transaction(async (sql) => {
      for (const label of labels) await saveLabel(sql, rows.id, label);
      await sql.query("update dialbench.calls set result_of = array_position($2::text[], id) - 1 where run = $1", [
        rows.id,
        first.map(({ id }) => id),
      ]);
      await new RunRows(sql, rows.id).saveRun(run);
      await sql.query(
        `update dialbench.runs set ended_at = now(), planned = $2, status = replace(status, 'running', 'interrupted')
          where id = $1`,
        [rows.id, first.length],
      );
    });
    return rows.id;
  } catch (error) {
    await database.query("delete from dialbench.runs where id = $1", [rows.id]);
    throw error;
  }
}
