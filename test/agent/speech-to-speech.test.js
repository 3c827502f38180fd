/** The brains take calls over real RTP. The vendors are stand-ins that each test drives by hand. */
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { after, describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { WebSocketServer } from "ws";
import { nowMs } from "#media/clock";
import { FRAME_MS, findCodec } from "#media/codecs/codecs";
import { resample } from "#media/codecs/resample";
import { MediaEngine } from "#media/engine/engine";
import { levelOf } from "#media/hearing/speech-edges";
import { audioSteps } from "#media/rtp/playout";
import { speechToSpeechBrain } from "#src/agent/brains/speech-to-speech";
import { AudioOutput } from "#src/agent/brains/speech-to-speech-audio";
import { speechToSpeechCall } from "#src/agent/brains/speech-to-speech-call";
import { toolDefinition } from "#src/input/tool-definition";
import { join16, voice } from "../support/audio.js";
import { audioIn, GENERATIONS, live, setupIn, textIn, toolResultsIn } from "../support/gemini.payloads.js";
import { realtime } from "../support/openai.payloads.js";
import { assertTimed, during } from "../support/timing.js";

const KEY = "sk-a1b2c3d4e5";
const tools = [
  { name: "freeze", description: "Freeze a card.", parameters: { card: "string" }, sql: "select :card" },
  { name: "list", description: "List the cards.", sql: "select 1", returns: "rows" },
].map((tool) => toolDefinition.parse(tool));
const RESULTS = { "/calls/c1/tools/freeze": { status: "frozen" }, "/calls/c1/tools/list": [{ card: "c7" }] };

const near = (actual, expected, within) =>
  assert.ok(Math.abs(actual - expected) <= within, `${actual} is not within ${within} of ${expected}`);
const samplesIn = (base64) => new Int16Array(Uint8Array.from(Buffer.from(base64, "base64")).buffer);
const greeting = Buffer.from((await resample({ samples: voice(1000), sampleRateHz: 8000 }, 24_000)).samples.buffer);
const monologue = Buffer.concat(Array(40).fill(greeting));

async function until(find) {
  while (!find()) await sleep(10);
  return find();
}

const VENDORS = {
  "openai-realtime": {
    env: (url) => ({ OPENAI_API_KEY: KEY, OPENAI_BASE_URL: `${url}/v1/` }),
    rateHz: 24_000,
    accept: realtime.sessionUpdated(),
    isPrompt: ({ type }) => type === "response.create",
    heard: ({ audio }) => audio,
    audio: realtime.audio,
    done: realtime.done(),
    interrupt: realtime.speechStarted(),
  },
  "gemini-live": {
    env: (url) => ({ GEMINI_API_KEY: KEY, GOOGLE_GEMINI_BASE_URL: url }),
    rateHz: 16_000,
    binary: true,
    accept: live.setupComplete(),
    isPrompt: textIn,
    heard: audioIn,
    audio: live.audio,
    done: live.turnComplete(),
    interrupt: live.interrupted(),
  },
};

const PCMU = findCodec("PCMU").format;
/** One thread serves both ends, so the stalls that the caller owns to are the brain's too. */
const engine = new MediaEngine(1);
after(() => engine.close());

/** Phones a brain. `model` is the vendor's end; `toolCalls` wait until the test calls their `answer`. */
async function ring(t, kind, { verifyClient } = {}) {
  const vendor = VENDORS[kind];
  const seen = { toolCalls: [], log: [], sounds: [], events: [], steps: [] };
  const server = createServer(async (request, reply) => {
    const answer = () => reply.setHeader("connection", "close").end(JSON.stringify(RESULTS[request.url]));
    seen.toolCalls.push({ path: request.url, body: await json(request), answer });
  });
  const model = { messages: [] };
  new WebSocketServer({ server, verifyClient }).on("connection", (socket, request) => {
    socket.on("message", (data) => model.messages.push(JSON.parse(data)));
    const send = (message) => socket.send(JSON.stringify(message), { binary: vendor.binary ?? false });
    Object.assign(model, { socket, request, send, closed: once(socket, "close") });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${server.address().port}`;

  const brain = speechToSpeechBrain({ kind, model: "m-1", policy: "Be kind.", tools }, vendor.env(url));
  const open = (listener, tap) =>
    engine.open({ host: "127.0.0.1", sampleRateHz: 16_000, receive: [PCMU], tap }, listener);
  const towards = ({ port }) => ({ host: "127.0.0.1", port, send: [PCMU], receive: [PCMU], sending: true });
  const caller = await open((event) => seen.events.push(event.type) && seen.sounds.push(...(event.sounds ?? [])));
  const [stop, byCaller] = [new AbortController(), new AbortController()];
  const dropped = once(byCaller.signal, "abort");
  const outcome = speechToSpeechCall(brain, {
    async answer(listener) {
      const stream = await open(listener, true);
      await Promise.all([stream.start(towards(caller), nowMs()), caller.start(towards(stream), nowMs())]);
      seen.steps.push("answered");
      const hangUp = () => seen.steps.push("hung up") && stream.close(nowMs());
      return { ...stream, sampleRateHz: 16_000, dropped, hangUp };
    },
    refuse: () => seen.steps.push("refused"),
    callUrl: `${url}/calls/c1`,
    signal: stop.signal,
    log: (message) => seen.log.push(message),
  }).catch(({ message }) => message);
  t.after(async () => {
    stop.abort();
    await Promise.all([outcome, caller.close(nowMs())]);
    server.close();
  });
  return { ...seen, model, caller, hangUp: () => byCaller.abort(), outcome };
}

/** A call up to the prompt for the greeting. */
async function answered(t, kind) {
  const call = await ring(t, kind);
  const { model } = call;
  const vendor = VENDORS[kind];
  const setup = await until(() => model.messages[0]);
  assert.deepEqual(call.steps, []);
  model.send(vendor.accept);
  await until(() => model.messages.find(vendor.isPrompt));
  const speak = (bytes, size) => {
    for (let at = 0; at < bytes.length; at += size) model.send(vendor.audio(bytes.toString("base64", at, at + size)));
  };
  return { ...call, setup, speak };
}

describe("speech-to-speech brains", { concurrency: 4, timeout: 180_000 }, () => {
  for (const [kind, vendor] of Object.entries(VENDORS)) {
    test(`${kind} speaks, hears the caller, and closes its session at the hang-up`, async (t) => {
      const { model, caller, hangUp, speak, sounds, outcome } = await answered(t, kind);
      speak(greeting, 5001);
      model.send(vendor.done);
      assert.equal((await until(() => sounds[0])).kind, "speech");

      await caller.play((await resample({ samples: voice(600), sampleRateHz: 8000 }, 16_000)).samples);
      const heard = () => join16(...model.messages.flatMap((message) => vendor.heard(message) ?? []).map(samplesIn));
      const loudMs = () => {
        const [samples, block] = [heard(), vendor.rateHz / 100];
        const levels = Array.from({ length: samples.length / block }, (_, n) =>
          samples.subarray(n * block, (n + 1) * block),
        );
        return 10 * levels.filter((samples) => levelOf(samples) > 50).length;
      };
      await until(() => loudMs() >= 580);
      hangUp();
      assert.equal(await outcome, undefined);
      assert.equal((await model.closed)[0], 1000);
      near(loudMs(), 600, 40);
    });

    test(`${kind} falls silent when the caller interrupts`, async (t) => {
      const { model, caller, speak, sounds, events } = await answered(t, kind);
      speak(monologue, 48_000);
      await until(() => events.includes("audible"));
      await sleep(500);
      const told = await during(() => {
        model.send(vendor.interrupt);
        // The pong shows by when the brain had read the interruption.
        model.socket.ping();
        return once(model.socket, "pong");
      });
      const { startMs, endMs } = await until(() => sounds[0]);
      const status = await caller.status();
      // The frame that has just left is heard to its end.
      assertTimed("the last sound", endMs, { from: told.from, to: told.to + FRAME_MS }, status);
      if (kind !== "openai-realtime") return;
      const cut = await until(() => model.messages.find(({ type }) => type === "conversation.item.truncate"));
      assert.deepEqual([cut.item_id, cut.content_index], ["i1", 0]);
      assert.ok(Number.isInteger(cut.audio_end_ms));
      // The brain counts from when it queued the audio, and the first frame leaves up to a frame later.
      assertTimed(
        "audio_end_ms",
        cut.audio_end_ms,
        { from: told.from - startMs, to: told.to - startMs + FRAME_MS },
        status,
      );
    });

    test(`${kind} turns the call away when its key is refused`, async (t) => {
      const { steps, outcome } = await ring(t, kind, { verifyClient: () => false });
      assert.match(await outcome, /HTTP 401: check (OPENAI|GEMINI)_API_KEY$/);
      assert.deepEqual(steps, ["refused"]);
    });

    test(`${kind} hangs up when its session closes, and keeps the key out of the cause`, async (t) => {
      const { model, steps, outcome } = await answered(t, kind);
      model.socket.close(1011, `no quota for m-1 with ${KEY}`);
      assert.match(await outcome, /code 1011 no quota for m-1 with \*\*\*$/);
      assert.deepEqual(steps, ["answered", "hung up"]);
    });
  }

  test("openai-realtime is set up with the pack, and responds once, after all of its tools", async (t) => {
    const { model, setup, toolCalls, log, outcome } = await answered(t, "openai-realtime");
    assert.equal(model.request.url, "/v1/realtime?model=m-1");
    assert.equal(model.request.headers.authorization, `Bearer ${KEY}`);
    assert.match(setup.session.instructions, /^Be kind\./);
    assert.deepEqual(setup.session.audio.output.format, { type: "audio/pcm", rate: 24_000 });
    assert.deepEqual(setup.session.tools[0].parameters.required, ["card"]);

    const asked = [
      ["freeze", '{"card": "c7"}'],
      ["freeze", '{"card'],
      ["../events", "{}"],
    ];
    model.send(realtime.responseCreated());
    for (const [n, [name, args]] of asked.entries()) {
      model.send(realtime.toolCall(`t${n}`, name, args));
    }
    model.send(VENDORS["openai-realtime"].done);
    model.send(realtime.error("an event was refused"));
    await until(() => log.length > 0);
    (await until(() => toolCalls[0])).answer();
    const sent = () => model.messages.filter(({ audio }) => !audio).slice(2);
    await until(() => sent().length === 4);
    assert.deepEqual(
      sent().map(({ type, item }) => (item ? [item.call_id, JSON.parse(item.output)] : type)),
      [
        ["t0", { status: "frozen" }],
        ["t1", { error: "The arguments must be a JSON object." }],
        ["t2", { error: "There is no such tool." }],
        "response.create",
      ],
    );
    assert.deepEqual([toolCalls.length, toolCalls[0].body], [1, { card: "c7" }]);
    assert.deepEqual(log, ["OpenAI Realtime: an event was refused"]);

    model.send(realtime.done("failed", "insufficient_quota"));
    assert.match(await outcome, /a response failed \(insufficient_quota\)/);
  });

  test("openai-realtime runs no tool of a response that was cancelled", async (t) => {
    const { model, toolCalls } = await answered(t, "openai-realtime");
    const respond = (id, card, status) => {
      const call = realtime.toolCall(id, "freeze", JSON.stringify({ card }));
      for (const event of [realtime.responseCreated(), call, realtime.done(status)]) model.send(event);
    };
    respond("t0", "c7", "cancelled");
    respond("t1", "c8", "completed");
    (await until(() => toolCalls[0])).answer();
    const results = () => model.messages.flatMap(({ item }) => item?.output ?? []);
    await until(() => results().length === 2 || toolCalls.length === 2);
    assert.deepEqual(
      toolCalls.map(({ body }) => body.card),
      ["c8"],
    );
    assert.match(results()[0], /did not run/);
  });

  test("gemini-live is set up with the pack, and neither runs nor answers a withdrawn tool call", async (t) => {
    const { model, setup, toolCalls, log, outcome } = await answered(t, "gemini-live");
    assert.match(model.request.url, new RegExp(`^/ws/google.+\\.BidiGenerateContent\\?key=${KEY}$`));
    assert.equal(setup.setup.model, "models/m-1");
    assert.match(setup.setup.systemInstruction.parts[0].text, /^Be kind\./);
    const parameters = { type: "OBJECT", properties: { card: { type: "STRING" } }, required: ["card"] };
    assert.deepEqual(setup.setup.tools[0].functionDeclarations, [
      { name: "freeze", description: "Freeze a card.", parameters, behavior: "BLOCKING" },
      { name: "list", description: "List the cards.", behavior: "BLOCKING" },
    ]);

    const functionCalls = [
      { id: "t0", name: "list" },
      { id: "t1", name: "freeze", args: { card: "c7" } },
    ];
    model.send(live.toolCall(functionCalls));
    model.send(live.cancellation(["t1"]));
    model.send(live.goAway("50s"));
    await until(() => log.length > 0);
    (await until(() => toolCalls[0])).answer();
    assert.deepEqual(toolResultsIn(await until(() => model.messages.find(toolResultsIn))), [
      { id: "t0", name: "list", response: { output: [{ card: "c7" }] } },
    ]);
    assert.equal(toolCalls.length, 1);

    model.socket.send("<html>");
    assert.equal(await outcome, "Gemini Live: sent a message that is not JSON");
  });
});

test("each generation of Gemini Live gets the setup that it takes", () => {
  for (const [model, behavior, thinkingLevel] of GENERATIONS) {
    const { vendor, setup } = speechToSpeechBrain({ kind: "gemini-live", model, tools }, { GEMINI_API_KEY: KEY });
    const sent = [];
    vendor.dialect(setup, { send: (message) => sent.push(setupIn(message)) }).start();
    assert.deepEqual([sent[0].tools[0].behavior, sent[0].thinkingLevel], [behavior, thinkingLevel], model);
  }
});

test("a missing key or a bad base URL is a mistake in the input", () => {
  const brain = (kind, env) => () => speechToSpeechBrain({ kind, tools }, env);
  assert.throws(brain("gemini-live", {}), /InputError: gemini-live needs a key: set GEMINI_API_KEY or GOOGLE_API_KEY/);
  assert.throws(brain("openai-realtime", { OPENAI_API_KEY: KEY, OPENAI_BASE_URL: "api" }), /InputError: OPENAI_BASE/);
});

test("a model's audio goes to the line in whole frames until its end, so that no gap is padded in", () => {
  const lengths = [];
  const output = new AudioOutput(
    { sampleRateHz: 8000, play: async ({ length }) => lengths.push(length) },
    assert.ifError,
  );
  for (let at = 0; at < 6000; at += 1500) output.speak(greeting.toString("base64", at, at + 1500));
  output.finish();
  assert.deepEqual(lengths, [160, 320, 160, 320, 40]);
  const delayedByEncoder = audioSteps(new Int16Array(320), { start: 0, end: 320 }, new Int16Array(160), () => 6.5);
  assert.deepEqual(
    [0, 1, 2].map((frame) => delayedByEncoder({}, frame)),
    [true, true, false],
  );
});
