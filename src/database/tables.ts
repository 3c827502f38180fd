/** Whole tables in and out of the current schema: seeds given as rows, snapshots, and restoring them. */

import { quoteName } from "../input/sql-text.js";
import type { DatabaseState } from "../record/record.js";
import { SqlError, type SqlPlace, type SqlSource } from "./sql-error.js";
import { checkConstraints, type Row, type Transaction } from "./transaction.js";

interface Column {
  name: string;
  type: string;
  generated: boolean;
  collatable: boolean;
  /** Its place in the primary key. */
  key: number | null;
  sequence: string | null;
}

interface Table {
  name: string;
  partitioned: boolean;
  columns: Column[];
}

const OUR_SCHEMA = "(select oid from pg_namespace where nspname = current_schema())";

const TABLES = `select c.relname::text as name, c.relkind = 'p' as partitioned, (
    select coalesce(json_agg(json_build_object(
      'name', a.attname, 'type', format_type(a.atttypid, a.atttypmod), 'generated', a.attgenerated <> '',
      'collatable', a.attcollation <> 0, 'key', array_position(k.conkey, a.attnum),
      'sequence', pg_get_serial_sequence(c.oid::regclass::text, a.attname)) order by a.attnum), '[]')
    from pg_attribute a where a.attrelid = c.oid and a.attnum > 0 and not a.attisdropped) as columns
  from pg_class c left join pg_constraint k on k.conrelid = c.oid and k.contype = 'p'
  where c.relnamespace = ${OUR_SCHEMA} and c.relkind in ('r', 'p') and not c.relispartition order by c.oid`;

const TRIGGERS = `select c.relname::text as "table", t.tgname::text as name
  from pg_trigger t join pg_class c on c.oid = t.tgrelid
  where c.relnamespace = ${OUR_SCHEMA} and not t.tgisinternal and t.tgenabled <> 'D'`;

const MATERIALIZED_VIEWS = `select relname::text as name from pg_class
  where relnamespace = ${OUR_SCHEMA} and relkind = 'm' order by oid`;

export const listTables = (transaction: Transaction): Promise<Table[]> => transaction.own<Table>(TABLES);

/** Rows come in primary-key order, compared byte by byte so that the server's locale plays no part. */
export async function readTables(transaction: Transaction): Promise<DatabaseState> {
  const state: [string, Row[]][] = [];
  for (const { name, partitioned, columns } of await listTables(transaction)) {
    const keys = columns
      .filter(({ key }) => key !== null)
      .sort((a, b) => Number(a.key) - Number(b.key))
      .map((column) => quoteName(column.name) + (column.collatable ? ' collate "C"' : ""));
    const from = `${partitioned ? "" : "only "}${quoteName(name)}`;
    state.push([name, await transaction.own(`select * from ${from} order by ${keys.join() || "tableoid, ctid"}`)]);
  }
  return Object.fromEntries(state);
}

/** Adds rows in the order given, with defaults and triggers as for any INSERT. */
export async function insertRows(transaction: Transaction, seed: DatabaseState, source: SqlSource): Promise<void> {
  const tables = await listTables(transaction);
  for (const [name, rows] of Object.entries(seed)) {
    const table = named(tables, name, "table", { source, path: [name] });
    for (const [index, row] of rows.entries()) {
      const columns = Object.keys(row).map((column) =>
        named(table.columns, column, `column of ${name}`, { source, path: [name, index, column] }),
      );
      await transaction.run(insertion(table, columns, 1), [JSON.stringify([row])], { source, path: [name, index] });
      await advanceSequences(transaction, table, columns);
    }
  }
}

/** Makes the tables hold `state` and nothing else. */
export async function replaceRows(transaction: Transaction, state: DatabaseState): Promise<void> {
  const source = { kind: "snapshot" } as const;
  const tables = await listTables(transaction);
  const filled = Object.entries(state).map(([name, rows]) => ({
    table: named(tables, name, "table", { source, path: [name] }),
    rows,
  }));
  if (tables.length === 0) return;

  const triggers = await transaction.own<{ table: string; name: string }>(TRIGGERS);
  const switchTriggers = async (action: "enable" | "disable") => {
    for (const { table, name } of triggers) {
      await transaction.own(`alter table ${quoteName(table)} ${action} trigger ${quoteName(name)}`);
    }
  };
  await switchTriggers("disable");
  await transaction.own(`truncate ${tables.map(({ name }) => quoteName(name)).join()}`);
  // Foreign keys are checked when a statement ends, so one statement for all tables needs no order.
  const insertions = filled.map(({ table }, index) => {
    const stored = table.columns.filter(({ generated }) => !generated);
    return `insertion_${index} as (${insertion(table, stored, index + 1)})`;
  });
  const values = filled.map(({ rows }) => JSON.stringify(rows));
  if (filled.length > 0) await transaction.run(`with ${insertions.join()} select`, values, { source });
  await checkConstraints(transaction, { source });
  await switchTriggers("enable");

  for (const table of tables) await advanceSequences(transaction, table, table.columns);
  for (const { name } of await transaction.own<{ name: string }>(MATERIALIZED_VIEWS)) {
    await transaction.run(`refresh materialized view ${quoteName(name)}`, [], { source });
  }
}

function named<Item extends { name: string }>(items: Item[], name: string, what: string, place: SqlPlace): Item {
  const item = items.find((candidate) => candidate.name === name);
  if (item) return item;
  throw new SqlError(`"${name}" is not a ${what}; the schema has: ${items.map((each) => each.name).join(", ")}`, place);
}

/** Inserts a JSON list of rows. PostgreSQL reads each value by its column's type: 4821 as text, "0189" as a number. */
function insertion(table: Table, columns: Column[], parameter: number): string {
  const into = `insert into ${quoteName(table.name)}`;
  if (columns.length === 0) return `${into} select from json_array_elements($${parameter})`;
  const names = columns.map(({ name }) => quoteName(name)).join();
  const typed = columns.map(({ name, type }) => `${quoteName(name)} ${type}`).join();
  return `${into} (${names}) overriding system value select * from json_to_recordset($${parameter}) as given(${typed})`;
}

/** Moves sequences past ids that were given outright, which the next INSERT would otherwise collide with. */
async function advanceSequences(transaction: Transaction, table: Table, columns: Column[]): Promise<void> {
  for (const { name, sequence, collatable } of columns) {
    if (sequence === null || collatable) continue;
    const highest = `max(${quoteName(name)})::bigint`;
    await transaction.own(
      `select setval($1, ${highest}) from ${quoteName(table.name)}
        having ${highest} >= (select last_value from ${sequence})`,
      [sequence],
    );
  }
}
