import assert from "node:assert/strict";
import { test } from "node:test";
import { openDatabases } from "#src/database/databases";
import { StateReader } from "#src/database/state-reader";

const SCHEMA = "create table guests (id serial primary key, name text); create table notes (body text)";
const NAMES = "select name from guests union all select body from notes order by 1";

test("each query sees only its own call's rows, in tables that are made once", async (t) => {
  const databases = await openDatabases();
  t.after(() => databases.close());
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const restore = t.mock.method(databases, "restore");
  const reader = new StateReader(async () => databases);
  const namesIn = async (state) => (await reader.query(SCHEMA, state, NAMES)).map(({ name }) => name);

  assert.deepEqual(await namesIn({ guests: [{ id: 1, name: "Ada" }], notes: [{ body: "Late" }] }), ["Ada", "Late"]);
  assert.deepEqual(await namesIn({ guests: [{ id: 1, name: "Bo" }] }), ["Bo"]);
  await assert.rejects(reader.query(SCHEMA, {}, "select nothing"), /nothing/);
  assert.deepEqual(await namesIn({}), []);
  assert.equal(restore.mock.callCount(), 1);

  await (await restore.mock.calls[0].result).drop();
  const atOnce = ["Cy", "Di", "Ed"].map((name) => namesIn({ guests: [{ id: 1, name }] }));
  assert.deepEqual(await Promise.all(atOnce), [["Cy"], ["Di"], ["Ed"]]);
  await assert.rejects(namesIn({ rooms: [] }), /"rooms" is not a table/);
});
