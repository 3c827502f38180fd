import assert from "node:assert/strict";
import { test } from "node:test";
import { MAX_BYTES_PER_CALL } from "#src/tools/call-log";
import { backend, serve, toolWith } from "../tools/fixtures.js";
import { SECRET, TOKEN, vendors } from "./vendors.js";

const large = { text: "é".repeat(125_000) };
const FITTING = Math.floor(MAX_BYTES_PER_CALL / 250_000);
const hosting = (result) => ({ tools: [toolWith("select 1")], database: { runTool: async () => result } });

function span(nth) {
  const named = { "gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": "tool" };
  const all = Object.entries({ ...named, "gen_ai.tool.call.result": large.text });
  const attributes = all.map(([key, stringValue]) => ({ key, value: { stringValue } }));
  return { resourceSpans: [{ scopeSpans: [{ spans: [{ spanId: `span${nth}`, attributes }] }] }] };
}

/** Each gives the call's settings, and the request that brings its nth event of 250 KB. */
const ways = {
  reports: () => [{}, () => ["/v1/calls/a/events", { type: "tool", name: "tool", result: large }]],
  "hosted tools' arguments": () => [{}, () => ["/v1/calls/a/tools/unknown", large]],
  "hosted tools' results": () => [{ hosted: hosting(large) }, () => ["/v1/calls/a/tools/tool", {}]],
  spans: () => [{}, (nth) => ["/v1/calls/a/v1/traces", span(nth)]],
  "a vendor's requests": () => [{ hosted: hosting(large) }, (nth) => vendors.vapi.tool({ id: "a" }, "tool", {}, nth)],
  "a backend's answers": async (t) => [
    { platform: { webhookSecret: SECRET, backend: (await backend(t, () => [200, large])).url } },
    (nth) => vendors.retell.tool({ id: "a" }, "tool", {}, nth),
  ],
};

for (const [way, settingsOf] of Object.entries(ways)) {
  test(`a call's bytes are limited when they come as ${way}`, async (t) => {
    const { router, post } = await serve(t, { webhookToken: TOKEN });
    const [settings, request] = await settingsOf(t);
    const log = router.open({ id: "a", platform: { webhookSecret: SECRET }, ...settings });
    for (let nth = 0; nth <= FITTING; nth++) await post(...(await request(nth)));
    const { status, body } = await post(...(await request(FITTING + 1)));
    assert.equal(status, way === "spans" ? 200 : 429);
    assert.match(body.error ?? body.partialSuccess.errorMessage, /limit of 8 MiB/);
    await log.close();
    assert.deepEqual([log.events.length, log.overflow], [FITTING, 2]);
  });
}

test("a post-call report that passes the limit is refused, and no longer awaited", async (t) => {
  const { router, post } = await serve(t);
  const log = router.open({ id: "a", platform: { webhookSecret: SECRET }, expectsReport: true });
  for (let nth = 0; nth < FITTING; nth++) log.report({ type: "tool", name: "tool", result: large });
  const steps = [{ atS: 0, name: "other", args: {}, result: large }];
  const { status } = await post(...(await vendors.vapi.report({ id: "a", startMs: Date.now() }, steps)));
  assert.deepEqual([status, log.events.length, log.overflow, log.awaitingReport], [429, FITTING, 1, false]);
});

test("tools that run at once cannot pass the limit together", async (t) => {
  const { router } = await serve(t);
  const log = router.open({ id: "a", hosted: hosting(large) });
  const running = Promise.allSettled(Array.from({ length: 100 }, () => log.runTool("tool", {})));
  await log.close();
  await running;
  assert.deepEqual([log.events.length, log.overflow], [FITTING, 100 - FITTING]);
});
