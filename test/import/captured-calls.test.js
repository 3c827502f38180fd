import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { describe, test } from "node:test";
import { eventPayload } from "#media/rtp/dtmf";
import { buildRtp } from "#media/rtp/packet";
import { SrtpContext } from "#media/rtp/srtp";
import { callRecord } from "#src/record/record";
import { join16, rmsOf, silence, voice } from "../support/audio.js";
import { outline } from "../support/calls.js";
import {
  AGENT,
  CALLER,
  call,
  dialog,
  ipPackets,
  LATENCY_MS,
  latenciesOf,
  pcap,
  readBytes,
  readCalls,
  rtp,
  SPEECH,
  sdp,
} from "./captures.js";

const CALL = call();
const PROXY = { host: "203.0.113.5", port: 5060 };
const SUITE = "AES_CM_128_HMAC_SHA1_80";

const later = (packets, ms) => packets.map((packet) => ({ ...packet, atMs: packet.atMs + ms }));
const endOf = ({ connection, end }) => [connection.status, connection.sipStatus, end.by, end.reason].join(" ");
const ladderOf = ({ sip }) =>
  sip
    .map(({ direction, text }) => `${direction === "sent" ? ">" : "<"}${/^(?:SIP\/2.0 )?(\S+)/.exec(text)[1]}`)
    .join(" ");
const repliesAfter = (ms) => ({
  ...SPEECH,
  agent: join16(silence(300), voice(700), silence(2300 + ms), voice(600), silence(1500 - ms)),
});

describe("a captured call", () => {
  test("has both sides' turns, words and audio, and its ladder", async (t) => {
    const transcribe = async ({ samples }) => `${Math.round(samples.length / 800) - 2}`;
    const { record, recordings } = await readCalls(t, CALL.all, { transcribe });
    callRecord.parse(record);
    assert.deepEqual(
      record.events.map(({ speaker, text }) => `${speaker} ${text}`),
      ["agent 7", "caller 5 6", "agent 6"],
    );
    assert.deepEqual(
      [record.source.id, record.connection.from, record.connection.codec],
      ["call-1", "+15550100", "PCMU"],
    );
    assert.deepEqual(
      [endOf(record), ladderOf(record)],
      ["answered 200 caller finished", ">INVITE <180 <200 >ACK >BYE <200"],
    );
    assert.deepEqual([record.metrics.ringMs, record.metrics.answerMs, record.end.atMs], [50, 200, 5600]);
    const [{ sent, received }] = recordings;
    const isLoudAt = (samples, ms) => rmsOf(samples.subarray(ms * 8, ms * 8 + 800)) > 100;
    assert.deepEqual(
      [500, 1700].flatMap((ms) => [isLoudAt(sent, ms), isLoudAt(received, ms)]),
      [false, true, true, false],
    );
  });

  test("that the agent placed has its sides the other way round", async (t) => {
    const { all } = call({ speech: { agent: SPEECH.caller, caller: SPEECH.agent } });
    const { record } = await readCalls(t, all, { agentSide: "calling" });
    assert.deepEqual(
      [latenciesOf(record), endOf(record), record.connection.inbound],
      [[LATENCY_MS], "answered 200 agent hung-up", true],
    );
    assert.match(ladderOf(record), /^<INVITE >180/);
    assert.match((await readCalls(t, all, { agentSide: "left" })).errors[0], /must be answering or calling, not left/);
  });

  test("counts loss and jitter in each direction, and puts packets back in order", async (t) => {
    const fromAgent = CALL.fromAgent
      .filter((_, n) => n % 27 !== 5)
      .map((packet, n) => (n === 100 ? later([packet], 30)[0] : packet));
    const { record } = await readCalls(t, [...CALL.setUp, ...fromAgent, ...CALL.fromCaller, ...CALL.bye]);
    assert.deepEqual([record.packets.lost, record.packets.reordered, record.quality.loss], [10, 1, 10 / 270]);
    assert.deepEqual(
      [record.quality.maxJitterMs.toFixed(1), record.callerQuality.maxJitterMs, record.callerQuality.loss],
      ["3.6", 0, 0],
    );
  });

  test("has its keys, holds and transfer", async (t) => {
    const { say, setUp, callerMedia, agentMedia } = call();
    const press = (key, atMs) =>
      [0, 1].map((n) => {
        const header = { ssrc: 9, payloadType: 101, sequence: atMs + n, timestamp: atMs * 8, marker: n === 0 };
        return {
          atMs: atMs + 100 * n,
          from: callerMedia,
          to: agentMedia,
          bytes: Buffer.from(buildRtp(header, eventPayload(key, 800, n === 1))),
        };
      });
    const offer = (atMs, cseq, direction, status) => [
      say(atMs, "answering", "INVITE", { cseq, body: sdp(agentMedia, { lines: [`a=${direction}`] }) }),
      say(atMs + 30, "calling", status, { cseq, to: "INVITE" }),
    ];
    const { record } = await readCalls(t, [
      ...[
        setUp,
        CALL.fromAgent,
        rtp(silence(1500), callerMedia, agentMedia, 200),
        press("4", 2000),
        press("2", 2300),
      ].flat(),
      say(2900, "calling", "INFO", { cseq: 2, type: "application/dtmf-relay", body: "Signal=#\r\nDuration=100\r\n" }),
      ...[
        offer(3000, 5, "inactive", "491 Request Pending"),
        offer(3200, 6, "sendonly", "200 OK"),
        offer(3700, 7, "sendrecv", "200 OK"),
      ].flat(),
      say(5000, "answering", "REFER", { cseq: 8, headers: ["Refer-To: <sip:desk@example.test>"] }),
      ...CALL.bye,
    ]);
    assert.deepEqual(outline(record), ["agent speech", "caller dtmf", "hold", "agent speech", "transfer"]);
    assert.deepEqual([record.events[1].digits, record.metrics.heldMs, latenciesOf(record)], ["42#", 500, [840]]);
    assert.deepEqual([record.events[4].target, record.end.reason], ["sip:desk@example.test", "transferred"]);
  });

  test("follows its audio to a new address, and finds the SDP in a multipart body", async (t) => {
    const moved = { host: "198.51.100.77", port: 9000 };
    const body = `--x\r\nContent-Type: application/sdp\r\n\r\n${sdp(moved)}\r\n--x--\r\n`;
    const { record } = await readCalls(t, [
      ...[CALL.setUp, CALL.bye, CALL.fromAgent.slice(0, 60), CALL.fromCaller.slice(0, 60)].flat(),
      CALL.say(1390, "answering", "INVITE", { cseq: 2, body, type: "multipart/mixed;boundary=x" }),
      ...rtp(SPEECH.agent, moved, CALL.callerMedia, 200).slice(60),
      ...rtp(SPEECH.caller, CALL.callerMedia, moved, 200).slice(60),
    ]);
    assert.deepEqual([latenciesOf(record), record.warnings], [[LATENCY_MS], []]);
  });
});

describe("one record for each call", () => {
  test("a challenged INVITE and its retry", async (t) => {
    const { say, callerMedia, agentMedia } = CALL;
    const { records, record } = await readCalls(t, [
      say(-100, "calling", "INVITE", { body: sdp(callerMedia) }),
      say(-90, "answering", "407 Proxy Authentication Required", { to: "INVITE", tag: "x" }),
      say(0, "calling", "INVITE", {
        cseq: 2,
        tag: "",
        body: sdp(callerMedia),
        headers: ['Proxy-Authorization: Digest response="c0ffee"'],
      }),
      say(200, "answering", "200 OK", { cseq: 2, to: "INVITE", body: sdp(agentMedia) }),
      ...[CALL.fromAgent, CALL.fromCaller, CALL.bye].flat(),
    ]);
    assert.deepEqual([records.length, record.metrics.answerMs, latenciesOf(record)], [1, 300, [LATENCY_MS]]);
    assert.doesNotMatch(JSON.stringify(record), /c0ffee/);
  });

  test("both sides of a proxy that relays the media, measured on the caller's side", async (t) => {
    const outer = call({ answering: PROXY, speech: repliesAfter(800) });
    const inner = call({ calling: PROXY, hops: 2, port: 6000, startMs: 5, speech: repliesAfter(700) });
    const both = await readCalls(t, [...outer.all, ...inner.all]);
    assert.deepEqual([both.records.map(latenciesOf), both.record.sip.length], [[[800]], 12]);
    assert.equal(both.record.packets.received, outer.fromAgent.length);
    const innerMediaOnly = await readCalls(t, [...outer.setUp, ...outer.bye, ...inner.all]);
    assert.deepEqual(innerMediaOnly.records.map(latenciesOf), [[700]]);
  });

  test("a fork that was refused, and one that answered too late", async (t) => {
    const outer = call({ answering: PROXY, agentMedia: CALL.agentMedia });
    const busy = dialog({ calling: PROXY, answering: { ...AGENT, port: 5070 }, hops: 2 });
    const { record } = await readCalls(t, [
      ...outer.all,
      busy(2, "calling", "INVITE"),
      busy(9, "answering", "486 Busy Here", { to: "INVITE", tag: "c" }),
      outer.say(300, "answering", "200 OK", { to: "INVITE", tag: "d" }),
      outer.say(310, "calling", "BYE", { cseq: 2, tag: "d" }),
    ]);
    assert.deepEqual(
      [endOf(record), record.end.atMs, latenciesOf(record)],
      ["answered 200 caller finished", 5600, [LATENCY_MS]],
    );
  });

  test("calls that were never answered", async (t) => {
    const attempt = (id, ...rest) => [[0, "calling", "INVITE"], ...rest].map((each) => dialog({ id })(...each));
    const to = "INVITE";
    const { records } = await readCalls(t, [
      ...attempt("busy", [9, "answering", "486 Busy Here", { to }]),
      ...attempt(
        "gave-up",
        [9, "answering", "180 Ringing", { to }],
        [900, "calling", "CANCEL", { tag: "" }],
        [910, "answering", "487 Request Terminated", { to }],
      ),
      ...attempt("lost", [500, "calling", "INVITE"]),
      dialog({ id: "ping" })(60_000, "calling", "OPTIONS", { tag: "" }),
    ]);
    assert.deepEqual(records.map(endOf), [
      "rejected 486 agent rejected",
      "no-answer 487 caller no-answer",
      "unreachable  network unreachable",
    ]);
    assert.deepEqual(
      records.flatMap(({ warnings, unheard = [] }) => [...warnings, ...unheard]),
      [],
    );
  });

  test("calls that share the agent's port, from behind a NAT", async (t) => {
    const agentMedia = { host: AGENT.host, port: 7000 };
    const calls = [600, 800, 1000].map((ms, n) => {
      const hidden = { host: "192.168.0.2", port: 4000 + 2 * n };
      const { all } = call({
        id: `${ms}`,
        startMs: 700 * n,
        callerMedia: hidden,
        agentMedia,
        speech: repliesAfter(ms),
      });
      const seen = (address) => (address === hidden ? { host: CALLER.host, port: 61_000 + n } : address);
      return all.map((packet) => ({ ...packet, from: seen(packet.from), to: seen(packet.to) }));
    });
    assert.deepEqual((await readCalls(t, calls.flat())).records.map(latenciesOf), [[600], [800], [1000]]);
  });

  test("calls that use the same ports in turn, though a BYE is missing", async (t) => {
    const [a, b, c] = [0, 5700, 60_000].map((startMs, n) =>
      call({ id: `${n}`, startMs, speech: repliesAfter(600 + 100 * n) }),
    );
    const { records } = await readCalls(t, [a.all, b.setUp, b.fromAgent, b.fromCaller, c.all].flat());
    assert.deepEqual(
      records.map((record) => [...latenciesOf(record), record.end.reason, ...record.warnings]),
      [
        [600, "finished"],
        [700, "media-stopped"],
        [800, "finished"],
      ],
    );
  });
});

describe("what cannot be had is named, and no turn is blamed for it", () => {
  function encrypted(keyLine = (key) => `inline:${key.toString("base64")}|2^31`) {
    const keys = [randomBytes(30), randomBytes(30)];
    const [offer, answer] = keys.map((key) => ({
      protocol: "RTP/SAVP",
      lines: [`a=crypto:1 ${SUITE} ${keyLine(key)}`],
    }));
    offer.lines.unshift(`a=crypto:2 AES_CM_128_HMAC_SHA1_32 inline:${randomBytes(30).toString("base64")}`);
    const { setUp, bye, fromCaller, fromAgent } = call({ offer, answer, first: 65_500 });
    const sealed = [fromCaller, fromAgent].flatMap((packets, side) => {
      const context = new SrtpContext(SUITE, keys[side]);
      return packets.map((packet) => ({ ...packet, bytes: context.protect(packet.bytes) }));
    });
    return { keys, all: [...setUp, ...sealed, ...bye] };
  }

  test("SRTP is read with the keys in its SDP, which are not kept", async (t) => {
    const { keys, all } = encrypted();
    const { record } = await readCalls(t, all);
    assert.deepEqual([latenciesOf(record), record.connection.encrypted, record.warnings], [[LATENCY_MS], true, []]);
    assert.ok(keys.every((key) => !JSON.stringify(record).includes(key.toString("base64"))));
  });

  const dtls = { protocol: "UDP/TLS/RTP/SAVP", lines: ["a=fingerprint:sha-256 00:11"] };
  const g729 = { formats: "18" };
  const cutMedia = (each) => ipPackets(each).map((packet) => packet.subarray(0, each.to.port === 5060 ? Infinity : 60));
  const cases = [
    [/SRTP with no key, since the key has been masked/, () => pcap(encrypted(() => `inline:${"*".repeat(40)}`).all)],
    [/the key in the SDP does not fit/, () => pcap(encrypted(() => `inline:${"A".repeat(40)}`).all)],
    [/SRTP with no key, since DTLS/, () => pcap(call({ offer: dtls, answer: dtls }).all)],
    [/it is in G729, and dialbench decodes PCMU/, () => pcap(call({ offer: g729, answer: g729, payloadType: 18 }).all)],
    [/only the start of each packet/, () => pcap(CALL.all, { packetsOf: cutMedia })],
  ];
  for (const [why, file] of cases) {
    test(why.source, async (t) => {
      const { record, recordings } = await readBytes(t, file());
      assert.match(record.warnings[0], why);
      assert.deepEqual([record.unheard, record.events, recordings], [["caller", "agent"], [], [undefined]]);
      assert.deepEqual([record.quality.loss, record.quality.jitterMs, record.quality.mos], [0, 0, null]);
      assert.deepEqual([record.metrics.answerMs, record.metrics.deadAirMs, record.packets.malformed], [200, null, 0]);
    });
  }

  test("no media, or one side's only", async (t) => {
    const read = async (...media) => (await readCalls(t, [CALL.setUp, CALL.bye, ...media].flat())).record;
    const [none, callers, agents] = [await read(), await read(CALL.fromCaller), await read(CALL.fromAgent)];
    assert.deepEqual(
      [none, callers, agents].map(({ unheard }) => unheard),
      [["caller", "agent"], ["agent"], ["caller"]],
    );
    assert.deepEqual((await read(CALL.fromCaller, CALL.fromAgent.slice(0, 3))).unheard, ["agent"]);
    assert.match(callers.warnings.join(), /^the capture holds no RTP from the agent/);
    assert.deepEqual(
      [outline(callers), callers.metrics.unansweredTurns, none.quality],
      [["caller speech"], 0, undefined],
    );
    assert.deepEqual([agents.metrics.timeToFirstAudioMs, agents.metrics.deadAirMs], [300, null]);
  });
});
