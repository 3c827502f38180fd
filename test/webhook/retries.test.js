import assert from "node:assert/strict";
import { once } from "node:events";
import { request as httpRequest } from "node:http";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import * as retell from "../support/retell.payloads.js";
import { backend, serve } from "../tools/fixtures.js";
import { countingTools, SECRET, TOKEN, vendors } from "./vendors.js";

const card = { card: "c7" };
const greeting = { atS: 0, role: "agent", text: "Hello." };
const freeze = (id) => ({ atS: 1, id, name: "freeze", args: card, result: {} });
const fromRetell = (call) => vendors.retell.signed(retell.toolRequest("freeze", card, call));
const retellCall = (steps) => retell.call({ id: "a" }, steps);

async function start(t, settings) {
  const { router, post, url } = await serve(t, { webhookToken: TOKEN });
  const log = router.open({ id: "a", hosted: countingTools(), platform: { webhookSecret: SECRET, ...settings } });
  return { log, url, send: async (request) => post(...(await request)) };
}

const retriesIn = (log) => log.events.map(({ retries = 0 }) => retries);

for (const platform of ["vapi", "retell"]) {
  const vendor = vendors[platform];

  test(`a retry from ${platform} gets the first answer, and a tool that is called again runs again`, async (t) => {
    const { log, send } = await start(t);
    const run = async (nth) => vendor.result((await send(vendor.tool({ id: "a" }, "freeze", card, nth))).body).run;
    assert.deepEqual([...(await Promise.all([run(0), run(0)])), await run(0), await run(1)], [1, 1, 1, 2]);
    assert.deepEqual(retriesIn(log), [2, 0]);
  });

  test(`a retry from ${platform} reaches the backend only while that fails, and is one tool call`, async (t) => {
    const answer = { results: [{ toolCallId: "call_0", result: "ok" }] };
    const { url, requests } = await backend(t, () => (requests.length === 1 ? [503, {}] : [200, answer]));
    const { log, send } = await start(t, { backend: url });
    const statuses = [];
    for (const _ of [1, 2, 3]) statuses.push((await send(vendor.tool({ id: "a" }, "freeze", card))).status);
    assert.deepEqual([statuses, requests.length], [[503, 200, 200], 2]);
    assert.deepEqual([retriesIn(log), log.events[0].error], [[2], undefined]);
  });
}

const SECOND_CALLS = {
  "ElevenLabs' repeat": () => [0, 1].map(() => vendors.elevenlabs.tool({ id: "a" }, "freeze", card)),
  "Retell's repeat with no transcript": () => [0, 1].map(() => fromRetell(retellCall([]))),
  "Retell's repeat after the caller has spoken again": () =>
    [[greeting], [greeting, { atS: 5, role: "user", text: "Again." }]].map((steps) => fromRetell(retellCall(steps))),
  "Retell's two calls at once": () =>
    [0, 1].map(() => fromRetell(retell.awaitingResults(retellCall([freeze("1"), freeze("2")])))),
};

for (const [name, requests] of Object.entries(SECOND_CALLS)) {
  test(`${name} is a second call, whether or not the first has been answered`, async (t) => {
    const [inTurn, atOnce] = [await start(t), await start(t)];
    for (const request of requests()) await inTurn.send(request);
    await Promise.all(requests().map(atOnce.send));
    for (const { log } of [inTurn, atOnce])
      assert.deepEqual(
        log.events.map(({ result }) => result.run),
        [1, 2],
      );
  });
}

test("a third request for Retell's two calls, and ElevenLabs' repeat under one Idempotency-Key, are retries", async (t) => {
  const { log, send } = await start(t);
  const [both] = SECOND_CALLS["Retell's two calls at once"]();
  const [path, body, headers] = await vendors.elevenlabs.tool({ id: "a" }, "look", card);
  const keyed = [path, body, { ...headers, "idempotency-key": "k" }];
  for (const request of [both, both, both, keyed, keyed]) await send(request);
  assert.deepEqual(retriesIn(log), [0, 1, 1]);
});

test("with no transcript, Retell's repeat of a request that it gave up on is a retry", async (t) => {
  const gate = new EventTarget();
  const slow = await backend(t, async () => {
    gate.dispatchEvent(new Event("asked"));
    if (slow.requests.length === 1) await once(gate, "answer");
    return [200, { run: slow.requests.length }];
  });
  const { log, url, send } = await start(t, { backend: slow.url });
  const [path, body, headers] = await fromRetell(retellCall([]));
  const first = httpRequest(url + path, { method: "POST", headers }).on("error", () => {});
  first.end(body);
  await once(gate, "asked");
  first.destroy();
  // A whole exchange, by the end of which the server has seen the connection close.
  await send(vendors.retell.signed({ event: "call_started" }));
  await sleep(20);
  gate.dispatchEvent(new Event("answer"));
  assert.deepEqual((await send([path, body, headers])).body, { run: 1 });
  assert.deepEqual((await send([path, body, headers])).body, { run: 2 });
  assert.deepEqual(retriesIn(log), [1, 0]);
});
