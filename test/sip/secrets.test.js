import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { maskSecrets } from "#sip/mask";
import { authorization, challengesOf } from "#sip/message/digest";
import { serialise } from "#sip/message/message";
import { parseMessage } from "#sip/message/parser";
import { request, SDP } from "../support/sip-peer.js";

const read = (...values) => challengesOf(values.map((value) => ["WWW-Authenticate", value]));

// The worked example of RFC 7616 section 3.9.1.
for (const [algorithm, expected] of [
  ["MD5", "8ca523f5e9506fed4657c9700eebdbec"],
  ["SHA-256", "753927fa0e85d155564e2e272a28d1802ca10daf4496794697cf8db5856cb6c1"],
]) {
  test(`the ${algorithm} digest is the one in the standard`, () => {
    const nonce = "7ypf/xlj9XXwfDPEoM4URrv/xwf94BcCAzFZH4GiTo0v";
    const [challenge] = read(
      `Digest realm="http-auth@example.org", qop="auth, auth-int", algorithm=${algorithm}, nonce="${nonce}"`,
    );
    const credentials = { user: "Mufasa", password: "Circle of Life" };
    const get = { method: "GET", uri: "/dir/index.html", body: "" };
    const [, value] = authorization(challenge, credentials, get, 1, "f2/wE4q74E6zIJEtWaHKaf5wv/H5QzzpXusqGemxURZJ");
    assert.match(value, new RegExp(`response="${expected}".*qop=auth, nc=00000001`));
  });
}

test("each realm's topmost usable challenge is taken, even from a joined line", () => {
  const challenges = read(
    'Basic realm="a", Digest realm="a", nonce="1", algorithm=AKAv1-MD5, digest REALM = "a", nonce="2", algorithm=sha-256',
    'Digest realm="a", nonce="3"',
    'Digest realm="b, \\"c\\"", nonce="4==", stale=TRUE, qop="auth-int"',
    'Digest realm="d", nonce="5", qop="auth-conf"',
  );
  assert.deepEqual(
    challenges.map(({ realm, nonce, hash, qop, isStale }) => [realm, nonce, hash, qop, isStale]),
    [
      ["a", "2", "sha256", undefined, false],
      ['b, "c"', "4==", "md5", "auth-int", true],
    ],
  );
});

test("any realm is echoed exactly, and no damage to a challenge raises an error", () => {
  const text = fc.string({ unit: fc.constantFrom(...'"\\,= <>;aé', "nonce=", "Digest ", "realm=") });
  const answer = (challenge, user) => authorization(challenge, { user, password: "p" }, { method: "X", uri: "u" }, 1);
  const property = fc.property(text, text, (realm, damage) => {
    const [challenge] = read(`Digest realm=${JSON.stringify(realm)}, nonce="n"`);
    assert.equal(read(answer(challenge, damage)[1])[0].realm, realm);
    const fields = read(`Digest realm="r", nonce="n", ${damage}`, damage).map((found) => answer(found, "u"));
    serialise({ method: "X", uri: "u", fields, body: "" });
  });
  fc.assert(property, { seed: 7616, numRuns: 1000 });
});

test("secrets are masked, and all else stays", () => {
  for (const [text, masked = text] of [
    [
      'Authorization: Digest username="ci", nonce="ab",\r\n RESPONSE = cd, nc=1',
      'Authorization: Digest username="ci", nonce="**",\r\n RESPONSE = **, nc=1',
    ],
    ["Authorization: Bearer abc", "Authorization: Bearer ***"],
    ["Refer-To: <sips:a:pé@b:5061>", "Refer-To: <sips:a:***@b:5061>"],
    ["a=crypto:1 SUITE inline:AB+/=|2^20|1:4;inline:CD\r\n", "a=crypto:1 SUITE inline:*****|2^20|1:4;inline:**\r\n"],
    ["Route: <sip:a:5060;lr>, <sip:b@[::1]:5060>\r\nSubject: response=kept"],
  ]) {
    assert.equal(maskSecrets(text), masked);
  }
});

test("a masked message holds no secret, and still parses at the same length", () => {
  const secret = fc.string({ unit: fc.constantFrom(..."QZ9+/=é😀"), minLength: 1, maxLength: 60 }).map((s) => `QZ${s}`);
  const property = fc.property(secret, (value) => {
    const lines = [`Proxy-Authorization: Digest cnonce="${value}", response="${value}"`, `Contact: <sip:a:${value}@b>`];
    const text = request("INVITE", { lines, body: `${SDP}a=crypto:1 AES_CM_128_HMAC_SHA1_80 inline:${value}\r\n` });
    const masked = Buffer.from(maskSecrets(text));
    assert.doesNotMatch(masked.toString(), /[QZé]/);
    assert.deepEqual([masked.length, parseMessage(masked).kind], [Buffer.byteLength(text), "message"]);
  });
  fc.assert(property, { seed: 4568, numRuns: 300 });
});
