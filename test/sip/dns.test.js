import assert from "node:assert/strict";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { test } from "node:test";
import { inSrvOrder, localAddressTowards } from "#sip/embedded/locator";
import { startUserAgent } from "#sip/embedded/user-agent";
import { needs, programs } from "../support/needs.js";
import { response, SDP, udpPeer } from "../support/sip-peer.js";
import { freePort, makeCertificates } from "../support/trunk.js";

const host = "127.0.0.1";
const [A, SRV] = [1, 33];
const words = (...numbers) => Buffer.from(numbers.flatMap((number) => [number >> 8, number & 255]));

/** Serves `[priority, port, target]` lists by SRV name. Every name that starts with "host" is 127.0.0.1. */
async function startDns(t, services) {
  const socket = createSocket("udp4").bind(0, host);
  t.after(() => socket.close());
  socket.on("message", (query, source) => {
    const labels = [];
    let at = 12;
    for (; query[at] > 0; at += query[at] + 1) labels.push(query.toString("latin1", at + 1, at + 1 + query[at]));
    const [name, type] = [labels.join(".").toLowerCase(), query.readUInt16BE(at + 1)];
    const records = (type === SRV ? (services[name] ?? []) : []).map(([priority, port, target = "host.test"]) => {
      const parts = [...target.split(".").filter(Boolean), ""].map((label) => [label.length, ...Buffer.from(label)]);
      return Buffer.concat([words(priority, 1, port), Buffer.from(parts.flat())]);
    });
    if (type === A && name.startsWith("host")) records.push(Buffer.from([127, 0, 0, 1]));
    const head = words(query.readUInt16BE(0), 0x8180, 1, records.length, 0, 0);
    const answers = records.flatMap((data) => [words(0xc00c, type, 1, 0, 60, data.length), data]);
    socket.send(Buffer.concat([head, query.subarray(12, at + 5), ...answers]), source.port, source.address);
  });
  await once(socket, "listening");
  return [`${host}:${socket.address().port}`];
}

async function start(t, options) {
  const agent = await startUserAgent({ host, ...options });
  t.after(() => agent.close());
  agent.listen((call) => call.answer(SDP));
  return agent;
}

const dial = (agent, uri, changes) => agent.invite({ uri, fromUser: "a", headers: {}, sdp: SDP, ...changes }).outcome;

test("a call passes a lost name, a closed port, a silent server and a 503, and the next call skips them", async (t) => {
  const [closed, silent, busy, working] = [await freePort(), await udpPeer(t), await udpPeer(t), await start(t)];
  const records = [
    [50, working.address.port],
    [30, silent.port],
    [10, 5060, "gone.test"],
    [40, busy.port],
    [20, closed],
  ];
  const agent = await start(t, {
    dnsServers: await startDns(t, { "_sip._udp.trunk.test": records }),
    timers: { t1Ms: 150 },
  });
  const portsTried = async () => {
    const ports = new Set();
    const { kind } = await dial(agent, "sip:a@trunk.test", { onMessage: ({ peer }) => ports.add(peer.port) });
    return [kind, ...ports];
  };
  const first = portsTried();
  busy.send(response(await busy.next("INVITE"), "503 Service Unavailable"));
  assert.deepEqual(await first, ["answered", closed, silent.port, busy.port, working.address.port]);
  assert.deepEqual(await portsTried(), ["answered", working.address.port]);

  silent.send(response(await silent.next("INVITE"), "200 OK", { tag: "late" }));
  await silent.next("ACK");
  await silent.next("BYE");
});

test("SRV picks the transport of a URI that names none, and a port in the URI rules SRV out", async (t) => {
  const { port } = (await start(t)).address;
  const dnsServers = await startDns(t, { "_sip._tcp.host.test": [[1, port]] });
  const agent = await start(t, { dnsServers });
  const transports = [];
  for (const uri of ["sip:a@host.test", `sip:a@host.test:${port}`]) {
    await dial(agent, uri, {
      onMessage: ({ text, transport }) => text.startsWith("INVITE") && transports.push(transport),
    });
  }
  assert.deepEqual([...new Set(transports)], ["tcp", "udp"]);
  assert.equal(await localAddressTowards("sip:a@host.test", { dnsServers }), host);
});

test("when nothing works, the cause names each address", async (t) => {
  const ports = [await freePort(), await freePort()];
  const services = {
    "_sip._tcp.down.test": ports.map((port, index) => [index, port]),
    "_sip._udp.none.test": [[0, 0, "."]],
  };
  const agent = await start(t, { dnsServers: await startDns(t, services) });
  assert.match(
    (await dial(agent, "sip:down.test")).cause,
    new RegExp(`TCP ${host}:${ports[0]}.*; then .*:${ports[1]}`),
  );
  assert.match((await dial(agent, "sip:none.test")).cause, /none.test offers no SIP service/);
  assert.match((await dial(agent, "sip:gone.test")).cause, /DNS lookup of gone.test failed/);
});

test("a certificate must bear the URI's host, not the SRV target", needs(programs("openssl")), async (t) => {
  const tls = await makeCertificates(t, ["trunk.test", "host.test"]);
  const records = [[1, (await start(t, { tls })).tlsPort]];
  const dnsServers = await startDns(t, { "_sips._tcp.trunk.test": records, "_sips._tcp.other.test": records });
  const agent = await start(t, { dnsServers, tls: { ca: tls.ca } });
  assert.equal((await dial(agent, "sips:a@trunk.test")).kind, "answered");
  assert.match((await dial(agent, "sips:a@other.test")).cause, /not other.test/);
});

test("servers of one priority come first as often as their weights say", () => {
  let seed = 2782;
  const random = () => {
    seed = (seed * 48_271) % 2_147_483_647;
    return seed / 2_147_483_647;
  };
  const records = [{ priority: 2, weight: 900 }, ...[10, 30, 60, 0].map((weight) => ({ priority: 1, weight }))];
  const orders = Array.from({ length: 4000 }, () => inSrvOrder(records, random));
  const tenths = records.map((record) => Math.round(orders.filter(([first]) => first === record).length / 400));
  assert.deepEqual(tenths, [0, 1, 3, 6, 0]);
  assert.ok(orders.every((order) => order.at(-1).priority === 2));
});
