/** What the exports share. */

import type { CallRecord } from "../../record/record.js";
import type { CallRow, RunView } from "../views.js";

/** One agent's calls in one run. `view.calls` has a row for each record, in the same order. */
export interface ExportedRun {
  view: RunView;
  records: readonly CallRecord[];
}

export interface ExportedCall extends CallRow {
  record: CallRecord;
  group: string | undefined;
}

export function callsOf({ view, records }: ExportedRun): ExportedCall[] {
  const groups = new Map<string | undefined, string | undefined>(view.scenarios.map(({ id, group }) => [id, group]));
  return view.calls.flatMap((row, index) => {
    const record = records[index];
    return record ? { ...row, record, group: groups.get(row.scenario) } : [];
  });
}
