/** The server's tables. A migration that has been released is never changed: add another. */
import { InputError } from "../input/errors.js";
import type { Database } from "./sql.js";

/** A migration's number is its place in this list, from 1. */
export const MIGRATIONS: readonly string[] = [
  `create table dialbench.settings (name text primary key, value text not null);

  -- Documents are JSON in text columns, since jsonb would reorder them and refuses a stranger's \\u0000.
  create table dialbench.runs (
    id text primary key,
    created_at timestamptz not null default now(),
    ended_at timestamptz,
    status text not null,
    file text not null,
    heading text not null,
    revision int not null default 0,
    planned int not null default 0,
    schedule text,
    queue text,
    request text,
    spent_ms float8 not null default 0,
    cap_ms float8,
    stop text,
    problem text,
    unable text[] not null default '{}',
    closer text
  );
  create index on dialbench.runs (created_at);
  create index on dialbench.runs (id) where ended_at is null;

  create table dialbench.calls (
    id text primary key,
    run text not null references dialbench.runs on delete cascade,
    revision int not null,
    record text not null,
    verdict text not null,
    has_tool_calls boolean not null,
    result_of int,
    unique (run, result_of)
  );

  create table dialbench.files (
    run text not null references dialbench.runs on delete cascade,
    call text not null,
    name text not null,
    bytes bytea not null,
    primary key (run, call, name)
  );
  -- Uncompressed, so that a range is read without the rest.
  alter table dialbench.files alter bytes set storage external;

  create table dialbench.labels (
    call text not null references dialbench.calls on delete cascade,
    assertion text not null,
    labeller text not null,
    label text not null,
    note text not null,
    primary key (call, assertion, labeller)
  );

  create table dialbench.events (
    run text not null references dialbench.runs on delete cascade,
    revision int not null,
    type text not null,
    data text not null,
    primary key (run, revision)
  );

  create table dialbench.nodes (
    id text primary key,
    name text not null,
    url text not null,
    slots int not null,
    queues text[] not null,
    expires_at timestamptz not null
  );

  create table dialbench.live_calls (
    id text primary key,
    run text not null references dialbench.runs on delete cascade,
    node text not null,
    job text not null,
    queue text not null,
    ticket text not null,
    agent text not null,
    trunk text,
    number text,
    rest_ms float8,
    taken_at timestamptz not null default now(),
    connected_at timestamptz,
    hung_up_at timestamptz,
    latest_event text
  );

  create table dialbench.numbers (number text primary key, free_at timestamptz not null);
  create table dialbench.paces (line text primary key, due_at timestamptz not null);
  create table dialbench.vendor_calls (
    id text primary key,
    node text not null references dialbench.nodes on delete cascade,
    seen_at timestamptz not null default now()
  );`,

  `create table dialbench.imports (
    id text primary key,
    created_at timestamptz not null default now(),
    seen_at timestamptz not null default now(),
    run text references dialbench.runs on delete cascade,
    entry text not null
  );`,
];

/** Applies those that are due, all or none. Several processes may start at once. */
export function migrate(database: Database, migrations = MIGRATIONS): Promise<void> {
  return database.transaction(async (sql) => {
    await sql.query(`select pg_advisory_xact_lock(hashtext('dialbench migrations'));
      create schema if not exists dialbench;
      create table if not exists dialbench.migrations (
        number int primary key, applied_at timestamptz not null default now())`);
    const [{ applied = 0 } = {}] = await sql.query<{ applied: number }>(
      "select coalesce(max(number), 0) as applied from dialbench.migrations",
    );
    if (applied > migrations.length) {
      throw new InputError(
        `the database has schema ${applied}, from a newer dialbench; this one reads up to ${migrations.length}, and has changed nothing`,
      );
    }
    for (const [index, text] of migrations.slice(applied).entries()) {
      await sql.query(text);
      await sql.query("insert into dialbench.migrations (number) values ($1)", [applied + index + 1]);
    }
  });
}
