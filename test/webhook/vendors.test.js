import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { WebhooksClient } from "@elevenlabs/elevenlabs-js/wrapper/webhooks.js";
import fc from "fast-check";
import { verify } from "retell-sdk";
import { toolCallsOf } from "#src/grade/evidence/tool-calls";
import { gradeOrder } from "#src/grade/rules/order";
import { NumberPool } from "#src/run/number-pool";
import * as vapi from "../support/vapi.payloads.js";
import { backend, serve } from "../tools/fixtures.js";
import { countingTools, hmac, SECRET, TOKEN, vendors } from "./vendors.js";

const FROM = "+14155550100";
const card = { card: "Zoë's" };

function assertRefused(answer, status, cause) {
  assert.equal(answer.status, status);
  assert.match(answer.body.error, cause);
}

/** Opens a call as if `agoMs` ago. */
function openEarlier(t, open, agoMs) {
  const startMs = Date.now() - agoMs;
  const [seconds, nanoseconds] = process.hrtime();
  const monotonic = [seconds - agoMs / 1000, nanoseconds];
  const clocks = [t.mock.method(Date, "now", () => startMs), t.mock.method(process, "hrtime", () => monotonic)];
  const log = open();
  for (const clock of clocks) clock.mock.restore();
  return { log, startMs };
}

for (const [platform, vendor] of Object.entries(vendors)) {
  describe(platform, () => {
    async function start(t) {
      const { router, post } = await serve(t, { webhookToken: TOKEN });
      const open = (call, settings) =>
        router.open({ id: "a", from: FROM, ...call, platform: { platform, webhookSecret: SECRET, ...settings } });
      return { router, open, post, send: async (request) => post(...(await request)) };
    }

    test("a hosted tool runs on its own call, found by header or by number", async (t) => {
      const { open, send } = await start(t);
      const [a, b] = [
        open({ hosted: countingTools() }),
        open({ id: "b", from: "+14155550101", hosted: countingTools() }),
      ];
      const byId = await send(vendor.tool({ id: "b", from: FROM }, "freeze", card));
      assert.deepEqual([byId.status, vendor.result(byId.body)], [200, { ...card, run: 1 }]);
      const refused = await send(vendor.tool({ from: "(415) 555-0100" }, "freeze", { card: "gone" }));
      assert.equal(refused.status, 200);
      assert.match(vendor.result(refused.body).error, platform === "vapi" ? /^No such card.$/ : /No such/);
      const seen = (log) => log.events.map((event) => [event.arguments, event.timeSource]);
      assert.deepEqual([seen(a), seen(b)], [[[{ card: "gone" }, "hosted"]], [[card, "hosted"]]]);
      assert.equal(a.awaitingReport, false);
    });

    test("an observed tool is passed to the agent's backend unchanged", async (t) => {
      const { open, post } = await start(t);
      const result = { status: "frozen" };
      const answer = platform === "vapi" ? vapi.answer([{ id: "call_0", name: "freeze", result }]) : result;
      const { url, requests } = await backend(t, ({ path }) => (path === "/freeze" ? [200, answer] : [503, {}]));
      const log = open({}, { tools: "observed", backend: `${url}/{tool}` });
      const request = await vendor.tool({ id: "a" }, "freeze", card);
      assert.deepEqual(await post(...request), { status: 200, body: answer });
      const [{ text, headers }] = requests;
      assert.equal(headers.authorization, undefined);
      assert.equal(text, typeof request[1] === "string" ? request[1] : JSON.stringify(card));
      if (platform === "retell") assert.ok(await verify(text, SECRET, headers["x-retell-signature"]));
      assert.equal((await post(...(await vendor.tool({ id: "a" }, "look", card, 1)))).status, 503);
      assert.deepEqual(
        log.events.map((event) => [event.arguments, event.result, event.error, event.timeSource]),
        [
          [card, result, undefined, "relayed"],
          [card, {}, "the backend answered 503", "relayed"],
        ],
      );
    });

    test("a post-call report fills in tool calls once, and order is graded only as finely as its times", async (t) => {
      const { router, open, send } = await start(t);
      const { log, startMs } = openEarlier(t, () => open({ expectsReport: true }, { tools: "observed" }), 60_000);
      const tool = (atS, name, outcome = { result: { ok: true } }) => ({ atS, name, args: card, ...outcome });
      const steps = [
        [{ atS: 1 }, tool(2, "look"), { atS: 4 }],
        [{ atS: 30 }, tool(31, "freeze"), tool(33, "replace"), { atS: 36 }],
        [tool(37, "mail", { error: "It is down." }), { atS: 40 }],
      ].flat();
      const report = () => send(vendor.report({ from: FROM, vendorId: "v", startMs }, steps));
      assert.equal(log.awaitingReport, true);
      assert.deepEqual([(await report()).body, (await report()).body], [{ added: 4 }, { added: 0 }]);
      assert.equal(log.awaitingReport, false);
      assert.deepEqual(log.events[0].result, { ok: true });
      assert.deepEqual(
        [log.events[3].arguments, log.events[3].error, log.events[3].timeSource],
        [card, "It is down.", "post-call"],
      );

      const toolCalls = toolCallsOf({ connection: { line: "sip" }, events: log.events }, 250);
      const order = (...names) =>
        gradeOrder(
          names.map((name) => ({ tool: name })),
          { toolCalls },
        ).verdict;
      assert.deepEqual([order("look", "freeze"), order("freeze", "look")], ["pass", "fail"]);
      const inOneTurn = [order("freeze", "replace"), order("replace", "freeze")];
      assert.deepEqual(inOneTurn, platform === "vapi" ? ["pass", "fail"] : ["ungraded", "ungraded"]);

      await log.close();
      assert.deepEqual([(await report()).status, router.strays.count], [200, 0]);
    });

    test("a report adds only what was not seen live, and a wrong clock settles no order", async (t) => {
      const { open, send } = await start(t);
      const log = open({ hosted: countingTools() });
      await send(vendor.tool({ id: "a" }, "freeze", { card: 7 }, 0));
      const steps = ["freeze", "look", "freeze"].map((name, nth) => ({
        atS: nth * 9,
        name,
        args: { card: 7 },
        result: {},
      }));
      await send(vendor.report({ id: "a", startMs: Date.now() + 3_600_000 }, steps));
      assert.deepEqual(
        log.events.map(({ name, timeSource }) => `${name} ${timeSource}`),
        ["freeze hosted", "look post-call", "freeze post-call"],
      );
      const [, look, freeze] = log.events;
      assert.ok(look.atMs === freeze.atMs && look.uncertaintyMs > Math.abs(look.atMs - log.events[0].atMs));
    });

    test("an event that fits no call or several is counted and attached to none", async (t) => {
      const { router, open, send } = await start(t);
      const earlier = open({ id: "earlier", hosted: countingTools() });
      await send(vendor.tool({ from: FROM, vendorId: "v1" }, "look", card));
      assertRefused(await send(vendor.tool({ from: FROM, vendorId: "v2" }, "freeze", card)), 404, /from \+14155550100/);
      await earlier.close();
      const log = open({ hosted: countingTools() });
      assertRefused(await send(vendor.tool({ from: FROM, vendorId: "v1" }, "freeze", card)), 404, /id earlier/);
      assertRefused(await send(vendor.tool({ id: "earlier", from: FROM }, "freeze", card)), 404, /id earlier/);
      assertRefused(await send(vendor.tool({}, "freeze", card)), 404, /no call id and no caller number/);
      const old = { from: FROM, vendorId: "v0", startMs: Date.now() - 600_000 };
      assertRefused(await send(vendor.report(old, [{ atS: 1, name: "freeze", args: card }])), 404, /fits/);
      const twin = open({ id: "b", hosted: countingTools() });
      let stray;
      router.strays.onStray = (latest) => (stray = latest);
      assertRefused(await send(vendor.tool({ from: FROM }, "freeze", card)), 409, /2 calls/);
      assert.deepEqual([log.events, twin.events, router.strays.count, stray.reason], [[], [], 6, "several-calls"]);
      assert.match(stray.description, /request for freeze: 2 calls in progress/);
    });

    test("a bad signature or body is refused with its cause, and the call goes on", async (t) => {
      const { open, post, send } = await start(t);
      const log = open({ hosted: countingTools() });
      open({ id: "other", from: "+14155550101" }, { webhookSecret: "other-secret" });
      const report = (...signing) =>
        vendor.report({ id: "a", startMs: Date.now() }, [{ atS: 0, name: "look", args: card }], ...signing);
      const [path, body, headers] = await report();
      assertRefused(await post(path, body, {}), 401, /^send .*ignature/);
      assertRefused(await post(path, `${body} `, headers), 401, /does not fit this body/);
      assertRefused(await send(report("wrong-secret")), 401, /does not fit this body/);
      assertRefused(await send(report(SECRET, Date.now() - 3_600_000)), 401, /minutes from our clock/);
      assertRefused(await send(report("other-secret")), 404, /no call in progress/);
      const [toolPath, toolBody] = await vendor.tool({ id: "a" }, "freeze", card);
      assert.equal((await post(toolPath, toolBody, { authorization: "Bearer wrong" })).status, 401);
      const bearer = { authorization: `Bearer ${TOKEN}` };
      assertRefused(await post(path, "{", bearer), 400, /not JSON/);
      assertRefused(await post(path, {}, bearer), 400, new RegExp(`^not an? ${platform}`, "i"));
      assertRefused(await post(path, { pad: "x".repeat(4_200_000) }, bearer), 413, /4194304 bytes/);
      assert.deepEqual(log.events, []);
      assert.deepEqual((await post(path, body, headers)).body, { added: 1 });
    });

    test("no value in any field of a request is an error of ours", async (t) => {
      const { open, post } = await start(t);
      open({ hosted: countingTools() });
      const call = { id: "a", from: FROM, vendorId: "v", startMs: Date.now() };
      const requests = await Promise.all([
        vendor.tool(call, "look", card),
        vendor.report(call, [{ atS: 0 }, { atS: 0, name: "look", args: card }]),
      ]);
      const spoil = (value, [step, ...rest], junk) => {
        const keys = value && typeof value === "object" ? Object.keys(value) : [];
        if (step === undefined || keys.length === 0) return junk;
        const key = keys[step % keys.length];
        return Object.assign(structuredClone(value), { [key]: spoil(value[key], rest, junk) });
      };
      const steps = fc.array(fc.nat(), { minLength: 1, maxLength: 7 });
      const property = fc.asyncProperty(
        fc.constantFrom(...requests),
        steps,
        fc.jsonValue({ maxDepth: 1 }),
        async ([path, body], at, junk) => {
          const spoiled = spoil(typeof body === "string" ? JSON.parse(body) : body, at, junk);
          assert.ok((await post(path, spoiled, { authorization: `Bearer ${TOKEN}` })).status < 500);
        },
      );
      await fc.assert(property, { seed: 7, numRuns: 80 });
    });
  });
}

test("ElevenLabs' SDK accepts the signature that these tests make", async () => {
  const [, body, headers] = await vendors.elevenlabs.signed({ type: "post_call_audio" });
  const event = await new WebhooksClient().constructEvent(body, headers["elevenlabs-signature"], SECRET);
  assert.equal(event.type, "post_call_audio");
});

test("Vapi's three shapes of a tool call, and its three ways to show the secret", async (t) => {
  const { router, post } = await serve(t);
  router.open({ id: "a", hosted: countingTools(), platform: { platform: "vapi", webhookSecret: SECRET } });
  const toolCallList = [
    { id: "1", function: { name: "look", arguments: card } },
    { id: "2", name: "look", arguments: card },
    { id: "3", name: "look", parameters: card },
  ];
  const call = { assistantOverrides: { variableValues: { dialbench: "a" } } };
  const body = JSON.stringify({ message: { type: "tool-calls", call, toolCallList } });
  const seconds = `${Math.floor(Date.now() / 1000)}`;
  const answer = vapi.answer([1, 2, 3].map((run) => ({ id: `${run}`, name: "look", result: { ...card, run } })));
  for (const headers of [
    { "x-vapi-secret": SECRET },
    { authorization: `Bearer ${SECRET}` },
    { "x-timestamp": seconds, "x-signature": hmac(SECRET, `${seconds}.${body}`) },
  ]) {
    assert.deepEqual((await post("/v1/vapi", body, headers)).body, answer);
  }
  assert.deepEqual((await post(...(await vendors.vapi.signed({ type: "status-update" })))).body, { ignored: true });
});

test("50 simultaneous calls with interleaved events each get exactly their own", async (t) => {
  const { router, post } = await serve(t, { webhookToken: TOKEN });
  const pool = new NumberPool(
    Array.from({ length: 50 }, (_, n) => `+1415555${100 + n}0`),
    0,
  );
  const names = Object.keys(vendors);
  const calls = await Promise.all(
    Array.from({ length: 50 }, async (_, n) => {
      const [id, platform, { number: from }] = [`call${n}`, names[n % names.length], await pool.lease()];
      const log = router.open({ id, from, hosted: countingTools(), platform: { platform, webhookSecret: SECRET } });
      // Half of the calls crossed a carrier, which left only the number.
      const seen = { id: n % 2 ? id : undefined, from, vendorId: `v${n}`, startMs: Date.now() };
      const [vendor, args] = [vendors[platform], (step) => ({ card: `${id} ${step}` })];
      const event = (step) => ({ type: "tool", name: "look", arguments: args(step), id: step });
      const requests = await Promise.all([
        vendor.tool(seen, "freeze", args(0)),
        vendor.report(seen, [{ atS: 0 }, { atS: 0, name: "look", args: args(1), result: {} }]),
        [`/v1/events?from=${from}`, event(2), { authorization: `Bearer ${TOKEN}` }],
        [`/simulations/${id}/events`, { service: "agent", event_type: "agent_tool_call", data: event(3) }],
      ]);
      return { id, log, requests };
    }),
  );
  const all = calls.flatMap(({ requests }) => requests);
  const [shuffled] = fc.sample(fc.shuffledSubarray(all, { minLength: all.length }), { seed: 50, numRuns: 1 });
  for (const { status } of await Promise.all(shuffled.map((request) => post(...request)))) assert.ok(status < 300);
  for (const { id, log } of calls) {
    assert.deepEqual(
      log.events.map((event) => event.arguments.card).sort(),
      [0, 1, 2, 3].map((step) => `${id} ${step}`),
    );
  }
  assert.equal(router.strays.count, 0);
});
