/** A far end that is scripted in plain text, with none of the product's parsing. */
import { createHash } from "node:crypto";
import { createSocket } from "node:dgram";
import { EventEmitter, once } from "node:events";
import { setImmediate } from "node:timers/promises";
import { nowMs } from "#sip/core/timers";
import { userAgentOn } from "#sip/embedded/user-agent";

export const SDP =
  "v=0\r\no=- 1 1 IN IP4 127.0.0.1\r\ns=-\r\nc=IN IP4 127.0.0.1\r\nt=0 0\r\nm=audio 4000 RTP/AVP 0\r\n";

export const headersOf = (text, name) => [...text.matchAll(new RegExp(`^${name}: (.*)$`, "gm"))].map((m) => m[1]);
export const headerOf = (text, name) => headersOf(text, name)[0];
export const firstLine = (text) => text.split("\r\n")[0];

const join = (lines, body) => [...lines, `Content-Length: ${Buffer.byteLength(body)}`, "", body].join("\r\n");

export function response(to, status, { tag = "far", lines = [], body = "" } = {}) {
  const copied = ["Via", "From", "Call-ID", "CSeq"].map((name) => `${name}: ${headerOf(to, name)}`);
  const party = headerOf(to, "To");
  const tagged = party.includes(";tag=") ? party : `${party};tag=${tag}`;
  return join([`SIP/2.0 ${status}`, ...copied, `To: ${tagged}`, ...lines], body);
}

export function request(method, options = {}) {
  const { cseq = 1, branch = `${method}${cseq}`, via = "127.0.0.2:5070;rport", lines = [], body = "" } = options;
  const { uri = "sip:riley@127.0.0.1", to = "<sip:riley@127.0.0.1>", callId = "call-1" } = options;
  const head = [
    `${method} ${uri} SIP/2.0`,
    `Via: SIP/2.0/UDP ${via};branch=z9hG4bK${branch}`,
    `From: ${options.from ?? "<sip:%2B1555@127.0.0.2>;tag=far"}`,
    `To: ${to}`,
    `Call-ID: ${callId}`,
    `CSeq: ${cseq} ${method}`,
  ];
  return join([...head, ...lines], body);
}

/** A user agent with the standard timers, on a network in memory and in virtual time. */
export function virtualAgent(t, options) {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const address = { host: "127.0.0.1", port: 5060 };
  const sent = [];
  let clockMs = 0;
  let receive;
  const pings = [];
  const network = {
    address,
    transports: ["udp"],
    attach(receiver) {
      receive = receiver.onMessage;
    },
    locate: async ({ host, port = 5060 }) => [{ host, port, transport: "udp" }],
    open: async () => ({ ...address, transport: "udp" }),
    isOpen: () => true,
    localAddress: () => address,
    learn() {},
    send: (bytes, peer) => sent.push({ text: bytes.toString(), to: `${peer.host}:${peer.port}`, atMs: clockMs }),
    ping: (peer) => pings.push({ to: `${peer.host}:${peer.port}`, atMs: clockMs }),
    watch: () => () => {},
    close: async () => {},
  };
  const agent = userAgentOn(network, options);
  t.after(() => agent.close());
  const all = (start) => sent.filter(({ text }) => text.startsWith(start));
  return {
    agent,
    sent,
    pings,
    all,
    last: (start) => all(start).at(-1).text,
    timesOf: (start) => all(start).map(({ atMs }) => atMs),
    async deliver(text, host = "127.0.0.2") {
      receive(Buffer.from(text), { host, port: 6000, transport: "udp" }, nowMs());
      await setImmediate();
    },
    async advance(durationMs) {
      await setImmediate();
      for (let passedMs = 0; passedMs < durationMs; passedMs += 500) {
        clockMs += 500;
        t.mock.timers.tick(500);
        await setImmediate();
      }
    },
  };
}

/** Collects what arrives. `next` takes the earliest message that starts so, waiting for it if need be. */
export function inbox() {
  const all = [];
  const unread = [];
  const arrivals = new EventEmitter();
  return {
    all,
    add(text) {
      all.push(text);
      unread.push(text);
      arrivals.emit("message");
    },
    async next(start, holding = "") {
      const signal = AbortSignal.timeout(20_000);
      for (;;) {
        const index = unread.findIndex((text) => text.startsWith(start) && text.includes(holding));
        if (index !== -1) {
          const text = unread[index];
          unread.splice(0, unread.length, ...unread.filter((other) => other !== text));
          return text;
        }
        await once(arrivals, "message", { signal }).catch(() => {
          throw new Error(`no ${start} ${holding} came; only: ${all.map(firstLine).join(" | ")}`);
        });
      }
    },
  };
}

/** A far end on a real UDP socket, which sends to `target` or else to whoever wrote last. */
export async function udpPeer(t, { host = "127.0.0.1", port = 0, target } = {}) {
  const socket = createSocket("udp4").bind(port, host);
  t.after(() => socket.close());
  await once(socket, "listening");
  const messages = inbox();
  const seen = new Set();
  let last;
  socket.on("message", (bytes, source) => {
    const text = bytes.toString();
    if (text.trim()) last = { host: source.address, port: source.port };
    // On a loaded machine a request may be repeated before the test has answered it.
    if (!seen.has(text) || /^(ACK|\s)/.test(text)) messages.add(text);
    seen.add(text);
  });
  const address = `${host}:${socket.address().port}`;
  const send = (text) => socket.send(text, (target ?? last).port, (target ?? last).host);
  return { ...messages, port: socket.address().port, address, uri: `sip:agent@${address}`, send };
}

/** Whether a request bears the right digest for this password, worked out apart from the product. */
export function hasDigest(text, header, password) {
  const pairs = [...(headerOf(text, header) ?? "").matchAll(/(\w+)=(?:"([^"]*)"|([^\s,]+))/g)];
  const p = Object.fromEntries(pairs.map(([, name, quoted, bare]) => [name, quoted ?? bare]));
  const hash = (value) =>
    createHash(p.algorithm === "SHA-256" ? "sha256" : "md5")
      .update(value)
      .digest("hex");
  const middle = p.qop ? `${p.nonce}:${p.nc}:${p.cnonce}:${p.qop}` : p.nonce;
  const [method, uri] = text.split(" ");
  return p.response === hash(`${hash(`${p.username}:${p.realm}:${password}`)}:${middle}:${hash(`${method}:${uri}`)}`);
}
