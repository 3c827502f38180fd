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
