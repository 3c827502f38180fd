/**
 * Measures speech through 8 kHz μ-law: word errors on a recorded human and on each voice, digit groups, and speed.
 * Usage: npm run bench:speech -- [--stt SPEC] [--tts SPEC]... [--prompts N] [--groups N]
 */
import { existsSync, mkdtempSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { gunzipSync } from "node:zlib";
import { durationMs } from "#media/codecs/pcm";
import { decodeWav } from "#media/codecs/wav";
import { cacheFolder } from "#src/providers/speech/cache";
import { downloadModels, openSpeech } from "#src/providers/speech/open";
import { downloadBar } from "#src/providers/speech/progress";
import { digitsIn, overThePhone, wordErrors, wordsOf } from "../test/providers/hearing.js";

const SOUNDS = "/usr/share/asterisk/sounds/en_US_f_Allison";
const TRANSCRIPTS = "/usr/share/doc/asterisk-core-sounds-en/core-sounds-en.txt.gz";

const { values: options } = parseArgs({
  options: {
    stt: { type: "string", default: "local" },
    tts: { type: "string", multiple: true, default: ["local:john", "local:kristin"] },
    prompts: { type: "string", default: "60" },
    groups: { type: "string", default: "20" },
  },
});

/** An even spread of the prompts of 5 to 40 words that have no numerals, symbols or notes in their transcript. */
function recordedPrompts(count) {
  const prompts = gunzipSync(readFileSync(TRANSCRIPTS))
    .toString()
    .matchAll(/^([\w-]+): ([a-z ,.?!'-]+)$/gim);
  const usable = [...prompts]
    .map(([, name, text]) => ({ path: join(SOUNDS, `${name}.wav`), text }))
    .filter(({ path, text }) => wordsOf(text).length >= 5 && wordsOf(text).length <= 40 && existsSync(path));
  const length = Math.min(count, usable.length);
  return Array.from({ length }, (_, i) => usable[Math.floor((i * usable.length) / length)]);
}

/** The same well-mixed digits on every run. */
function digits(index, length) {
  return String((BigInt(index + 1) * 6_180_339_887n) % 9_999_999_967n)
    .padStart(10, "0")
    .slice(-length);
}

/** Adds up seconds of work against seconds of speech. */
function meter() {
  let workMs = 0;
  let speechMs = 0;
  return {
    add(startMs, audio) {
      workMs += performance.now() - startMs;
      speechMs += durationMs(audio);
    },
    toString: () => `${(workMs / speechMs).toFixed(3)} s for each second of speech`,
  };
}

async function reportWordErrors(label, prompts, transcribe) {
  let errors = 0;
  let words = 0;
  for (const prompt of prompts) {
    errors += wordErrors(prompt.text, await transcribe(prompt));
    words += wordsOf(prompt.text).length;
  }
  console.log(`${label}: ${errors} word errors in ${words} (${((100 * errors) / words).toFixed(1)}%)`);
}

async function reportDigits(label, lines, roundTrip) {
  let right = 0;
  for (const line of lines) if (digitsIn(await roundTrip(line)) === digitsIn(line)) right++;
  console.log(`${label}: ${right} of ${lines.length} exact`);
}

async function measureVoice(tts, prompts, hear) {
  const { synthesiser, close } = await openSpeech({ tts });
  const cost = meter();
  async function roundTrip(text) {
    const startMs = performance.now();
    const audio = await synthesiser.synthesise(text, 8000);
    cost.add(startMs, audio);
    return hear(audio);
  }
  const lines = (line) => Array.from({ length: Number(options.groups) }, (_, i) => line(i));
  const cards = lines((i) => `My card ends in ${digits(i, 4)}.`);
  const phones = lines((i) => `My number is ${digits(i, 10).replace(/(...)(...)/, "$1-$2-")}.`);
  await reportWordErrors(`${tts}, the same prompts`, prompts, ({ text }) => roundTrip(text));
  await reportDigits(`${tts}, groups of four digits`, cards, roundTrip);
  await reportDigits(`${tts}, phone numbers`, phones, roundTrip);
  console.log(`${tts}, synthesis: ${cost}`);
  await close();
}

if (!existsSync(SOUNDS) || !existsSync(TRANSCRIPTS)) {
  console.error("This needs Debian's asterisk-core-sounds-en and asterisk-core-sounds-en-wav.");
  process.exit(2);
}
const bar = downloadBar();
await downloadModels({ ...options, onProgress: bar.onProgress }).finally(bar.stop);

// A cache with the models and no lines, so that every line is really synthesised.
const scratch = mkdtempSync(join(tmpdir(), "dialbench-bench-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));
symlinkSync(join(cacheFolder(), "models"), join(scratch, "models"), "junction");
process.env.DIALBENCH_CACHE_DIR = scratch;

const { recogniser, close } = await openSpeech({ stt: options.stt });
const cost = meter();
async function hear(audio) {
  const startMs = performance.now();
  const text = await recogniser.recognise(overThePhone(audio));
  cost.add(startMs, audio);
  return text;
}
const prompts = recordedPrompts(Number(options.prompts));
await reportWordErrors(`${prompts.length} recorded prompts`, prompts, ({ path }) =>
  hear(decodeWav(readFileSync(path))),
);
for (const tts of options.tts) await measureVoice(tts, prompts, hear);
console.log(`${recogniser.id}, recognition: ${cost}`);
await close();
