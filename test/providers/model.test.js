import assert from "node:assert/strict";
import { beforeEach, test } from "node:test";
import { toolDefinition } from "#src/input/tool-definition";
import { openModel } from "#src/providers/model/open";
import { parseModelSpec } from "#src/providers/model/spec";
import { toolSchema } from "#src/providers/model/tool-schema";
import { noUsage } from "#src/providers/model/types";
import { gate, scripted } from "./model-setup.js";

const KEY = "sk-test-81c0de";
const ask = (model, more) => model.reply({ messages: [{ role: "user", content: "Hi" }], timeoutMs: 60_000, ...more });
const failure = (message) => ({ name: "HarnessError", message });
const soon = { "retry-after": "0.001" };

beforeEach(() => {
  for (const name of Object.keys(process.env)) if (/^OPENAI_|^MY_KEY$/.test(name)) delete process.env[name];
});

test("a spec is a name, and perhaps a server", () => {
  process.env.OPENAI_API_KEY = KEY;
  const openai = "https://api.openai.com/v1";
  for (const [spec, name, baseUrl] of [
    [" gpt-4.1-mini ", "gpt-4.1-mini", openai],
    ["ft:gpt-4o:acme::9a", "ft:gpt-4o:acme::9a", openai],
    ["claude-haiku@20240307", "claude-haiku@20240307", openai],
    ["llama3:8b@http://localhost:11434/v1/", "llama3:8b", "http://localhost:11434/v1"],
    ["org/model@http://[::1]:8000/v1/chat/completions", "org/model", "http://[::1]:8000/v1"],
    ["@cf/meta/llama@HTTPS://models.test/v1", "@cf/meta/llama", "https://models.test/v1"],
  ]) {
    assert.deepEqual([openModel(spec).id, parseModelSpec(spec).baseUrl], [name, baseUrl]);
  }
});

test("a spec that cannot work is refused, without quoting a secret", () => {
  for (const [spec, message] of [
    ["", /named as NAME/],
    ["http://localhost:8080/v1", /named as NAME/],
    ["@http://localhost:8080/v1", /named as NAME/],
    ["llama3@localhost:11434", /NAME@http:/],
    ["gpt-4.1", /set OPENAI_API_KEY/],
    ["m@ftp://models.test", /http: or https:/],
    ["m@http://", /http: or https:/],
    ["m@https://me:secret@models.test/v1", /no user, password or query/],
    ["m@https://models.test/v1?key=secret", /no user, password or query/],
    ["m@https://models.test/v1#sk-secret", /not the key itself/],
    ["m@https://models.test/v1#MY_KEY", /set MY_KEY/],
  ]) {
    assert.throws(() => openModel(spec), { name: "InputError", message }, spec);
    assert.throws(
      () => openModel(spec),
      (error) => !error.message.includes("secret"),
    );
  }
  process.env.OPENAI_BASE_URL = "localhost:8080";
  assert.throws(() => openModel("m"), { name: "InputError", message: /OPENAI_BASE_URL must be/ });
});

test("a key goes only to the server that it is tied to", async (t) => {
  const [usual, other] = [await scripted(t, "Hello"), await scripted(t, "Hello")];
  const sent = async (server, spec) => {
    await ask(openModel(spec));
    return server.requests.at(-1).headers;
  };
  process.env.OPENAI_BASE_URL = usual.url;
  assert.equal((await sent(usual, "m")).authorization, undefined);

  Object.assign(process.env, {
    OPENAI_API_KEY: KEY,
    OPENAI_ORG_ID: "org-81c0de",
    OPENAI_CUSTOM_HEADERS: "x-a: 81c0de",
  });
  process.env.MY_KEY = "mine\n";
  assert.equal((await sent(usual, "m")).authorization, `Bearer ${KEY}`);
  assert.equal((await sent(usual, usual.spec)).authorization, `Bearer ${KEY}`);
  assert.doesNotMatch(JSON.stringify(await sent(other, other.spec)), /81c0de|authorization/);
  assert.equal((await sent(other, `${other.spec}#MY_KEY`)).authorization, "Bearer mine");
});

test("a refused key is named, masked and not tried again", async (t) => {
  const { spec, model, requests } = await scripted(t, { status: 401, message: `Incorrect key: ${KEY}` });
  process.env.MY_KEY = KEY;
  await assert.rejects(ask(openModel(`${spec}#MY_KEY`)), failure(/MY_KEY was refused \(HTTP 401\): .*\[key\]$/));
  assert.equal(requests.length, 1);
  await assert.rejects(ask(model), failure(/add #KEY_VARIABLE/));
});

test("tokens are counted, whole or streamed, and estimated where the server gives no count", async (t) => {
  const { model } = await scripted(t, "Hello", "Hello", { text: "Hello you", usage: false });
  const usage = noUsage(model);
  const seen = [];
  assert.equal((await ask(model, { usage })).text, "Hello");
  await ask(model, { usage, onText: (text) => seen.push(text) });
  assert.deepEqual(seen, ["Hel", "Hello"]);
  assert.deepEqual(usage, { model: "scripted", inputTokens: 200, outputTokens: 20 });
  await ask(model, { usage, onText() {} });
  assert.deepEqual(usage, { model: "scripted", inputTokens: 201, outputTokens: 23, estimated: true });
});

test("passing faults are tried again, three times at most", async (t) => {
  const mends = await scripted(
    t,
    { fault: "reset" },
    { status: 429, headers: soon },
    { status: 503, headers: soon },
    "Hi",
  );
  assert.equal((await ask(mends.model)).text, "Hi");

  for (const [answer, tries, message] of [
    [{ status: 429, headers: soon }, 4, /over the rate limit/],
    [{ status: 429, headers: { "retry-after": "3600" } }, 1, /over the rate limit/],
    [{ status: 429, code: "insufficient_quota" }, 1, /quota/],
    [{ status: 400, message: "context too long" }, 1, /refused \(HTTP 400\): context too long/],
    [{ status: 404 }, 1, /check its name/],
  ]) {
    const { model, requests } = await scripted(t, answer);
    await assert.rejects(ask(model), failure(message));
    assert.equal(requests.length, tries, message);
  }
});

test("a server that is gone, slow or of another kind is a failure with its cause", async (t) => {
  const [gone, slow, web] = await Promise.all(
    ["", { fault: "hang" }, { raw: "<html>" }].map((answer) => scripted(t, answer)),
  );
  const stalls = await scripted(t, { text: "Hel", fault: "stall" });
  gone.close();
  await Promise.all([
    assert.rejects(ask(gone.model), failure(/^model scripted at 127.0.0.1:\d+ failed: .*ECONNREFUSED/)),
    assert.rejects(ask(web.model), failure(/not a chat completion/)),
    assert.rejects(ask(slow.model, { timeoutMs: 200 }), failure(/timed out after 0.2 s/)),
    assert.rejects(ask(stalls.model, { timeoutMs: 200, onText() {} }), failure(/timed out after 0.2 s/)),
  ]);
});

test("a broken stream is tried again only before its first text", async (t) => {
  const early = await scripted(t, { fault: "cut" }, "Hello");
  assert.equal((await ask(early.model, { onText() {} })).text, "Hello");
  for (const [fault, message] of [
    ["cut", /ended before the answer did/],
    ["garbage", /JSON/],
  ]) {
    const { model, requests } = await scripted(t, { text: "Hello", fault });
    await assert.rejects(ask(model, { onText() {} }), failure(message));
    assert.equal(requests.length, 1);
  }
});

test("an abort stops the request, and rejects with its own reason", async (t) => {
  const arrived = gate();
  const { model, requests } = await scripted(t, () => {
    arrived.open();
    return { fault: "hang" };
  });
  const stop = new AbortController();
  const asking = ask(model, { signal: stop.signal });
  await arrived.opened;
  stop.abort("enough");
  await assert.rejects(asking, (reason) => reason === "enough");
  assert.equal(await requests[0].closed, false);
});

test("a model that refuses a temperature is not sent one again", async (t) => {
  const refusal = { status: 400, message: "Unsupported value: 'temperature' does not support 0" };
  const { model, requests } = await scripted(t, ({ body }) => ("temperature" in body ? refusal : "Hi"));
  await ask(model, { repeatable: true });
  await ask(model, { repeatable: true });
  assert.deepEqual(
    requests.map(({ body }) => body.temperature),
    [0, undefined, undefined],
  );
});

const TOOLS = [{ name: "book", description: "Book.", parameters: { type: "object" } }];
const refused = (message) => ({ status: 400, message });
const NO_TOOLS = refused("Function tools with reasoning_effort are not supported for m in /v1/chat/completions.");
const NO_NONE = refused("Unsupported value: 'reasoning_effort' does not support 'none' with this model.");

test("a model that refuses tools while it reasons is told not to reason, and the judge still may", async (t) => {
  const answer = ({ body }) => (body.tools && body.reasoning_effort !== "none" ? NO_TOOLS : "Hi");
  const { url, model, requests } = await scripted(t, answer);
  const efforts = () => requests.splice(0).map(({ body }) => body.reasoning_effort);
  await Promise.all([ask(model, { tools: TOOLS }), ask(model, { tools: TOOLS })]);
  assert.equal(efforts().at(-1), "none");
  await ask(model, { tools: TOOLS });
  await ask(openModel(`gpt-5.6-terra@${url}`), { tools: TOOLS });
  await ask(openModel(`gpt-5.6-terra@${url}`), { repeatable: true });
  assert.deepEqual(efforts(), ["none", "none", undefined]);
});

test("a model that cannot stop reasoning is a caller at low effort, and no brain", async (t) => {
  const answer = ({ body }) => (body.reasoning_effort === "none" ? NO_NONE : body.tools ? NO_TOOLS : "Hi");
  const { url, requests } = await scripted(t, answer);
  const model = openModel(`gpt-6-astra@${url}`);
  await ask(model, { onText() {} });
  assert.equal(requests.at(-1).body.reasoning_effort, "low");
  await assert.rejects(ask(model, { tools: TOOLS }), failure(/takes no tools here: use gpt-/));
});

test("an answer's cap goes by the name that the server reads", async (t) => {
  const caps = ({ requests }) =>
    requests.map(({ body }) =>
      Object.keys(body)
        .filter((key) => /^max_/.test(key))
        .join(),
    );
  const ollama = await scripted(t, "Hi");
  await ask(ollama.model);
  await ask(openModel(`gpt-oss:20b@${ollama.url}`));
  assert.deepEqual(caps(ollama), ["max_tokens", "max_tokens"]);

  const older = refused("Unsupported parameter: 'max_tokens' is not supported with this model.");
  const gateway = await scripted(t, ({ body }) => (body.max_tokens ? older : "Hi"));
  await ask(gateway.model);
  await ask(gateway.model);
  assert.deepEqual(caps(gateway), ["max_tokens", "max_completion_tokens", "max_completion_tokens"]);
});

test("a tool call's thought signature goes back with it", async (t) => {
  const extra_content = { google: { thought_signature: "c2lnbmVk" } };
  const { model, requests } = await scripted(t, { tools: [{ name: "book", extra_content }, { name: "book" }] }, "Hi");
  const { toolRequests } = await ask(model, { tools: TOOLS });
  await ask(model, { tools: TOOLS, messages: [{ role: "assistant", content: "", toolRequests }] });
  const call = { type: "function", function: { name: "book", arguments: "{}" } };
  assert.deepEqual(requests[1].body.messages[0].tool_calls, [
    { id: "call_1_0", ...call, extra_content },
    { id: "call_1_1", ...call },
  ]);
});

test("a tool's schema has its arguments and none of its SQL", () => {
  const parameters = {
    size: { enum: ["s", "l"], description: "How big." },
    count: { type: "integer", optional: true },
  };
  assert.deepEqual(
    toolSchema(toolDefinition.parse({ name: "buy", description: "Buy.", parameters, sql: "select 1" })),
    {
      name: "buy",
      description: "Buy.",
      parameters: {
        type: "object",
        properties: { size: { type: "string", enum: ["s", "l"], description: "How big." }, count: { type: "integer" } },
        required: ["size"],
        additionalProperties: false,
      },
    },
  );
});
