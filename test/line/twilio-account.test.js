import assert from "node:assert/strict";
import { once } from "node:events";
import { join } from "node:path";
import { test } from "node:test";
import { WebSocketServer } from "ws";
import { loadAgent } from "#src/platforms/agent-file";
import { setUpAgent } from "#src/platforms/agent-setup";
import { openConnector, routeTo } from "#src/run/route";
import { folderWith } from "../support/cli.js";
import { isFromTwilio } from "../support/twilio.payloads.js";
import { backend } from "../tools/fixtures.js";

const AUTH_TOKEN = "made-up-auth-token";

const agentIn = (t, yaml) => loadAgent(join(folderWith(t, { "agent.yaml": yaml }), "agent.yaml"));

/** An agent that checks the signature with Twilio's SDK, and then closes the stream, quoting its token. */
async function startAgent(t, publicUrl) {
  const starts = [];
  const server = new WebSocketServer({
    host: "127.0.0.1",
    port: 0,
    verifyClient: ({ req: { headers, url } }, done) =>
      done(isFromTwilio(AUTH_TOKEN, publicUrl ?? `ws://${headers.host}${url}`, headers), 403),
  });
  server.on("connection", (socket) =>
    socket.on("message", (data) => {
      const { start } = JSON.parse(data);
      if (start && starts.push(start)) socket.close(1008, `seen ${start.customParameters.token}`);
    }),
  );
  await once(server, "listening");
  t.after(() => server.close());
  return { starts, head: `target: ws://user:pass@127.0.0.1:${server.address().port}/ws?a=b\nline: twilio\n` };
}

async function dial(t, yaml) {
  const agent = await agentIn(t, yaml);
  const signal = new AbortController().signal;
  const { customParameters } = await setUpAgent({ agent, callId: "c1", baseUrl: "", signal });
  const { dialler, close } = await openConnector(routeTo(agent, {}), {}, () => {});
  t.after(close);
  const { ending, line } = await dialler.dial({ signal, callId: "c1", callUrl: "u", customParameters, listener() {} });
  return ending ?? line.dropped.finally(line.hangUp);
}

test("Twilio's SDK accepts the signature, and the start holds the file's and the hook's parameters", async (t) => {
  const { starts, head } = await startAgent(t);
  const hook = await backend(t, () => [200, { customParameters: { token: "for-this-call" } }]);
  const parameters = "{ token: for-all, branch: 0042, to_number: +12025550111, X-Dialbench: other }";
  const { detail } = await dial(
    t,
    `${head}hooks: { beforeCall: "${hook.url}" }\ntwilio: { authToken: ${AUTH_TOKEN}, accountSid: AC1, customParameters: ${parameters} }`,
  );
  assert.equal(starts[0].accountSid, "AC1");
  assert.deepEqual(starts[0].customParameters, {
    ...{ token: "for-this-call", branch: "0042", from_number: "", to_number: "+12025550111" },
    ...{ "X-Dialbench": "c1", "X-Dialbench-Url": "u" },
  });
  assert.match(detail, /code 1008 \("seen \*\*\*"\)/);
});

test("an agent behind a proxy is sent the signature of its public URL", async (t) => {
  const { starts, head } = await startAgent(t, "wss://agent.example.com/ws");
  const refused = await dial(t, `${head}twilio: { authToken: ${AUTH_TOKEN} }`);
  assert.match(refused.detail, /403.*twilio\.authToken/);
  await dial(t, `${head}twilio: { authToken: ${AUTH_TOKEN}, signedUrl: "wss://agent.example.com/ws" }`);
  assert.equal(starts.length, 1);
});

test("Twilio's settings are refused where they could have no effect", async (t) => {
  const head = "target: ws://127.0.0.1:1/ws\n";
  const agent = await agentIn(t, `${head}twilio: { authToken: a }`);
  assert.throws(() => routeTo(agent, {}), /twilio: needs line: twilio/);
  assert.equal(routeTo(agent, { line: "twilio" }).line, "twilio");
  await assert.rejects(agentIn(t, `${head}twilio: { signedUrl: "wss://a/b" }`), /signedUrl: needs authToken/);
});
