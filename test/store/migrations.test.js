import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { join } from "node:path";
import { describe, test } from "node:test";
import { startBoss } from "#src/cluster/queue";
import { openDatabases } from "#src/database/databases";
import { openEmbeddedDatabase } from "#src/store/embedded";
import { MIGRATIONS, migrate } from "#src/store/migrations";
import { RunRows } from "#src/store/run-rows";
import { openPostgresDatabase } from "#src/store/sql";
import { folderWith } from "../support/cli.js";
import { needsPostgres, startPostgres } from "../support/postgres.js";
import { recordOf } from "../support/records.js";
import { toolWith } from "../tools/fixtures.js";

test("no migration that users' databases have had is changed", () => {
  const hashes = MIGRATIONS.map((text) => createHash("sha256").update(text).digest("hex").slice(0, 16));
  assert.deepEqual(hashes, ["083f1f2089227cb7", "74f22c2bb166a08c"]);
});

test("a data folder in another PostgreSQL's format is refused, and left as it is", async (t) => {
  const folder = folderWith(t, { "data/postgres/PG_VERSION": "99\n" });
  await assert.rejects(openEmbeddedDatabase(join(folder, "data")), {
    name: "InputError",
    message: /PostgreSQL 99's format/,
  });
});

describe("on PostgreSQL", needsPostgres, () => {
  async function open(t) {
    const server = await startPostgres();
    const database = await openPostgresDatabase(server.url);
    const closing = [database];
    t.after(() => Promise.all(closing.map((each) => each.close())).finally(server.stop));
    return { database, url: server.url, closing };
  }

  test("migrations apply once and in order, keep what is stored, and refuse a newer schema", async (t) => {
    const { database } = await open(t);
    await Promise.all([1, 2, 3].map(() => migrate(database)));
    const rows = await RunRows.create(database);
    await rows.saveRecord(recordOf([]));

    const later = [...MIGRATIONS, "alter table dialbench.calls add later int"];
    await assert.rejects(migrate(database, [...later, "select nothing"]), /nothing/);
    await migrate(database);
    await migrate(database, later);
    assert.deepEqual((await rows.recordsSince(0)).records, [JSON.parse(JSON.stringify(recordOf([])))]);
    await assert.rejects(migrate(database), { name: "InputError", message: /has schema \d+, from a newer dialbench/ });
  });

  test("nodes that start at the same moment all find the queues", async (t) => {
    const { url, closing } = await open(t);
    const startOne = async () => {
      const database = await openPostgresDatabase(url);
      closing.push(database);
      const boss = await startBoss(database, console, ["calls"], false);
      return boss.getQueue("calls").finally(() => boss.stop({ close: false }));
    };
    for (const { name } of await Promise.all([1, 2, 3, 4].map(startOne))) assert.equal(name, "calls");
  });

  test("a pack's SQL reaches neither the server's tables nor another call's, whatever role it asks for", async (t) => {
    const { database, url, closing } = await open(t);
    await migrate(database);
    const databases = await openDatabases({ url });
    closing.push(databases);
    const schema = `create table own (n int);
      create function count_as(who text, what text) returns int language plpgsql as $$
        declare mine text = current_user; counted int;
        begin
          execute who; execute 'select count(*) from ' || what into counted; execute 'set role ' || mine;
          return counted;
        end $$`;
    const [one, other] = await Promise.all([1, 2].map(() => databases.create({ schema, seeds: [] })));
    const [{ name }] = await other.query("select current_schema() as name");
    const count = (who, what) => one.runTool(toolWith(`select count_as('${who}', '${what}') as rows`), {});
    assert.deepEqual(await count("select", "own"), { rows: 0 });
    for (const who of [
      "select",
      "reset role",
      "set role postgres",
      `set role ${name}`,
      "reset session authorization",
    ]) {
      for (const table of ["dialbench.settings", "dialbench.calls", `${name}.own`]) {
        await assert.rejects(count(who, table), /permission denied/, `${who}: ${table}`);
      }
    }
  });
});
