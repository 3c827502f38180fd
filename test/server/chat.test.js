import assert from "node:assert/strict";
import { test } from "node:test";
import { startChatServer, validity } from "../support/chat-server.js";
import { folderWith } from "../support/cli.js";
import { startNode } from "./served.js";

test("a server places a run on the chat line, and shows neither audio nor the key", async (t) => {
  const agent = await startChatServer(async ({ headers }) => {
    const ready = { method: "POST", body: JSON.stringify({ type: "ready" }) };
    const listed = await fetch(`${headers["x-dialbench-url"]}/tools`);
    await fetch(`${headers["x-dialbench-url"]}/events`, ready);
    return listed.ok ? "We are full. Goodbye." : { status: listed.status };
  });
  const caller = await startChatServer(({ role }) => (role === "validity" ? validity() : "A table, please. Goodbye."));
  t.after(agent.close);
  t.after(caller.close);
  const cwd = folderWith(t, {
    "host.yaml": `name: host\ntarget: ${agent.url}\napiKey: key-of-the-host-1\n`,
    "diner/full.yaml": `id: full
caller: { goal: Get a table., steps: [A table.] }
assertions: [{ id: refuses, neverCalls: book_table }]
`,
  });
  const args = ["serve", "--agent", "host.yaml", "--pack", "diner", "--caller", caller.spec];
  const server = await startNode(t, args, { cwd });
  const { body } = await server.send("POST", "/v1/runs", { agent: "host", pack: "diner", repeat: 2 });
  const run = await server.endOf(body.id);
  const calls = await server.get(`/v1/runs/${body.id}/calls`);
  assert.deepEqual(
    calls.map(({ verdict }) => verdict),
    ["pass", "pass"],
  );
  const path = `/v1/calls/${calls[0].id}`;
  const record = await server.get(path);
  assert.deepEqual([record.connection.line, record.toolsWired], ["chat", "report"]);
  assert.equal((await server.raw(`${path}/audio`)).status, 404);
  assert.equal(agent.requests[0].headers.authorization, "Bearer key-of-the-host-1");
  assert.doesNotMatch(JSON.stringify([run, record, await server.get("/v1/agents"), server.output]), /key-of-the/);
});

test("a server keeps a call's findings, and counts them in the run and for Prometheus", async (t) => {
  const agent = await startChatServer(() => "We are **full** tonight. Goodbye.");
  const caller = await startChatServer(({ role }) => (role === "validity" ? validity() : "A table, please. Goodbye."));
  t.after(agent.close);
  t.after(caller.close);
  const cwd = folderWith(t, {
    "host.yaml": `name: host\ntarget: ${agent.url}\n`,
    "diner/full.yaml":
      "id: full\ncaller: { goal: Get a table., steps: [A table.] }\nassertions: [{ id: plain, never: spoke-markup }]\n",
  });
  const args = ["serve", "--agent", "host.yaml", "--pack", "diner", "--caller", caller.spec];
  const server = await startNode(t, args, { cwd });
  const { body } = await server.send("POST", "/v1/runs", { agent: "host", pack: "diner" });
  const { summary } = await server.endOf(body.id);
  assert.deepEqual([summary.findings["spoke-markup"], summary.completion], [1, 0]);
  const [{ id }] = await server.get(`/v1/runs/${body.id}/calls`);
  const { findings, events } = await server.get(`/v1/calls/${id}`);
  assert.match(findings[0].reason, /read out Markdown: "We are \*\*full\*\* tonight\."/);
  assert.equal(events[findings[0].evidence[0]].speaker, "agent");
  assert.match(await (await server.raw("/metrics")).text(), /^dialbench_findings_total\{kind="spoke-markup"\} 1$/m);
});
