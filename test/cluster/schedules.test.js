import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Catalog } from "#src/cluster/catalog";
import { loadSchedules, nextTimeOf } from "#src/cluster/schedules";
import { DINER } from "../server/served.js";
import { dialbench, folderWith } from "../support/cli.js";

async function loader(t) {
  const folder = folderWith(t, {
    ...DINER,
    "host.yaml": "name: host\ntarget: sip:host@127.0.0.1:9\n",
    "paid.yaml": 'name: paid\ntarget: "+14155550123"\ntrunk: sip:127.0.0.1:9\n',
  });
  const agent = ["host.yaml", "paid.yaml"].map((name) => join(folder, name));
  const catalog = await Catalog.load({ agent, pack: [join(folder, "diner")], transcribe: false });
  return (...changes) => {
    const schedules = changes.map((change) => ({
      name: "a",
      cron: "0 9 * * *",
      agent: "host",
      pack: "diner",
      ...change,
    }));
    writeFileSync(join(folder, "watch.yaml"), JSON.stringify({ schedules }));
    return loadSchedules(join(folder, "watch.yaml"), catalog);
  };
}

test("a schedule keeps its own time zone", async (t) => {
  const [schedule] = await (await loader(t))({ timezone: "asia/kolkata", cron: " 0  9 * * * " });
  assert.match(nextTimeOf(schedule), /T03:30:00/);
});

test("a mistake in a schedule is named with its place", async (t) => {
  const load = await loader(t);
  for (const [changes, message] of [
    [[{ cron: "* * * * * *" }], /watch\.yaml:1: schedules\[0\]\.cron: must have five fields/],
    [[{ cron: "61 * * * *" }], /cron: .*61/],
    [[{ timezone: "Mars/Olympus" }], /timezone: .*Mars/],
    [[{ agent: "hosts" }], /did you mean host/],
    [[{ only: "nothing" }], /no scenario has this id/],
    [[{ agent: "paid" }], /needs maxMinutesPerDay/],
    [[{}, {}], /schedules\[1\]: has an earlier one's name/],
  ]) {
    await assert.rejects(load(...changes), { name: "InputError", message });
  }
});

test("a server whose two tokens are one, and a worker with no PostgreSQL, do not start", async (t) => {
  const [server, worker] = await Promise.all([
    dialbench(t, ["serve"], { env: { DIALBENCH_API_TOKEN: "same", DIALBENCH_WEBHOOK_TOKEN: "same" } }),
    dialbench(t, ["worker"], { env: { DIALBENCH_DATABASE_URL: "" } }),
  ]);
  assert.deepEqual([server.code, worker.code], [2, 2]);
  assert.match(server.stderr, /must differ/);
  assert.match(worker.stderr, /set DIALBENCH_DATABASE_URL/);
});
