import assert from "node:assert/strict";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { networkInterfaces } from "node:os";
import { test } from "node:test";
import { setImmediate } from "node:timers/promises";
import { nowMs } from "#sip/core/timers";
import { startUserAgent } from "#sip/embedded/user-agent";
import { needs, programs } from "../support/needs.js";
import { headerOf, inbox, request, response, SDP, udpPeer } from "../support/sip-peer.js";
import { freePort, makeCertificates } from "../support/trunk.js";

const host = "127.0.0.1";
const LARGE = { headers: { "X-Padding": "x".repeat(1000) } };
const hasIpv6 = Object.values(networkInterfaces()).some((list) => list.some(({ address }) => address === "::1"));
const dial = (agent, uri, changes) => agent.invite({ uri, fromUser: "caller", headers: {}, sdp: SDP, ...changes });

async function start(t, options) {
  const agent = await startUserAgent({ host, ...options });
  t.after(() => agent.close());
  return agent;
}

async function answering(t, options) {
  const agent = await start(t, options);
  const dialogs = [];
  agent.listen((call) => dialogs.push(call.answer(SDP)));
  return { ...agent.address, tlsPort: agent.tlsPort, dialogs };
}

function read(socket, messages = inbox()) {
  socket.setNoDelay().on("error", () => {});
  socket.on("data", (chunk) => {
    for (const text of chunk.toString().split(/^(?=SIP\/2.0 \d|[A-Z]+ sip:)/m)) messages.add(text);
  });
  return messages;
}

async function tcpPeer(t, port = 0) {
  const [messages, sockets] = [inbox(), []];
  const server = createServer((socket) => sockets.push(socket) && read(socket, messages)).listen(port, host);
  t.after(() => server.close());
  await once(server, "listening");
  const address = `${host}:${server.address().port}`;
  return {
    ...messages,
    sockets,
    uri: `sip:agent@${address};transport=tcp`,
    send: (text) => sockets.at(-1).write(text),
  };
}

test("responses that are split inside a character, or joined with keep-alives between, are framed", async (t) => {
  const peer = await tcpPeer(t);
  const statuses = [];
  const call = dial(await start(t), peer.uri, { onProgress: ({ status }) => statuses.push(status) });
  const invite = await peer.next("INVITE");
  const body = SDP.replace("s=-", "s=Zoë €");
  const parts = [response(invite, "100 Trying"), response(invite, "180 Ringing"), response(invite, "200 OK", { body })];
  const bytes = Buffer.from(parts.join("\r\n\r\n"));
  const cut = bytes.indexOf("€") + 1;
  peer.send(bytes.subarray(0, cut));
  await peer.next("\r\n");
  peer.send(bytes.subarray(cut));
  assert.deepEqual([(await call.outcome).sdp, statuses], [body, [100, 180]]);
});

test("calls share one connection, and a BYE opens it again once it has closed", async (t) => {
  const [agent, peer] = [await start(t), await tcpPeer(t)];
  const calls = [dial(agent, peer.uri), dial(agent, peer.uri)];
  for (const _ of calls)
    peer.send(response(await peer.next("INVITE"), "200 OK", { lines: [`Contact: <${peer.uri}>`] }));
  const [{ dialog }] = await Promise.all(calls.map(({ outcome }) => outcome));
  for (const _ of calls) await peer.next("ACK");
  assert.equal(peer.sockets.length, 1);
  const pending = dial(agent, peer.uri);
  await peer.next("INVITE");
  peer.sockets[0].destroy();
  assert.match((await pending.outcome).cause, /TCP connection to .* closed/);
  void dialog.hangUp();
  await peer.next("BYE");
  assert.equal(peer.sockets.length, 2);
});

test("a caller over TCP gets our BYE down its own connection", async (t) => {
  const callee = await answering(t);
  const socket = connect(callee.port, host);
  const messages = read(socket);
  socket.write(request("INVITE", { lines: [`Contact: <sip:far@${host}:9;transport=tcp>`] }));
  const answer = await messages.next("SIP/2.0 200");
  assert.equal(headerOf(answer, "Contact"), `<sip:${host}:${callee.port};transport=tcp>`);
  socket.write(request("ACK", { to: headerOf(answer, "To") }));
  void callee.dialogs[0].hangUp();
  await messages.next("BYE");
});

test("an INVITE past 1,300 bytes moves to TCP, and back to UDP where TCP is refused", async (t) => {
  const port = await freePort();
  const [udp, tcp, udpOnly] = [
    await udpPeer(t, { port }),
    await tcpPeer(t, port),
    await udpPeer(t, { port: await freePort() }),
  ];
  const agent = await start(t, { timers: { t1Ms: 5000 } });
  dial(agent, udp.uri);
  assert.ok((await udp.next("INVITE")).length < 1300);
  dial(agent, udp.uri, LARGE);
  assert.match(headerOf(await tcp.next("INVITE"), "Via"), /^SIP\/2.0\/TCP /);
  dial(agent, udpOnly.uri, LARGE);
  assert.match(headerOf(await udpOnly.next("INVITE"), "Via"), /^SIP\/2.0\/UDP /);
});

for (const [text, cause, timers] of [
  [request("OPTIONS").replace("Length: 0", "Length: 99999999"), /over the limit of 32768/],
  [request("OPTIONS").replace("Length: 0", "Length: few"), /bad Content-Length/],
  [`OPTIONS ${"x".repeat(40_000)}`, /headers over the limit/],
  ["OPTIONS sip:", /stayed unfinished/, { t1Ms: 2 }],
]) {
  test(`a connection is closed, and no other: ${cause.source}`, async (t) => {
    const reports = [];
    const { address } = await start(t, { timers, onMalformed: (description) => reports.push(description) });
    const [bad, good] = [connect(address.port, host), connect(address.port, host)];
    const messages = read(good);
    read(bad);
    await new Promise((resolve) => bad.on("close", resolve).write(text));
    good.write(request("OPTIONS", { lines: ["no colon"] }) + request("OPTIONS", { cseq: 2 }));
    await messages.next("SIP/2.0 400");
    await messages.next("SIP/2.0 200");
    assert.match(reports[0], cause);
  });
}

test("a peer that reads none of its responses is dropped", async (t) => {
  const reports = [];
  const { address } = await start(t, { onMalformed: (description) => reports.push(description) });
  const socket = connect(address.port, host).on("error", () => {});
  t.after(() => socket.destroy());
  const text = request("OPTIONS", { callId: "x".repeat(30_000) });
  for (let sent = 0; sent < 2000 && reports.length === 0; sent++) {
    await new Promise((resolve) => socket.write(text, resolve));
    await setImmediate();
  }
  assert.match(reports.join(), /left 1048576 bytes unread/);
});

test("the public address stands in Via and Contact", async (t) => {
  const [agent, peer] = [await start(t, { publicHost: "pbx.example" }), await udpPeer(t)];
  dial(agent, peer.uri);
  const invite = await peer.next("INVITE");
  assert.equal(headerOf(invite, "Contact"), `<sip:caller@pbx.example:${agent.address.port}>`);
  assert.ok(headerOf(invite, "Via").includes(` pbx.example:${agent.address.port};rport`));
});

test("a challenge teaches us our address beyond the NAT, and keep-alives hold it open", async (t) => {
  const [agent, peer] = [await start(t, { timers: { keepAliveMs: 20 } }), await udpPeer(t)];
  dial(agent, peer.uri, { credentials: { user: "a", password: "b" } });
  const first = await peer.next("INVITE");
  const challenge = response(first, "401 Who", { lines: ['WWW-Authenticate: Digest realm="r", nonce="n"'] });
  peer.send(challenge.replace(";rport", ";received=127.0.0.77;rport=40123"));
  const second = await peer.next("INVITE");
  assert.equal(headerOf(second, "Contact"), "<sip:caller@127.0.0.77:40123>");
  assert.equal(headerOf(second, "From"), headerOf(first, "From"));
  peer.send(response(second, "200 OK"));
  await peer.next("\r\n\r\n");
});

test("a registration whose connection closes is made again", async (t) => {
  const [agent, peer] = [await start(t, { timers: { keepAliveMs: 20 } }), await tcpPeer(t)];
  const registering = agent.register({ uri: peer.uri, user: "riley" });
  peer.send(response(await peer.next("REGISTER"), "200 OK"));
  await registering;
  peer.sockets[0].destroy();
  assert.equal(headerOf(await peer.next("REGISTER"), "CSeq"), "2 REGISTER");
});

for (const transport of ["udp", "tcp"]) {
  test(`a call over IPv6 and ${transport}`, { skip: !hasIpv6 && "needs IPv6" }, async (t) => {
    const callee = await answering(t, { host: "::" });
    const { dialog } = await dial(await start(t, { host: "::1" }), `sip:a@[::1]:${callee.port};transport=${transport}`)
      .outcome;
    await callee.dialogs[0].hangUp();
    assert.equal((await dialog.ended).by, "remote");
  });
}

test("TLS", needs(programs("openssl")), async (t) => {
  const [ours, theirs] = await Promise.all([
    makeCertificates(t, ["localhost"]),
    makeCertificates(t, ["sip:localhost"]),
  ]);
  const callee = await answering(t, { tls: { cert: ours.cert, key: ours.key } });
  const trusting = await start(t, { tls: { ca: ours.ca + theirs.ca } });
  const causeOf = async (agent, uri) => (await dial(agent, uri).outcome).cause;

  await t.test("carries a whole call, to a certificate with the URI's host", async () => {
    const transports = new Set();
    const onMessage = ({ transport }) => transports.add(transport);
    const { dialog, headers } = await dial(trusting, `sips:a@localhost:${callee.tlsPort}`, { onMessage }).outcome;
    assert.equal(headers.contact, `<sips:${host}:${callee.tlsPort}>`);
    await callee.dialogs[0].hangUp();
    assert.deepEqual([(await dialog.ended).by, [...transports]], ["remote", ["tls"]]);
  });
  await t.test("takes a certificate that bears the host as a SIP URI", async (t) => {
    const { tlsPort } = await answering(t, { tls: theirs });
    assert.equal((await trusting.probe(`sips:localhost:${tlsPort}`)).status, 200);
  });
  await t.test("does not lend a verified connection to another name", async () => {
    assert.match(await causeOf(trusting, `sips:a@${host}:${callee.tlsPort}`), /is for DNS:localhost, not 127.0.0.1/);
  });
  await t.test("names an unknown issuer", async (t) => {
    for (const tls of [undefined, { ca: theirs.ca }]) {
      assert.match(
        await causeOf(await start(t, { tls }), `sips:localhost:${callee.tlsPort}`),
        /not trusted.*set the CA/,
      );
    }
  });
  await t.test("names a port that speaks no TLS", async (t) => {
    const server = createServer((socket) => socket.resume().end("SIP/2.0 400 Bad Request\r\n\r\n")).listen(0, host);
    t.after(() => server.close());
    await once(server, "listening");
    assert.match(await causeOf(trusting, `sips:${host}:${server.address().port}`), /handshake .* takes TLS/);
  });
  await t.test("is not sent to a proxy in the clear", async (t) => {
    const agent = await start(t, { proxy: `${host};transport=udp` });
    assert.throws(() => dial(agent, "sips:a@inner.invalid"), /asks for TLS, but the outbound proxy/);
  });
  await t.test("refuses a key that does not match", async () => {
    await assert.rejects(startUserAgent({ host, tls: { cert: ours.cert, key: theirs.key } }), /matching pair/);
  });
});

test("a setting that cannot work is refused at the start", async () => {
  for (const [options, cause] of [
    [{ tls: { ca: "ca.pem" } }, /no certificate in PEM form/],
    [{ tls: { cert: "x" } }, /go together/],
    [{ publicHost: "a\r\nX: y" }, /public address cannot be used/],
    [{ publicHost: "pbx.example:5060" }, /takes no port/],
    [{ proxy: "two words" }, /not a SIP URI/],
    [{ dnsServers: ["dns.example"] }, /DNS server is an IP address/],
    [{ transports: [] }, /one transport at least/],
  ]) {
    await assert.rejects(startUserAgent({ host, ...options }), cause);
  }
});

test("a response is timed when it comes, though the main thread is busy", async (t) => {
  const agent = await start(t);
  const far = createSocket("udp4");
  t.after(() => far.close());
  await once(far.bind(0, host), "listening");
  const call = agent.invite({ uri: `sip:a@${host}:${far.address().port}`, fromUser: "b", headers: {}, sdp: SDP });
  let invite;
  let peer;
  while (!String(invite).startsWith("INVITE")) [invite, peer] = await once(far, "message");
  await new Promise((resolve) => far.send(response(String(invite), "486 Busy Here"), peer.port, host, resolve));
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1500);
  const freeAtMs = nowMs();
  assert.ok((await call.outcome).atMs < freeAtMs);
});
