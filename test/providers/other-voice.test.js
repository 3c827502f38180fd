import assert from "node:assert/strict";
import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { durationMs } from "#media/codecs/pcm";
import { voiceModel } from "#src/providers/speech/local/models";
import { openPhonemiser } from "#src/providers/speech/local/phonemes";
import { openSpeech } from "#src/providers/speech/open";
import { folderWith } from "../support/cli.js";
import { models } from "../support/models.js";
import { needs } from "../support/needs.js";
import { emptyCache } from "./speech-setup.js";

test("words and numbers get the phonemes of the voice's own language", async () => {
  const phonemise = await openPhonemiser("es", false);
  assert.equal(await phonemise("el 3 de mayo"), "el tɾˈes ðe mˈaʝo");
  assert.doesNotMatch(await (await openPhonemiser("ru", false))("привет hello"), /\(|en/);
  await assert.rejects(openPhonemiser("xx", false), /has no language "xx"/);
});

test("a Piper voice of any language is named as its makers name it", () => {
  assert.equal(voiceModel("es_ES-davefx-medium").files[0], "es/es_ES/davefx/medium/es_ES-davefx-medium.onnx");
});

// The network is an English speaker's, which reads the phonemes of whatever language its file names.
test("a user's own voice speaks its language, and an English one is refused for it", needs(models), async (t) => {
  const { folder, files } = voiceModel();
  const config = { ...JSON.parse(readFileSync(join(folder, files[1]), "utf8")), espeak: { voice: "es" } };
  const own = folderWith(t, { "voz.onnx.json": JSON.stringify(config) });
  symlinkSync(join(folder, files[0]), join(own, "voz.onnx"));
  await assert.rejects(openSpeech({ tts: `local:${folder}/${files[0]}`, language: "es" }), /knows only English/);

  emptyCache(t);
  const speech = await openSpeech({ tts: `local:${own}`, language: "es" });
  t.after(() => speech.close());
  const [digits, words] = await Promise.all(
    ["Son 4821.", "Son cuatro mil ochocientos veintiuno."].map((text) => speech.synthesiser.synthesise(text, 8000)),
  );
  const [digitsMs, wordsMs] = [digits, words].map(durationMs);
  assert.ok(digitsMs > 1000 && Math.abs(digitsMs / wordsMs - 1) < 0.2, `${digitsMs} ms and ${wordsMs} ms`);
});
