/** Imports in the server's database, so that any server can tell of one or stop it. */
import { RequestError } from "../input/request-error.js";
import type { ImportEntry } from "./import-entry.js";
import type { Sql } from "./sql.js";

export const SERVER_STOPPED = "the server stopped before the files were read; upload them again";
const LISTED = 20;

/** The server that works on an import saves it every second, so a long silence means that it was killed. */
const SELECT = "select entry, seen_at < now() - interval '2 minutes' as silent from dialbench.imports";

async function select(sql: Sql, conditions: string, values: unknown[]): Promise<ImportEntry[]> {
  const rows = await sql.query<{ entry: string; silent: boolean }>(`${SELECT} ${conditions}`, values);
  return rows.map(({ entry: text, silent }) => {
    const entry: ImportEntry = JSON.parse(text);
    const lost = silent && (entry.status === "waiting" || entry.status === "reading");
    return lost ? { ...entry, status: "failed", failure: SERVER_STOPPED } : entry;
  });
}

export const listImports = (sql: Sql) => select(sql, "order by created_at desc limit $1", [LISTED]);

export async function findImport(sql: Sql, id: string): Promise<ImportEntry> {
  const [entry] = await select(sql, "where id = $1", [id]);
  if (!entry) throw new RequestError(404, "no import has this id");
  return entry;
}

export async function addImport(sql: Sql, entry: ImportEntry): Promise<void> {
  await sql.query("insert into dialbench.imports (id, entry) values ($1, $2)", [entry.id, JSON.stringify(entry)]);
}

/** Gives false if the import has been deleted. */
export async function saveImport(sql: Sql, entry: ImportEntry): Promise<boolean> {
  const saved = await sql.query(
    "update dialbench.imports set entry = $2, run = $3, seen_at = now() where id = $1 returning id",
    [entry.id, JSON.stringify(entry), entry.run],
  );
  return saved.length > 0;
}

export async function deleteImport(sql: Sql, id: string): Promise<void> {
  await sql.query("delete from dialbench.imports where id = $1", [id]);
}
