/** Each call owns one schema and one role of the same name. The role has no rights to any other call's schema. */
import { randomBytes } from "node:crypto";
import { HarnessError } from "../input/errors.js";
import type { Engine } from "./engine.js";
import { SqlError } from "./sql-error.js";
import { type Transaction, transact } from "./transaction.js";

/** No call lasts this long, so a schema this old belongs to a process that was killed. */
const ABANDONED_AFTER_S = 24 * 60 * 60;

const nowS = () => Math.floor(Date.now() / 1000);

export const newSchemaName = (): string => `dialbench_call_${nowS()}_${randomBytes(8).toString("hex")}`;

export function createSchema(engine: Engine, name: string): Promise<void> {
  return transact(engine, async (transaction) => {
    await transaction.own([
      `create role ${name} ${engine.loginFor(name)}`,
      `grant ${name} to current_user`,
      `create schema ${name} authorization ${name}`,
    ]);
  });
}

const exists = async (transaction: Transaction, name: string) =>
  (await transaction.own("select 1 from pg_roles where rolname = $1", [name])).length > 0;

export async function enterSchema(transaction: Transaction, name: string): Promise<void> {
  const entered = await transaction.own(
    "select set_config('role', rolname, true), set_config('search_path', rolname, true) from pg_roles where rolname = $1",
    [name],
  );
  if (entered.length > 0) return;
  throw new HarnessError("this call's database is gone; PGlite loses them all when it crashes or SQL times out");
}

/** On a server no other role can be taken. PGlite has one session, a superuser's, so there it is checked. */
export async function checkRoleKept(transaction: Transaction, name: string): Promise<void> {
  const [now] = await transaction.own<{ role: string }>("select current_user::text as role");
  if (now?.role === name) return;
  throw new SqlError("the role cannot be changed in a call's own database", { source: { kind: "schema" } });
}

export function dropSchema(engine: Engine, name: string): Promise<void> {
  return transact(engine, async (transaction) => {
    // Two processes may find the same abandoned schema.
    await transaction.own("select pg_advisory_xact_lock(hashtext($1))::text", [name]);
    if (!(await exists(transaction, name))) return;
    await transaction.own([`drop owned by ${name} cascade`, `drop role ${name}`]);
  });
}

/** Finds missing rights before any call is placed. */
export async function checkRights(engine: Engine): Promise<void> {
  const able = await transact(engine, (transaction) =>
    transaction.own(`select 1 from pg_roles where rolname = current_user and (rolsuper or rolcreaterole)
      and has_database_privilege(current_database(), 'create')`),
  );
  if (able.length > 0) return;
  throw new HarnessError("the user in DIALBENCH_DATABASE_URL needs CREATEROLE, and CREATE on its database");
}

export async function dropAbandonedSchemas(engine: Engine): Promise<void> {
  const abandoned = await transact(engine, (transaction) =>
    transaction.own<{ name: string }>(
      `select nspname::text as name from pg_namespace
        where substring(nspname from '^dialbench_call_([0-9]{10})_[0-9a-f]{16}$')::bigint < $1
        and exists (select from pg_auth_members where roleid = nspowner and pg_get_userbyid(member) = current_user)`,
      [String(nowS() - ABANDONED_AFTER_S)],
    ),
  );
  for (const { name } of abandoned) await dropSchema(engine, name);
}
