import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { createSocket } from "node:dgram";
import dns from "node:dns/promises";
import { on, once } from "node:events";
import { syncBuiltinESMExports } from "node:module";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { startUserAgent } from "#sip/embedded/user-agent";
import { localAddressFor } from "#sip/local-address";
import { OfferAnswer } from "#sip/sdp";
import { needs, programs } from "../support/needs.js";
import { headerOf, request, response, SDP } from "../support/sip-peer.js";
import { freePort } from "../support/trunk.js";

const run = promisify(execFile);
const host = "127.0.0.1";
const inviteTo = (port, sdp = SDP) => ({ uri: `sip:agent@${host}:${port}`, fromUser: "caller", headers: {}, sdp });
const media = () =>
  new OfferAnswer({ host, port: 4000, formats: [{ name: "PCMU", payloadType: 0, clockRateHz: 8000 }] });

async function start(t, options) {
  const agent = await startUserAgent({ host, ...options });
  t.after(() => agent.close());
  return agent;
}

async function rawPeer(t, agent) {
  const socket = createSocket("udp4").bind(0, host);
  t.after(() => socket.close());
  await once(socket, "listening");
  const messages = on(socket, "message");
  return {
    port: socket.address().port,
    send: (text) => socket.send(text, agent.address.port, host),
    async next(start) {
      for (;;) {
        const text = (await messages.next()).value[0].toString();
        if (text.startsWith(start)) return text;
      }
    },
  };
}

test("a call from a wildcard address survives a lost INVITE and ends by the far end's BYE", async (t) => {
  const agent = await start(t, { host: "0.0.0.0", timers: { t1Ms: 100 } });
  const peer = await rawPeer(t, agent);
  const call = agent.invite(inviteTo(peer.port));
  await peer.next("INVITE");
  const invite = await peer.next("INVITE");
  assert.equal(headerOf(invite, "Contact"), `<sip:caller@${host}:${agent.address.port}>`);
  assert.ok(headerOf(invite, "Via").includes(` ${host}:${agent.address.port};rport`));
  peer.send(response(invite, "200 OK", { body: SDP }));
  await peer.next("ACK");
  peer.send(request("BYE", { to: headerOf(invite, "From"), callId: headerOf(invite, "Call-ID") }));
  await peer.next("SIP/2.0 200");
  assert.equal((await (await call.outcome).dialog.ended).by, "remote");
});

test("a malformed request is counted with its Call-ID and gets 400", async (t) => {
  const callIds = [];
  const peer = await rawPeer(t, await start(t, { onMalformed: (_, callId) => callIds.push(callId) }));
  for (const text of ["\r\n\r\n", "rubbish", request("INVITE", { cseq: "x" })]) peer.send(text);
  await peer.next("SIP/2.0 400");
  assert.deepEqual(callIds, [undefined, "call-1"]);
});

test("a closed port, a silent one, a failed lookup and a failed send each name their cause", async (t) => {
  const agent = await start(t);
  const causeOf = async (caller, invite) => (await caller.invite(invite).outcome).cause;
  assert.match(await causeOf(agent, inviteTo(await freePort())), /nothing listens on UDP/);
  const impatient = await start(t, { responseTimeoutMs: 100 });
  assert.match(await causeOf(impatient, inviteTo((await rawPeer(t, impatient)).port)), /no response .* in 0.1 s/);
  assert.match(await causeOf(agent, { ...inviteTo(1), uri: `sip:[::1]:${agent.address.port}` }), /cannot send/);

  const lookup = t.mock.method(dns, "lookup", () => Promise.reject({ code: "ENOTFOUND" }));
  syncBuiltinESMExports();
  const cause = await causeOf(agent, { ...inviteTo(1), uri: "sip:agent.invalid" });
  lookup.mock.restore();
  syncBuiltinESMExports();
  assert.match(cause, /DNS lookup of agent.invalid failed \(ENOTFOUND\)/);
});

test("a port in use is named", async (t) => {
  await assert.rejects(startUserAgent((await start(t)).address), /cannot listen for SIP on .*EADDRINUSE/);
});

test("loopback routes from loopback", async () => {
  assert.equal(await localAddressFor("localhost"), host);
});

test("one user agent carries 100 calls at once", async (t) => {
  const [caller, callee] = [await start(t), await start(t)];
  const ends = [];
  callee.listen((call) => ends.push(call.answer(call.sdp).ended));
  const offers = Array.from({ length: 100 }, (_, index) => `${SDP}a=label:${index}\r\n`);
  const outcomes = await Promise.all(offers.map((sdp) => caller.invite(inviteTo(callee.address.port, sdp)).outcome));
  assert.deepEqual(
    outcomes.map(({ sdp }) => sdp),
    offers,
  );
  await Promise.all(outcomes.map(({ dialog }) => dialog.hangUp()));
  assert.deepEqual(
    (await Promise.all(ends)).map(({ by }) => by),
    Array(100).fill("remote"),
  );
});

test("close() settles what is pending and lets the process exit", async () => {
  const script = `
    import { startUserAgent } from "${import.meta.resolve("#sip/embedded/user-agent")}";
    const agent = await startUserAgent({ host: "${host}", timers: { t1Ms: 60000, teardownWaitMs: 60000 } });
    agent.listen((call) => call.toUser === "answers" && call.answer("v=0"));
    const dial = (user) => agent.invite({ uri: "sip:" + user + "@${host}:" + agent.address.port, headers: {}, fromUser: "", sdp: "" });
    const ringing = dial("rings");
    const hangingUp = (await dial("answers").outcome).dialog.hangUp();
    await Promise.all([agent.close(), agent.close(), hangingUp]);
    console.log((await ringing.outcome).cause);`;
  const { stdout } = await run(process.execPath, ["--input-type=module", "-e", script], { timeout: 30_000 });
  assert.match(stdout, /was closed/);
});

/** Rejects unless SIPp counts every call a success. */
function sipp(t, scenario, ...rest) {
  const chosen = [scenario.endsWith(".xml") ? "-sf" : "-sn", scenario];
  const running = run("sipp", [...chosen, "-i", host, "-ci", host, "-nostdin", ...rest], { timeout: 30_000 });
  t.after(() => running.child.kill("SIGKILL"));
  return running;
}

test("SIPp answers our call", needs(programs("sipp")), async (t) => {
  const [agent, port, session] = [await start(t), await freePort(), media()];
  const finished = sipp(t, "uas", "-m", "1", "-p", `${port}`);
  let outcome;
  // Until SIPp has opened its port.
  for (let tries = 0; tries < 20 && outcome?.kind !== "answered"; tries++) {
    outcome = await agent.invite(inviteTo(port, session.offer())).outcome;
  }
  assert.equal(session.acceptAnswer(outcome.sdp).send[0].name, "PCMU");
  await outcome.dialog.hangUp();
  await finished;
});

test("SIPp calls us five times", needs(programs("sipp")), async (t) => {
  const agent = await start(t);
  const ends = [];
  agent.listen((call) => {
    call.ring();
    ends.push(call.answer(media().answer(call.sdp).sdp).ended);
  });
  await sipp(t, "uac", "-m", "5", "-p", `${await freePort()}`, `${host}:${agent.address.port}`);
  assert.deepEqual(
    (await Promise.all(ends)).map(({ by }) => by),
    Array(5).fill("remote"),
  );
});

test("SIPp checks our digest and our PRACK, over TCP", needs(programs("sipp")), async (t) => {
  const [agent, port] = [await start(t), await freePort()];
  const scenario = fileURLToPath(new URL("digest-and-prack.xml", import.meta.url));
  const finished = sipp(t, scenario, "-m", "1", "-t", "t1", "-p", `${port}`);
  const invite = { ...inviteTo(`${port};transport=tcp`), credentials: { user: "ci", password: "s3cret" } };
  let outcome;
  // Until SIPp has opened its port.
  for (let tries = 0; tries < 200 && outcome?.kind !== "answered"; tries++) {
    outcome = await setTimeout(100).then(() => agent.invite(invite).outcome);
  }
  assert.match(outcome.sdp, /s=early/);
  await outcome.dialog.hangUp();
  await finished;
});
