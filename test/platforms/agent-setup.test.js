import assert from "node:assert/strict";
import { once } from "node:events";
import { connect } from "node:net";
import { test } from "node:test";
import { z } from "zod";
import { platformFields } from "#src/platforms/agent-fields";
import { hasFinalState, setUpAgent } from "#src/platforms/agent-setup";
import { applyPreset } from "#src/platforms/presets";
import { folderWith } from "../support/cli.js";
import { backend } from "../tools/fixtures.js";

const BASE_URL = "http://127.0.0.1:1";
const rows = { cards: [{ status: "frozen" }] };

function stage(file, order) {
  const agent = z.looseObject(platformFields).parse({ target: "ws://127.0.0.1:1", ...file });
  const { signal } = new AbortController();
  return setUpAgent({ agent: { ...agent, ...applyPreset(agent) }, callId: "a", baseUrl: BASE_URL, signal, ...order });
}

const node = (script, ...args) => [process.execPath, "-e", script, ...args];

test("hooks reset the backend, supply facts and a target, and return the final state once", async (t) => {
  const before = { facts: { last4: 4821 }, target: "sip:call_1@127.0.0.1", more: true };
  const { url, requests } = await backend(t, ({ path }) => [200, path === "/before" ? before : { database: rows }]);
  const hooks = { beforeCall: `${url}/before`, afterCall: `${url}/after`, token: "token" };
  const seeded = { cards: [{ status: "active" }] };
  const facts = { name: "Mara", last4: "0000" };
  const staged = await stage(
    { hooks },
    { from: "+1", scenarioId: "s", facts, database: { snapshot: async () => seeded } },
  );
  assert.deepEqual([staged.facts, staged.target], [{ name: "Mara", last4: "4821" }, before.target]);
  assert.deepEqual(
    [await staged.finalState(), await staged.finalState(), await staged.close()],
    [rows, rows, undefined],
  );
  const call = { callId: "a", callUrl: `${BASE_URL}/v1/calls/a`, from: "+1", scenarioId: "s" };
  assert.deepEqual(
    requests.map(({ text, headers }) => [JSON.parse(text), headers.authorization]),
    [
      [{ hook: "beforeCall", ...call, facts, database: seeded }, "Bearer token"],
      [{ hook: "afterCall", ...call }, "Bearer token"],
    ],
  );
  assert.deepEqual([{ hooks }, { command: {} }, { hooks: { beforeCall: url } }].map(hasFinalState), [
    true,
    true,
    false,
  ]);
});

test("a hook may answer with nothing, and its failure names the cause", async (t) => {
  let answer = [200, "OK"];
  const { url } = await backend(t, () => answer);
  const hooks = { beforeCall: `${url}/?key=secret`, afterCall: url };
  const staged = await stage({ hooks });
  assert.deepEqual([staged.facts, await staged.finalState()], [undefined, undefined]);
  for (const [given, cause] of [
    [[500, "disk full"], "it answered 500 disk full"],
    [[302, ""], "it answered 302"],
    [[200, "{"], "the body is not JSON"],
    [[200, { facts: { name: [] } }], "facts.name"],
    [[200, { target: "sip:a@b\r\nX: y" }], "target: must be"],
    [[200, "x".repeat(9e6)], "its answer is over"],
  ]) {
    answer = given;
    const message = new RegExp(`^the beforeCall hook at 127.0.0.1:\\d+ failed: ${cause}`);
    await assert.rejects(stage({ hooks }), { name: "HarnessError", message });
  }
});

test("each call's command gets its own port and variables, and ends with its children", async (t) => {
  const inherited = { DATABASE_URL: "production", DIALBENCH_API_TOKEN: "ours", TEST_KEY: "a b $PORT" };
  Object.assign(process.env, inherited);
  t.after(() => Object.keys(inherited).map((name) => delete process.env[name]));
  // The server is a child of the command, as behind `npm start` or `uv run`, and ignores a polite signal.
  const folder = folderWith(t, {
    "app/start.cjs": `require("child_process").fork("server.cjs", process.argv.slice(2), { stdio: "ignore" })`,
    "app/server.cjs": `process.on("SIGTERM", () => {});
      setTimeout(process.exit, 120000);
      require("http").createServer((request, response) => request.url === "/hold" ? response.flushHeaders()
        : response.end(JSON.stringify({ ...process.env, args: process.argv.slice(2) }))).listen(process.env.PORT, "127.0.0.1")`,
  });
  const run = [process.execPath, "start.cjs", "--port=$PORT", `\${TEST_KEY}`, "$(id); *"];
  const file = {
    target: "ws://127.0.0.1:$PORT/voice",
    folder,
    command: { run, cwd: "app", env: { CALL: "$SIMULATION_ID" } },
  };
  const database = { expose: async () => ({ url: "own", close: async () => {} }), snapshot: async () => rows };
  const stages = await Promise.all([stage(file, { database }), stage(file, { callId: "b" })]);
  t.after(() => Promise.all(stages.map((each) => each.close())));
  const ports = stages.map(({ target }) => /^ws:\/\/127.0.0.1:(\d+)\/voice$/.exec(target)[1]);
  const [a, b] = await Promise.all(ports.map(async (port) => (await fetch(`http://127.0.0.1:${port}`)).json()));
  assert.deepEqual(a.args, [`--port=${ports[0]}`, "a b $PORT", "$(id); *"]);
  assert.deepEqual([a.DATABASE_URL, a.ENGINE_URL, a.SIMULATION_ID, a.CALL], ["own", BASE_URL, "a", "a"]);
  assert.deepEqual([b.DATABASE_URL, b.DIALBENCH_API_TOKEN, b.SIMULATION_ID], [undefined, undefined, "b"]);

  await assert.rejects(stage({ ...file, target: stages[0].target }), /port \d+ is in use/);
  const socket = connect(ports[0], "127.0.0.1")
    .on("error", () => {})
    .resume();
  await once(socket, "connect");
  const closed = new Promise((resolve) => socket.on("close", resolve));
  assert.deepEqual(await stages[0].finalState(), rows);
  await closed;
  await assert.rejects(fetch(`http://127.0.0.1:${ports[0]}`));
});

test("a SIP agent on UDP is ready when it answers OPTIONS", async () => {
  const command =
    node(`const socket = require("dgram").createSocket("udp4").bind(Number(process.env.PORT), "127.0.0.1");
    socket.on("message", (text, { port }) => /^OPTIONS sip:/.test(text) && socket.send("SIP/2.0 200 OK", port))`);
  const staged = await stage({ target: "sip:agent@127.0.0.1:$PORT", command });
  await staged.close();
  assert.match(staged.target, /^sip:agent@127.0.0.1:\d+$/);
});

test("a command that fails says why, and the backend is still cleared up", async (t) => {
  const { url, requests } = await backend(t, () => [204, ""]);
  const file = { target: "ws://127.0.0.1:$PORT", hooks: { afterCall: url } };
  const idle = node("setTimeout(() => {}, 120000)");
  const failures = [
    [node("console.error('no key'); process.exit(3)"), /ended with code 3 before it listened; it printed:\nno key/],
    ["no-such-program", /no-such-program (could not be started \(ENOENT\)|ended)/],
    [{ run: idle, cwd: "nowhere" }, /there is no folder .*nowhere/],
    [{ run: idle, startTimeout: "0.2s" }, /did not listen on TCP port \d+ within 0.2 s/],
    [[...idle, "$DATABASE_URL"], /names DATABASE_URL, which this call lacks/],
  ];
  for (const [command, message] of failures)
    await assert.rejects(stage({ ...file, command }), { name: "HarnessError", message });
  await assert.rejects(stage({ ...file, command: idle }, { signal: AbortSignal.timeout(50) }), {
    name: "TimeoutError",
  });
  assert.equal(requests.length, failures.length + 1);
});
