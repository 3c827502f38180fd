export type SqlSource =
  | { kind: "schema" }
  | { kind: "seed"; index: number }
  /** `path` leads from the tool to the SQL: `["sql", 0]` or `["refusals", 1, "when"]`. */
  | { kind: "tool"; name: string; path: (string | number)[] }
  | { kind: "query" }
  | { kind: "snapshot" };

export interface SqlPlace {
  source: SqlSource;
  /** From 1, within that source's own text. */
  line?: number;
  /** In a seed or snapshot given as rows: the table, then the row's index and the column where known. */
  path?: (string | number)[];
}

/** A mistake in SQL or rows that a user wrote. The message is PostgreSQL's wherever PostgreSQL found it. */
export class SqlError extends Error {
  override name = "SqlError";
  readonly source: SqlSource;
  readonly line: SqlPlace["line"];
  readonly path: SqlPlace["path"];
  /** The SQLSTATE. */
  readonly code: string | undefined;

  constructor(message: string, place: SqlPlace, code?: string) {
    super(message);
    this.source = place.source;
    this.line = place.line;
    this.path = place.path;
    this.code = code;
  }
}
