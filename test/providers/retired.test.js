/** Models and voices that a vendor takes away. OpenAI's own host is played by a mock of `fetch`. */
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { speechToSpeechBrain } from "#src/agent/brains/speech-to-speech";
import { checkModel, checkSpeech } from "#src/cli/doctor/services";
import { DEFAULTS, OPENAI_SHUTDOWNS } from "#src/providers/defaults";
import { openSpeech } from "#src/providers/speech/open";
import { checkSpeed, parseSpec } from "#src/providers/speech/spec";
import { modelFor } from "#src/run/options/models";
import * as openai from "../support/openai.payloads.js";
import { startProvider, TRANSCRIPT } from "../support/providers.js";
import { babble, emptyCache, setEnv, sound } from "./speech-setup.js";

const GEORGE = DEFAULTS.elevenlabs.voice.name;
const mistake = (message) => ({ name: "InputError", message });

async function vendor(t, name, settings) {
  const server = await startProvider(name, settings);
  t.after(server.close);
  emptyCache(t);
  setEnv(t, server.env);
  return server;
}

async function open(t, options) {
  const speech = await openSpeech(options);
  t.after(speech.close);
  return speech;
}

/** No request leaves the process. */
function atOpenAi(t, day, answer) {
  setEnv(t, { OPENAI_API_KEY: "sk-1", OPENAI_BASE_URL: "" });
  t.mock.timers.enable({ apis: ["Date"], now: new Date(day) });
  return t.mock.method(globalThis, "fetch", async (url) => answer(String(url)));
}

const gone = async () => Response.json(openai.error("No such model", "model_not_found"), { status: 404 });

test("OpenAI gets its current models, and another server the routes and names that it knows", (t) => {
  const models = (url) => {
    process.env.OPENAI_BASE_URL = url;
    return [parseSpec("tts", "openai").model, parseSpec("stt", "openai").model];
  };
  setEnv(t, { OPENAI_API_KEY: "sk-1", OPENAI_BASE_URL: "" });
  assert.deepEqual(models(""), ["gpt-realtime-2.1-mini", "gpt-transcribe"]);
  assert.deepEqual(models("https://eu.api.openai.com/v1/"), models(""));
  assert.deepEqual(models("http://127.0.0.1:8880/v1"), ["gpt-4o-mini-tts", "gpt-4o-transcribe"]);
});

test("no default, and no example in the docs, is a model that OpenAI is retiring", () => {
  const docs = new URL("../../docs/", import.meta.url);
  const pages = readdirSync(docs, { recursive: true }).filter((name) => name.endsWith(".md") && name !== "vendors.md");
  const text = [...pages, "../README.md"].map((name) => readFileSync(new URL(name, docs), "utf8")).join("\n");
  const named = new Set(`${text} ${JSON.stringify(DEFAULTS.openai)}`.match(/gpt-[\w.-]*\w/g));
  assert.ok(named.has("gpt-transcribe"));
  assert.deepEqual(
    Object.values(OPENAI_SHUTDOWNS)
      .flat()
      .filter((name) => named.has(name)),
    [],
  );
});

test("the table of defaults in the docs is the one in the code", () => {
  const rows = readFileSync(new URL("../../docs/vendors.md", import.meta.url), "utf8").split("\n");
  for (const { name, checked } of Object.values(DEFAULTS).flatMap(Object.values)) {
    assert.ok(
      rows.some((row) => row.includes(`\`${name}\``) && row.includes(checked)),
      name,
    );
  }
});

test("a compatible server keeps the speech route", async (t) => {
  const { requests } = await vendor(t, "openai");
  const { synthesiser, notices } = await open(t, { tts: "openai" });
  await synthesiser.synthesise("Hello.", 8000);
  assert.deepEqual([requests.at(-1).path, notices], ["/v1/audio/speech", []]);
});

test("behind a gateway to OpenAI, the defaults follow its shutdowns", async (t) => {
  const { requests } = await vendor(t, "openai", { retired: ["gpt-4o-mini-tts", "gpt-4o-transcribe"] });
  const { synthesiser, recogniser, notices } = await open(t, { tts: "openai", stt: "openai" });
  assert.deepEqual([synthesiser.id, recogniser.id], ["openai:gpt-realtime-2.1-mini:alloy", "openai:gpt-transcribe"]);
  assert.equal(notices.length, 2);
  assert.ok((await synthesiser.synthesise("Hello.", 8000)).samples.length > 0);
  assert.equal(requests.at(-1).path, "/v1/realtime");
  assert.equal(await recogniser.recognise(sound(1, babble)), TRANSCRIPT);
  assert.equal(requests.at(-1).fields["languages[]"], "en");
});

test("a model or voice that the user named is refused, with what to use, by doctor too", async (t) => {
  await vendor(t, "openai", { retired: ["tts-1", "whisper-1", "nova"] });
  await vendor(t, "elevenlabs", { retired: [GEORGE, "scribe_v1"], voices: ["v1"] });
  for (const [kind, spec, message] of [
    ["tts", "openai:tts-1", /HTTP 404.* openai:gpt-realtime-2.1-mini:alloy$/],
    ["tts", "openai:gpt-realtime-2.1-mini:nova", /Invalid voice.*:alloy$/],
    ["stt", "openai:whisper-1", /openai:gpt-transcribe$/],
    ["tts", `elevenlabs::${GEORGE}`, /voice_not_found.*has elevenlabs:eleven_flash_v2_5:v1 \(V1\)$/],
    ["stt", "elevenlabs:scribe_v1", /elevenlabs:scribe_v2$/],
  ]) {
    await assert.rejects(openSpeech({ [kind]: spec }), mistake(message));
    const { status, detail } = await checkSpeech(kind, spec);
    assert.deepEqual([status, message.test(detail)], ["fail", true], spec);
  }
});

test("once ElevenLabs' default voice is gone, one of the account's own takes its place", async (t) => {
  const voices = ["paid-only", "mine", "newer"];
  await vendor(t, "elevenlabs", { retired: [GEORGE, "paid-only"], voices });
  assert.equal((await open(t, { tts: "elevenlabs" })).synthesiser.id, "elevenlabs:eleven_flash_v2_5:mine");
  assert.equal((await checkSpeech("tts", "elevenlabs")).status, "warn");
  voices.length = 0;
  await assert.rejects(openSpeech({ tts: "elevenlabs" }), mistake(/add a voice to the account/));
});

test("an outage stops no run from starting, and fails doctor", async (t) => {
  const { faults } = await vendor(t, "elevenlabs");
  faults.push({ status: 503 }, { status: 503 });
  assert.equal((await open(t, { tts: "elevenlabs" })).synthesiser.id, `elevenlabs:eleven_flash_v2_5:${GEORGE}`);
  assert.equal((await checkSpeech("tts", "elevenlabs")).status, "fail");
  assert.equal((await checkSpeech("tts", "elevenlabs")).status, "ok");
});

test("a speed that the voice lacks is refused", (t) => {
  setEnv(t, { OPENAI_API_KEY: "sk-1", OPENAI_BASE_URL: "", ELEVENLABS_API_KEY: "k" });
  for (const [voice, speed] of [
    ["elevenlabs", 0.7],
    ["elevenlabs", 1.2],
    ["openai:tts-1", 2],
    ["local", 2],
  ])
    checkSpeed(voice, speed);
  assert.throws(() => checkSpeed("elevenlabs", 1.3), mistake(/from 0.7 to 1.2, and not 1.3/));
  assert.throws(() => checkSpeed("elevenlabs", 0.5), mistake(/from 0.7 to 1.2/));
  assert.throws(() => checkSpeed("openai", 2), mistake(/from 0.25 to 1.5/));
});

test("a language model draws a notice until its shutdown, and is refused from then on", async (t) => {
  const completion = openai.completion({ content: "OK" }, "stop");
  const { mock } = atOpenAi(t, "2027-01-13", (url) =>
    Response.json(url.includes("/models/") ? openai.model("gpt-4.1", null) : completion),
  );
  const { status, detail } = await checkModel("judge", "gpt-4.1");
  assert.deepEqual([status, detail], ["warn", "OpenAI will shut gpt-4.1 down on 2027-01-14: use gpt-5.6-terra"]);

  t.mock.timers.setTime(Date.parse("2027-01-14"));
  assert.equal((await modelFor("judge", "gpt-4.1")).notice, undefined, "OpenAI still serves it");
  mock.mockImplementation(gone);
  for (const name of ["gpt-4.1", "gpt-4o-2024-08-06"]) {
    await assert.rejects(
      modelFor("judge", name),
      mistake(/^--judge: OpenAI shut .* on 2027-01-14: use gpt-5.6-terra$/),
    );
  }
  assert.equal((await checkModel("caller", "gpt-4o")).status, "fail");
  await assert.rejects(modelFor("judge", "gpt-9"), mistake(/has no model gpt-9/));
  assert.equal((await modelFor("judge", "gpt-4o@http://127.0.0.1:1/v1")).id, "gpt-4o");
});

test("a shutdown that is announced after our table was written is found too", async (t) => {
  atOpenAi(t, "2029-01-01", () => Response.json(openai.model("gpt-7", "2028-12-01")));
  await assert.rejects(modelFor("caller", "gpt-7"), mistake(/shut gpt-7 down on 2028-12-01/));
});

test("a speech model's announced shutdown is named", async (t) => {
  emptyCache(t);
  const { mock } = atOpenAi(t, "2027-01-05", () => new Response(new Uint8Array(8)));
  const { notices } = await open(t, { tts: "openai:tts-1" });
  assert.deepEqual(notices, ["OpenAI will shut tts-1 down on 2027-01-06: use openai:gpt-realtime-2.1-mini"]);
  t.mock.timers.setTime(Date.parse("2027-01-07"));
  mock.mockImplementation(gone);
  await assert.rejects(openSpeech({ tts: "openai:tts-1" }), mistake(/OpenAI shut tts-1 down on 2027-01-06/));
});

test("a speech-to-speech brain's retired model is refused before it takes a call", async (t) => {
  atOpenAi(t, "2027-01-20", (url) =>
    url.includes("openai") ? gone() : Response.json({ error: { status: "NOT_FOUND" } }, { status: 404 }),
  );
  const check = (kind, model) => {
    const brain = speechToSpeechBrain({ kind, model, tools: [] }, { OPENAI_API_KEY: "k", GEMINI_API_KEY: "k" });
    return brain.vendor.check(brain);
  };
  await assert.rejects(
    check("openai-realtime", "gpt-realtime"),
    mistake(/2027-01-20: use openai-realtime:gpt-realtime-2.1$/),
  );
  await assert.rejects(check("gemini-live", "gemini-2.0-flash-live-001"), mistake(/use gemini-live:gemini-3.8-live$/));
});
