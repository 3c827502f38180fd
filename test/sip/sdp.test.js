import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { OfferAnswer, SdpError } from "#sip/sdp";

const formats = [
  { name: "PCMU", payloadType: 0, clockRateHz: 8000 },
  { name: "PCMA", payloadType: 8, clockRateHz: 8000 },
  { name: "telephone-event", payloadType: 101, clockRateHz: 8000, parameters: "0-16" },
];
const ours = () => new OfferAnswer({ host: "127.0.0.1", port: 4000, formats });
const theirs = (...lines) =>
  ["v=0", "o=- 1 1 IN IP4 127.0.0.2", "s=-", "c=IN IP4 127.0.0.2", "t=0 0", ...lines, ""].join("\r\n");
const numbers = (list) => list.map((format) => format.payloadType);
const version = (sdp) => Number(/^o=\S+ \d+ (\d+)/m.exec(sdp)[1]);
const AUDIO = "m=audio 5000 RTP/AVP 8 18 0 96";
const EVENTS = "a=rtpmap:96 TELEPHONE-EVENT/8000";

test("an answer may renumber a format and name its own address", () => {
  const { host, port, send, receive } = ours().acceptAnswer(theirs(AUDIO, "c=IN IP6 ::1", EVENTS));
  assert.deepEqual([host, port, numbers(send), numbers(receive)], ["::1", 5000, [8, 0, 96], [0, 8, 101, 96]]);
  assert.equal(send[2].name, "telephone-event");
});

test("other streams are refused in place, and a later offer keeps them and the numbers", () => {
  const session = ours();
  const { sdp } = session.answer(theirs("m=video 6000 RTP/AVP 31", AUDIO, EVENTS));
  assert.deepEqual(sdp.match(/^m=.*/gm), ["m=video 0 RTP/AVP 31", "m=audio 4000 RTP/AVP 8 0 96"]);
  assert.match(sdp, /a=fmtp:96 0-16/);
  assert.equal(session.offer(), sdp);
});

test("hold is mirrored, and the version rises only with a change", () => {
  const session = ours();
  const offers = [
    theirs(AUDIO),
    theirs(AUDIO),
    theirs(AUDIO, "a=sendonly"),
    theirs("a=inactive", AUDIO),
    theirs(AUDIO, "c=IN IP4 0.0.0.0"),
    theirs(AUDIO, "a=recvonly"),
  ];
  const seen = offers.map((offer) => {
    const { sdp, negotiated } = session.answer(offer);
    assert.ok(sdp.includes(`a=${negotiated.direction}`));
    return `${version(sdp)} ${negotiated.direction}`;
  });
  assert.deepEqual(seen, ["1 sendrecv", "1 sendrecv", "2 recvonly", "3 inactive", "4 recvonly", "5 sendonly"]);
});

test("an unusable description names its cause", () => {
  for (const [sdp, message] of [
    ["nonsense", /no audio/],
    [theirs("m=audio 0 RTP/AVP 0"), /refused/],
    [theirs("m=audio 5000 UDP/TLS/RTP/SAVPF 0"), /UDP\/TLS\/RTP\/SAVPF/],
    [theirs("m=audio 5000 RTP/AVP 18 96", EVENTS), /we offer PCMU.*far end offers G729/],
    [theirs("m=audio 70000 RTP/AVP 0"), /port "70000"/],
    [theirs("m=audio -1 RTP/AVP 0"), /m= line/],
    [theirs(AUDIO, "c=IN IP4 999.1.1.1"), /not an IP address/],
    [AUDIO, /no address/],
  ]) {
    assert.throws(() => ours().answer(sdp), { name: "SdpError", message });
    assert.throws(() => ours().acceptAnswer(sdp), { name: "SdpError", message });
  }
});

test("a damaged offer is answered or refused with an SdpError", () => {
  const offer = theirs("m=video 6000 RTP/AVP 31", AUDIO, EVENTS, "a=fmtp:96 0-15");
  const property = fc.property(fc.nat(offer.length), fc.nat(12), fc.string({ maxLength: 3 }), (at, cut, put) => {
    try {
      return ours()
        .answer(offer.slice(0, at) + put + offer.slice(at + cut))
        .sdp.includes("m=audio 4000 ");
    } catch (error) {
      return error instanceof SdpError;
    }
  });
  fc.assert(property, { seed: 3264, numRuns: 2000 });
});

const KEY = "AAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwd";
const secure = () => new OfferAnswer({ host: "127.0.0.1", port: 4000, formats, srtp: true });
const SAVP = "m=audio 5000 RTP/SAVP 0";
const keysIn = (sdp) => [...sdp.matchAll(/^a=crypto:(\d+) (\S+) inline:(\S+)/gm)].map((match) => match.slice(1));

test("an SRTP answer is matched by its suite, whatever its tag, lifetime or padding", () => {
  for (const line of [`2 AES_CM_128_HMAC_SHA1_32 inline:${KEY}`, `1 AES_CM_128_HMAC_SHA1_32 inline:${KEY}==|2^31`]) {
    const session = secure();
    const [, [, suite, ourKey]] = keysIn(session.offer());
    const { srtp } = session.acceptAnswer(theirs(SAVP, `a=crypto:${line}`));
    assert.deepEqual(
      [srtp.suite, srtp.sendKey.toString("base64"), srtp.receiveKey.toString("base64")],
      [suite, ourKey, KEY],
    );
  }
});

test("an SRTP offer is answered under its own tag, with the first suite that we have", () => {
  const offer = theirs(
    SAVP,
    `a=crypto:1 F8_128_HMAC_SHA1_80 inline:${KEY}`,
    `a=crypto:5 AES_CM_128_HMAC_SHA1_80 inline:${KEY}`,
  );
  const session = ours();
  const { sdp } = session.answer(offer);
  assert.deepEqual(
    keysIn(sdp).map(([tag, suite]) => [tag, suite]),
    [["5", "AES_CM_128_HMAC_SHA1_80"]],
  );
  assert.equal(session.answer(offer).sdp, sdp);
  assert.throws(() => session.answer(theirs(AUDIO)), /no SRTP key/);
});

test("a key that needs padding is read without it", () => {
  const key = Buffer.alloc(28, 7);
  const offer = theirs(SAVP, `a=crypto:1 AEAD_AES_128_GCM inline:${key.toString("base64").replaceAll("=", "")}`);
  assert.deepEqual(ours().answer(offer).negotiated.srtp.receiveKey, key);
});

test("SRTP that is missing or unusable is refused", () => {
  for (const [lines, message] of [
    [[AUDIO], /no SRTP key/],
    [[SAVP, "a=crypto:1 AES_CM_128_HMAC_SHA1_80 inline:c2hvcnQ"], /not 30 bytes/],
    [[SAVP, `a=crypto:1 AES_CM_128_HMAC_SHA1_80 inline:${KEY}|2^20|1:4`], /master key identifiers/],
    [[SAVP, `a=crypto:1 AES_CM_128_HMAC_SHA1_80 inline:${KEY} UNENCRYPTED_SRTP`], /UNENCRYPTED_SRTP/],
  ]) {
    assert.throws(() => secure().acceptAnswer(theirs(...lines)), { name: "SdpError", message });
  }
});

test("RTCP goes where the far end says", () => {
  const rtcpOf = (...lines) => ours().acceptAnswer(theirs(AUDIO, ...lines)).rtcp;
  assert.deepEqual(rtcpOf(), { host: "127.0.0.2", port: 5001 });
  assert.deepEqual(rtcpOf("a=rtcp:7001 IN IP4 127.0.0.3"), { host: "127.0.0.3", port: 7001 });
  assert.equal(rtcpOf("a=rtcp-mux"), "mux");
});

test("Opus and its key presses keep a payload number for each direction", () => {
  const opus = [
    { name: "opus", payloadType: 111, clockRateHz: 48_000, channels: 2 },
    { name: "telephone-event", payloadType: 102, clockRateHz: 48_000 },
  ];
  const answer = theirs("m=audio 5000 RTP/AVP 96 97", "a=rtpmap:96 OPUS/48000", "a=rtpmap:97 telephone-event/48000");
  const { send, receive } = new OfferAnswer({ host: "127.0.0.1", port: 4000, formats: opus }).acceptAnswer(answer);
  assert.deepEqual(
    [numbers(send), numbers(receive)],
    [
      [96, 97],
      [111, 102, 96, 97],
    ],
  );
});
