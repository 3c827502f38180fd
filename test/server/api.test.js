/** One server on PGlite, used as its users use it. The tests follow one another. */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { fileURLToPath } from "node:url";
import { decodeWav } from "#media/codecs/wav";
import { RunFolder } from "#src/store/run-folder";
import { readJson } from "../support/calls.js";
import { dialbench, folderWith, startProgram } from "../support/cli.js";
import { apiAt, DINER, QUICK, shared, startNode, until, WEBHOOK_TOKEN } from "./served.js";
import { booksATable, report, switchboard } from "./switchboard.js";

const SECRETS = { AGENT_PASSWORD: "sip-password-1", HOOK_SECRET: "hook-secret-2", WS_KEY: "socket-key-3" };
const DINNER = { agent: "host", pack: "diner" };
const variable = (name) => `"$\{${name}}"`;

const suite = shared(after);
let board;
let cwd;
let server;
let api;
let token;
let run;

const start = () => {
  const agents = ["host.yaml", "paid.yaml", "socket.yaml"].flatMap((file) => ["--agent", file]);
  const args = ["serve", "--data", "data", "--pack", "diner", "--schedules", "watch.yaml", ...agents, ...QUICK];
  return startNode(suite, args, { cwd, env: { ...SECRETS, DIALBENCH_API_TOKEN: "" } });
};

before(async () => {
  board = await switchboard(suite, booksATable);
  cwd = folderWith(suite, {
    ...DINER,
    "host.yaml": `name: host\ntarget: ${board.uri}\ncredentials: { user: ci, password: ${variable("AGENT_PASSWORD")} }
platform: retell\npostCallReport: false\nwebhookSecret: ${variable("HOOK_SECRET")}\n`,
    "paid.yaml": `name: paid\ntarget: "+14155550123"\ntrunk: { uri: "${board.uri.replace("agent@", "")}", from: "+14155550100" }\n`,
    "socket.yaml": `name: socket\ntarget: ws://127.0.0.1:9/talk?key=$\{WS_KEY}\n`,
    "watch.yaml": `schedules:\n  - { name: watch, cron: "0 0 29 2 *", agent: host, pack: diner, only: book, maxMinutesPerDay: 0.03 }\n`,
  });
  server = await start();
  [, token] = /token, shown only this once: (\w{48})\n/.exec(server.output.stdout);
  api = apiAt(server.url, token);
});

const begin = async (request) => (await api.send("POST", "/v1/runs", { ...DINNER, ...request })).body;
const importOf = async (body) => {
  const response = await api.raw("/v1/runs/import", { method: "POST", body });
  return { status: response.status, body: await response.json() };
};
const tarOf = (folder) => execFileSync("tar", ["-c", "-C", join(cwd, folder), "."]);

async function exportTo(folder, id) {
  mkdirSync(join(cwd, folder));
  const input = Buffer.from(await (await api.raw(`/v1/runs/${id}/export`)).arrayBuffer());
  execFileSync("tar", ["-x", "-C", join(cwd, folder)], { input });
  const files = readdirSync(join(cwd, folder), { recursive: true }).filter((name) => name.includes("."));
  return Object.fromEntries(files.map((name) => [name, readFileSync(join(cwd, folder, name))]));
}

test("it listens on loopback, and tells anyone of its health, its metrics and its API", async () => {
  assert.match(server.url, /^http:\/\/127\.0\.0\.1:\d+$/);
  for (const path of ["/healthz", "/readyz", "/metrics", "/openapi.json"]) {
    assert.equal((await fetch(server.url + path)).status, 200, path);
  }
  const { paths } = await (await fetch(`${server.url}/openapi.json`)).json();
  const { schema } = paths["/v1/runs"].post.requestBody.content["application/json"];
  assert.deepEqual(schema.required, ["agent", "pack"]);
  assert.ok(paths["/v1/calls/{id}"].get.responses[200].content["application/json"].schema.properties.events);
});

test("a run is placed, told as it happens, graded and stored", async () => {
  const { id } = await begin({ thresholds: ["completion>=0.8"] });
  const told = await (await api.raw(`/v1/runs/${id}/events`)).text();
  const events = [...told.matchAll(/(?:id: (\d+)\n)?event: (.*)\ndata: (.*)/g)];
  const count = (type) => events.filter((event) => event[2] === type).length;
  assert.deepEqual([count("call.started"), count("call.ended"), events.at(-1)[2]], [2, 2, "run.ended"]);
  assert.match(told, /event: call\.event\ndata: .*"name":"book_table"/);
  const rest = await api.raw(`/v1/runs/${id}/events`, { headers: { "last-event-id": events.at(-3)[1] } });
  assert.equal((await rest.text()).match(/^event: /gm).length, 2);

  run = await api.get(`/v1/runs/${id}`);
  assert.deepEqual([run.status, run.summary.completion], ["finished", 0.5]);
  assert.deepEqual(run.progress, { planned: 2, done: 2, passed: 1, active: 0 });
  assert.deepEqual(run.thresholds, [{ threshold: "completion>=0.8", actual: 0.5, passed: false }]);
  const [failed, ...others] = await api.get(`/v1/runs/${id}/calls?verdict=fail`);
  assert.deepEqual([failed.scenario.id, others], ["cancel", []]);
  assert.equal((await api.get(`/v1/calls/${failed.id}`)).grade.assertions[0].verdict, "fail");
  assert.match(await (await fetch(`${server.url}/metrics`)).text(), /^dialbench_verdicts_total{.*"fail".*} 1$/m);
});

test("a recording comes whole or by range", async () => {
  const audio = (range) => api.raw(`/v1/calls/${board.calls[0].id}/audio`, { headers: range && { range } });
  const whole = Buffer.from(await (await audio()).arrayBuffer());
  assert.ok(decodeWav(whole).samples.some((sample) => sample > 500));
  for (const [range, from, to] of [
    ["bytes=100-4999", 100, 5000],
    ["bytes=-10", whole.length - 10, whole.length],
    ["bytes=44-", 44, whole.length],
  ]) {
    const part = await audio(range);
    assert.deepEqual(
      [part.status, part.headers.get("content-range")],
      [206, `bytes ${from}-${to - 1}/${whole.length}`],
    );
    assert.deepEqual(Buffer.from(await part.arrayBuffer()), whole.subarray(from, to));
  }
  assert.equal((await audio(`bytes=${whole.length}-`)).status, 416);
});

test("every route of the API needs its token, and neither the webhook's nor a call's id will do", async () => {
  const { paths } = await api.get("/openapi.json");
  const described = Object.entries(paths).flatMap(([path, methods]) => Object.keys(methods).map((m) => [m, path]));
  const forPages = ["overview", "runs/{id}", "calls/{id}"].map((path) => ["get", `/v1/pages/${path}`]);
  assert.ok(described.length >= 20);
  for (const [method, template] of [...described, ...forPages]) {
    const path = template.replace("calls/{id}", `calls/${board.calls[0].id}`).replace(/{\w+}/, run.id);
    for (const shown of [undefined, "wrong", WEBHOOK_TOKEN, board.calls[0].id]) {
      const headers = shown && { authorization: `Bearer ${shown}`, "x-dialbench-token": shown };
      assert.equal((await fetch(server.url + path, { method, headers })).status, 401, `${method} ${path}`);
    }
  }
  const byNumber = (bearer) =>
    report(`${server.url}/v1/events?from=1`, "tool", { headers: { authorization: `Bearer ${bearer}` } });
  assert.deepEqual([(await byNumber(token)).status, (await byNumber(WEBHOOK_TOKEN)).status], [401, 404]);
});

test("a request can only choose among what the operator configured", async (t) => {
  const other = await switchboard(t);
  writeFileSync(join(cwd, "other.yaml"), `name: other\ntarget: ${other.uri}\n`);
  const before = board.calls.length;
  for (const [request, cause] of [
    [{ agent: other.uri }, /agent: the server has none named/],
    [{ agent: "other.yaml" }, /agent: the server has none named/],
    [{ agent: `$\{AGENT_PASSWORD}` }, /none named "\$\{AGENT_PASSWORD\}"/],
    [{ agent: { target: other.uri, command: "node" } }, /^agent: /],
    [{ agent: "hosts" }, /did you mean host/],
    [{ target: other.uri }, /target/],
    [{ pack: "diner/book.yaml" }, /pack: the server has none named/],
    [{ only: ["diner/book.yaml"] }, /no scenario has this id/],
    [{ conditions: ["noise=diner/line.wav"] }, /^conditions\[0\]: /],
    [{ judge: "openai:gpt" }, /judge/],
    [{ thresholds: ["complete>1"] }, /^threshold "complete>1"/],
    [{ repeat: 0 }, /^repeat: /],
    [{ repeat: 1000, conditions: Array(20).fill("clean") }, /at most 20000/],
  ]) {
    const { status, body } = await api.send("POST", "/v1/runs", { ...DINNER, ...request });
    assert.equal(status, 400, JSON.stringify(request));
    assert.match(body.error, cause);
  }
  assert.deepEqual([other.calls, board.calls.length, (await api.get("/v1/runs")).length], [[], before, 1]);
});

test("labels are given blind, and feed calibrate", async (t) => {
  const tasks = await api.get(`/v1/runs/${run.id}/label-tasks?labeller=a`);
  assert.equal(tasks.length, 2);
  assert.doesNotMatch(JSON.stringify(tasks), /host|verdict|"pass"|"fail"/);
  const give = (label) => api.send("POST", `/v1/runs/${run.id}/labels`, { labeller: "a", ...label });
  for (const { call, statements } of tasks) {
    for (const { assertion } of statements) {
      for (const label of ["unsure", "pass"]) assert.equal((await give({ call, assertion, label })).status, 204);
    }
  }
  assert.equal((await give({ call: tasks[0].call, assertion: "other", label: "pass" })).status, 400);
  const labelsFor = async (who) =>
    (await api.get(`/v1/runs/${run.id}/label-tasks?labeller=${who}`))[0].statements.map(({ label }) => label);
  assert.deepEqual(await labelsFor("a"), ["pass", "pass"]);
  assert.deepEqual(await labelsFor("b"), [undefined, undefined]);

  await exportTo("labelled", run.id);
  const { json } = await dialbench(t, ["calibrate", "labelled", "--labels", "labelled/labels.csv", "--json"], { cwd });
  assert.deepEqual(
    json.disagreements.map(({ assertion }) => assertion),
    ["right-tool"],
  );
  assert.deepEqual(await api.get(`/v1/runs/${run.id}/calibration`), json);
});

test("a run leaves as a run folder, and comes back whole or not at all", async () => {
  await exportTo("first", run.id);
  const stored = await new RunFolder(join(cwd, "first")).load();
  assert.deepEqual(stored.run.summary, run.summary);
  assert.deepEqual(stored.records[0], await api.get(`/v1/calls/${stored.records[0].id}`));
  assert.match((await importOf(tarOf("first"))).body.error, /another run holds the call/);
  assert.equal((await api.send("DELETE", `/v1/runs/${run.id}`)).status, 204);

  const recordPath = join(cwd, "first/calls", stored.records[1].id, "record.json");
  writeFileSync(recordPath, JSON.stringify({ ...stored.records[1], formatVersion: 2 }));
  for (const [body, cause] of [
    [tarOf("first"), /record\.json: has format 2, which needs a newer dialbench/],
    [tarOf("labelled").subarray(0, 9001), /not a whole, uncompressed tar archive/],
    [Buffer.alloc(2000, "text"), /not a whole, uncompressed tar archive/],
    [tarOf("diner"), /has no run\.json/],
  ]) {
    const refused = await importOf(body);
    assert.equal(refused.status, 400);
    assert.match(refused.body.error, cause);
  }
  assert.deepEqual(await api.get("/v1/runs"), []);

  const odd = { ...stored.records[1], warnings: ["a \u0000 and a lone \ud800"], fromALaterRelease: true };
  writeFileSync(recordPath, JSON.stringify(odd));
  writeFileSync(join(recordPath, "../call.pcap"), Buffer.from([0, 1, 255]));
  writeFileSync(join(cwd, "first/unsampled.jsonl"), "{}\n".repeat(100_000));
  ({ body: run } = await importOf(tarOf("first")));
  assert.deepEqual([run.imported, run.completion, run.progress.done], [true, 0.5, 2]);
  const files = await exportTo("second", run.id);
  assert.equal(Object.keys(files).length, 8);
  for (const [name, bytes] of Object.entries(files)) {
    if (name.endsWith(".json")) assert.deepEqual(JSON.parse(bytes), readJson(cwd, "first", name), name);
    else assert.deepEqual(bytes, readFileSync(join(cwd, "first", name)), name);
  }
});

test("the SQL of an imported run is never run", async () => {
  const { run: file, records } = await new RunFolder(join(cwd, "second")).load();
  const folder = new RunFolder(join(cwd, "with-sql"));
  await folder.create();
  const packs = [{ name: "sql", version: "1", schema: "create table t (n int)", tools: [] }];
  await folder.saveRun({ ...file, packs, scenarios: file.scenarios.map((each) => ({ ...each, pack: "sql" })) });
  await folder.saveRecord({ ...records[0], id: "with-sql", database: { t: [{ n: 1 }] } });
  assert.equal((await importOf(tarOf("with-sql"))).status, 201);
  const { database } = await api.get("/v1/pages/calls/with-sql");
  assert.match(database.problem, /runs no SQL of an imported run/);
  assert.deepEqual(database.tables[0].rows, [{ n: 1 }]);
});

test("many calls through a trunk need confirming, and cancelling hangs up and dials no more", async () => {
  board.onCall = undefined;
  const before = board.calls.length;
  const request = { agent: "paid", repeat: 11 };
  assert.match((await begin(request)).error, /22 calls through a trunk, for at most 110 minutes/);
  const { id } = await begin({ ...request, confirm: true });
  await until(() => board.calls[before]?.greeted);
  assert.equal((await api.send("DELETE", `/v1/runs/${id}`)).status, 409);
  assert.equal((await api.send("POST", `/v1/runs/${id}/cancel`)).status, 202);
  assert.equal((await api.endOf(id)).status, "interrupted");
  assert.deepEqual(
    (await api.get(`/v1/runs/${id}/calls`)).map(({ end }) => end.reason),
    ["interrupted"],
  );
  assert.deepEqual(
    board.calls.slice(before).map(({ over }) => over),
    [true],
  );
});

test("a schedule's runs do not overlap, and stop at its minutes for the day", async () => {
  const trigger = () => api.send("POST", "/v1/schedules/watch/runs");
  const [first, second] = (await Promise.all([trigger(), trigger()])).sort((a, b) => a.status - b.status);
  assert.match(second.body.error, /its last run has not ended/);
  const { status, minutes, schedule } = await api.endOf(first.body.id);
  assert.deepEqual([status, schedule, minutes >= 0.03], ["capped", "watch", true]);
  assert.match((await trigger()).body.error, /has spent its 0.03 minutes for the day/);
});

test("secrets stay out of answers, records, logs and the data folder", async () => {
  const socket = await begin({ agent: "socket", only: ["book"] });
  await api.endOf(socket.id);
  await report(`${server.url}/v1/calls/${SECRETS.HOOK_SECRET}/events`, "tool");
  await server.printed(/attached to no call.*the id \*\*\*/);
  const runs = (await api.get("/v1/runs")).flatMap(({ id }) =>
    ["", "/export", "/events"].map((end) => `/v1/runs/${id}${end}`),
  );
  const paths = ["/v1/agents", "/v1/packs", "/v1/packs/diner", "/v1/schedules", "/v1/nodes", "/metrics", ...runs];
  const answers = await Promise.all(paths.map(async (path) => (await api.raw(path)).text()));
  const tables = join(cwd, "data/postgres/pg_wal");
  const written = readdirSync(tables)
    .filter((name) => /^\w{24}$/.test(name))
    .map((name) => readFileSync(join(tables, name)));
  assert.ok(written.some((bytes) => bytes.includes(socket.id)));
  for (const secret of [...Object.values(SECRETS), WEBHOOK_TOKEN, token]) {
    for (const place of [...answers, server.output.stderr, ...written]) assert.ok(!place.includes(secret), secret);
  }
});

test("SIGTERM drains, and after a restart the same token opens the same runs, and the rest are placed", async () => {
  const before = board.calls.length;
  const { id } = await begin({ concurrency: 1 });
  const call = await until(() => board.calls[before]?.greeted && board.calls[before]);
  server.child.kill("SIGTERM");
  await until(async () => (await fetch(`${server.url}/readyz`)).status === 503);
  await booksATable(call);
  assert.equal((await server.ended).code, 0);
  assert.deepEqual([board.calls.length, existsSync(join(cwd, "data/in-use"))], [before + 1, false]);

  board.onCall = booksATable;
  server = await start();
  assert.doesNotMatch(server.output.stdout, /token/);
  api = apiAt(server.url, token);
  assert.deepEqual((await api.endOf(id)).progress, { planned: 2, done: 2, passed: 1, active: 0 });
  assert.equal((await api.get(`/v1/runs/${run.id}`)).completion, 0.5);
});

test("the smoke script passes with a call that passes, and says why another does not", async (t) => {
  const script = fileURLToPath(new URL("../../scripts/smoke.js", import.meta.url));
  const smoke = (scenario) => {
    const args = [script, "--url", server.url, "--agent", "host", "--pack", "diner", "--scenario", scenario];
    return startProgram(t, process.execPath, args, { env: { DIALBENCH_API_TOKEN: token } }).ended;
  };
  const [good, bad] = await Promise.all([smoke("book"), smoke("cancel")]);
  assert.deepEqual([good.code, bad.code], [0, 1]);
  assert.match(good.stdout, /The call passed\. .* Tool calls: 1\./);
  assert.match(bad.stderr, /right-tool: .*cancel_table/);
});
