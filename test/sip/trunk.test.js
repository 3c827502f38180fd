import assert from "node:assert/strict";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { test } from "node:test";
import { startUserAgent } from "#sip/embedded/user-agent";
import { firstLine, SDP } from "../support/sip-peer.js";
import { needsTrunk, startTrunk } from "../support/trunk.js";

const host = "127.0.0.1";
const portOf = (sdp) => Number(/m=audio (\d+)/.exec(sdp)[1]);

async function start(t, options) {
  const agent = await startUserAgent({ host, ...options });
  t.after(() => agent.close());
  return agent;
}

/** Answers with `sdp`, and resolves with the call and its dialog. */
const answerNext = (agent, sdp = SDP) =>
  new Promise((resolve) => agent.listen((call) => resolve({ call, dialog: call.answer(sdp) })));

async function behindTrunk(t, options) {
  const callee = await start(t);
  const trunk = await startTrunk(t, { forwardTo: `sip:agent@${host}:${callee.address.port}`, ...options });
  const caller = await start(t, { tls: { ca: trunk.ca } });
  const dial = (transport, changes) => {
    const { credentials } = trunk;
    const uri = trunk.uri("+14155550123", transport);
    return caller.invite({ uri, fromUser: "+14155550100", headers: {}, sdp: SDP, credentials, ...changes }).outcome;
  };
  return { callee, trunk, caller, dial };
}

for (const options of [
  { algorithm: "MD5", mendsContacts: true },
  { algorithm: "SHA-256", mendsContacts: false },
]) {
  const contacts = options.mendsContacts ? "mends Contacts" : "takes Contacts as written";
  test(`through a Kamailio that asks for ${options.algorithm} and ${contacts}`, needsTrunk, async (t) => {
    const { callee, trunk, caller, dial } = await behindTrunk(t, options);

    for (const transport of ["udp", "tcp", "tls"]) {
      await t.test(`a call over ${transport} carries requests both ways`, async () => {
        const answering = answerNext(callee);
        const messages = [];
        const outcome = await dial(transport, { onMessage: (message) => messages.push(message) });
        assert.equal(outcome.kind, "answered", outcome.cause ?? trunk.log());
        const far = (await answering).dialog;
        for (const dialog of [far, outcome.dialog]) dialog.onRequest(({ respond }) => respond(200, "OK", { sdp: SDP }));
        assert.equal((await outcome.dialog.request("INVITE", { body: SDP })).status, 200);
        assert.equal((await far.request("UPDATE", { body: SDP })).status, 200);
        await far.hangUp();
        assert.equal((await outcome.dialog.ended).by, "remote");
        assert.deepEqual([...new Set(messages.map((message) => message.transport))], [transport]);
        assert.ok(messages.some(({ text }) => firstLine(text).includes("407")));
      });

      await t.test(`a registration over ${transport} brings calls until it is closed`, async () => {
        const { credentials } = trunk;
        const registration = await caller.register({ uri: trunk.uri("", transport), user: "inbound", credentials });
        const callBack = () => callee.invite({ uri: trunk.uri("inbound"), fromUser: "x", headers: {}, sdp: SDP });
        const answering = answerNext(caller);
        const outcome = await callBack().outcome;
        assert.equal(outcome.kind, "answered", trunk.log());
        await (await answering).dialog.hangUp();
        assert.equal((await outcome.dialog.ended).by, "remote");
        await registration.close();
        assert.equal((await callBack().outcome).status, 407);
      });
    }

    await t.test("a wrong password is named", async () => {
      const credentials = { ...trunk.credentials, password: "wrong" };
      assert.equal((await dial("udp", { credentials })).credentials, "rejected");
      await assert.rejects(caller.register({ uri: trunk.uri(""), user: "a", credentials }), /credentials rejected/);
    });

    await t.test("as an outbound proxy, it takes a call to a name that only it could find", async (t) => {
      const agent = await start(t, { proxy: trunk.uri("", "tls"), tls: { ca: trunk.ca } });
      const answering = answerNext(callee);
      const request = { uri: "sip:a@inner.invalid", fromUser: "x", headers: {}, sdp: SDP };
      await (await agent.invite({ ...request, credentials: trunk.credentials }).outcome).dialog.hangUp();
      assert.equal((await (await answering).dialog.ended).by, "remote");
    });

    await t.test("rtpengine relays the media", async (t) => {
      const [near, far] = [0, 1].map(() => createSocket("udp4").bind(0, host));
      t.after(() => [near.close(), far.close()]);
      await Promise.all([once(near, "listening"), once(far, "listening")]);
      void answerNext(callee, SDP.replace("4000", far.address().port));
      const { sdp, dialog } = await dial("udp", { sdp: SDP.replace("4000", near.address().port) });
      const packet = Buffer.concat([Buffer.from("8000000100000000000000aa", "hex"), Buffer.alloc(160, 7)]);
      near.send(packet, portOf(sdp), host);
      const [relayed, source] = await once(far, "message");
      assert.deepEqual(relayed, packet);
      assert.ok(source.port >= trunk.mediaPorts.min && source.port <= trunk.mediaPorts.max);
      await dialog.hangUp();
    });
  });
}

test("a trunk that terminates SRTP offers plain RTP onward, and answers with a key", needsTrunk, async (t) => {
  const { callee, dial } = await behindTrunk(t, { srtp: "terminate" });
  const answering = answerNext(callee);
  const crypto = `a=crypto:1 AES_CM_128_HMAC_SHA1_80 inline:${"A".repeat(40)}\r\n`;
  const { sdp } = await dial("tls", { sdp: SDP.replace("RTP/AVP", "RTP/SAVP") + crypto });
  assert.match(sdp, /RTP\/SAVP.*a=crypto:1 /s);
  assert.doesNotMatch((await answering).call.sdp, /SAVP|a=crypto/);
});
