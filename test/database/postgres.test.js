import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { inspect } from "node:util";
import pg from "pg";
import { openDatabases } from "#src/database/databases";
import { needsPostgres, startPostgres } from "../support/postgres.js";
import { hotel } from "../tools/fixtures.js";

describe("a shared PostgreSQL server", needsPostgres, () => {
  let server;
  before(async () => {
    server = await startPostgres();
    await server.query(`create role runner login createrole password 'pw'; create role plain login password 'pw';
      grant create on database postgres to runner`);
  });
  after(() => server.stop());

  const urlOf = (username, password = "pw") => Object.assign(new URL(server.url), { username, password }).href;
  const leftovers = () =>
    server.query(`select rolname from pg_roles where rolname like 'dialbench%'
      union all select nspname from pg_namespace where nspname like 'dialbench%'`);

  test("two users of it, one no superuser, work side by side and leave nothing behind", async () => {
    const [one, other] = await Promise.all([server.url, urlOf("runner")].map((url) => openDatabases({ url })));
    const many = (databases) => Promise.all(Array.from({ length: 12 }, () => databases.create(hotel)));
    const [, [kept]] = await Promise.all([many(one), many(other)]);
    await assert.rejects(one.create({ schema: "not sql", seeds: [] }), { name: "SqlError" });
    assert.equal((await leftovers()).length, 48);
    await Promise.all([one.create(hotel), one.close(), one.close()]);
    assert.equal((await kept.snapshot()).rooms.length, 2);
    const access = await kept.expose();
    const agent = new pg.Client(access.url).on("error", () => {});
    await agent.connect();
    await agent.query("begin; delete from bookings");
    await access.close();
    await other.close();
    assert.deepEqual(await leftovers(), []);
  });

  test("what a killed process left long ago is cleared", async () => {
    const name = "dialbench_call_1600000000_0123456789abcdef";
    await server.query(`create role ${name}; grant ${name} to runner; create schema authorization ${name}`);
    const opened = await Promise.all([1, 2].map(() => openDatabases({ url: urlOf("runner") })));
    await Promise.all(opened.map((databases) => databases.close()));
    assert.deepEqual(await leftovers(), []);
  });

  test("a failure to connect names the cause and not the password", async () => {
    await assert.rejects(openDatabases({ url: urlOf("runner", "wrong-secret") }), (error) => {
      assert.equal(error.name, "HarnessError");
      assert.match(error.message, /DIALBENCH_DATABASE_URL.*authentication failed/);
      return !inspect(error).includes("wrong-secret");
    });
    await assert.rejects(openDatabases({ url: urlOf("plain") }), /needs CREATEROLE/);
    await assert.rejects(openDatabases({ url: "cards.db" }), { name: "InputError" });
  });
});
