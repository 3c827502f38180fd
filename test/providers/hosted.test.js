import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { describe, test } from "node:test";
import { inspect, promisify } from "node:util";
import { durationMs } from "#media/codecs/pcm";
import { HostedEngine } from "#src/providers/speech/hosted/engine";
import { isReadingOf } from "#src/providers/speech/hosted/reading";
import { openSpeech } from "#src/providers/speech/open";
import { parseSpec } from "#src/providers/speech/spec";
import { startProvider, TONE_HZ, TONE_MS, TRANSCRIPT } from "../support/providers.js";
import { babble, emptyCache, setEnv, sound, until } from "./speech-setup.js";

const VENDORS = {
  openai: { name: "OpenAI", cap: 8, sent: ({ fields }) => [fields.model, fields.voice, fields.input] },
  elevenlabs: {
    name: "ElevenLabs",
    cap: 2,
    sent: ({ fields, path }) => [fields.model_id, path.split("/")[3], fields.text],
  },
};
const utterance = sound(1, babble);

for (const [provider, { name, cap, sent }] of Object.entries(VENDORS)) {
  async function open(t, env) {
    const server = await startProvider(provider);
    t.after(server.close);
    emptyCache(t);
    setEnv(t, { ...server.env, ...env });
    const speech = await openSpeech({ tts: `${provider}:some-model:some-voice`, stt: provider });
    t.after(speech.close);
    // Opening tried each direction once.
    server.requests.length = 0;
    return { server, ...speech };
  }

  describe(name, () => {
    test("speaks with the named model and voice, trimmed, levelled and at the right pitch", async (t) => {
      const { server, synthesiser } = await open(t);
      const audio = await synthesiser.synthesise("It ends in 0189.", 8000);
      assert.equal(synthesiser.id, `${provider}:some-model:some-voice`);
      assert.deepEqual(sent(server.requests[0]), ["some-model", "some-voice", "It ends in zero, one, eight, nine."]);
      assert.ok(Math.abs(durationMs(audio) - TONE_MS) <= 20);
      const cycles = audio.samples.filter((sample, i) => sample > 2000 && audio.samples[i - 1] <= 2000).length;
      assert.equal(cycles, (TONE_HZ * TONE_MS) / 1000);
      assert.ok(Math.max(...audio.samples) < 8000);
    });

    test("transcribes, pads what is too short and uploads no silence", async (t) => {
      const { server, recogniser } = await open(t);
      assert.equal(await recogniser.recognise(utterance), TRANSCRIPT);
      assert.deepEqual(server.requests[0].audio, utterance);
      assert.equal(await recogniser.recognise(sound(0.09, (time) => babble(time + 0.08))), TRANSCRIPT);
      assert.equal(await recogniser.recognise(sound(1, () => 0)), "");
      assert.equal(server.requests.length, 2);
    });

    test("tries again after 429, 503 and a dropped connection", async (t) => {
      const { server, synthesiser, recogniser } = await open(t);
      server.faults.push({ status: 429, headers: { "retry-after": "0.01" } });
      assert.ok((await synthesiser.synthesise("Hello.", 8000)).samples.length > 0);
      server.faults.push("reset", { status: 503 });
      assert.equal(await recogniser.recognise(utterance), TRANSCRIPT);
      assert.equal(server.requests.length, 5);
      assert.deepEqual(server.requests[4].audio, utterance);
    });

    test("gives up on a lasting 429, and at once when Retry-After is too far off", async (t) => {
      const { server, recogniser } = await open(t);
      const failure = {
        name: "HarnessError",
        message: new RegExp(`^${name} recognition .*rate limit.*429.*try again`),
      };
      server.faults.push(...Array(4).fill({ status: 429, headers: { "retry-after": "0.01" } }));
      await assert.rejects(recogniser.recognise(utterance), failure);
      server.faults.push({ status: 429, headers: { "retry-after": "3600" } });
      await assert.rejects(recogniser.recognise(utterance), failure);
      assert.equal(server.requests.length, 5);
    });

    test("names a refused key's variable and never its value", async (t) => {
      const variable = `${provider.toUpperCase()}_API_KEY`;
      const error = await open(t, { [variable]: "sk-wrong-77" }).catch((error) => error);
      assert.equal(error.name, "InputError");
      assert.match(error.message, new RegExp(`^stt ${provider}:.*: ${variable} was refused \\(HTTP 401\\)`));
      assert.doesNotMatch(inspect(error), /sk-wrong-77/);
    });

    for (const fault of ["hang", "stall"]) {
      test(`times out on a ${fault} in both directions`, async (t) => {
        const { server } = await open(t);
        server.faults.push(fault, fault);
        const engine = (kind) => HostedEngine.open(kind, parseSpec(kind, provider), 300);
        const failure = { name: "HarnessError", message: new RegExp(`^${name} .* timed out after 0.3 s`) };
        await Promise.all([
          assert.rejects((await engine("tts")).voice().speak("Hello.", 8000, {}), failure),
          assert.rejects((await engine("stt")).recogniser().recognise(utterance), failure),
        ]);
      });
    }

    test("holds requests beyond the cap, and closing rejects them all", async (t) => {
      const { server, synthesiser, recogniser, close } = await open(t);
      server.faults.push(...Array(cap).fill("hang"));
      const lines = Promise.allSettled(
        Array.from({ length: cap + 3 }, (_, i) => synthesiser.synthesise(`Line ${i}.`, 8000)),
      );
      await until(() => server.requests.length >= cap);
      await recogniser.recognise(utterance);
      assert.equal(server.requests.length, cap + 1);
      await close();
      for (const { reason } of await lines) assert.match(reason.message, /closed/);
    });

    test("an aborted request leaves nothing that holds the process open", async (t) => {
      const { server } = await open(t);
      server.faults.push(undefined, "hang");
      const script = `
        const { openSpeech } = await import("${import.meta.resolve("#src/providers/speech/open")}");
        const { synthesiser } = await openSpeech({ tts: "${provider}" });
        await synthesiser.synthesise("Hello.", 8000, { signal: AbortSignal.timeout(500) }).catch((e) => console.log(e.name));`;
      const { stdout } = await promisify(execFile)(process.execPath, ["--input-type=module", "-e", script], {
        timeout: 25_000,
      });
      assert.equal(stdout, "TimeoutError\n");
    });
  });
}

describe("OpenAI Realtime as a voice", () => {
  const SPEC = "openai:gpt-realtime-2.1-mini:marin";
  async function open(t, timeoutMs) {
    const server = await startProvider("openai");
    t.after(server.close);
    setEnv(t, server.env);
    const voice = () => HostedEngine.open("tts", parseSpec("tts", SPEC), timeoutMs).then((engine) => engine.voice());
    return { ...server, speak: async (text, request = {}) => (await voice()).speak(text, 8000, request) };
  }

  test("speaks a line at the speed asked for", async (t) => {
    const { requests, speak } = await open(t);
    assert.ok(Math.abs(durationMs(await speak("Hello.", { speed: 1.2 })) - TONE_MS) <= 20);
    const { voice, speed, input, instructions } = requests[0].fields;
    assert.deepEqual([voice, speed, input], ["marin", 1.2, "Hello."]);
    assert.match(instructions, /in English, word for word/);
  });

  test("asks again after a lost session, and when the model answers the line", async (t) => {
    const { requests, faults, speak } = await open(t);
    faults.push("reset", { says: "Sure, I can help you with that." });
    await speak("Can you help me?");
    assert.equal(requests.length, 3);
  });

  test("fails with the cause, for a response that never ends and for a refused key", async (t) => {
    const { faults, speak } = await open(t, 300);
    faults.push("stall");
    await assert.rejects(speak("Hello."), { name: "HarnessError", message: /timed out after 0.3 s/ });
    process.env.OPENAI_API_KEY = "sk-wrong";
    await assert.rejects(speak("Hello."), { message: /OPENAI_API_KEY was refused \(HTTP 401\)/ });
  });

  test("a reading may write things out, and may change nothing", () => {
    for (const [line, transcript, isReading] of [
      ["OK.", "Okay!", true],
      ["It's $25 at 2:15 pm.", "It’s twenty-five dollars at two fifteen p.m.", true],
      ["Dr. Osei, 18 Alder St", "Doctor Osei, 18 Alder Street", true],
      ["4", "Four.", true],
      ["予約をお願いします。", "予約をお願いします", true],
      ["Yes.", "No.", false],
      ["Do not cancel it.", "Do cancel it.", false],
      ["Thank you.", "Sure! Thank you.", false],
      ["It is 25.", "It is 35.", false],
      ["It is 25.", "Got it. It is 25.", false],
    ]) {
      assert.equal(isReadingOf(line, transcript), isReading, transcript);
    }
  });
});
