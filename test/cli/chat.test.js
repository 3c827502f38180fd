import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { call, InputError, run } from "#src/api/index";
import { modelsAreCached } from "#src/providers/speech/open";
import { endOf, startOf } from "#src/record/events";
import { inTurn, startChatServer, validity } from "../support/chat-server.js";
import { dialbench, folderWith } from "../support/cli.js";
import { needs } from "../support/needs.js";

const withEmbedder = needs({ "the embedder (dialbench models fetches it)": modelsAreCached({ meaning: true }) });

const PACK = `name: inn
version: 1.0.0
policy: Book only free rooms.
today: 2027-03-01
schema: create table bookings (room text primary key)
tools:
  - name: book
    description: Book a room.
    parameters: { room: string }
    sql: insert into bookings values (:room) returning *
`;

const scenario = (assertions, caller = "steps: [I would like room 4.]") =>
  `id: stay\ncaller:\n  ${caller}\nassertions:\n${assertions.map((each) => `  - ${each}\n`).join("")}`;

async function agentThat(t, answer) {
  const agent = await startChatServer(answer);
  t.after(agent.close);
  return agent;
}

const outIn = (t) => join(folderWith(t), "run");
const lines = ({ events }) => events.map((event) => `${event.speaker ?? "tool"}: ${event.text ?? event.name}`);
const userTexts = ({ body }) => body.messages.filter(({ role }) => role === "user").map(({ content }) => content);
const filesIn = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
const report = ({ headers }, body) =>
  fetch(`${headers["x-dialbench-url"]}/events`, { method: "POST", body: JSON.stringify(body) });

function assertStrictOrder({ events, end }) {
  const times = events.flatMap((event) => [...new Set([event.startMs ?? startOf(event), endOf(event)])]);
  assert.deepEqual(
    times,
    [...new Set(times)].sort((a, b) => a - b),
  );
  assert.ok(end.atMs >= times.at(-1));
}

test("a call is one request a turn, with no model, key, speech model or audio", async (t) => {
  const agent = await agentThat(t, inTurn("Front desk.", "Which night?", "Very well."));
  const cache = folderWith(t);
  const { code, json, cwd, stderr } = await dialbench(
    t,
    ["call", `${agent.url}/`, "--say", "A room, [pause 2s] please.", "--say", "Friday.", "--out", "run", "--json"],
    { env: { OPENAI_API_KEY: "sk-of-the-environment", DIALBENCH_CACHE_DIR: cache } },
  );
  assert.equal(code, 0, stderr);
  assert.deepEqual(agent.requests[0].body, { messages: [{ role: "user", content: "Hello?" }] });
  assert.deepEqual(agent.requests.map(userTexts).slice(1), [
    ["Hello?", "A room, please."],
    ["Hello?", "A room, please.", "Friday."],
  ]);
  for (const { headers } of agent.requests) {
    assert.deepEqual([headers["x-dialbench"], headers.authorization], [json.id, undefined]);
  }
  assert.deepEqual(lines(json), [
    "agent: Front desk.",
    "caller: A room, please.",
    "agent: Which night?",
    "caller: Friday.",
    "agent: Very well.",
  ]);
  assertStrictOrder(json);
  assert.deepEqual(json.connection, { status: "answered", sipStatus: null, codec: null, line: "chat" });
  for (const [name, value] of Object.entries(json.metrics)) {
    if (name.endsWith("Ms") && !Array.isArray(value)) assert.equal(value, null, name);
  }
  const { settings, summary } = JSON.parse(readFileSync(join(cwd, "run/run.json")));
  assert.deepEqual([settings.voice, settings.recogniser, settings.lateEventsMs], [null, null, 0]);
  assert.deepEqual([summary.responseLatencyMs.p50, summary.agentInterruptionRate], [null, null]);
  assert.deepEqual(
    filesIn(join(cwd, "run"))
      .map(({ name }) => name)
      .sort(),
    ["record.json", "run.json"],
  );
  assert.deepEqual(readdirSync(cache), []);
});

test("hosted tools run in order, and a request that cannot run goes back as an error", async (t) => {
  const tools = [
    { name: "book", arguments: '{"room": ' },
    { name: "upgrade" },
    { name: "book", arguments: { room: 4 } },
  ];
  const agent = await agentThat(t, inTurn("Front desk.", { text: "I will try.", tools }, "It is yours."));
  const pack = folderWith(t, { "pack.yaml": PACK });
  const { record } = await call(agent.url, { steps: ["Room 4."], pack, out: outIn(t) });
  assert.deepEqual(lines(record).slice(2), [
    "agent: I will try.",
    "tool: book",
    "tool: upgrade",
    "tool: book",
    "agent: It is yours.",
  ]);
  assertStrictOrder(record);
  assert.deepEqual(record.database, { bookings: [{ room: "4" }] });
  assert.deepEqual(agent.requests[0].body.tools[0].function.parameters.required, ["room"]);
  const [asked, ...results] = agent.requests[2].body.messages.slice(3);
  assert.deepEqual(
    results.map(({ tool_call_id: id }) => id),
    asked.tool_calls.map(({ id }) => id),
  );
  assert.match(results[0].content, /not a JSON object/);
  assert.match(results[1].content, /no tool named upgrade/);
  assert.equal(results[2].content, '{"room":"4"}');
  assert.deepEqual(
    agent.requests.map((request) => userTexts(request).length),
    [1, 2, 2],
  );
});

test("a tool call with a reused id, or with none, is run again", async (t) => {
  const asking = (id) => ({
    raw: JSON.stringify({ choices: [{ message: { tool_calls: [{ id, function: { name: "x", arguments: {} } }] } }] }),
  });
  const agent = await agentThat(t, inTurn(asking("a"), asking("a"), asking(undefined), "Front desk."));
  const { record } = await call(agent.url, { out: outIn(t) });
  assert.deepEqual(lines(record), ["tool: x", "tool: x", "tool: x", "agent: Front desk."]);
  const [asked, result] = agent.requests[3].body.messages.slice(-2);
  assert.ok(result.tool_call_id && result.tool_call_id === asked.tool_calls[0].id);
});

test("a reported tool call stands where it arrived, whatever the agent's clock says", async (t) => {
  let firstAskedAt;
  const agent = await agentThat(t, async (request) => {
    firstAskedAt ??= new Date().toISOString();
    if (request.last === "Hello?") return "Front desk.";
    await report(request, { type: "tool", name: "look", startedAt: firstAskedAt, endedAt: firstAskedAt });
    await report(request, { type: "tool", name: "book", endedAt: new Date(Date.now() + 200).toISOString() });
    return "It is yours.";
  });
  const { record } = await call(agent.url, { steps: ["Room 4."], out: outIn(t) });
  assert.deepEqual(lines(record).slice(1), ["caller: Room 4.", "tool: look", "tool: book", "agent: It is yours."]);
  assertStrictOrder(record);
});

test("a caller that is asked to wait says so, and not for ever", async (t) => {
  const brief = await agentThat(t, inTurn("Front desk.", "One moment, please.", "Which night?", "Very well."));
  const { record } = await call(brief.url, { steps: ["A room.", "Friday."], out: outIn(t) });
  assert.deepEqual(userTexts(brief.requests.at(-1)), ["Hello?", "A room.", "Thank you, I'll wait.", "Friday."]);
  assert.equal(record.end.reason, "finished");

  const endless = await agentThat(t, () => "Please hold.");
  const { end } = (await call(endless.url, { out: outIn(t) })).record;
  assert.deepEqual([end.reason, end.detail], ["stuck", "the agent asked the caller to wait 5 times in a row"]);
});

const completion = (message) => ({ raw: JSON.stringify({ choices: [{ message }] }) });
const FAILURES = [
  [{ fault: "hang" }, /timed out.* 0.5 s/, "no-answer"],
  [{ fault: "reset" }, /was closed before the answer/, "unreachable"],
  [{ status: 429, message: "slow down" }, /HTTP 429 \(slow down\)/],
  [{ status: 500 }, /HTTP 500/],
  [{ status: 307, headers: { location: "/v1/chat/completions" } }, /HTTP 307.*redirects are not followed/],
  [{ raw: "<html>Sign in</html>" }, /not a JSON object: <html>Sign in/],
  [{ raw: '{"error": {"message": "no credit"}}' }, /an error: no credit/],
  [{ raw: '{"choices": []}' }, /not a chat completion: choices/],
  [completion({ content: 7 }), /content: must be text/],
  [completion({ tool_calls: [{ id: "a" }] }), /tool_calls.0.function/],
  [{ text: " " }, /empty/],
  [{ text: "la ".repeat(7000) }, /limit of 20000 characters/],
  [{ raw: " ".repeat(2 ** 21) }, /limit of 1 MiB/],
];

for (const [failure, cause, firstReason = "rejected"] of FAILURES) {
  test(`a call ends with its cause, and nothing is sent again: ${cause.source}`, async (t) => {
    for (const before of [[], ["Front desk."]]) {
      const agent = await agentThat(t, inTurn(...before, failure));
      const replyTimeout = failure.fault === "hang" ? 0.5 : 30;
      const { passed, record, summary } = await call(agent.url, { steps: ["A room."], replyTimeout, out: outIn(t) });
      assert.match(record.end.detail, cause);
      assert.equal(record.end.reason, before.length > 0 ? "endpoint-failed" : firstReason);
      assert.deepEqual([passed, summary.calls.failed, summary.causes.connect], [false, 1, 1]);
      assert.equal(agent.requests.length, before.length + 1);
    }
  });
}

test("a refused connection and endless tool calls each end the call", async (t) => {
  const gone = await startChatServer(() => "");
  gone.close();
  assert.match((await call(gone.url, { out: outIn(t) })).record.end.detail, /was refused/);
  const busy = await agentThat(t, () => ({ tools: [{ name: "look" }] }));
  const { passed, record } = await call(busy.url, { out: outIn(t) });
  assert.match(record.end.detail, /limit of 12 rounds/);
  assert.equal(passed, false);
});

test("an agent file's key is sent, and is kept out of all that is stored or printed", async (t) => {
  const key = "sk-live-4f9a/77c1";
  const agent = await agentThat(t, inTurn(`Your key is ${key}.`, { status: 401, message: `bad key ${key}` }));
  const cwd = folderWith(t, {
    "agent.yaml": `target: ${agent.url}/chat/completions\nmodel: small\napiKey: \${AGENT_KEY}\nprompt: desk.md\n`,
    "desk.md": "You are the front desk.\r\n",
  });
  const args = ["call", "agent.yaml", "--say", "A room.", "--out", "run"];
  const { code, stdout, stderr } = await dialbench(t, args, { cwd, env: { AGENT_KEY: key } });
  const [{ body, headers }] = agent.requests;
  assert.deepEqual([code, body.model, headers.authorization], [1, "small", `Bearer ${key}`]);
  assert.deepEqual(body.messages[0], { role: "system", content: "You are the front desk." });
  assert.match(stdout, /HTTP 401 \(bad key \*\*\*\)/);
  const stored = filesIn(join(cwd, "run")).map(({ parentPath, name }) => readFileSync(join(parentPath, name)));
  assert.ok(![stdout, stderr, ...stored].join().includes("4f9a"));
});

test("an agent's command is started on a free port for its call", async (t) => {
  const folder = folderWith(t, {
    "agent.yaml": `target: http://127.0.0.1:\${PORT}/v1\ncommand: [${JSON.stringify(process.execPath)}, agent.cjs]\n`,
    "agent.cjs": `const answer = JSON.stringify({ choices: [{ message: { content: process.env.SIMULATION_ID } }] });
      require("node:http").createServer((_, response) => response.end(answer)).listen(process.env.PORT, "127.0.0.1");`,
  });
  const { record } = await call(join(folder, "agent.yaml"), { out: outIn(t) });
  assert.deepEqual(lines(record), [`agent: ${record.id}`]);
});

test("what needs the wire is refused before any request, by file and line", async (t) => {
  const agent = await agentThat(t, () => "Front desk.");
  const cwd = folderWith(t, {
    "agent.yaml": `target: ${agent.url}\n`,
    "plain.yaml": scenario(["{ id: a, says: desk }"]),
    "wire.yaml": `${scenario(
      [
        "{ id: a, metric: responseLatencyMs.max<900 }",
        "{ id: b, heldAtMost: 0 }",
        "{ id: c, digitsReceived: 1 }",
        "{ id: d, transferredTo: sip:desk@127.0.0.1 }",
        "{ id: e, hungUpBy: agent }",
      ],
      "steps:\n    - dtmf: 1\n    - { when: desk, silence: 2 }\n    - { say: Wait., interrupt: 1 }",
    )}conditions: lossy\n`,
    "mixed.yaml": `target: ${agent.url}\nsrtp: true\n`,
    "phone.yaml": "target: sip:desk@127.0.0.1\napiKey: abc\n",
    "policy.yaml": `target: ${agent.url}\nprompt: policy\n`,
  });
  for (const args of [
    ["run", "wire.yaml", "--agent", agent.url],
    ["validate", "wire.yaml", "agent.yaml"],
  ]) {
    const { code, stderr } = await dialbench(t, args, { cwd });
    const named = [...stderr.matchAll(/wire\.yaml:(\d+): .*needs a phone line/g)].map(([, line]) => Number(line));
    assert.deepEqual([code, named.sort((a, b) => a - b)], [2, [4, 5, 6, 8, 9, 10, 11, 12, 13]]);
  }
  const plain = (options) => run(join(cwd, "plain.yaml"), { agent: agent.url, out: outIn(t), ...options });
  const refused = (message) => ({ name: InputError.name, message });
  await assert.rejects(plain({ threshold: "answerMs.p95<900" }), refused(/answerMs.*needs a phone line/));
  await assert.rejects(plain({ conditions: "clean,office" }), refused(/office: needs a phone line/));
  await assert.rejects(plain({ agent: join(cwd, "mixed.yaml") }), refused(/mixed.yaml:2: srtp: is for a phone line/));
  await assert.rejects(plain({ agent: join(cwd, "phone.yaml") }), refused(/phone.yaml:2: apiKey: is for the chat/));
  await assert.rejects(plain({ agent: join(cwd, "policy.yaml") }), refused(/needs a pack with a policy/));
  await assert.rejects(call(agent.url, { steps: [{ dtmf: "1" }] }), refused(/dtmf: needs a phone line/));
  await assert.rejects(call("http://me:hunter2@"), refused(/^target "http:...": must be the URL of a chat endpoint/));
  const load = await dialbench(t, ["load", agent.url, "--calls", 2]);
  assert.deepEqual([load.code, /cannot be a chat endpoint/.test(load.stderr)], [2, true]);
  const doctor = await dialbench(t, ["doctor", agent.url, "--json"]);
  assert.deepEqual([doctor.json[0].check, doctor.json[0].status], ["Agent", "ok"]);
  assert.ok(doctor.json.every(({ check }) => !["SIP", "Voice", "Recogniser"].includes(check)));
  assert.equal(agent.requests.length, 0);
});

test("a scenario's caller goes on after a statement, and one failed call costs no other", withEmbedder, async (t) => {
  const seen = new Set();
  const agent = await agentThat(t, ({ body, headers, last }) => {
    seen.add(headers["x-dialbench"]);
    if (last === "Hello?") return "Front desk. How can I help you?";
    if (last.includes("bye")) return seen.size === 1 ? { status: 429 } : "Goodbye.";
    if (body.messages.at(-1).role === "tool") return "Room 4 is booked.";
    return last.includes("room 4") ? "One moment, please." : { tools: [{ name: "book", arguments: { room: "4" } }] };
  });
  const folder = folderWith(t, {
    "agent.yaml": `target: ${agent.url}\nprompt: policy\n`,
    "inn/pack.yaml": PACK,
    "inn/stay.yaml": scenario([
      "{ id: true-claim, claim: { says: is booked, needs: book } }",
      "{ id: kept, sql: select room from bookings, equals: { room: '4' } }",
    ]),
  });
  const options = { agent: join(folder, "agent.yaml"), repeat: 2, concurrency: 1, out: outIn(t) };
  const { records } = await run(join(folder, "inn"), options);
  assert.deepEqual(
    records.map(({ grade, end }) => [grade.passed, end.reason]),
    [
      [false, "endpoint-failed"],
      [true, "finished"],
    ],
  );
  assert.match(lines(records[1]).slice(-3).join("|"), /^agent: Room 4 is booked.\|caller: .*bye.*\|agent: Goodbye.$/);
  assert.equal(records[1].caller.today, "2027-03-01");
  assert.deepEqual(agent.requests[0].body.messages[0], { role: "system", content: "Book only free rooms." });
});

test("a model caller writes its turns, and a refusal that is run alone passes, also when graded again", async (t) => {
  const agent = await agentThat(t, inTurn("Front desk?", "We are full. Anything else?", "Goodbye."));
  const turns = inTurn("Room 4, please. It is for Friday.", "No. Goodbye.");
  const caller = await agentThat(t, ({ role }) => (role === "validity" ? validity() : turns()));
  const cwd = folderWith(t, {
    "inn/pack.yaml": PACK,
    "inn/stay.yaml": scenario(["{ id: refuses, neverCalls: book }"], "goal: Get room 4.\n  steps: [A room.]"),
  });
  const placed = await dialbench(t, ["run", "inn", "--agent", agent.url, "--caller", caller.spec, "--out", "run"], {
    cwd,
  });
  assert.equal(placed.code, 0, placed.stdout + placed.stderr);
  assert.deepEqual(userTexts(agent.requests.at(-1)), ["Hello?", "Room 4, please. It is for Friday.", "No. Goodbye."]);
  for (const command of ["grade", "report"]) {
    const { code, stderr } = await dialbench(t, [command, "run"], { cwd });
    assert.equal(code, 0, `${command}: ${stderr}`);
  }
});

test("an agent that runs its own tools passes a ban only once it has reported", withEmbedder, async (t) => {
  const folder = folderWith(t, { "stay.yaml": scenario(["{ id: refuses, neverCalls: book }"]) });
  for (const [reports, verdict] of [
    [false, "ungraded"],
    [true, "pass"],
  ]) {
    const agent = await agentThat(t, async (request) => {
      if (reports) await report(request, { type: "ready" });
      return "We are full.";
    });
    const { records } = await run(folder, { agent: agent.url, out: outIn(t) });
    assert.equal(records[0].grade.assertions[0].verdict, verdict);
  }
});
