import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { sdpOf } from "#sip/message/body";
import { Framer } from "#sip/message/framer";
import { listOf, toHeaders } from "#sip/message/headers";
import { serialise } from "#sip/message/message";
import { parseMessage } from "#sip/message/parser";
import { formatHostPort, parseSipUri } from "#sip/uri";
import { request, SDP } from "../support/sip-peer.js";

const parse = (text) => parseMessage(Buffer.from(text));
const PLAIN = request("OPTIONS");

test("reads an oddly laid out but legal request", () => {
  const { message } = parse(
    [
      "\r\nINVITE sip:a;b@[::1] SIP/2.0",
      "v : SIP / 2.0 / UDP\r\n [::1] : 5070 ; Branch = z9hG4bKa , SIP/2.0/TCP b.example",
      'f:"Zoë \\"<x>\\"; tag=no, too" <sip:z@b.example;tag=uri> ; TAG = yes',
      "T:\r\n\tsip:a@b.example;tag=bare",
      "i: id",
      "cseq: 007\r\n  INVITE",
      "X-Twice: 1",
      "x-twice: 2",
      "l: 3",
      "",
      "€ and bytes beyond the length",
    ].join("\r\n"),
  );
  assert.deepEqual(message.via, { transport: "udp", host: "::1", port: 5070, parameters: { branch: "z9hG4bKa" } });
  assert.deepEqual(message.from, { uri: "sip:z@b.example;tag=uri", tag: "yes" });
  assert.deepEqual(message.to, { uri: "sip:a@b.example", tag: "bare" });
  assert.deepEqual(message.cseq, { number: 7, method: "INVITE" });
  assert.deepEqual([listOf(message.fields, "via").length, toHeaders(message.fields)["x-twice"]], [2, "1, 2"]);
  assert.equal(message.body, "€");
});

test("takes bare line feeds, a missing reason and keep-alives", () => {
  assert.equal(parse(PLAIN.replaceAll("\r", "")).message.method, "OPTIONS");
  assert.equal(parse(PLAIN.replace(/.*/, "SIP/2.0 200")).message.status, 200);
  assert.equal(parse("\r\n\r\n").kind, "keep-alive");
});

for (const [text, cause] of [
  [PLAIN.replace("Length: 0", "Length: 9"), /body has 0 bytes/],
  [PLAIN.replace("Length: 0", "Length: -1"), /bad Content-Length/],
  [PLAIN.replace("1 OPTIONS", "1 INVITE"), /another method/],
  [PLAIN.replace("1 OPTIONS", "99999999999 OPTIONS"), /bad CSeq/],
  [PLAIN.replace(/Call-ID.*\r\n/, ""), /no Call-ID/],
  [PLAIN.replace("SIP/2.0", "SIP/7.0"), /bad start line "OPTIONS/],
  [PLAIN.replace(/.*/, "SIP/2.0 2000 OK"), /bad start line "SIP/],
  [PLAIN.replace("5070", "70000"), /port must be/],
  [PLAIN.replace("To: <", 'To: "open <').replace("1>", "1"), /no URI/],
  [PLAIN.slice(0, -2), /no empty line/],
  [request("OPTIONS", { lines: ["t: <sip:other@b>"] }), /more than one To/],
  [request("OPTIONS", { lines: ["X: a\rY: b"] }), /bad header line/],
  [request("OPTIONS", { lines: Array(300).fill("X: y") }), /more than 256 headers/],
  [request("OPTIONS", { body: "x".repeat(33_000) }), /over the limit of 32768/],
]) {
  test(`a malformed message is named: ${cause.source}`, () => assert.match(parse(text).description, cause));
}

test("any header value and body survive a round trip, or the value is refused", () => {
  const { message } = parse(PLAIN);
  const text = fc.string({
    unit: fc.oneof(fc.constantFrom(..."\r\n :"), fc.string({ unit: "grapheme", maxLength: 3 })),
  });
  const roundTrip = fc.property(text, text, (value, body) => {
    const write = () => serialise({ ...message, fields: [...message.fields.slice(0, -1), ["X-Y", value]], body });
    if (/[\r\n]/.test(value)) return assert.throws(write, /line break/);
    const read = parseMessage(write()).message;
    assert.deepEqual([toHeaders(read.fields)["x-y"], read.body], [value.trim(), body]);
  });
  fc.assert(roundTrip, { seed: 4475, numRuns: 1000 });
});

test("random bytes are never a message or an exception", () => {
  const property = fc.property(fc.uint8Array({ maxLength: 400 }), (bytes) => parse(bytes).kind !== "message");
  fc.assert(property, { seed: 4475, numRuns: 1000 });
});

test("reads SIP URIs", () => {
  assert.deepEqual(parseSipUri("sip:host.example"), { scheme: "sip", host: "host.example", parameters: {} });
  assert.deepEqual(parseSipUri("SIPS:%2B1;x=y:pw@[::1]:5061;Transport=tls;lr?a=b"), {
    scheme: "sips",
    user: "+1;x=y",
    host: "::1",
    port: 5061,
    parameters: { transport: "tls", lr: "" },
  });
});

test("says what is wrong with a URI", () => {
  for (const [text, cause] of [
    ["agent@host", /start with sip:/],
    ["sip:agent@", /host is missing/],
    ["sip:@host", /user before @/],
    ["sip:a b@host", /" " must be removed/],
    ["sip:a@::1", /square brackets/],
    ["sip:a@300.1.1.1", /neither a host name/],
    ["sip:a:secret@host:0", /"sip:a:\*\*\*@host:0".*port must be/],
  ]) {
    assert.throws(() => parseSipUri(text), cause);
  }
});

test("any text is a URI that can be written back, or is refused in words", () => {
  const text = fc.string({ unit: fc.constantFrom(..."a1.:@;=?[]%<\r é", "::1", "5060", "127.0.0.1") });
  const property = fc.property(text, (rest) => {
    let uri;
    try {
      uri = parseSipUri(`sip:${rest}`);
    } catch (error) {
      return assert.match(error.message, /is not a SIP URI: \S/);
    }
    const { host, port } = parseSipUri(`sip:${formatHostPort(uri)}`);
    assert.deepEqual([host, port], [uri.host, uri.port]);
  });
  fc.assert(property, { seed: 3261, numRuns: 2000 });
});

test("a stream gives the same messages wherever it is cut", () => {
  const body = fc.string({ unit: fc.constantFrom("\r\n", "€", "l: 5", "a") });
  const item = fc.tuple(body, fc.constantFrom("", "\r\n", "\r\n\r\n"), fc.constantFrom("Content-Length:", "L :\r\n"));
  const property = fc.property(fc.array(item), fc.infiniteStream(fc.integer({ min: 1, max: 300 })), (items, sizes) => {
    const texts = items.map(([body, , name]) => request("INFO", { body }).replace("Content-Length:", name));
    const framer = new Framer();
    const frames = [];
    for (let rest = Buffer.from(texts.map((text, index) => text + items[index][1]).join("")); rest.length > 0; ) {
      const size = sizes.next().value;
      frames.push(...framer.push(rest.subarray(0, size)));
      rest = rest.subarray(size);
    }
    const read = frames.filter(({ kind }) => kind !== "ping").map(({ bytes }) => bytes.toString());
    assert.deepEqual([read, framer.isMidMessage], [texts, false]);
  });
  fc.assert(property, { seed: 5626, numRuns: 300 });
});

test("a stream of rubbish raises no error, and gives nothing once it is broken", () => {
  const chunk = fc.string({ unit: fc.constantFrom("\r\n", "\n", "l:", "7", "-", "99999", "x", "\0") });
  const property = fc.property(fc.array(chunk), (chunks) => {
    const framer = new Framer();
    const kinds = chunks.flatMap((text) => framer.push(Buffer.from(text))).map(({ kind }) => kind);
    return !kinds.slice(0, -1).includes("broken");
  });
  fc.assert(property, { seed: 5626, numRuns: 1000 });
});

test("finds the SDP in a multipart body, however that is laid out", () => {
  const find = (type, ...lines) => sdpOf({ fields: [["c", type]], body: lines.join("\r\n") });
  const sdp = ["Content-Type: application/sdp", "", SDP];
  const xml = ["Content-Type: application/pidf+xml", "", "<note>\r\nv=0\r\n</note>"];
  const early = ["Content-Disposition: early-session", "Content-Type: application/sdp", "", "v=0"];
  const inner = ["Content-Type: multipart/alternative;", "\tboundary=in", "", "--in", ...sdp, "--in--"];
  for (const found of [
    find("multipart/mixed;boundary=b", "--b", ...sdp, "--b", ...xml, "--b--"),
    find(
      'Multipart/Mixed; Boundary="a=b; (C)"',
      "preamble",
      "--a=b; (C)",
      ...xml,
      "--a=b; (C) ",
      ...sdp,
      "--a=b; (C)--",
    ),
    find("multipart/mixed;boundary=b", "--b", "content-type:application/SDP", "", SDP.trimEnd(), "--b--"),
    find("multipart/mixed;boundary=b", "--b", ...early, "--b", "", "no headers", "--b", ...sdp),
    find("multipart/related;boundary=out", "--out", ...xml, "--out", ...inner, "--out--"),
  ]) {
    assert.equal(found, SDP);
  }
  assert.equal(find("multipart/mixed;boundary=b", "--b", ...xml, "--b--"), undefined);
  assert.equal(find("multipart/mixed", "--b", ...sdp, "--b--"), undefined);
});
