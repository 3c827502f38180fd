import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { createServer as createTlsServer } from "node:https";
import { join } from "node:path";
import { after, describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import g711 from "alawmulaw";
import { WebSocketServer } from "ws";
import { nowMs } from "#media/clock";
import { resample } from "#media/codecs/resample";
import { levelOf } from "#media/hearing/speech-edges";
import { InputError } from "#src/input/errors";
import { checkWebSocketImpairments, shownUrl, WebSocketDialler } from "#src/line/websocket/dialler";
import { join16, silence, tone, voice } from "../support/audio.js";
import { folderWith } from "../support/cli.js";
import { needs, programs } from "../support/needs.js";
import { assertTimed, during } from "../support/timing.js";

const SECRET = "sk-a1b2c3d4e5f6g7h8";
const SOCKET_PATH = `/voice/${SECRET}?key=${SECRET}`;
const base64 = (array) => Buffer.from(array.buffer, array.byteOffset, array.byteLength).toString("base64");
const at24k = async (samples) => (await resample({ samples, sampleRateHz: 8000 }, 24_000)).samples;
const near = (actual, expected, within) =>
  assert.ok(Math.abs(actual - expected) <= within, `${actual} is not within ${within} of ${expected}`);

async function until(find) {
  while (!find()) await sleep(10);
  return find();
}

const diallers = Object.fromEntries(
  ["voice_ws", "voice_ws-json", "twilio"].map((protocol) => [
    protocol,
    new WebSocketDialler({ target: "ws://127.0.0.1:1", protocol, connectTimeoutMs: 30_000 }),
  ]),
);
after(() => Promise.all(Object.values(diallers).map((dialler) => dialler.close())));

async function listening(t, server) {
  const sockets = [];
  server.on("connection", (socket) => sockets.push(socket));
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => {
    for (const socket of sockets) socket.destroy();
    server.close();
  });
  return `ws://user:${SECRET}@127.0.0.1:${server.address().port}${SOCKET_PATH}`;
}

async function dial(dialler, target, request = {}) {
  const call = { sounds: [], warnings: [] };
  const connection = await dialler.dial({
    target,
    signal: new AbortController().signal,
    callId: "c1",
    callUrl: "http://127.0.0.1:1/v1/calls/c1",
    from: "+12025550100",
    listener: (event) => call.sounds.push(...(event.sounds ?? [])),
    onWarning: (warning) => call.warnings.push(warning),
    ...request,
  });
  return { ...call, ...connection };
}

/** A call to an agent that the test drives: `frames` holds what it has received, parsed if it was text. */
async function answered(t, protocol, request) {
  const server = createServer();
  const frames = [];
  const accepted = new Promise((resolve) => {
    new WebSocketServer({ server }).on("connection", (socket, request) => {
      socket.on("message", (data, isBinary) => frames.push(isBinary ? data : JSON.parse(data)));
      resolve({ socket, request, closed: once(socket, "close") });
    });
  });
  const call = {
    frames,
    ...(await dial(diallers[protocol], await listening(t, server), request)),
    ...(await accepted),
  };
  t.after(() => call.line.hangUp());
  const streamSid = protocol === "twilio" ? (await until(() => frames[1])).streamSid : undefined;
  const send = (message) => call.socket.send(JSON.stringify({ streamSid, ...message }));
  /** Resolves with when the audio was sent. */
  const say = async (samples) => {
    const audio = protocol === "twilio" ? g711.mulaw.encode(samples) : await at24k(samples);
    const from = nowMs();
    if (protocol === "twilio") send({ event: "media", media: { payload: base64(audio) } });
    else if (protocol === "voice_ws") call.socket.send(audio);
    else send({ type: "audio", audio: base64(audio) });
    return { from, to: nowMs() };
  };
  return { ...call, send, say };
}

function samplesIn(frame) {
  if (frame.media) return g711.mulaw.decode(Buffer.from(frame.media.payload, "base64"));
  if (!Buffer.isBuffer(frame) && !frame.audio) return [];
  return new Int16Array(Uint8Array.from(frame.audio ? Buffer.from(frame.audio, "base64") : frame).buffer);
}

describe("a WebSocket line", { concurrency: true, timeout: 120_000 }, () => {
  for (const [protocol, frameLength, last] of [
    ["voice_ws", 480],
    ["voice_ws-json", 480, "end"],
    ["twilio", 160, "stop"],
  ]) {
    test(`${protocol} carries speech both ways and times it from the socket`, async (t) => {
      const call = await answered(t, protocol);
      assert.equal(call.status, "answered");
      assert.ok(call.zeroMs < call.answerAtMs);
      assert.equal(call.request.url, SOCKET_PATH);
      assert.equal(call.request.headers["x-dialbench"], "c1");
      assert.equal(call.request.headers["x-dialbench-url"], "http://127.0.0.1:1/v1/calls/c1");

      const sent = await call.say(join16(silence(250), voice(600), silence(50)));
      const speech = await until(() => call.sounds[0]);
      const { sampleRateHz } = call.line;
      const played = await call.line.play(
        (await resample({ samples: voice(400), sampleRateHz: 8000 }, sampleRateHz)).samples,
      );
      const { firstPacketMs, recording, pacingErrorMs } = await call.line.hangUp();

      assert.equal(speech.kind, "speech");
      assertTimed("firstPacketMs", firstPacketMs, sent, { pacingErrorMs });
      near(speech.startMs - firstPacketMs, 250, 2);
      near(speech.endMs - speech.startMs, 600, 4);
      const loudFromMs = (recording.received.findIndex((sample) => Math.abs(sample) > 500) * 1000) / sampleRateHz;
      near(loudFromMs, speech.startMs - call.zeroMs, 2);
      assert.equal(played.cutOff, false);

      assert.equal((await call.closed)[0], 1000);
      const audio = call.frames.map(samplesIn).filter(({ length }) => length > 0);
      assert.deepEqual(new Set(audio.map(({ length }) => length)), new Set([frameLength]));
      near(audio.filter((samples) => levelOf(samples) > 50).length, 20, 1);
      assert.equal(call.frames.at(-1).type ?? call.frames.at(-1).event, last);
    });
  }

  test("twilio opens as the carrier does, numbers its messages, and sends keys as events", async (t) => {
    const { line, frames, closed } = await answered(t, "twilio");
    await line.press("1#");
    await line.hangUp();
    await closed;
    const [connected, { start, streamSid }, { media }] = frames;
    assert.deepEqual(connected, { event: "connected", protocol: "Call", version: "1.0.0" });
    assert.equal(start.streamSid, streamSid);
    assert.match(start.callSid, /^CA[0-9a-f]{32}$/);
    assert.deepEqual(start.customParameters, {
      "X-Dialbench": "c1",
      "X-Dialbench-Url": "http://127.0.0.1:1/v1/calls/c1",
      from_number: "+12025550100",
      to_number: "+12025550199",
    });
    assert.deepEqual([media.track, media.chunk, media.timestamp], ["inbound", "1", "0"]);
    for (const [n, frame] of frames.entries()) assert.equal(frame.sequenceNumber, n ? String(n) : undefined);
    assert.deepEqual(
      frames.flatMap(({ dtmf }) => dtmf ?? []),
      [..."1#"].map((digit) => ({ track: "inbound_track", digit })),
    );
    assert.equal(levelOf(join16(...frames.map(samplesIn))), 0);
  });

  test("voice_ws sends keys as tones", async (t) => {
    const { line, frames, closed } = await answered(t, "voice_ws");
    await line.press("5");
    await line.hangUp();
    await closed;
    const samples = join16(...frames.map(samplesIn));
    const sum = (wave, hz) => samples.reduce((total, x, n) => total + x * wave((2 * Math.PI * hz * n) / 24_000), 0);
    const strength = (hz) => Math.hypot(sum(Math.sin, hz), sum(Math.cos, hz));
    const strongest = [697, 770, 852, 941, 1209, 1336, 1477].sort((a, b) => strength(b) - strength(a)).slice(0, 2);
    assert.deepEqual(new Set(strongest), new Set([770, 1336]));
  });

  test("noise fills the caller's silences, and muffling takes the high notes", async (t) => {
    const impairments = { noise: { kind: "white", snrDb: 30 }, muffle: true };
    const { line, frames, closed } = await answered(t, "twilio", { impairments });
    await line.play(tone(200, 2000));
    await line.hangUp();
    await closed;
    const levels = frames.flatMap((frame) => (frame.media ? levelOf(samplesIn(frame)) : []));
    near(Math.min(...levels), 3277 / 10 ** 1.5, 25);
    assert.ok(Math.max(...levels) > 200 && Math.max(...levels) < levelOf(tone(200, 2000)) / 5);
  });

  test("twilio echoes a mark after its audio, and clear cuts off the rest", async (t) => {
    const { say, send, frames, sounds } = await answered(t, "twilio");
    const echo = (name) => until(() => frames.find(({ mark }) => mark?.name === name));
    const sentMs = nowMs();
    await say(voice(500));
    send({ event: "mark", mark: { name: "played" } });
    await say(voice(30_000));
    send({ event: "mark", mark: { name: "dropped" } });
    await echo("played");
    assert.ok(nowMs() - sentMs >= 500);
    const cleared = await during(() => {
      send({ event: "clear" });
      return echo("dropped");
    });
    assertTimed("the last sound", (await until(() => sounds[0])).endMs, cleared);
  });

  for (const [protocol, hangUp] of [
    ["voice_ws", ({ socket }) => socket.close()],
    ["voice_ws-json", ({ send }) => send({ type: "end" })],
  ]) {
    test(`a goodbye sent just before a ${protocol} hang-up is heard to its end`, async (t) => {
      const call = await answered(t, protocol);
      await call.say(voice(700));
      hangUp(call);
      const { by, reason } = await call.line.dropped;
      await call.line.hangUp();
      assert.deepEqual([by, reason], ["agent", "hung-up"]);
      near(call.sounds[0].endMs - call.sounds[0].startMs, 700, 8);
    });
  }

  test("twilio drops what is queued at a hang-up, and warns of that and of messages it does not know", async (t) => {
    const { say, send, socket, line, warnings } = await answered(t, "twilio");
    for (const label of ["a", "b"]) send({ label });
    await say(voice(30_000));
    socket.close();
    assert.equal((await line.dropped).reason, "hung-up");
    assert.equal(warnings.length, 2);
    assert.match(warnings.join("\n"), /were ignored\n.*unplayed: it should wait for a mark/);
  });

  for (const [protocol, fault, commit, cause] of [
    ["voice_ws", "JSON audio", (c) => c.send({ type: "audio", audio: "AAAA" }), /set the line to voice_ws-json$/],
    ["voice_ws", "Twilio's audio", (c) => c.send({ event: "media" }), /set the line to twilio$/],
    ["voice_ws-json", "binary audio", (c) => c.socket.send(Buffer.alloc(960)), /set the line to voice_ws$/],
    ["voice_ws-json", "bad base64", (c) => c.send({ type: "audio", audio: "?!" }), /malformed "audio"/],
    ["twilio", "bad JSON", (c) => c.socket.send(`{${SECRET}`), /no JSON object/],
    ["twilio", "no payload", (c) => c.send({ event: "media", media: {} }), /malformed "media.payload"/],
    ["twilio", "another stream's id", (c) => c.send({ event: "clear", streamSid: "MZ1" }), /"streamSid"/],
    ["voice_ws", "a huge frame", (c) => c.socket.send(Buffer.alloc(9 * 2 ** 20)), /more than 8 MiB/],
    ["voice_ws", "a flood", (c) => c.socket.send(Buffer.alloc(121 * 48_000)), /more than 120 s/],
    ["voice_ws", "a broken frame", (c) => c.request.socket.write(Buffer.of(0xff, 0)), /broke the WebSocket protocol/],
    ["voice_ws", "a crash", (c) => c.socket.terminate(), /whether the agent crashed/],
    ["voice_ws", "an error code", (c) => c.socket.close(1008, `bad key ${SECRET}`), /code 1008 \("bad key \*\*\*"\)/],
  ]) {
    test(`${fault} on ${protocol} ends the call with its cause`, async (t) => {
      const call = await answered(t, protocol);
      commit(call);
      const { detail } = await call.line.dropped;
      assert.match(detail, cause);
      assert.ok(!detail.includes(SECRET));
    });
  }

  test("hanging up on an agent that has stopped reading still ends", async (t) => {
    const { socket, line } = await answered(t, "voice_ws");
    socket.pause();
    assert.ok((await line.hangUp()).packets.sent > 0);
  });

  for (const [fault, respond, status, cause, change = (url) => url] of [
    ["a 404", (_, reply) => reply.writeHead(404, SECRET).end(), "rejected", /HTTP 404 Not Found: check the path/],
    ["a redirect", ({ url }, reply) => reply.writeHead(302, { location: url }).end(), "rejected", /final URL/],
    ["a reset", ({ socket }) => socket.destroy(), "unreachable", /did not answer in HTTP/],
    ["wss: to a plain server", undefined, "unreachable", /dial ws:/, (url) => url.replace("ws:", "wss:")],
  ]) {
    test(`${fault} is told without the URL's secrets`, async (t) => {
      const call = await dial(diallers.voice_ws, change(await listening(t, createServer(respond))));
      assert.equal(call.status, status);
      assert.match(call.ending.detail, cause);
      assert.ok(!call.ending.detail.includes(SECRET));
    });
  }

  test("wss: is refused until its certificate is trusted", needs(programs("openssl")), async (t) => {
    const cwd = folderWith(t);
    const request =
      "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key -out cert -subj /CN=agent";
    await promisify(execFile)("openssl", [...request.split(" "), "-addext", "subjectAltName=IP:127.0.0.1"], { cwd });
    const [key, cert] = ["key", "cert"].map((name) => readFileSync(join(cwd, name), "utf8"));
    const server = createTlsServer({ key, cert });
    new WebSocketServer({ server });
    const target = (await listening(t, server)).replace("ws:", "wss:");
    assert.match((await dial(diallers.voice_ws, target)).ending.detail, /certificate is not trusted/);
    const trusting = new WebSocketDialler({ target, protocol: "voice_ws", connectTimeoutMs: 30_000, ca: cert });
    t.after(() => trusting.close());
    assert.equal((await dial(trusting)).status, "answered");
  });

  test("a closed port is unreachable", async (t) => {
    const server = createServer();
    const target = await listening(t, server);
    server.close();
    const { status, ending } = await dial(diallers.voice_ws, target);
    assert.equal(status, "unreachable");
    assert.match(ending.detail, /ECONNREFUSED.*check that the agent is running/);
  });

  test("a server that never answers is given up at the timeout, or when the call is stopped", async (t) => {
    const target = await listening(
      t,
      createServer(() => {}),
    );
    const impatient = new WebSocketDialler({ target, protocol: "voice_ws", connectTimeoutMs: 1000 });
    t.after(() => impatient.close());
    assert.match((await dial(impatient)).ending.detail, /within 1 s/);
    const stopped = await dial(diallers.voice_ws, target, { signal: AbortSignal.timeout(50) });
    assert.deepEqual([stopped.status, stopped.ending], ["no-answer", undefined]);
  });
});

test("a URL is shown without its secrets, and a bad one is refused without being repeated", () => {
  assert.equal(shownUrl(`wss://u:${SECRET}@agent.test${SOCKET_PATH}#x`), "wss://agent.test/voice/***");
  assert.throws(
    () => new WebSocketDialler({ target: `ws://[/${SECRET}`, protocol: "voice_ws", connectTimeoutMs: 1 }),
    (error) => error instanceof InputError && !error.message.includes(SECRET),
  );
});

test("impairments that only packets can suffer are refused", () => {
  assert.throws(
    () => checkWebSocketImpairments({ loss: 0.05, jitterMs: 30 }),
    /InputError: .* cannot have loss or jitter:/,
  );
  assert.doesNotThrow(() => checkWebSocketImpairments({ loss: 0, muffle: true }));
});
