import assert from "node:assert/strict";
import { test } from "node:test";
import { firstLine, headerOf, headersOf, response, SDP, virtualAgent } from "../support/sip-peer.js";

const INVITE = { uri: "sip:agent@127.0.0.2:5070", fromUser: "caller", headers: {}, sdp: SDP };
const CONTACT = "Contact: <sip:agent@127.0.0.3:5080>";

async function dial(t, options, changes) {
  const net = virtualAgent(t, options);
  const call = net.agent.invite({ ...INVITE, ...changes });
  await net.advance(0);
  const invite = net.last("INVITE");
  return { ...net, call, invite, reply: (...rest) => net.deliver(response(invite, ...rest)) };
}

test("an INVITE that is always lost follows timers A and B", async (t) => {
  const { call, advance, timesOf } = await dial(t);
  await advance(100_000);
  assert.deepEqual(timesOf(""), [0, 500, 1500, 3500, 7500, 15_500, 31_500]);
  assert.match((await call.outcome).cause, /no response from 127.0.0.2:5070 in 32 s/);
});

test("a provisional response stops the retransmission and the time-out", async (t) => {
  const progress = [];
  const { call, advance, reply, timesOf } = await dial(t, {}, { onProgress: (p) => progress.push([p.status, p.sdp]) });
  await advance(2000);
  await reply("100 Trying");
  await reply("183 Session Progress", { body: SDP });
  await advance(120_000);
  await reply("200 OK", { lines: [CONTACT] });
  assert.deepEqual(timesOf("INVITE"), [0, 500, 1500]);
  assert.deepEqual(progress, [
    [100, undefined],
    [183, SDP],
  ]);
  assert.equal((await call.outcome).sdp, SDP, "a 200 with no body keeps its dialog's early answer");
});

test("another fork's early SDP is not the answer", async (t) => {
  const { call, reply } = await dial(t);
  await reply("183 Session Progress", { tag: "other", body: SDP });
  await reply("200 OK");
  assert.equal((await call.outcome).sdp, undefined);
});

test("a response after the time-out is cancelled", async (t) => {
  const { call, advance, reply, all } = await dial(t, { responseTimeoutMs: 1000 });
  await advance(1000);
  assert.equal((await call.outcome).kind, "unreachable");
  await reply("180 Ringing");
  assert.equal(all("CANCEL").length, 1);
});

test("each copy of a rejection is acknowledged on the INVITE's branch, until timer D", async (t) => {
  const { call, invite, reply, advance, all, last } = await dial(t);
  for (const waitMs of [500, 32_000, 0]) {
    await reply("486 Busy Here", { lines: ["Retry-After: 5"] });
    await advance(waitMs);
  }
  const { kind, status, reason, headers } = await call.outcome;
  assert.deepEqual([kind, status, reason, headers["retry-after"]], ["rejected", 486, "Busy Here", "5"]);
  assert.equal(all("ACK").length, 2);
  assert.equal(headerOf(last("ACK"), "Via"), headerOf(invite, "Via"));
  assert.match(headerOf(last("ACK"), "To"), /;tag=far$/);
});

test("each copy of a 200 is acknowledged at its Contact, and its SDP needs no Content-Type", async (t) => {
  const { call, invite, reply, all } = await dial(t);
  await reply("200 OK", { lines: [CONTACT], body: SDP });
  await reply("200 OK", { lines: [CONTACT], body: SDP });
  assert.equal((await call.outcome).sdp, SDP);
  const [first, second] = all("ACK sip:agent@127.0.0.3:5080 ");
  assert.deepEqual(first, second);
  assert.equal(first.to, "127.0.0.3:5080");
  assert.equal(headerOf(first.text, "CSeq"), "1 ACK");
  assert.notEqual(headerOf(first.text, "Via"), headerOf(invite, "Via"));
});

test("a second fork's 200 gets ACK, then BYE", async (t) => {
  const { reply, sent } = await dial(t);
  await reply("200 OK");
  await reply("200 OK", { tag: "fork" });
  const seen = sent.slice(1).map(({ text }) => `${text.slice(0, 3)} ${headerOf(text, "To").split("tag=")[1]}`);
  assert.deepEqual(seen, ["ACK far", "ACK fork", "BYE fork"]);
});

test("CANCEL waits for a provisional response, and the 487 is acknowledged", async (t) => {
  const { call, invite, reply, all, last } = await dial(t);
  const cancelling = call.cancel();
  assert.equal((await call.outcome).kind, "cancelled");
  assert.equal(all("CANCEL").length, 0);
  await reply("180 Ringing");
  for (const name of ["Via", "To", "From"]) assert.equal(headerOf(last("CANCEL"), name), headerOf(invite, name));
  assert.equal(headerOf(last("CANCEL"), "CSeq"), "1 CANCEL");
  await reply("487 Request Terminated");
  await cancelling;
  assert.equal(all("ACK").length, 1);
});

test("a 200 that crosses the CANCEL gets ACK, then BYE", async (t) => {
  const { call, reply, deliver, sent, last } = await dial(t);
  await reply("180 Ringing");
  const cancelling = call.cancel();
  await reply("200 OK");
  await deliver(response(last("BYE"), "200 OK"));
  await cancelling;
  assert.deepEqual(
    sent.map(({ text }) => text.split(" ")[0]),
    ["INVITE", "CANCEL", "ACK", "BYE"],
  );
});

test("cancel() does not wait long for a missing 487", async (t) => {
  const { call, reply, deliver, advance, last, timesOf } = await dial(t);
  await reply("180 Ringing");
  const cancelling = call.cancel();
  await advance(500);
  await deliver(response(last("CANCEL"), "200 OK"));
  await advance(1500);
  await cancelling;
  assert.deepEqual(timesOf("CANCEL"), [0, 500]);
});

test("hangUp() does not wait long for a dead far end, while BYE follows timers E and F", async (t) => {
  const { call, reply, advance, timesOf } = await dial(t);
  await reply("200 OK");
  const { dialog } = await call.outcome;
  const twice = Promise.all([dialog.hangUp(), dialog.hangUp()]);
  await advance(2000);
  await twice;
  assert.equal((await dialog.ended).by, "local");
  await advance(60_000);
  assert.deepEqual(timesOf("BYE"), [0, 500, 1500, 3500, 7500, 11_500, 15_500, 19_500, 23_500, 27_500, 31_500]);
});

for (const { name, recorded, uri, routes } of [
  {
    name: "loose routers",
    recorded: ['Record-Route: "a, b" <sip:127.0.0.7;lr>, <sip:127.0.0.8;lr=on>', "Record-Route: <sip:127.0.0.9;lr>"],
    uri: "sip:agent@127.0.0.3:5080",
    routes: ["<sip:127.0.0.9;lr>", "<sip:127.0.0.8;lr=on>", '"a, b" <sip:127.0.0.7;lr>'],
  },
  {
    name: "a strict router",
    recorded: ["Record-Route: <sip:127.0.0.8;lr>,<sip:127.0.0.9>"],
    uri: "sip:127.0.0.9",
    routes: ["<sip:127.0.0.8;lr>", "<sip:agent@127.0.0.3:5080>"],
  },
]) {
  test(`ACK and BYE follow the reversed route set through ${name}`, async (t) => {
    const { call, reply, advance, all } = await dial(t);
    await reply("200 OK", { lines: [CONTACT, ...recorded] });
    void (await call.outcome).dialog.hangUp();
    await advance(0);
    for (const method of ["ACK", "BYE"]) {
      const [{ text, to }] = all(method);
      assert.equal(firstLine(text), `${method} ${uri} SIP/2.0`);
      assert.deepEqual([to, headersOf(text, "Route")], ["127.0.0.9:5060", routes]);
    }
  });
}

test("an unusable Contact is reported, and the ACK goes where the 200 came from", async (t) => {
  const reports = [];
  const { reply, all } = await dial(t, { onMalformed: (description) => reports.push(description) });
  await reply("200 OK", { lines: ["Contact: *"] });
  assert.equal(all("ACK")[0].to, "127.0.0.2:6000");
  assert.match(reports[0], /unusable Contact/);
});

test("a request that cannot be sent as given throws, and sends nothing", async (t) => {
  const { agent, advance, sent } = virtualAgent(t);
  for (const [changes, cause] of [
    [{ uri: "sips:a@127.0.0.2" }, /needs SIP over TLS/],
    [{ uri: "sip:a@127.0.0.2;transport=tcp" }, /needs SIP over TCP/],
    [{ uri: "sip:a@127.0.0.2\r\nX: y" }, /not a SIP URI/],
    [{ headers: { "X-Note": "a\nX: y" } }, /line break/],
    [{ headers: { "X: y\r\nZ": "a" } }, /header name/],
    [{ headers: { i: "mine" } }, /cannot be set/],
    [{ headers: { "X-Big": "a".repeat(40_000) } }, /over the limit/],
  ]) {
    assert.throws(() => agent.invite({ ...INVITE, ...changes }), cause);
  }
  await advance(1000);
  assert.deepEqual(sent, []);
});

test("the caller's name is escaped, and a password in the URI is not sent", async (t) => {
  const { invite } = await dial(t, {}, { fromUser: "+1 é>\r\n", uri: "sip:agent:secret@127.0.0.2?x=y" });
  assert.match(headerOf(invite, "From"), /^<sip:\+1%20%C3%A9%3E%0D%0A@127.0.0.1>;tag=/);
  assert.equal(headerOf(invite, "To"), "<sip:agent@127.0.0.2>");
  assert.doesNotMatch(invite, /secret/);
});

test("a private Contact behind a public source is reached at the source", async (t) => {
  const { invite, deliver, all } = await dial(t);
  await deliver(response(invite, "200 OK", { lines: ["Contact: <sip:agent@10.0.0.5>"] }), "203.0.113.7");
  assert.equal(all("ACK sip:agent@10.0.0.5 ")[0].to, "203.0.113.7:6000");
});

test("keep-alives run from the ringing to the end of the call", async (t) => {
  const { call, reply, advance, pings } = await dial(t);
  await reply("180 Ringing");
  await advance(20_000);
  await reply("200 OK");
  await advance(30_000);
  void (await call.outcome).dialog.hangUp();
  await advance(60_000);
  assert.deepEqual(
    pings.map(({ atMs }) => atMs),
    [15_000, 30_000, 45_000],
  );
});

test("the trace holds retransmissions", async (t) => {
  const seen = [];
  const { reply, advance } = await dial(t, {}, { onMessage: ({ text }) => seen.push(text.slice(0, 3)) });
  await advance(500);
  await reply("200 OK");
  await reply("200 OK");
  assert.deepEqual(seen, ["INV", "INV", "SIP", "ACK", "SIP", "ACK"]);
});

test("each fork's reliable response gets its own PRACK, and the one that answers goes on from there", async (t) => {
  const { call, reply, advance, sent } = await dial(t);
  for (const tag of ["a", "b", "a"]) await reply("183 Progress", { tag, lines: ["Require: 100rel", "RSeq: 1"] });
  await reply("200 OK", { tag: "b" });
  void (await call.outcome).dialog.hangUp();
  await advance(0);
  const seen = sent.slice(1).map(({ text }) => `${headerOf(text, "CSeq")} ${headerOf(text, "To").at(-1)}`);
  assert.deepEqual(seen, ["2 PRACK a", "2 PRACK b", "1 ACK b", "3 BYE b"]);
});

const credentials = { user: "a", password: "b" };
const challenge = (extra) => ({ lines: [`WWW-Authenticate: Digest realm="r", nonce="n"${extra}`] });

test("a nonce that is always stale ends the call", async (t) => {
  const { call, deliver, last, all } = await dial(t, {}, { credentials });
  for (let round = 0; round < 10; round++)
    await deliver(response(last("INVITE"), "401 Who", challenge(", stale=true")));
  assert.deepEqual([(await call.outcome).credentials, all("INVITE").length], ["rejected", 5]);
});

test("a challenge that cannot be answered is reported", async (t) => {
  const warnings = [];
  const { call, reply } = await dial(t, {}, { credentials, onWarning: (text) => warnings.push(text) });
  await reply("401 Who", challenge(", algorithm=AKAv1-MD5"));
  assert.equal((await call.outcome).status, 401);
  assert.match(warnings[0], /no digest challenge with MD5/);
});

test("a challenge that crosses cancel() is not answered", async (t) => {
  const { call, reply, all } = await dial(t, {}, { credentials });
  const cancelling = call.cancel();
  await reply("401 Who", challenge(""));
  await cancelling;
  assert.equal(all("INVITE").length, 1);
});

test("a failed refresh is reported and tried again, until the credentials are refused", async (t) => {
  const { agent, advance, deliver, last, timesOf } = virtualAgent(t);
  const failures = [];
  const reply = (...rest) => deliver(response(last("REGISTER"), ...rest));
  const onFailure = (cause) => failures.push(cause);
  const registering = agent.register({ uri: "sip:127.0.0.2", user: "riley", credentials, onFailure });
  await advance(0);
  await reply("200 OK", { lines: ["Contact: <sip:other@b>;expires=2, <sip:riley@127.0.0.1:5060>;expires=60"] });
  await registering;
  await advance(30_000);
  await reply("500 Down");
  await advance(2000);
  await reply("401 Who", challenge(""));
  await reply("401 Who", challenge(""));
  await advance(120_000);
  assert.deepEqual(timesOf("REGISTER"), [0, 30_000, 32_000, 32_000]);
  assert.match(failures.join("\n"), /riley at 127.0.0.2: it answered 500 Down\n.*credentials rejected/);
});

test("a probe that gets only a 100 times out, and is not cancelled", async (t) => {
  const { agent, advance, deliver, last, all } = virtualAgent(t, { responseTimeoutMs: 1000 });
  const probing = agent.probe("sip:127.0.0.2");
  await advance(0);
  await deliver(response(last("OPTIONS"), "100 Trying"));
  await advance(1000);
  assert.deepEqual([(await probing).kind, all("CANCEL")], ["unreachable", []]);
});
