import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { test } from "node:test";
import { PGlite } from "@electric-sql/pglite";
import tar from "tar-stream";
import { linesOf, RENEWS } from "../import/transcripts.js";
import { apiAt, startNode, until } from "../server/served.js";
import { assertKeeps, releasedCopy } from "./fixtures.js";

const bytesOf = async (response) => Buffer.from(await response.arrayBuffer());

/** Restores a dump where `serve --data` looks, and gives the records that it holds. */
async function restore(dump, data) {
  mkdirSync(data);
  const database = await PGlite.create(join(data, "postgres"));
  // These two lines are commands of psql, not SQL.
  await database.exec(dump.replace(/^\\(un)?restrict .*$/gm, ""));
  const { rows } = await database.query("select record from dialbench.calls");
  await database.close();
  return rows.map(({ record }) => JSON.parse(record));
}

test("the server opens a released database whole", async (t) => {
  const { cwd, bytes, text, json } = releasedCopy(t);
  const released = json("answers/server.json");
  const records = await restore(text("server.sql"), join(cwd, "data"));
  const args = ["serve", "--data", "data", "--agent", "riley.yaml", "--pack", "cards", "--schedules", "schedules.yaml"];
  const server = await startNode(t, [...args, "--no-transcribe"], { cwd, env: { DIALBENCH_API_TOKEN: undefined } });
  const { get, raw } = apiAt(server.url, released.token);

  await t.test("its token still opens it, and no other does", async () => {
    assert.equal((await raw("/v1/runs")).status, 200);
    assert.equal((await server.raw("/v1/runs")).status, 401);
  });

  await t.test("the list, the summary and the calls are as they were", async () => {
    for (const [path, answer] of Object.entries(released.json)) assertKeeps(await get(path), answer, path);
  });

  await t.test("each record is the stored one, with the same audio", async () => {
    assert.equal(records.length, 1);
    for (const record of records) assert.deepEqual(await get(`/v1/calls/${record.id}`), record);
    for (const [path, hash] of Object.entries(released.sha256)) {
      const audio = await bytesOf(await raw(path));
      assert.equal(createHash("sha256").update(audio).digest("hex"), hash);
    }
  });

  await t.test("its label is kept", async () => {
    assert.equal(await (await raw(`/v1/runs/${released.run}/labels`)).text(), released.labels);
  });

  await t.test("a released run folder is imported with every record and recording", async () => {
    const ids = readdirSync(join(cwd, "run/calls"));
    const archive = tar.pack();
    for (const name of ["run.json", ...ids.flatMap((id) => [`calls/${id}/record.json`, `calls/${id}/audio.wav`])]) {
      archive.entry({ name }, bytes(`run/${name}`));
    }
    archive.finalize();
    const headers = { "content-type": "application/x-tar" };
    const imported = await raw("/v1/runs/import", { method: "POST", headers, body: await buffer(archive) });
    assert.ok(imported.ok, await imported.text());
    for (const id of ids) {
      assert.deepEqual(await get(`/v1/calls/${id}`), json(`run/calls/${id}/record.json`));
      assert.ok((await bytesOf(await raw(`/v1/calls/${id}/audio`))).equals(bytes(`run/calls/${id}/audio.wav`)));
    }
  });

  await t.test("its migrated schema takes an upload", async () => {
    const body = new FormData();
    body.append("file", new Blob([linesOf(RENEWS)]), "calls.jsonl");
    const { id } = await (await raw("/v1/imports", { method: "POST", body })).json();
    const { run } = await until(() => get(`/v1/imports/${id}`).then((it) => (it.run || it.failure) && it));
    assert.equal((await get(`/v1/runs/${run}/calls`)).length, 1);
  });

  server.child.kill("SIGTERM");
  await server.ended;
});
