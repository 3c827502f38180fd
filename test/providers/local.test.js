import assert from "node:assert/strict";
import { subscribe } from "node:diagnostics_channel";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { concatSamples, durationMs } from "#media/codecs/pcm";
import { decodeWav } from "#media/codecs/wav";
import { cacheFolder } from "#src/providers/speech/cache";
import { openSpeech } from "#src/providers/speech/open";
import { models } from "../support/models.js";
import { needs } from "../support/needs.js";
import { digitsIn, overThePhone, wordsOf } from "./hearing.js";
import { hiss, setEnv, sound } from "./speech-setup.js";

const PROMPT = "/usr/share/asterisk/sounds/en_US_f_Allison/agent-pass.wav";
const PROMPT_WORDS = wordsOf("Please enter your password followed by the pound key.");
const recordings = needs({ "Asterisk's sounds": existsSync(PROMPT) });
const manyCores = needs({ "a second core": availableParallelism() > 1 });

let newestChild;
subscribe("child_process", (message) => {
  newestChild = message.process;
});

describe("local speech", needs(models), () => {
  let cache;
  let speech;
  let child;
  const speak = (text, from = speech) => from.synthesiser.synthesise(text, 8000);
  const hear = (audio, from = speech) => from.recogniser.recognise(overThePhone(audio));

  before(async () => {
    cache = mkdtempSync(join(tmpdir(), "dialbench-speech-"));
    symlinkSync(join(cacheFolder(), "models"), join(cache, "models"), "junction");
    process.env.DIALBENCH_CACHE_DIR = cache;
    speech = await openSpeech({ tts: "local", stt: "local", meaning: true });
    child = newestChild;
  });
  after(async () => {
    await speech.close();
    rmSync(cache, { recursive: true });
  });

  test("digits survive the phone line to the last one", async () => {
    assert.equal(digitsIn(await hear(await speak("The last digits are 4821."))), "4821");
    assert.equal(digitsIn(await hear(await speak("Call 503-555-0142."))), "5035550142");
  });

  test("a line has sound at both ends and a phone's level", async () => {
    const { samples } = await speak("Yes, that's right.");
    const peak = (part) => Math.max(...part.map(Math.abs));
    assert.ok(peak(samples.subarray(0, 80)) > 30 && peak(samples.subarray(-80)) > 30);
    assert.ok(peak(samples) > 6000 && peak(samples) < 30_000);
  });

  test("sentences are repeatable to the sample, with 250 ms between them", async () => {
    const [both, first, second] = await Promise.all(
      ["Hello. Who is it?", "Hello.", "Who is it?"].map((text) => speak(text)),
    );
    assert.deepEqual(both.samples, concatSamples([first.samples, new Int16Array(2000), second.samples]));
  });

  test("understands a recorded human, also faint, in hiss or after a long silence", recordings, async () => {
    const { samples } = decodeWav(readFileSync(PROMPT));
    const noise = hiss(700);
    for (const variant of [
      samples,
      samples.map((sample) => sample / 20),
      samples.map((sample) => sample + noise()),
      concatSamples([new Int16Array(64_000), samples]),
    ]) {
      assert.deepEqual(wordsOf(await hear({ samples: variant, sampleRateHz: 8000 })), PROMPT_WORDS);
    }
  });

  test("loses and invents no sentence in more than 30 s of speech", recordings, async () => {
    const names = [
      "agent-pass",
      "conf-onlyperson",
      "conf-invalid",
      "all-circuits-busy-now",
      "conf-locked",
      "vm-nobodyavail",
    ];
    const prompts = names.map((name) => decodeWav(readFileSync(PROMPT.replace("agent-pass", name))).samples);
    const samples = concatSamples([...prompts, ...prompts].flatMap((prompt) => [prompt, new Int16Array(4000)]));
    assert.ok(durationMs({ samples, sampleRateHz: 8000 }) > 30_000);
    const words = wordsOf(await hear({ samples, sampleRateHz: 8000 }));
    const keywords = ["password", "person", "valid", "busy", "locked", "available"];
    assert.deepEqual(
      words.filter((word) => keywords.includes(word)),
      [...keywords, ...keywords],
    );
  });

  test("samples that were heard before are not sent to the model again", async (t) => {
    const audio = overThePhone(await speak("Your parcel left on Monday."));
    const send = t.mock.method(child, "send");
    const texts = await Promise.all([audio, audio, audio].map((same) => speech.recogniser.recognise(same)));
    assert.deepEqual(texts.map(wordsOf), Array(3).fill(wordsOf("Your parcel left on Monday.")));
    assert.equal(send.mock.callCount(), 1);
    await speech.recogniser.recognise({ ...audio, samples: audio.samples.with(4000, audio.samples[4000] + 1) });
    assert.equal(send.mock.callCount(), 2);
  });

  test("a backlog starts another process, which takes its share and ends with the rest", manyCores, async (t) => {
    const busy = await openSpeech({ stt: "local" });
    t.after(busy.close);
    const first = newestChild;
    const { samples } = await speak("Good morning.");
    let gain = 1;
    const hearAnew = () => {
      gain *= 0.99;
      return busy.recogniser.recognise({ samples: samples.map((sample) => sample * gain), sampleRateHz: 8000 });
    };
    const texts = await Promise.all(Array.from({ length: 5 }, hearAnew));
    const second = newestChild;
    assert.notEqual(second, first);
    const send = t.mock.method(second, "send");
    while (send.mock.callCount() === 0) texts.push(...(await Promise.all([hearAnew(), hearAnew()])));
    for (const text of texts) assert.deepEqual(wordsOf(text), ["good", "morning"]);
    await busy.close();
    assert.deepEqual([first.signalCode, second.signalCode], ["SIGTERM", "SIGTERM"]);
  });

  test("hears nothing in a short burst of hiss", async () => assert.equal(await hear(sound(0.4, hiss(2000))), ""));

  test("texts of like meaning get close unit vectors", async () => {
    const texts = ["What is your name?", "Who am I speaking with?", "The card arrives soon.", "word ".repeat(900)];
    const [name, who, card, long] = await speech.embedder.embed(texts);
    const dot = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0);
    assert.ok(dot(name, who) > dot(name, card) + 0.2);
    assert.ok(Math.abs(dot(long, long) - 1) < 1e-4);
  });

  test("the process outlives Ctrl-C", { skip: process.platform === "win32" }, async () => {
    child.kill("SIGINT");
    assert.ok((await speak("Still here.")).samples.length > 0);
  });

  test("the process's death rejects what is pending and what comes later", async () => {
    const failure = { name: "HarnessError", message: /speech process stopped \(SIGKILL\)/ };
    const pending = [speech.embedder.embed(["One.", "Two."]), speak("Never said.")];
    child.kill("SIGKILL");
    await Promise.all(pending.map((request) => assert.rejects(request, failure)));
    await assert.rejects(speech.embedder.embed(["Three."]), failure);
  });

  test("the process exits when its parent goes", async () => {
    await openSpeech({ meaning: true });
    newestChild.disconnect();
    assert.deepEqual(await once(newestChild, "exit"), [0, null]);
  });

  test("works on WebAssembly alone, with a voice from a folder", async (t) => {
    setEnv(t, { NODE_OPTIONS: `--import=${import.meta.resolve("./without-native-runtime.js")}` });
    const folder = join(cache, "models/rhasspy/piper-voices/en/en_US/kristin/medium");
    const portable = await openSpeech({ tts: `local:${folder}`, stt: "local", meaning: true });
    t.after(portable.close);
    assert.deepEqual(
      wordsOf(await hear(await speak("Please freeze my card.", portable), portable)),
      wordsOf("Please freeze my card."),
    );
    await portable.close();
    await assert.rejects(speak("Goodbye.", portable), { name: "HarnessError", message: /closed/ });
  });
});
