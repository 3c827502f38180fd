import assert from "node:assert/strict";
import { test } from "node:test";
import { trunk as trunkSchema } from "#src/line/sip/trunk";
import { loadAgent } from "#src/platforms/agent-file";
import { routeTo } from "#src/run/route";

const route = async (target, trunk = "pbx.example", choices = {}) =>
  routeTo(await loadAgent(target), { trunk: trunk && trunkSchema.parse(trunk), ringTimeoutMs: 1, ...choices });
const dialled = async (...args) => (await route(...args)).callee.target;

test("numbers are accepted as people type and paste them", async () => {
  for (const typed of [
    "+14155550123",
    "+1 (415) 555-0123",
    "+1.415.555.0123",
    "tel:+1-415-555-0123",
    "\u202a+1 415‑555‑0123\u202c",
    "＋１４１５５５５０１２３",
  ]) {
    assert.equal(await dialled(typed), "sip:+14155550123@pbx.example");
  }
  assert.equal(await dialled("+44 (0)20 7946 0123"), "sip:+442079460123@pbx.example");
});

test("a national number takes its country from the setting or the caller's number, and is never guessed", async () => {
  assert.equal(await dialled("020 7946 0123", { uri: "pbx.example", country: "uk" }), "sip:+442079460123@pbx.example");
  assert.equal(
    await dialled("(415) 555-0123", "pbx.example", { from: ["+12025550100"] }),
    "sip:+14155550123@pbx.example",
  );
  assert.equal(await dialled("(415) 555-0123"), "sip:4155550123@pbx.example");
  assert.equal(await dialled("2001", { uri: "pbx.example", country: "US" }), "sip:2001@pbx.example");
});

test("emergency numbers are refused however they are written", async () => {
  for (const typed of [
    "911",
    "9-1-1",
    "+1 911",
    "1911",
    "9 911",
    "*67911",
    "112",
    "+49 110",
    "+33 15",
    "000",
    "tel:999",
    "sip:911@127.0.0.1",
    "sip:+1911@127.0.0.1",
    "sip:%39%311@127.0.0.1",
    "sips:sos@127.0.0.1",
  ]) {
    await assert.rejects(route(typed), { name: "InputError", message: /emergency/ }, typed);
  }
  assert.equal(await dialled("+1 415 555 0911"), "sip:+14155550911@pbx.example");
  assert.equal(await dialled("sip:100@127.0.0.1"), "sip:100@127.0.0.1");
});

test("what cannot be dialled says why", async () => {
  for (const [args, message] of [
    [["+14155550123", null], /needs a trunk/],
    [["+1415"], /emergency or service|not an international number/],
    [["+1415555012345678"], /not an international number/],
    [["1-800-FLOWERS"], /must be a SIP URI/],
    [["sip:a:hunter2@127.0.0.1"], /^(?!.*hunter2).*holds a password/],
    [["sip:a@127.0.0.1;transport=sctp"], /there are udp, tcp and tls/],
    [["4155550123", "twilio:acme"], /needs its country code for Twilio/],
    [["+14155550123", "twilio:acme"], /a caller's number that Twilio knows/],
    [["sip:a@127.0.0.1", null, { trunkUri: "sip:pbx.example" }], /give --proxy/],
    [["+14155550123", { uri: "pbx.example", user: "ci" }], /set DIALBENCH_SIP_PASSWORD/],
  ]) {
    await assert.rejects(route(...args), { name: "InputError", message });
  }
});

test("Twilio and Telnyx bring their limits, which a file may raise", async () => {
  const from = "+12025550100";
  const twilio = await route("+14155550123", { uri: "twilio:acme;transport=tls", from, concurrency: 30 });
  assert.equal(twilio.callee.target, "sip:+14155550123@acme.pstn.twilio.com;transport=tls");
  assert.deepEqual([twilio.limits.callsPerSecond, twilio.limits.concurrency], [1, 30]);
  const telnyx = await route("+14155550123", { uri: "telnyx", from });
  assert.deepEqual([telnyx.callee.target, telnyx.limits.concurrency], ["sip:+14155550123@sip.telnyx.com", 2]);
});

test("a trunk's credentials go to no other host", async () => {
  const trunk = { uri: "pbx.example", user: "ci", password: "secret" };
  assert.equal((await route("sip:a@PBX.example", trunk)).callee.credentials.user, "ci");
  assert.equal((await route("sip:a@other.example", trunk)).callee.credentials, undefined);
  assert.equal((await route("+14155550123", trunk, { trunkUri: "sip:other.example" })).callee.credentials, undefined);
});
