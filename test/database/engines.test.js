import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import pg from "pg";
import { openDatabases, SqlError } from "#src/database/databases";
import { needsPostgres, startPostgres } from "../support/postgres.js";
import { cards, hotel, serve, toolWith } from "../tools/fixtures.js";

for (const [engine, options, start] of [
  ["PGlite", {}, () => undefined],
  ["PostgreSQL", needsPostgres, startPostgres],
]) {
  describe(engine, options, () => {
    let server;
    let databases;
    before(async () => {
      server = await start();
      databases = await openDatabases({ url: server?.url });
    });
    after(async () => {
      await databases?.close();
      server?.stop();
    });

    async function open(pack) {
      const database = await databases.create(pack);
      return { database, run: (name, args) => database.runTool(pack.tool(name), args) };
    }

    test("two simultaneous calls that change the same card do not see each other's change", async (t) => {
      const { router, post } = await serve(t);
      const wanted = { a: "frozen", b: "cancelled", c: "active" };
      const logs = {};
      for (const id of Object.keys(wanted)) {
        logs[id] = router.open({ id, hosted: { tools: cards.tools, database: await databases.create(cards) } });
      }
      const change = (id) =>
        post(`/v1/calls/${id}/tools/change_card_status`, { card_id: "c_mara_debit", new_status: wanted[id] });
      await Promise.all([change("a"), change("b")]);
      for (const [id, status] of Object.entries(wanted)) {
        const { body } = await post(`/v1/calls/${id}/tools/display_card_info_by_last4`, { last4: 4821 });
        assert.equal(body.status, status);
        assert.deepEqual(logs[id].events.at(-1).arguments, { last4: "4821" });
        assert.deepEqual(logs[id].events.at(-1).result, body);
      }
    });

    test("a call's role has no rights to another call's schema", async () => {
      const [one, other] = await Promise.all([databases.create(hotel), databases.create(hotel)]);
      const [{ name }] = await other.query("select current_schema() as name");
      await assert.rejects(one.query(`select * from ${name}.rooms`), /permission denied for schema/);
    });

    test("SQL that leaves its call's role gives no result", async () => {
      const [one, other] = await Promise.all([databases.create(hotel), databases.create(hotel)]);
      const [{ name }] = await other.query("select current_schema() as name");
      const tool = toolWith(["select set_config('role', 'none', true)", `delete from ${name}.bookings returning id`]);
      const before = await other.snapshot();
      await assert.rejects(one.runTool(tool, {}), /permission denied|the role cannot be changed/);
      assert.deepEqual(await other.snapshot(), before);
    });

    async function connectTo(t, database) {
      const access = await database.expose();
      t.after(() => access.close());
      const client = new pg.Client(access.url).on("error", () => {});
      await client.connect();
      return { access, client };
    }

    test("an agent's own SQL works on its call's tables and no others", async (t) => {
      const both = await Promise.all([databases.create(hotel), databases.create(hotel)]);
      const [one, other] = await Promise.all(both.map((database) => connectTo(t, database)));
      // The two give one name to different statements, and use them across transactions.
      const add = ({ client }, column) =>
        client.query({ name: "add", text: `update rooms set ${column} = ${column} + $1`, values: [1] });
      for (const _ of [1, 2]) await Promise.all([add(one, "beds"), add(other, "price")]);
      const room = (database) => database.query("select beds, price from rooms where number = '101'");
      assert.deepEqual(await Promise.all(both.map(room)), [[{ beds: 4, price: 80 }], [{ beds: 2, price: 82 }]]);

      const [{ name }] = await both[1].query("select current_schema() as name");
      await assert.rejects(one.client.query(`select * from ${name}.rooms where beds > $1`, [0]), /permission denied/);
      await assert.rejects(one.client.query("create role mine"), /permission denied/);
      const guess = Object.assign(new URL(one.access.url), { password: "guess" }).href;
      await assert.rejects(new pg.Client(guess).connect(), /password authentication failed/);
    });

    test("what an agent had not committed when its call ended is lost, and blocks nothing", async (t) => {
      const database = await databases.create(hotel);
      const { access, client } = await connectTo(t, database);
      await client.query("begin; update rooms set beds = 9; commit");
      await client.query("begin");
      await client.query("delete from bookings where id > $1", [0]);
      await access.close();
      const { rooms, bookings } = await database.snapshot();
      assert.deepEqual([rooms[0].beds, bookings.length], [9, 1]);
      await assert.rejects(new pg.Client(access.url).connect());
      await database.drop();
    });

    test("card lookups", async () => {
      const { database, run } = await open(cards);
      for (const tool of cards.tools) await database.checkTool(tool);
      const card = await run("display_card_info_by_last4", { last4: "0189" });
      assert.deepEqual([card.id, card.last4, card.replacement], ["c_oscar_credit", "0189", null]);
      assert.deepEqual(await run("display_user_info", { user_id: "u_mara" }), {
        id: "u_mara",
        name: "Mara Quill",
        email: "mara.quill@example.com",
        phone: "415-555-0142",
        address: "18 Alder Row",
        card_ids: ["c_mara_debit"],
      });
      assert.deepEqual(await run("display_user_info", { user_id: "nobody" }), {});
      assert.deepEqual(await run("display_card_info_by_last4", { last4: "0000" }), {});
      for (const last4 of ["1975", "6083"]) {
        assert.equal((await run("display_card_info_by_last4", { last4 })).replacement.id, "r_grace");
      }
    });

    test("a card is replaced once, however many requests come together", async () => {
      const { database, run } = await open(cards);
      const old = { card_id: "c_mara_debit" };
      const [first, second] = await Promise.all([1, 2].map(() => run("request_card_replacement", old)));
      assert.deepEqual([first.card_id, first.new_last4, first.status], ["c_mara_debit", "5938", "requested"]);
      assert.deepEqual(second, { error: "A cancelled card cannot be replaced." });
      assert.deepEqual(await database.query("select last4, status from cards where user_id = 'u_mara' order by 1"), [
        { last4: "4821", status: "cancelled" },
        { last4: "5938", status: "active" },
      ]);
      assert.match((await run("change_card_status", { ...old, new_status: "active" })).error, /cancelled card/);
      const move = (card_id, new_status) => run("update_card_replacement_status", { card_id, new_status });
      assert.equal((await move("c_mara_debit", "mailed")).status, "mailed");
      assert.equal((await move("c_5938", "delivered")).status, "delivered");
      assert.deepEqual(await move("c_nina_debit", "mailed"), { error: "This card has no replacement." });
      assert.deepEqual(await move("4821", "mailed"), { error: "No card has this id." });
    });

    test("new digits skip those in use, and delivery skips weekends", async () => {
      const taken = { cards: [{ id: "c", user_id: "u_nina", name: "Nina Foster", last4: 5938 }] };
      const { database, run } = await open({ ...cards, seeds: [...cards.seeds, taken] });
      assert.equal((await run("request_card_replacement", { card_id: "c_mara_debit" })).new_last4, "7055");
      const days =
        "select add_business_days('2030-01-04', 14) as friday, add_business_days('2030-01-08', 14) as tuesday";
      assert.deepEqual(await database.query(days), [{ friday: "2030-01-24", tuesday: "2030-01-28" }]);
    });

    test("a second domain needs only data", async () => {
      const { run } = await open(hotel);
      assert.deepEqual(await run("find_rooms", {}), [
        { number: "0189", beds: 1, price: 1.5 },
        { number: "101", beds: 2, price: 80 },
      ]);
      assert.equal((await run("find_rooms", { max_price: 79.5 })).length, 1);
      const stay = { room: "101", night: "2030-01-02", guest: `Zoë O'Hara; -- :room $1 \\ "😀"` };
      assert.deepEqual(await run("book", { ...stay, people: 2 }), { id: 8, ...stay });
    });

    test("a refusal or a failure halfway changes nothing", async () => {
      const { database, run } = await open(hotel);
      const before = await database.snapshot();
      const stay = { room: "101", night: "2030-01-01", guest: "Bo", people: 1 };
      assert.deepEqual(await run("book", { ...stay, people: 3 }), { error: "Too few beds." });
      assert.match((await run("book", stay)).error, /duplicate key/);
      assert.match((await run("book", { ...stay, night: "some day" })).error, /invalid input syntax for type date/);
      assert.match((await run("book", { ...stay, guest: "a\0b" })).error, /invalid byte sequence/);
      await assert.rejects(database.runTool(toolWith("delete from bookings; select nothing"), {}), SqlError);
      assert.deepEqual(await database.snapshot(), before);
    });

    test("a query is one statement and cannot write", async () => {
      const { database } = await open(hotel);
      await assert.rejects(database.query("delete from bookings"), /read-only/);
      await assert.rejects(database.query("select 1; select 2"), /exactly one/);
      await assert.rejects(database.query("-- nothing"), /exactly one/);
      assert.deepEqual(await database.query("select count(*) from bookings; -- one"), [{ count: 1 }]);
    });

    test("values are the same JSON on both engines, and survive a restore", async () => {
      const values = {
        small: ["bigint", "42", 42],
        big: ["bigint", "9007199254740993", "9007199254740993"],
        price: ["numeric(6,2)", "100.50", 100.5],
        round: ["numeric(6,2)", "100", 100],
        long: ["numeric", "0.12345678901234567890", "0.12345678901234567890"],
        ratio: ["float8", "NaN", "NaN"],
        yes: ["boolean", "yes", true],
        day: ["date", "2030-01-02", "2030-01-02"],
        instant: ["timestamptz", "2030-01-02 03:04:05.123456+01", "2030-01-02T02:04:05.123456Z"],
        clock: ["timestamp", "2030-01-02 03:04", "2030-01-02T03:04:00"],
        span: ["interval", "1 day 2 hours", "P1DT2H"],
        bytes: ["bytea", "hi", "\\x6869"],
        document: ["jsonb", '{"a": [1, null]}', { a: [1, null] }],
        word: ["jsonb", '"1"', "1"],
        grid: ["integer[]", "{{1},{NULL}}", [[1], [null]]],
        moods: ["mood[]", '{"so, so"}', ["so, so"]],
      };
      const entries = Object.entries(values);
      const schema = `create type mood as enum ('so, so');
        create table kinds (${entries.map(([name, [type]]) => `${name} ${type}`)})`;
      const seed = `insert into kinds values (${entries.map(([, [, text]]) => `'${text}'`)})`;
      const state = await (await databases.create({ schema, seeds: [seed] })).snapshot();
      assert.deepEqual(state, { kinds: [Object.fromEntries(entries.map(([name, [, , json]]) => [name, json]))] });
      assert.deepEqual(await (await databases.restore(schema, state)).snapshot(), state);
    });

    test("a restore copes with cycles, generated columns, triggers and the schema's own rows", async () => {
      const schema = `begin;
        create table "Team" (id integer generated always as identity primary key, captain integer,
          twice integer generated always as (id * 2) stored);
        create table players (id serial primary key, team integer not null references "Team");
        alter table "Team" add foreign key (captain) references players deferrable initially deferred;
        create table audit (note text);
        create table scores (year integer) partition by list (year);
        create table other_scores partition of scores default;
        create function note() returns trigger language plpgsql as $$
          begin insert into audit values ('joined'); return new; end $$;
        create trigger noted after insert on players for each row execute function note();
        create function one() returns integer begin atomic select case when true then 1 end; end;
        commit;
        insert into audit values ('from the schema');
        insert into "Team" default values;`;
      const seeds = [{ Team: [{}], players: [{ team: 2 }], scores: [{ year: 1 }] }, `update "Team" set captain = 1`];
      const state = await (await databases.create({ schema, seeds })).snapshot();
      assert.deepEqual(state.audit, [{ note: "from the schema" }, { note: "joined" }]);
      assert.deepEqual(state.Team[1], { id: 2, captain: 1, twice: 4 });
      const restored = await databases.restore(schema, JSON.parse(JSON.stringify(state)));
      assert.deepEqual(await restored.snapshot(), state);
      const join = toolWith("insert into players (team) values (1) returning id");
      assert.deepEqual(await restored.runTool(join, {}), { id: 2 });
      assert.equal((await restored.snapshot()).audit.length, 3);
    });

    test("a mistake names its source and line", async () => {
      const schema = "create table t (n integer primary key);";
      const seeded = (...seeds) => databases.create({ schema, seeds });
      const seed = (index) => ({ kind: "seed", index });
      await assert.rejects(
        databases.create({ schema: `${schema}\r\ncreate table u ( -- 😀😀\r\nm intger)`, seeds: [] }),
        {
          name: "SqlError",
          message: 'type "intger" does not exist',
          source: { kind: "schema" },
          line: 3,
        },
      );
      await assert.rejects(seeded({ t: [{ n: 1 }] }, "select 1;\n\ninsert into t values (1)"), {
        message: /duplicate key.*\(n\)=\(1\)/,
        source: seed(1),
        line: 3,
      });
      await assert.rejects(seeded({ t: [{ n: 1 }, { m: 2 }] }), { source: seed(0), path: ["t", 1, "m"] });
      await assert.rejects(seeded({ t: [{ n: "one" }] }), { message: /invalid input/, path: ["t", 0] });
      await assert.rejects(seeded({ u: [] }), /"u" is not a table; the schema has: t/);
      await assert.rejects(seeded("create table u ()"), /only rows/);
      await assert.rejects(seeded("set search_path = public"), /"set search_path" cannot be used/);
      await assert.rejects(seeded("select '01/02/2024'::date"), /out of range: "01\/02\/2024"/);
      await assert.rejects(seeded("copy t from stdin"), /"copy" cannot be used/);

      const database = await seeded();
      await assert.rejects(database.checkTool(toolWith(["insert into t values (1)", "select\n  m from t"])), {
        message: 'column "m" does not exist',
        source: { kind: "tool", name: "tool", path: ["sql", 1] },
        line: 2,
      });
      await database.checkTool(toolWith("insert into t values (1)"));
      assert.deepEqual(await database.snapshot(), { t: [] });
    });

    test("what one seed sets or leaves behind reaches no other call", async () => {
      const seed = "create temporary table scratch (); set default_transaction_read_only = on";
      const database = await databases.create({ schema: "create table t (n integer)", seeds: [seed, seed] });
      assert.deepEqual(await database.runTool(toolWith("insert into t values (1) returning n"), {}), { n: 1 });
    });

    test("dropping twice is harmless, and a dropped database says so", async () => {
      const { database } = await open(hotel);
      await Promise.all([database.drop(), database.drop()]);
      await assert.rejects(database.snapshot(), { name: "HarnessError", message: /dropped/ });
    });

    test("runaway SQL is stopped, and later calls work", async (t) => {
      // A second PGlite would take seconds to start, so the shared one has its timer shortened instead.
      const impatient = server ? await openDatabases({ url: server.url, statementTimeoutMs: 2000 }) : databases;
      t.after(() => impatient.close());
      const endless = "with recursive n as (select 1 union all select * from n) select count(*) from n";
      const database = await impatient.create(hotel);
      const { setTimeout } = globalThis;
      const timers = t.mock.method(globalThis, "setTimeout", (work, ms) => setTimeout(work, server ? ms : 2000));
      await assert.rejects(database.query(endless), { name: "SqlError", message: /statement timeout/ });
      timers.mock.restore();
      assert.equal((await (await impatient.create(hotel)).snapshot()).rooms.length, 2);
    });
  });
}
