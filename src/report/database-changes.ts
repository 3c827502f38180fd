import { isDeepStrictEqual } from "node:util";
import { type ToolDefinition, toolsWritingTo } from "../input/tool-definition.js";
import type { CallEvent, DatabaseState } from "../record/record.js";
import { failureOf } from "../record/tool-failure.js";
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

/** Gives each change the tool calls that write to its table or, if some of those name its row, only them. */
export function withAuthors(table: TableView, events: CallEvent[], tools: ToolDefinition[]): TableView {
  if (table.changes.length === 0) return table;
  const names = toolsWritingTo([table.name], tools);
  const writers = events.flatMap((event, index) =>
    event.type === "tool" && names.includes(event.name) && failureOf(event) === undefined
      ? { index, values: new Set(leavesOf([event.arguments, event.result])) }
      : [],
  );
  const changes = table.changes.map((change) => {
    const naming = (cells: unknown[]) => writers.filter(({ values }) => cells.some((cell) => values.has(String(cell))));
    const byKey = naming(table.key.map((column) => change.row[column]));
    const authors = [byKey, naming(Object.values(change.row)), writers].find(({ length }) => length > 0) ?? [];
    return { ...change, by: authors.map(({ index }) => index) };
  });
  return { ...table, changes };
}

const leavesOf = (value: unknown): string[] =>
  typeof value === "object" ? Object.values(value ?? {}).flatMap(leavesOf) : [String(value)];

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
