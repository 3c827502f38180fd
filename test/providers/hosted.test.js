import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { describe, test } from "node:test";
import { inspect, promisify } from "node:util";
import { durationMs } from "#media/codecs/pcm";
import { HostedEngine } from "#src/providers/speech/hosted/engine";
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
      const { server, synthesiser } = await open(t, { [variable]: "sk-wrong-77" });
      const error = await synthesiser.synthesise("Hello.", 8000).catch((error) => error);
      assert.equal(error.name, "HarnessError");
      assert.match(error.message, new RegExp(`^${name} synthesis failed: ${variable} was refused \\(HTTP 401\\)`));
      assert.doesNotMatch(inspect(error), /sk-wrong-77/);
      assert.equal(server.requests.length, 1);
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
      server.faults.push("hang");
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
