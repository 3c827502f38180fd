import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { encodeWav } from "#media/codecs/wav";
import { openDatabases } from "#src/database/databases";
import { callView } from "#src/report/call-view";
import { tableViews } from "#src/report/database-changes";
import { SeededRows } from "#src/report/seeded-rows";
import { waveformOf } from "#src/report/waveform";
import { withWaveformThread } from "#src/report/waveform-thread";
import { folderWith } from "../support/cli.js";
import { eventfulCall, scenarioNamed } from "./fixtures.js";

const scenarios = [{ ...scenarioNamed("stolen-card"), pack: "bank" }];

test("a waveform keeps each side's loudest sample in every 20 ms", () => {
  const [caller, agent] = [new Int16Array(1000), new Int16Array(1000)];
  caller[319] = -32768;
  agent[320] = agent[999] = 8192;
  const waveform = waveformOf(encodeWav([caller, agent], 16_000));
  assert.equal(waveform.stepMs, 20);
  assert.deepEqual([...Buffer.from(waveform.caller, "base64")], [255, 0, 0, 0]);
  assert.deepEqual([...Buffer.from(waveform.agent, "base64")], [0, 128, 0, 128]);
});

test("the thread that outlines recordings says why one cannot be read, and goes on to the next", async (t) => {
  const folder = folderWith(t, {
    "mono.wav": encodeWav([Int16Array.of(1)], 8000),
    "stereo.wav": encodeWav([Int16Array.of(-32768), Int16Array.of(8192)], 8000),
  });
  const [mono, stereo] = [join(folder, "mono.wav"), join(folder, "stereo.wav")];
  await withWaveformThread(async (waveformAt) => {
    await assert.rejects(waveformAt(mono), /not 16-bit stereo/);
    await assert.rejects(waveformAt(join(folder, "gone.wav")), /ENOENT/);
    assert.deepEqual(await waveformAt(stereo), { stepMs: 20, caller: btoa("\xff"), agent: btoa("\x80") });
  });
});

test("a call's changes are its own, though the seed reads the clock and the report comes years later", async (t) => {
  const databases = await openDatabases();
  t.after(() => databases.close());
  const create = t.mock.method(databases, "create");
  const pack = {
    name: "bank",
    schema: "create table cards (id int primary key, status text, issued date, seen timestamptz default now())",
    seed: `-- Mara's cards
      insert into cards (id, status, issued) values (1, 'active', current_date - 10), (2, 'now()', CURRENT_DATE), (3, 'old', null)`,
  };
  const callAt = (time, change) => {
    const seen = `2020-03-11T${time}:59.9Z`;
    const cards = [
      { id: 1, status: "active", issued: "2020-03-01", seen },
      { id: 2, status: "now()", issued: "2020-03-11", seen },
      { id: 3, status: "old", issued: null, seen },
    ];
    const startedAt = new Date(Date.parse(seen) + 100).toISOString();
    return eventfulCall({ startedAt, database: { cards: change(cards) } });
  };
  const seededRows = new SeededRows(async () => databases);
  const changesIn = async (record) => {
    const { database } = await callView(record, { packs: [pack], scenarios }, { seededRows });
    assert.equal(database.problem, undefined);
    return database.tables[0].changes.map(({ kind, row, was = {} }) => [kind, row.id, ...Object.keys(was)].join(" "));
  };

  assert.deepEqual(await changesIn(callAt("09:00", (cards) => cards)), []);
  const frozen = { status: "frozen", seen: "2020-03-11T15:01:20Z" };
  assert.deepEqual(
    await changesIn(callAt("15:00", ([first, second]) => [{ ...first, ...frozen }, second, { ...second, id: 4 }])),
    ["updated 1 status seen", "inserted 4", "deleted 3"],
  );
  assert.equal(create.mock.callCount(), 1);
});

test("rows of a table with no key are told apart by their values, repeats included", () => {
  const seeded = { tables: { log: [{ n: 1 }, { n: 1 }, { n: 2 }] }, keys: new Map(), clockMs: 0 };
  const [{ changes }] = tableViews({ log: [{ n: 2 }, { n: 1 }, { n: 3 }] }, "2026-01-01T00:00:00Z", seeded);
  assert.deepEqual(changes, [
    { kind: "inserted", row: { n: 3 } },
    { kind: "deleted", row: { n: 1 } },
  ]);
});

test("a damaged recording and a missing schema cost only their own panels", async () => {
  const view = await callView(
    eventfulCall({ database: { cards: [{ id: 1 }] } }),
    { packs: [], scenarios },
    {
      recording: { url: "audio.wav", waveform: () => waveformOf(Buffer.from("not audio")) },
      seededRows: new SeededRows(assert.fail),
    },
  );
  assert.match(view.audio.problem, /cannot be read/);
  assert.match(view.database.problem, /no schema/);
  assert.deepEqual(view.database.tables[0].rows, [{ id: 1 }]);
  assert.equal(view.record.events.length, 10);
});
