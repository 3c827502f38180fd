import { isDeepStrictEqual } from "node:util";
import type { DatabaseState } from "../record/record.js";
import { groupBy } from "../stats/numbers.js";
import type { Seeded } from "./seeded-rows.js";
import type { Row, RowChange, TableView } from "./views.js";

const MAX_ROWS_SHOWN = 200;
/** A call's database is seeded within this time before the call is dialled. */
const SEEDED_WITHIN_MS = 300_000;
const TIMESTAMP = /^\d{4}-\d\d-\d\dT\d\d:/;

/** Each table as the call left it and, given the rows that it began with, how it changed. */
export function tableViews(final: DatabaseState, startedAt: string, seeded?: Seeded): TableView[] {
  const before = new Map(Object.entries(seeded?.tables ?? {}));
  return Object.entries(final).map(([name, rows]) => {
    const key = seeded?.keys.get(name) ?? [];
    const changes = seeded ? changesOf(before.get(name) ?? [], rows, key, Date.parse(startedAt) - seeded.clockMs) : [];
    return { name, key, count: rows.length, rows: rows.slice(0, MAX_ROWS_SHOWN), changes };
  });
}

/** Without a primary key a row is known only by its values, so an update reads as a deletion and an insertion. */
function changesOf(before: Row[], after: Row[], key: string[], clockLagMs: number): RowChange[] {
  const identity = (row: Row) =>
    JSON.stringify(key.length > 0 ? key.map((column) => row[column]) : Object.values(row).filter((v) => !isTime(v)));
  const unmatched = groupBy(before, identity);
  const changes = after.flatMap((row): RowChange[] => {
    const old = unmatched.get(identity(row))?.shift();
    if (!old) return [{ kind: "inserted", row }];
    const changed = Object.entries(old).filter(([column, value]) => !isSame(value, row[column], clockLagMs));
    return changed.length > 0 ? [{ kind: "updated", row, was: Object.fromEntries(changed) }] : [];
  });
  return [...changes, ...[...unmatched.values()].flat().map((row): RowChange => ({ kind: "deleted", row }))];
}

const isTime = (value: unknown): value is string => typeof value === "string" && TIMESTAMP.test(value);

/** A time that the seed took from the clock has moved with the clock, to just before the call. No tool did that. */
function isSame(before: unknown, after: unknown, clockLagMs: number): boolean {
  if (isDeepStrictEqual(before, after)) return true;
  if (!isTime(before) || !isTime(after)) return false;
  const earlyMs = clockLagMs - (Date.parse(after) - Date.parse(before));
  return earlyMs >= 0 && earlyMs < SEEDED_WITHIN_MS;
}
