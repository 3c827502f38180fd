/** MCP and OTLP, spoken by their own official clients, and the examples for an agent's own backend. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { OTLPTraceExporter as JsonExporter } from "@opentelemetry/exporter-trace-otlp-http";
import { OTLPTraceExporter as ProtobufExporter } from "@opentelemetry/exporter-trace-otlp-proto";
import { BasicTracerProvider, BatchSpanProcessor } from "@opentelemetry/sdk-trace-base";
import { startProgram } from "../support/cli.js";
import { needs, programs } from "../support/needs.js";
import { serve } from "../tools/fixtures.js";
import { countingTools, TOKEN } from "./vendors.js";

const bearer = { authorization: `Bearer ${TOKEN}` };
const summary = ({ events }) => events.map(({ name, arguments: args, result, error }) => [name, args, error ?? result]);

test("an MCP client lists the pack's tools and runs them on its own call", async (t) => {
  const { router, url } = await serve(t, { webhookToken: TOKEN });
  const [a, b] = ["a", "b"].map((id, n) => router.open({ id, from: `+1415555010${n}`, hosted: countingTools() }));
  const connect = async (path, headers) => {
    const client = new Client({ name: "test", version: "1" });
    t.after(() => client.close());
    await client.connect(new StreamableHTTPClientTransport(new URL(url + path), { requestInit: { headers } }));
    return client;
  };
  const freeze = (client, card) => client.callTool({ name: "freeze", arguments: { card } });

  const own = await connect("/v1/calls/a/mcp");
  const { tools } = await own.listTools();
  assert.deepEqual([tools.map(({ name }) => name), tools[0].inputSchema.required], [["freeze", "look"], ["card"]]);
  assert.deepEqual(await freeze(own, "1"), {
    content: [{ type: "text", text: '{"card":"1","run":1}' }],
    isError: false,
  });
  assert.equal((await freeze(await connect("/v1/mcp?from=4155550101", bearer), "gone")).isError, true);
  await freeze(await connect("/v1/mcp", { ...bearer, "x-dialbench": "b" }), "2");
  assert.deepEqual(
    [a, b].map(({ events }) => events.map((event) => event.arguments.card)),
    [["1"], ["gone", "2"]],
  );

  const unnamed = await connect("/v1/mcp", bearer);
  assert.deepEqual((await unnamed.listTools()).tools, tools);
  await assert.rejects(freeze(unnamed, "3"), /name the call/);
  await assert.rejects(connect("/v1/mcp"), { code: 401 });
  await assert.rejects(connect("/v1/calls/c/mcp"), { code: 404 });
});

for (const [encoding, Exporter] of Object.entries({ JSON: JsonExporter, protobuf: ProtobufExporter })) {
  async function exportSpans(options, spans) {
    const provider = new BasicTracerProvider({ spanProcessors: [new BatchSpanProcessor(new Exporter(options))] });
    for (const { status, atMs = Date.now(), ...attributes } of spans) {
      const span = provider.getTracer("test").startSpan("span", { attributes, startTime: new Date(atMs) });
      if (status) span.setStatus(status);
      span.end(new Date(atMs));
    }
    await provider.shutdown();
  }
  const genAi = (name, rest) => ({ "gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": name, ...rest });

  test(`tool spans in ${encoding} reach their own calls`, async (t) => {
    const { router, url } = await serve(t, { webhookToken: TOKEN });
    const strays = [];
    router.strays.onStray = ({ description }) => strays.push(description);
    const [a, b] = ["a", "b"].map((id, n) => router.open({ id, from: `+1415555010${n}` }));
    const [toA, toB] = [{ "dialbench.call_id": "a" }, { "dialbench.from": "+14155550101" }];
    const freeze = genAi("freeze", {
      "gen_ai.tool.call.id": "t1",
      "gen_ai.tool.call.arguments": '{"card":"Zoë"}',
      "gen_ai.tool.call.result": '{"ok":true}',
      ...toA,
    });
    await exportSpans({ url: `${url}/v1/traces`, headers: bearer, compression: "gzip" }, [
      freeze,
      freeze,
      { "gen_ai.operation.name": "chat", tokens: 12, share: 0.5, stops: ["a"], ...toA },
      genAi("mail", { status: { code: 2, message: "It is down." }, atMs: 1e12, ...toA }),
      {
        "lk.function_tool.name": "look",
        "lk.pii.function_tool.output": "none",
        "lk.function_tool.is_error": false,
        ...toB,
      },
      { "openinference.span.kind": "TOOL", "tool.name": "find", "input.value": '{"n":1}', "output.value": 3, ...toB },
      genAi("lost"),
    ]);
    await exportSpans({ url: `${url}/v1/calls/b/v1/traces` }, [genAi("own", toA)]);
    assert.deepEqual(summary(a), [
      ["freeze", { card: "Zoë" }, { ok: true }],
      ["mail", {}, "It is down."],
    ]);
    assert.deepEqual(summary(b), [
      ["look", {}, "none"],
      ["find", { n: 1 }, 3],
      ["own", {}, undefined],
    ]);
    assert.deepEqual(
      a.events.map((event) => [event.timeSource, event.uncertaintyMs > 0]),
      [
        ["reported", false],
        ["received", true],
      ],
    );
    assert.deepEqual(strays, ["the span of lost: it holds no call id and no caller number"]);
  });
}

test("bad traces are refused with their cause", async (t) => {
  const { router, url } = await serve(t, { webhookToken: TOKEN });
  router.open({ id: "a" });
  for (const [path, body, headers, status, cause] of [
    ["/v1/traces", "{}", {}, 401, /Bearer/],
    ["/v1/calls/b/v1/traces", "{}", {}, 404, /no call in progress/],
    ["/v1/traces", '{"resourceSpans":1}', bearer, 400, /not OTLP traces: resourceSpans/],
    ["/v1/traces", "\n\u007fx", { ...bearer, "content-type": "application/x-protobuf" }, 400, /not OTLP protobuf/],
    ["/v1/traces", "{}", { ...bearer, "content-encoding": "gzip" }, 400, /not gzip/],
    ["/v1/traces", gzipSync(Buffer.alloc(5e6)), { ...bearer, "content-encoding": "gzip" }, 413, /4194304 bytes/],
  ]) {
    const response = await fetch(url + path, { method: "POST", body, headers });
    assert.equal(response.status, status);
    assert.match((await response.json()).error, cause);
  }
});

test("a simulation event is a tool call only if it says so", async (t) => {
  const { router, post } = await serve(t);
  const log = router.open({ id: "a" });
  const data = { name: "freeze", arguments: { card: "1" }, result: { error: "already cancelled" } };
  const send = async (id, body) => (await post(`/simulations/${id}/events`, body)).status;
  const event = { service: "agent", event_type: "agent_tool_call", data };
  assert.deepEqual(
    [
      await send("a", event),
      await send("a", { ...event, event_type: "log" }),
      await send("a", data),
      await send("b", event),
    ],
    [202, 202, 400, 404],
  );
  assert.deepEqual(summary(log), [Object.values(data)]);
});

test("an Idempotency-Key runs a hosted tool once", async (t) => {
  const { router, post } = await serve(t);
  router.open({ id: "a", hosted: countingTools() });
  const runs = [];
  for (const key of ["1", "1", "2", "", ""]) {
    runs.push((await post("/v1/calls/a/tools/freeze", { card: "c" }, { "idempotency-key": key })).body.run);
  }
  assert.deepEqual(runs, [1, 1, 2, 3, 4]);
});

const node = `import { reported } from "./report.mjs";
  await reported("a", "freeze", { card: "1" }, async () => ({ ok: true }));
  await reported("a", "mail", {}, () => Promise.reject("It is down.")).catch(() => {});
  await reported(undefined, "look", {}, async () => {});`;
const python = `from report import report
report("a", "freeze", {"card": "1"}, {"ok": True})
report("a", "mail", {}, error=ValueError("It is down."))
report(None, "look", {})`;

for (const [language, options, program, ...args] of [
  ["Node", {}, process.execPath, "--input-type=module", "-e", node],
  ["Python", needs(programs("python3")), "python3", "-B", "-c", python],
]) {
  test(`the ${language} example reports a success and a failure`, options, async (t) => {
    const { router, url } = await serve(t);
    const log = router.open({ id: "a" });
    const cwd = fileURLToPath(new URL("../../examples/report-tool-call", import.meta.url));
    const { stderr } = await startProgram(t, program, args, { cwd, env: { DIALBENCH_URL: url, no_proxy: "*" } }).ended;
    assert.deepEqual(
      summary(log).sort(),
      [
        ["freeze", { card: "1" }, { ok: true }],
        ["mail", {}, "It is down."],
      ],
      stderr,
    );
    assert.deepEqual([log.events[0].timeSource, router.strays.count], ["reported", 0]);
  });
}
