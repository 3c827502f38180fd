import assert from "node:assert/strict";
import { test } from "node:test";
import { openDatabases } from "#src/database/databases";
import { checkSql } from "#src/run/preflight";
import { loadScenarios } from "#src/scenario/load";
import { folderWith } from "../support/cli.js";

const PACK = `name: library
version: 1.0.0
schema: |
  create table readers (id serial primary key, name text unique);
  create table loans (reader int references readers);
seed: { readers: [{ name: Ida }] }
`;
const scenario = (id, seed, sql) =>
  `id: ${id}\ncaller: { steps: [Hello.] }\nassertions:\n  - { id: a, sql: "${sql}", equals: [] }\nseed: "${seed}"\n`;

test("all of a pack's scenarios are checked on one database, and none sees another's seed", async (t) => {
  const databases = await openDatabases();
  t.after(() => databases.close());
  const create = t.mock.method(databases, "create");
  // Each seed needs its reader to be the second, and the only one of that name.
  const seed = (n) => `insert into readers (name) values ('Bo'); insert into loans values (2) -- ${n}`;
  const sound = [1, 2, 3].map((n) => [`s${n}.yaml`, scenario(`s${n}`, seed(n), "select 1 / count(*) from loans")]);
  const check = async (more) => {
    const folder = folderWith(t, { "pack.yaml": PACK, ...Object.fromEntries(sound), ...more });
    await checkSql(await loadScenarios([folder]), async () => databases);
  };
  await check({});
  assert.equal(create.mock.callCount(), 1);

  const wrong = { "a.yaml": scenario("a", "insert into loans values (2)", "select 1") };
  for (const id of ["b", "c"]) wrong[`${id}.yaml`] = scenario(id, seed(1), "select due from loans");
  const lines = (await check(wrong).catch(({ message }) => message)).split("\n");
  assert.equal(lines.length, 3);
  assert.match(lines[0], /a\.yaml:5: seed: .*foreign key/);
  assert.match(lines[1], /b\.yaml:4: assertions\[0\]\.sql: column "due"/);
  assert.match(lines[2], /c\.yaml:4: assertions\[0\]\.sql: column "due"/);
});
