import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate } from "node:timers/promises";
import { MAX_EVENTS_PER_CALL } from "#src/tools/call-log";
import { ToolRouter } from "#src/tools/router";
import { serve, toolWith } from "../tools/fixtures.js";

const event = { type: "tool", name: "freeze", arguments: { card: "a" }, result: { ok: true } };
const hosting = (runTool) => ({ tools: [toolWith("select 1")], database: { runTool } });

function assertRefused(answer, status, cause) {
  assert.equal(answer.status, status);
  assert.match(answer.body.error, cause);
}

test("a report is logged once, until the log closes", async (t) => {
  const { router, post } = await serve(t);
  const log = router.open({ id: "a" });
  const send = (body) => post("/v1/calls/a/events", body);
  assert.equal(log.lastActivityMs, undefined);
  assert.deepEqual(await send({ ...event, id: 1 }), {
    status: 202,
    body: { duplicate: false, timeSource: "received" },
  });
  assert.equal((await send({ ...event, id: "1" })).body.duplicate, true);
  assert.deepEqual(log.events, [{ ...event, id: "1", atMs: log.lastActivityMs, timeSource: "received" }]);
  assert.equal((await send({ ...event, endedAt: new Date().toISOString() })).body.timeSource, "reported");
  await log.close();
  assertRefused(await send(event), 404, /no call in progress/);
  assert.equal(log.events.length, 2);
});

test("JSON is read whatever it is labelled, and an empty body is no arguments", async (t) => {
  const { router, post } = await serve(t);
  const log = router.open({ id: "a", hosted: hosting(async (_tool, args) => ({ args })) });
  for (const type of [undefined, "application/json", "text/plain", "application/x-www-form-urlencoded", "json"]) {
    const headers = type ? { "content-type": type } : {};
    assert.equal((await post("/v1/calls/a/events", event, headers)).status, 202, type);
    assert.deepEqual(await post("/v1/calls/a/tools/tool", "", headers), { status: 200, body: { args: {} } }, type);
  }
  assert.equal(log.events.length, 10);
});

test("a bad request names its cause and logs nothing", async (t) => {
  const { router, post } = await serve(t);
  const log = router.open({ id: "a" });
  const send = (body) => post("/v1/calls/a/events", body);
  assertRefused(await send("{"), 400, /not JSON/);
  assertRefused(await send([event]), 400, /JSON object/);
  assertRefused(await send({ type: "tool" }), 400, /name/);
  assertRefused(await send({ ...event, arguments: "a" }), 400, /arguments: must be a JSON object/);
  assertRefused(await send(`{"result":${"[".repeat(100)}${"]".repeat(100)}}`), 400, /nested/);
  assertRefused(await send({ ...event, result: "x".repeat(270_000) }), 413, /262144 bytes/);
  assertRefused(await post("/v2/events", event), 404, /no route POST \/v2\/events/);
  assert.deepEqual(log.events, []);
});

test("an unknown tool and a broken one are logged as attempts", async (t) => {
  const { router, post } = await serve(t);
  const log = router.open({ id: "a", hosted: hosting(() => Promise.reject(new Error("disk full"))) });
  assertRefused(await post("/v1/calls/a/tools/other", { n: 1 }), 404, /named other; this call hosts tool/);
  assert.equal(log.failure, undefined);
  assertRefused(await post("/v1/calls/a/tools/tool", {}), 500, /disk full/);
  assert.match(log.failure, /disk full/);
  const attempts = log.events.map(({ name, result }) => [name, "error" in result]);
  assert.deepEqual(attempts.flat(), ["other", true, "tool", true]);
});

test("closing a log waits for a hosted tool that is running", async () => {
  const router = new ToolRouter();
  const log = router.open({ id: "a", hosted: hosting(() => setImmediate({ done: true })) });
  router.peek("a").runTool("tool", {});
  assert.equal(log.busy, true);
  await log.close();
  assert.equal(log.busy, false);
  const [{ result, startMs, atMs, timeSource }] = log.events;
  assert.deepEqual([result, timeSource, startMs <= atMs], [{ done: true }, "hosted", true]);
});

test("events past the cap are refused and counted", async (t) => {
  const { router, post } = await serve(t);
  const log = router.open({ id: "a" });
  for (let sent = 0; sent < MAX_EVENTS_PER_CALL; sent++) router.peek("a").report(event);
  assertRefused(await post("/v1/calls/a/events", event), 429, /limit of 1000/);
  assertRefused(await post("/v1/calls/a/tools/tool", {}), 429, /limit of 1000/);
  assert.deepEqual([log.events.length, log.overflow], [MAX_EVENTS_PER_CALL, 2]);
});

test("the routes without a call id need the token", async (t) => {
  const [guarded, shut] = await Promise.all([serve(t, { webhookToken: "token" }), serve(t, { webhookToken: "" })]);
  for (const path of ["/v1/events?from=1", "/v1/tools/tool?from=1"]) {
    assertRefused(await guarded.post(path, event), 401, /Bearer/);
    assertRefused(await guarded.post(path, event, { authorization: "Bearer other" }), 401, /Bearer/);
    assertRefused(await shut.post(path, event), 401, /DIALBENCH_WEBHOOK_TOKEN set/);
  }
});

test("?from= picks one call or none", async (t) => {
  const { router, post } = await serve(t, { webhookToken: "token" });
  const send = (path, body = event) => post(path, body, { authorization: "Bearer token" });
  const log = router.open({ id: "a", from: "+14155550100", hosted: hosting(async () => ({ ok: true })) });
  const other = router.open({ id: "b", from: "+14155550101" });
  assert.equal((await send("/v1/events?from=+14155550100")).status, 202);
  assert.deepEqual((await send("/v1/tools/tool?from=415-555-0100", {})).body, { ok: true });
  assertRefused(await send("/v1/events"), 400, /from=/);
  assertRefused(await send("/v1/events?from=%2B14155550102"), 404, /from \+14155550102/);
  router.open({ id: "c", from: "4155550100" });
  assertRefused(await send("/v1/events?from=14155550100"), 409, /2 calls/);
  assert.deepEqual([log.events.length, other.events.length], [2, 0]);
});

test("a port in use is the user's mistake, and is free again after close", async (t) => {
  const { url, close } = await serve(t);
  assert.deepEqual(await (await fetch(`${url}/healthz`)).json(), { status: "ok" });
  const port = Number(new URL(url).port);
  await assert.rejects(serve(t, { port }), { name: "InputError", message: /in use/ });
  await close();
  assert.equal((await serve(t, { port })).url, url);
});

test("/metrics counts calls and observes only what was measured", async (t) => {
  const { url, metrics } = await serve(t);
  for (const id of ["a", "b", "c"]) metrics.callStarted(id);
  for (const id of ["a", "b"]) metrics.callHungUp(id);
  const end = (reason, answerMs, timeToFirstAudioMs, responseLatenciesMs) =>
    metrics.callEnded({ end: { reason }, metrics: { answerMs, timeToFirstAudioMs, responseLatenciesMs } });
  end("finished", 250, 750, [500, null, 1500]);
  end("rejected", null, null, []);
  const graded = (reason, ...verdicts) => {
    const grade = { passed: false, assertions: verdicts.map((verdict) => ({ verdict })) };
    metrics.callGraded({ connection: { status: "answered" }, end: { reason }, events: [], grade });
  };
  graded("finished", "pass", "ungraded");
  graded("finished", "fail", "ungraded");
  graded("interrupted", "ungraded");

  const response = await fetch(`${url}/metrics`);
  assert.match(response.headers.get("content-type"), /^text\/plain; version=0.0.4/);
  const lines = (await response.text()).split("\n");
  for (const line of [
    "calls_active 1",
    'calls_total{outcome="finished"} 1',
    'calls_total{outcome="no-rtp"} 0',
    'verdicts_total{verdict="pass"} 0',
    'verdicts_total{verdict="fail"} 1',
    'verdicts_total{verdict="ungraded"} 1',
    'misses_total{cause="harness"} 1',
    "answer_seconds_count 1",
    "time_to_first_audio_seconds_sum 0.75",
    "response_latency_seconds_count 2",
    'response_latency_seconds_bucket{le="0.5"} 1',
  ]) {
    assert.ok(lines.includes(`dialbench_${line}`), line);
  }
});

test("an agent shows that it is wired to us without calling a tool", async (t) => {
  const { router, post, url } = await serve(t);
  const signs = {
    "tool-list": (id) => fetch(`${url}/v1/calls/${id}/tools`).then((response) => response.json()),
    mcp: (id) => post(`/v1/calls/${id}/mcp`, { jsonrpc: "2.0", id: 1, method: "tools/list" }),
    report: (id) => post(`/v1/calls/${id}/events`, { type: "ready" }),
  };
  for (const [sign, give] of Object.entries(signs)) {
    const hosted = router.open({ id: `hosted-${sign}`, hosted: hosting() });
    const observed = router.open({ id: `observed-${sign}` });
    assert.equal(hosted.wired, undefined);
    await Promise.all([give(`hosted-${sign}`), give(`observed-${sign}`)]);
    assert.deepEqual([hosted.wired, hosted.events], [sign, []]);
    assert.equal(observed.wired, sign === "report" ? sign : undefined);
  }
  assert.equal((await signs["tool-list"]("hosted-mcp")).tools[0].name, "tool");
  assert.match((await signs["tool-list"]("ended")).error, /no call in progress/);
  assert.equal(router.strays.count, 0);
});
