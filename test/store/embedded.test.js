import assert from "node:assert/strict";
import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { openEmbeddedDatabase } from "#src/store/embedded";
import { startNode } from "../server/served.js";
import { MOUNTS, smallDisk } from "../support/disk.js";

test("on a full disk the database names its folder, and with room again it has all its rows", MOUNTS, async (t) => {
  const disk = smallDisk(t, "8m");
  const folder = join(disk.path, "data");
  const full = { message: new RegExp(`cannot write to ${folder}: no space left on device$`) };
  await assert.rejects(openEmbeddedDatabase(folder), full);
  assert.deepEqual(readdirSync(folder), []);

  disk.remount("size=80m");
  const database = await openEmbeddedDatabase(folder);
  await database.query("create table notes (n int); insert into notes values (1)");
  disk.fill();
  await assert.rejects(database.query("insert into notes select generate_series(1, 10000)"), full);
  // This outgrows the log's segment, which PostgreSQL does not survive.
  await assert.rejects(database.query("select pg_logical_emit_message(true, 'x', repeat('x', 20000000))"), full);
  await assert.rejects(database.checkWritable(), full);
  rmSync(join(disk.path, "filler"));
  assert.deepEqual(await database.query("select n from notes"), [{ n: 1 }]);
  await database.close();
});

test("a server is not ready while its disk is full", MOUNTS, async (t) => {
  const disk = smallDisk(t, "80m");
  const server = await startNode(t, ["serve", "--data", disk.path, "--no-transcribe"]);
  const readiness = async () => (await server.send("GET", "/readyz")).status;
  assert.equal(await readiness(), 200);
  disk.fill();
  assert.equal(await readiness(), 503);
  rmSync(join(disk.path, "filler"));
  assert.equal(await readiness(), 200);
});
