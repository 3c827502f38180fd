import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { headerOf, headersOf, request, response, SDP, virtualAgent } from "../support/sip-peer.js";

const INVITE = request("INVITE", { lines: ["Contact: <sip:far@127.0.0.2:5070>", "X-Run: 7"], body: SDP });

async function ringing(t, invite = INVITE) {
  const net = virtualAgent(t);
  const calls = [];
  net.agent.listen((call) => calls.push(call));
  await net.deliver(invite);
  calls[0].ring();
  const to = headerOf(net.last("SIP/2.0 180"), "To");
  const inDialog = (method, options) => net.deliver(request(method, { to, ...options }));
  return { ...net, calls, call: calls[0], inDialog, lastStatus: () => Number(net.last("SIP/2.0").slice(8, 11)) };
}

async function answered(t, invite) {
  const net = await ringing(t, invite);
  const dialog = net.call.answer(SDP);
  await net.inDialog("ACK");
  return { ...net, dialog };
}

test("a repeated INVITE rings once, and the 200 repeats until its ACK", async (t) => {
  const { call, calls, deliver, advance, inDialog, timesOf } = await ringing(t);
  assert.deepEqual([call.fromUser, call.toUser, call.headers["x-run"], call.sdp], ["+1555", "riley", "7", SDP]);
  await deliver(INVITE);
  assert.deepEqual(timesOf("SIP/2.0 180"), [0, 0]);
  const dialog = call.answer(SDP);
  await deliver(INVITE);
  await advance(2000);
  await inDialog("ACK", { body: SDP });
  await advance(60_000);
  assert.equal(await dialog.acknowledged, SDP);
  assert.deepEqual([calls.length, timesOf("SIP/2.0 200"), timesOf("BYE")], [1, [0, 500, 1500], []]);
});

test("a 200 that is never acknowledged ends in a BYE", async (t) => {
  const { call, advance, timesOf } = await ringing(t);
  const dialog = call.answer(SDP);
  await advance(32_000);
  assert.equal((await dialog.ended).by, "timeout");
  assert.deepEqual([timesOf("SIP/2.0 200").length, timesOf("BYE")], [11, [32_000]]);
});

test("our BYE waits for the ACK, and follows the routes in their order", async (t) => {
  const routes = ["<sip:127.0.0.8;lr>", "<sip:127.0.0.9;lr>"];
  const net = await ringing(t, request("INVITE", { lines: [`Record-Route: ${routes}`] }));
  void net.call.answer(SDP).hangUp();
  await net.advance(500);
  assert.deepEqual(headersOf(net.last("SIP/2.0 200"), "Record-Route"), routes);
  assert.equal(net.all("BYE").length, 0);
  await net.inDialog("ACK", { branch: "INVITE1" });
  assert.deepEqual([net.all("BYE")[0].to, headersOf(net.last("BYE"), "Route")], ["127.0.0.8:5060", routes]);
});

test("a rejection repeats until its ACK", async (t) => {
  const { call, advance, inDialog, timesOf } = await ringing(t);
  assert.throws(() => call.reject(486, "Busy\r\nX: y"), /line break/);
  call.reject(486, "Busy Here");
  await advance(2000);
  await inDialog("ACK", { branch: "INVITE1" });
  await advance(40_000);
  assert.deepEqual(timesOf("SIP/2.0 486"), [0, 500, 1500]);
});

for (const [method, options] of [
  ["CANCEL", { branch: "INVITE1", to: undefined }],
  ["BYE", { cseq: 2 }],
]) {
  test(`${method} while ringing gets 200, and the INVITE 487`, async (t) => {
    const { call, inDialog, last } = await ringing(t);
    await inDialog(method, options);
    assert.equal(call.cancelled.aborted, true);
    assert.equal(call.answer(SDP), undefined);
    assert.match(headerOf(last("SIP/2.0 200"), "CSeq"), new RegExp(method));
    assert.equal(headerOf(last("SIP/2.0 487"), "To"), headerOf(last("SIP/2.0 200"), "To"));
  });
}

test("a re-INVITE gets its answer from the handler and moves the target", async (t) => {
  const { dialog, inDialog, advance, all, lastStatus } = await answered(t);
  const requests = [];
  dialog.onRequest((received) => requests.push(received));
  await inDialog("INVITE", { cseq: 2, lines: ["m: <sip:moved@127.0.0.4>"] });
  await inDialog("INVITE", { cseq: 3 });
  assert.deepEqual([lastStatus(), requests.length], [500, 1]);
  const ackBody = requests[0].respond(200, "OK", { sdp: SDP });
  await inDialog("ACK", { cseq: 2, body: SDP });
  assert.equal(await ackBody, SDP);
  void dialog.hangUp();
  await advance(0);
  assert.equal(all("BYE sip:moved@127.0.0.4 ")[0].to, "127.0.0.4:5060");
});

test("requests within a dialog are answered in CSeq order, until BYE", async (t) => {
  const { dialog, inDialog, lastStatus } = await answered(t);
  const steps = [
    ["OPTIONS", 5, 200],
    ["OPTIONS", 6, 200],
    ["BYE", 4, 500],
    ["BYE", 7, 200],
    ["BYE", 7, 200],
    ["BYE", 8, 481],
  ];
  for (const [method, cseq, status] of steps) {
    await inDialog(method, { cseq });
    assert.equal(lastStatus(), status, `${method} ${cseq}`);
  }
  assert.equal((await dialog.ended).by, "remote");
});

test("requests that start no call get the status that says why", async (t) => {
  const { deliver, lastStatus, last, calls } = await ringing(t);
  for (const [method, options, status] of [
    ["OPTIONS", {}, 200],
    ["MESSAGE", {}, 405],
    ["CANCEL", {}, 481],
    ["INVITE", { cseq: 2, to: "<sip:a@b>;tag=gone" }, 481],
    ["INVITE", { branch: "second-path" }, 482],
    ["INVITE", { cseq: 3, lines: ["Require: 100rel, odd"] }, 420],
    ["INVITE", { cseq: 4, uri: "mailto:a@b" }, 416],
    ["INVITE", { cseq: 5, lines: ["c: text/plain"], body: "hi" }, 415],
    ["INVITE", { cseq: 6, lines: ["no colon"] }, 400],
  ]) {
    await deliver(request(method, options));
    assert.equal(lastStatus(), status);
  }
  assert.equal(headerOf(last("SIP/2.0 420"), "Unsupported"), "odd");
  assert.equal(calls.length, 1);
});

test("a response goes to the source host: to its port with rport, else to Via's", async (t) => {
  const { deliver, sent } = virtualAgent(t);
  await deliver(request("INVITE", { via: "private.invalid:5070;rport" }));
  await deliver(request("OPTIONS", { via: "private.invalid:5070" }));
  assert.deepEqual(
    sent.map(({ to }) => to),
    ["127.0.0.2:6000", "127.0.0.2:5070"],
  );
  assert.match(sent[0].text, /^SIP\/2.0 480 .*\r\nVia: .*;received=127.0.0.2;rport=6000\r\n/);
});

test("a handler that throws costs only its own call", async (t) => {
  const warn = t.mock.method(process, "emitWarning", () => {});
  const { agent, deliver, all } = virtualAgent(t);
  agent.listen(() => assert.fail("broken handler"));
  await deliver(INVITE);
  assert.deepEqual([all("SIP/2.0 500").length, warn.mock.callCount()], [1, 1]);
});

test("damaged requests raise no error, and leave a call standing", async (t) => {
  const { deliver, inDialog, dialog, agent } = await answered(t);
  const warn = t.mock.method(process, "emitWarning", () => {});
  agent.listen((call) => call.answer(SDP).hangUp());
  const edit = fc.tuple(fc.nat(INVITE.length), fc.nat(8), fc.constantFrom(...'\r\n\0 \t:;,<>"\\@%[é9', ""));
  let calls = 1;
  const damage = fc.asyncProperty(fc.array(edit, { minLength: 1, maxLength: 4 }), async (edits) => {
    const fresh = INVITE.replace("call-1", `call-${++calls}`);
    await deliver(edits.reduce((text, [at, cut, put]) => text.slice(0, at) + put + text.slice(at + cut), fresh));
    assert.deepEqual(
      warn.mock.calls.map((call) => call.arguments),
      [],
    );
  });
  await fc.assert(damage, { seed: 3261, numRuns: 1500 });
  await inDialog("BYE", { cseq: 2 });
  assert.equal((await dialog.ended).by, "remote");
});

test("an unwanted INVITE is rejected once for each copy, alike, and leaves no timer", async (t) => {
  const { agent, deliver, advance, sent } = virtualAgent(t);
  const timers = t.mock.method(globalThis, "setTimeout");
  await deliver(INVITE);
  await deliver(INVITE);
  assert.equal(timers.mock.callCount(), 0);
  timers.mock.restore();
  agent.listen((call) => call.reject(404, "Not Found"));
  await deliver(INVITE);
  await advance(40_000);
  assert.deepEqual(
    sent.map(({ text }) => text.slice(8, 11)),
    ["480", "480", "404"],
  );
  assert.equal(sent[0].text, sent[1].text);
});

test("a request waits a little for its handler, and then gets 501", async (t) => {
  const { dialog, inDialog, advance, lastStatus } = await answered(t);
  await inDialog("INFO", { cseq: 2 });
  await advance(2000);
  assert.equal(lastStatus(), 501);
  await inDialog("REFER", { cseq: 3 });
  dialog.onRequest(({ respond }) => respond(202, "Accepted"));
  assert.equal(lastStatus(), 202);
});

test("re-INVITEs that cross get 491, and ours ends in 408 if it is never answered", async (t) => {
  const { dialog, inDialog, deliver, advance, last, lastStatus, all } = await answered(t);
  const inviting = dialog.request("INVITE", { body: SDP });
  await advance(0);
  await inDialog("INVITE", { cseq: 2, body: SDP });
  assert.equal(lastStatus(), 491);
  await deliver(response(last("INVITE"), "100 Trying"));
  await advance(32_000);
  assert.deepEqual([(await inviting).status, all("CANCEL").length], [408, 1]);
});

test("closing settles a request that is under way", async (t) => {
  const { dialog, agent, advance } = await answered(t);
  const asking = dialog.request("INFO");
  await advance(0);
  await agent.close();
  assert.deepEqual([(await asking).status, (await dialog.request("INFO")).status], [503, 503]);
});

test("a caller that requires reliable ringing gets none, and is answered", async (t) => {
  const { agent, deliver, sent } = virtualAgent(t);
  agent.listen((call) => {
    call.ring();
    call.answer(SDP);
  });
  await deliver(request("INVITE", { lines: ["Require: 100rel, timer"] }));
  assert.deepEqual(
    sent.map(({ text }) => text.slice(8, 11)),
    ["200"],
  );
});
