/**
 * What both back ends must do, against a far end scripted in plain text. The drachtio half needs a server whose SIP
 * address is on loopback: DIALBENCH_TEST_DRACHTIO=host:port:secret gives its control address.
 */
import assert from "node:assert/strict";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { startDrachtio } from "#sip/drachtio/drachtio";
import { startUserAgent } from "#sip/embedded/user-agent";
import { firstLine, hasDigest, headerOf, headersOf, request, response, SDP, udpPeer } from "../support/sip-peer.js";
import { assertTimed } from "../support/timing.js";
import { freePort, needsTrunk, startTrunk } from "../support/trunk.js";

const [, controlHost, controlPort, secret] = /^([^:]+):(\d+):(.*)$/.exec(process.env.DIALBENCH_TEST_DRACHTIO) ?? [];
const control = { host: controlHost, port: Number(controlPort), secret };
const needsDrachtio = { skip: !process.env.DIALBENCH_TEST_DRACHTIO && "needs DIALBENCH_TEST_DRACHTIO" };

const credentials = { user: "ci", password: "s3cret" };
const TYPE = "Content-Type: application/sdp";
const OTHER_SDP = SDP.replace("4000", "4002");
const digest = (extra = "", nonce = "n1") => `Digest realm="trunk", nonce="${nonce}", qop="auth"${extra}`;
const sequenceOf = (text) => Number.parseInt(headerOf(text, "CSeq"), 10);

async function setUp(t, start, options) {
  const agent = await start(options);
  t.after(() => agent.close());
  const peer = await udpPeer(t, { target: agent.address });
  const contact = `Contact: <${peer.uri}>`;
  const reply = (to, status, { lines = [], ...rest } = {}) =>
    peer.send(response(to, status, { lines: [contact, ...lines], ...rest }));
  const dial = (changes) => agent.invite({ uri: peer.uri, fromUser: "caller", headers: {}, sdp: SDP, ...changes });
  const send = (method, { lines = [], ...rest } = {}) => {
    const via = `${peer.address};rport`;
    const branch = `${peer.port}-${rest.branch ?? method}-${rest.cseq ?? 1}`;
    peer.send(request(method, { callId: `call-${peer.port}`, ...rest, via, branch, lines: [contact, ...lines] }));
  };

  async function established(changes) {
    const call = dial(changes);
    const invite = await peer.next("INVITE");
    reply(invite, "200 OK", { lines: [TYPE], body: SDP });
    await peer.next("ACK");
    const ids = { to: headerOf(invite, "From"), from: `${headerOf(invite, "To")};tag=far` };
    const inDialog = (method, rest) => send(method, { ...ids, callId: headerOf(invite, "Call-ID"), ...rest });
    return { dialog: (await call.outcome).dialog, invite, inDialog };
  }

  async function incoming(rest = { lines: [TYPE, "X-Run: 7"], body: SDP }) {
    const offered = new Promise((resolve) => agent.listen(resolve));
    // Through drachtio, this round trip shows that the server has heard us ask for calls.
    const probing = agent.probe(peer.uri);
    reply(await peer.next("OPTIONS"), "200 OK");
    await probing;
    send("INVITE", rest);
    return offered;
  }
  return { agent, peer, reply, dial, send, established, incoming };
}

for (const [name, start, options] of [
  ["embedded", (rest) => startUserAgent({ host: "127.0.0.1", ...rest }), {}],
  ["drachtio", (rest) => startDrachtio({ ...control, ...rest }), needsDrachtio],
]) {
  describe(`the ${name} back end`, () => {
    const conforms = (title, body, more) =>
      test(title, { ...more, ...(options.skip && options) }, async (t) => body(await setUp(t, start), t));

    conforms("reports ringing and the answer apart, and traces the call to its end", async ({ peer, reply, dial }) => {
      const [progress, messages] = [[], []];
      const call = dial({
        fromHost: "caller.example",
        headers: { "X-Dialbench": "k3v9", Supported: "timer" },
        onProgress: (event) => progress.push(event),
        onMessage: (message) => messages.push(message),
      });
      const invite = await peer.next("INVITE");
      assert.match(headerOf(invite, "From"), /^<sip:caller@caller.example>;tag=/);
      assert.deepEqual([headerOf(invite, "X-Dialbench"), headerOf(invite, "Supported")], ["k3v9", "100rel, timer"]);
      reply(invite, "180 Ringing");
      reply(invite, "200 OK", { lines: [TYPE, "X-Agent: riley"], body: OTHER_SDP });
      const { sdp, headers, dialog, sentAtMs, atMs } = await call.outcome;
      assert.deepEqual([sdp, headers["x-agent"], progress[0].status], [OTHER_SDP, "riley", 180]);
      assert.ok(sentAtMs < progress[0].atMs && progress[0].atMs < atMs);
      const hangingUp = dialog.hangUp();
      reply(await peer.next("BYE"), "200 OK");
      await hangingUp;
      assert.deepEqual(
        [...new Set(messages.map((m) => `${m.direction} ${m.text.split(" ", 1)} ${headerOf(m.text, "CSeq")}`))],
        [
          "sent INVITE 1 INVITE",
          "received SIP/2.0 1 INVITE",
          "sent ACK 1 ACK",
          "sent BYE 2 BYE",
          "received SIP/2.0 2 BYE",
        ],
      );
      assert.deepEqual(
        [...new Set(messages.map((m) => `${m.transport} ${m.peer.host}:${m.peer.port}`))],
        [`udp ${peer.address}`],
      );
    });

    for (const [status, line, header, value] of [
      ["486 Busy Here", "Retry-After: 5", "retry-after", /^5$/],
      ["302 Moved Temporarily", "X-Why: moved", "contact", /sip:agent@/],
      ["422 Session Interval Too Small", "Min-SE: 1800", "min-se", /^1800$/],
      ["503 Service Unavailable", "Retry-After: 9", "retry-after", /^9$/],
    ]) {
      conforms(`reports ${status} with its headers, and acknowledges it`, async ({ peer, reply, dial }) => {
        const call = dial({ credentials });
        reply(await peer.next("INVITE"), status, { lines: [line] });
        const outcome = await call.outcome;
        assert.equal(`${outcome.kind} ${outcome.status} ${outcome.reason}`, `rejected ${status}`);
        assert.match(outcome.headers[header], value);
        await peer.next("ACK");
      });
    }

    conforms("answers a 407, a 401 with two algorithms, and a stale nonce", async ({ peer, reply, dial }) => {
      const call = dial({ credentials });
      const invites = [await peer.next("INVITE")];
      for (const [status, ...lines] of [
        ["407 Proxy Authentication Required", 'Proxy-Authenticate: Digest realm="edge", nonce="p", opaque="o"'],
        ["401 Unauthorized", ...["SHA-256", "MD5"].map((hash) => `WWW-Authenticate: ${digest(`, algorithm=${hash}`)}`)],
        ["401 Unauthorized", `WWW-Authenticate: ${digest(", algorithm=SHA-256, stale=true", "n2")}`],
      ]) {
        reply(invites.at(-1), status, { lines });
        invites.push(await peer.next("INVITE"));
      }
      assert.deepEqual(invites.map(sequenceOf), [1, 2, 3, 4]);
      assert.equal(new Set(invites.map((text) => headerOf(text, "Call-ID") + headerOf(text, "From"))).size, 1);
      for (const header of ["Authorization", "Proxy-Authorization"]) assert.ok(hasDigest(invites[3], header, "s3cret"));
      assert.match(headerOf(invites[2], "Authorization"), /algorithm=SHA-256/);
      assert.match(headerOf(invites[3], "Authorization"), /nonce="n2"/);
      assert.match(headerOf(invites[3], "Proxy-Authorization"), /opaque="o"/);
      reply(invites[3], "200 OK", { lines: [TYPE], body: SDP });
      assert.equal((await call.outcome).kind, "answered");
      await peer.next("ACK", "CSeq: 4 ACK");
    });

    for (const [fault, given, rounds] of [
      ["missing", undefined, 1],
      ["rejected", credentials, 2],
    ]) {
      conforms(`ends a challenge with credentials ${fault}`, async ({ peer, reply, dial }) => {
        const call = dial({ credentials: given });
        for (let round = 0; round < rounds; round++) {
          reply(await peer.next("INVITE"), "401 No", { lines: [`WWW-Authenticate: ${digest("", `n${round}`)}`] });
        }
        const outcome = await call.outcome;
        assert.deepEqual([outcome.status, outcome.credentials], [401, fault]);
      });
    }

    conforms("sends ACK and BYE by the reversed route set, to a private Contact", async ({ peer, dial }) => {
      const call = dial();
      const routes = ["<sip:127.0.0.1:9;lr>", `<sip:${peer.address};lr>`];
      const lines = ["Contact: <sip:agent@inner.invalid>", `Record-Route: ${routes.join(", ")}`, TYPE];
      peer.send(response(await peer.next("INVITE"), "200 OK", { lines, body: SDP }));
      void (await call.outcome).dialog.hangUp();
      for (const method of ["ACK", "BYE"]) {
        const text = await peer.next(method);
        assert.equal(firstLine(text), `${method} sip:agent@inner.invalid SIP/2.0`);
        assert.equal(headersOf(text, "Route").join(", "), routes.toReversed().join(", "));
      }
    });

    conforms("sends one PRACK for each RSeq, and keeps the early answer", async ({ peer, reply, dial }) => {
      const call = dial();
      const invite = await peer.next("INVITE");
      for (const rseq of [7, 8]) {
        const content = { lines: ["Require: 100rel", `RSeq: ${rseq}`, TYPE], body: OTHER_SDP };
        reply(invite, "183 Session Progress", content);
        reply(invite, "183 Session Progress", content);
        reply(await peer.next("PRACK"), "200 OK");
      }
      reply(invite, "200 OK");
      const { sdp, dialog } = await call.outcome;
      assert.equal(sdp, OTHER_SDP);
      assert.equal(headerOf(await peer.next("ACK"), "CSeq"), "1 ACK");
      void dialog.hangUp();
      assert.equal(sequenceOf(await peer.next("BYE")), 4);
      const racks = peer.all.filter((text) => text.startsWith("PRACK")).map((text) => headerOf(text, "RAck"));
      assert.deepEqual(racks, ["7 1 INVITE", "8 1 INVITE"]);
    });

    conforms("follows the dialog that answers, not the one that rang", async ({ peer, reply, dial }) => {
      const call = dial();
      const invite = await peer.next("INVITE");
      reply(invite, "183 Session Progress", { tag: "early", lines: [TYPE], body: SDP });
      reply(invite, "200 OK", { tag: "late", lines: [TYPE], body: OTHER_SDP });
      assert.equal((await call.outcome).sdp, OTHER_SDP);
      assert.match(headerOf(await peer.next("ACK"), "To"), /tag=late$/);
    });

    conforms("takes SDP that has no Content-Type, with a warning", async ({ peer, reply, dial }) => {
      const warnings = [];
      const call = dial({ onWarning: (text) => warnings.push(text) });
      reply(await peer.next("INVITE"), "200 OK", { body: SDP });
      assert.equal((await call.outcome).sdp, SDP);
      assert.match(warnings.join(), /200 has a body but no Content-Type/);
    });

    conforms(
      "finds the SDP beside another part, in the answer to an INVITE and to a re-INVITE",
      async ({ peer, reply, dial }) => {
        const lines = ["Content-Type: multipart/mixed;boundary=b"];
        // drachtio-server drops a message that holds binary ISUP.
        const part =
          name === "drachtio"
            ? "application/pidf+xml\r\n\r\n<presence/>"
            : "application/isup\r\n\r\n\x09\x01\x11\x02\x16\x14\0";
        const withPart = (sdp) => `--b\r\n${TYPE}\r\n\r\n${sdp}\r\n--b\r\nContent-Type: ${part}\r\n--b--\r\n`;
        const call = dial();
        const invite = await peer.next("INVITE");
        reply(invite, "200 OK", { lines, body: withPart(SDP) });
        const { sdp, dialog } = await call.outcome;
        await peer.next("ACK");
        const inviting = dialog.request("INVITE", { body: SDP });
        reply(await peer.next("INVITE"), "200 OK", { lines, body: withPart(OTHER_SDP) });
        assert.deepEqual([sdp, (await inviting).sdp], [SDP, OTHER_SDP]);
      },
    );

    for (const [final, expected] of [
      ["487 Request Terminated", ["ACK"]],
      ["200 OK", ["ACK", "BYE"]],
    ]) {
      conforms(`follows a CANCEL and a ${final} with ${expected.join(" and ")}`, async ({ peer, reply, dial }) => {
        const call = dial();
        const invite = await peer.next("INVITE");
        const cancelling = call.cancel();
        reply(invite, "180 Ringing");
        reply(await peer.next("CANCEL"), "200 OK");
        reply(invite, final);
        await peer.next("ACK");
        if (expected.includes("BYE")) reply(await peer.next("BYE"), "200 OK");
        await cancelling;
        assert.equal((await call.outcome).kind, "cancelled");
      });
    }

    conforms("sends requests in a dialog, and answers their challenges", async ({ peer, reply, established }) => {
      const { dialog } = await established({ credentials });
      const content = { headers: { Event: "refer" }, body: "SIP/2.0 200 OK\r\n", contentType: "message/sipfrag" };
      const notifying = dialog.request("NOTIFY", content);
      reply(await peer.next("NOTIFY"), "407 Who", { lines: [`Proxy-Authenticate: ${digest()}`] });
      const notify = await peer.next("NOTIFY");
      assert.ok(hasDigest(notify, "Proxy-Authorization", "s3cret") && notify.endsWith(`\r\n\r\n${content.body}`));
      assert.deepEqual([headerOf(notify, "Event"), headerOf(notify, "Content-Type")], ["refer", "message/sipfrag"]);
      reply(notify, "200 Fine");
      assert.equal((await notifying).reason, "Fine");

      const inviting = dialog.request("INVITE", { body: SDP });
      assert.equal((await dialog.request("INVITE", { body: SDP })).status, 491);
      const reinvite = await peer.next("INVITE");
      reply(reinvite, "200 OK", { lines: [TYPE], body: OTHER_SDP });
      assert.equal((await inviting).body, OTHER_SDP);
      assert.equal(sequenceOf(await peer.next("ACK")), sequenceOf(reinvite));
    });

    conforms("answers a challenge to its BYE", async ({ peer, reply, established }) => {
      void (await established({ credentials })).dialog.hangUp();
      reply(await peer.next("BYE"), "407 Who", { lines: [`Proxy-Authenticate: ${digest()}`] });
      const bye = await peer.next("BYE");
      assert.ok(hasDigest(bye, "Proxy-Authorization", "s3cret"));
      reply(bye, "200 OK");
    });

    conforms("hands over the far end's requests, until its BYE", async ({ peer, established }) => {
      const { dialog, inDialog } = await established();
      const seen = [];
      dialog.onRequest(({ method, headers, respond }) => {
        const sdp = method === "INVITE" ? SDP : undefined;
        seen.push(respond(method === "REFER" ? 202 : 200, "OK", { sdp }).then((ack) => [headers["refer-to"], ack]));
      });
      inDialog("REFER", { cseq: 1, lines: ["Refer-To: <sip:desk@bank.example>"] });
      await peer.next("SIP/2.0 202");
      inDialog("INVITE", { cseq: 2 });
      assert.ok((await peer.next("SIP/2.0 200", "2 INVITE")).endsWith(SDP));
      inDialog("ACK", { cseq: 2, lines: [TYPE], body: OTHER_SDP });
      assert.deepEqual(await Promise.all(seen), [
        ["<sip:desk@bank.example>", undefined],
        [undefined, OTHER_SDP],
      ]);
      inDialog("BYE", { cseq: 3 });
      await peer.next("SIP/2.0 200", "3 BYE");
      assert.equal((await dialog.ended).by, "remote");
      assert.equal((await dialog.request("INFO")).status, 481);
    });

    conforms("answers a call, traces it from its INVITE, and hangs up", async ({ peer, reply, send, incoming }) => {
      const call = await incoming();
      assert.deepEqual([call.fromUser, call.toUser, call.headers["x-run"], call.sdp], ["+1555", "riley", "7", SDP]);
      call.ring();
      await peer.next("SIP/2.0 180");
      const lines = new Set();
      call.trace(({ direction, text }) => lines.add(`${direction} ${/^(?:SIP\/2.0 )?(\w+)/.exec(text)[1]}`));
      const dialog = call.answer(OTHER_SDP, { "X-Agent": "riley" });
      const answer = await peer.next("SIP/2.0 200");
      assert.ok(answer.endsWith(OTHER_SDP) && headerOf(answer, "X-Agent") === "riley");
      send("ACK", { to: headerOf(answer, "To") });
      const hangingUp = dialog.hangUp();
      const bye = await peer.next("BYE");
      assert.equal(headerOf(bye, "From"), headerOf(answer, "To"));
      reply(bye, "200 OK");
      await hangingUp;
      lines.delete("sent 100");
      assert.deepEqual(
        [...lines],
        ["received INVITE", "sent 180", "sent 200", "received ACK", "sent BYE", "received 200"],
      );
    });

    conforms("keeps a call that it answered through requests both ways", async ({ peer, reply, send, incoming }) => {
      const dialog = (await incoming({})).answer(SDP);
      const to = headerOf(await peer.next("SIP/2.0 200"), "To");
      send("ACK", { to, lines: [TYPE], body: OTHER_SDP });
      assert.equal(await dialog.acknowledged, OTHER_SDP);
      dialog.onRequest(({ respond }) => respond(200, "OK"));
      const asking = dialog.request("INFO", { body: "Signal=5\r\n", contentType: "application/dtmf-relay" });
      const info = await peer.next("INFO");
      send("UPDATE", { to, cseq: 2 });
      await peer.next("SIP/2.0 200", "2 UPDATE");
      reply(info, "415 No");
      assert.equal((await asking).status, 415);

      const inviting = dialog.request("INVITE", { body: SDP });
      const reinvite = await peer.next("INVITE");
      send("INVITE", { to, cseq: 3, lines: [TYPE], body: SDP });
      await peer.next("SIP/2.0 491");
      send("ACK", { to, cseq: 3, branch: "INVITE" });
      reply(reinvite, "491 Request Pending");
      assert.equal((await inviting).status, 491);
      send("BYE", { to, cseq: 4 });
      await peer.next("SIP/2.0 200", "4 BYE");
      assert.equal((await dialog.ended).by, "remote");
    });

    conforms("rejects a call with a reason and headers", async ({ peer, incoming }) => {
      (await incoming()).reject(486, "Try Later", { "Retry-After": "5" });
      assert.equal(headerOf(await peer.next("SIP/2.0 486 Try Later"), "Retry-After"), "5");
    });

    conforms("hears of a caller who gives up", async ({ peer, send, incoming }) => {
      const call = await incoming();
      call.ring();
      await peer.next("SIP/2.0 180");
      send("CANCEL", { branch: "INVITE" });
      await Promise.all([once(call.cancelled, "abort"), peer.next("SIP/2.0 487")]);
      assert.equal(call.answer(SDP), undefined);
    });

    conforms("registers past a 401 and a 423, refreshes, and unregisters", async ({ agent, peer }) => {
      const registering = agent.register({ uri: `sip:${peer.address}`, user: "riley", credentials, expiresS: 1 });
      const answer = async (status, ...lines) => {
        const text = await peer.next("REGISTER");
        peer.send(response(text, status, { lines }));
        return text;
      };
      const first = await answer("401 Who", `WWW-Authenticate: ${digest()}`);
      assert.ok(hasDigest(await answer("423 Too Brief", "Min-Expires: 600"), "Authorization", "s3cret"));
      const contact = headerOf(first, "Contact");
      assert.equal(headerOf(await answer("200 OK", `Contact: ${contact};expires=1`), "Expires"), "600");
      const registration = await registering;
      const refresh = await answer("200 OK", `Contact: ${contact};expires=600`);
      assert.deepEqual([headerOf(refresh, "Call-ID"), sequenceOf(refresh)], [headerOf(first, "Call-ID"), 4]);
      const closing = registration.close();
      const last = await answer("200 OK");
      assert.deepEqual([headerOf(last, "Expires"), headerOf(last, "Contact")], ["0", contact]);
      await closing;
    });

    conforms("probes with OPTIONS", async ({ agent, peer, reply }) => {
      const askedMs = performance.now();
      const probing = agent.probe(peer.uri);
      const options = await peer.next("OPTIONS");
      const heardMs = performance.now();
      await sleep(100);
      const keptMs = performance.now() - heardMs;
      reply(options, "404 Not Found");
      const { kind, status, roundTripMs } = await probing;
      assert.deepEqual([kind, status], ["response", 404]);
      assertTimed("roundTripMs", roundTripMs, { from: keptMs, to: performance.now() - askedMs });
    });

    for (const transport of ["udp", "tcp"]) {
      conforms(`calls a closed ${transport} port unreachable`, async ({ dial }) => {
        const port = await freePort();
        const { kind, cause } = await dial({ uri: `sip:a@127.0.0.1:${port};transport=${transport}` }).outcome;
        assert.equal(kind, "unreachable");
        assert.match(cause, new RegExp(`127.0.0.1:${port}.*check`));
      });
    }

    conforms("sends through an outbound proxy", async (_, t) => {
      const peer = await udpPeer(t);
      const { agent } = await setUp(t, start, { proxy: peer.address });
      const call = agent.invite({ uri: "sip:agent@inner.invalid", fromUser: "caller", headers: {}, sdp: SDP });
      const invite = await peer.next("INVITE sip:agent@inner.invalid ");
      peer.send(response(invite, "486 Busy Here"));
      assert.equal((await call.outcome).status, 486);
    });

    conforms("lets no text of a user's add a header line", async ({ peer, dial, established }) => {
      const evil = "a\r\nX-Evil: 1";
      for (const changes of [
        { headers: { "X-Note": evil } },
        { headers: { [evil]: "1" } },
        { headers: { "X-Note": "a\0" } },
        { fromHost: evil },
        { uri: `${peer.uri};${evil}` },
        { credentials: { user: evil, password: "" } },
      ]) {
        assert.throws(() => dial(changes), /line break|header name|host for From|not a SIP URI/);
      }
      const { dialog } = await established({ fromUser: evil });
      for (const args of [[evil], ["INFO", { headers: { X: evil } }], ["INFO", { body: "1", contentType: evil }]]) {
        assert.equal((await dialog.request(...args)).status, 400);
      }
      assert.doesNotMatch(peer.all.join(), /^X-Evil/m);
    });

    conforms(
      "calls through Kamailio over UDP and TCP",
      async ({ dial }, t) => {
        const callee = await startUserAgent({ host: "127.0.0.1" });
        t.after(() => callee.close());
        const trunk = await startTrunk(t, { forwardTo: `sip:agent@127.0.0.1:${callee.address.port}` });
        for (const transport of ["udp", "tcp"]) {
          const answering = new Promise((resolve) => callee.listen((call) => resolve(call.answer(SDP))));
          const { dialog } = await dial({ uri: trunk.uri("+1555", transport), credentials: trunk.credentials }).outcome;
          await (await answering).hangUp();
          assert.equal((await dialog.ended).by, "remote");
        }
      },
      needsTrunk,
    );
  });
}

test("a call through drachtio goes over TLS to its end, whoever hangs up", needsDrachtio, async (t) => {
  const { agent, dial } = await setUp(t, (rest) => startDrachtio({ ...control, ...rest }));
  if (!agent.tlsPort) return t.skip("needs a drachtio-server that speaks TLS");
  const callee = await startUserAgent({ host: "127.0.0.1" });
  t.after(() => callee.close());
  const trunk = await startTrunk(t, { forwardTo: `sip:agent@127.0.0.1:${callee.address.port}` });
  for (const side of [0, 1]) {
    const transports = new Set();
    const answering = new Promise((resolve) => callee.listen((call) => resolve(call.answer(SDP))));
    const onMessage = ({ transport }) => transports.add(transport);
    const { dialog } = await dial({ uri: trunk.uri("+1555", "tls"), credentials: trunk.credentials, onMessage })
      .outcome;
    const ends = [dialog, await answering];
    await ends[side].hangUp();
    assert.deepEqual([(await ends[1 - side].ended).by, ...transports], ["remote", "tls"]);
  }
});

describe("the connection to drachtio", () => {
  test("a server that is not there is named", async () => {
    const starting = startDrachtio({ host: "127.0.0.1", port: await freePort(), secret: "x" });
    await assert.rejects(starting, /cannot connect to the drachtio server at 127.0.0.1:\d+: ECONNREFUSED/);
  });

  test("a wrong secret is named", needsDrachtio, async () => {
    await assert.rejects(startDrachtio({ ...control, secret: "wrong" }), /secret/);
  });

  test("a lost connection ends its calls, which are hung up once it is made again", needsDrachtio, async (t) => {
    const sockets = [];
    const relay = createServer((near) => {
      const far = connect(control.port, control.host);
      near.pipe(far).pipe(near);
      sockets.push(...[near, far].map((socket) => socket.on("error", () => {})));
    }).listen(0, "127.0.0.1");
    t.after(() => relay.close());
    await once(relay, "listening");
    const onLink = (isUp) => relay.emit(isUp ? "up" : "down");
    const start = () => startDrachtio({ host: "127.0.0.1", port: relay.address().port, secret, onLink });
    const { agent, peer, reply, dial, send, established } = await setUp(t, start);
    const offered = new Promise((resolve) => agent.listen(resolve));
    const { dialog } = await established();
    const pending = dial();
    reply(await peer.next("INVITE"), "180 Ringing");

    const back = once(relay, "up");
    for (const socket of sockets) socket.destroy();
    assert.match((await pending.outcome).cause, /connection to the drachtio server .* is lost/);
    assert.match((await dial().outcome).cause, /is lost/);
    assert.equal((await dialog.ended).by, "backend");
    await back;
    reply(await peer.next("BYE"), "200 OK");
    const later = await established();
    later.inDialog("BYE");
    assert.equal((await later.dialog.ended).by, "remote");
    send("INVITE");
    (await offered).reject(486, "Busy Here");
    await peer.next("SIP/2.0 486");
  });
});
