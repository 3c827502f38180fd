/** Words to phonemes, through eSpeak NG. */
import { setImmediate } from "node:timers/promises";

/** One character for each phoneme, with the distinctions that a telephone line loses left out. */
export type Phonemes = string;

const CACHED_WORDS = 20_000;
/** Diphthongs and affricates get a letter of their own; vowels that accents or stress merge get the same one. */
const SIMPLIFICATIONS: [RegExp, string][] = [
  [/[ˈˌːʲ\s]|\p{M}/gu, ""],
  [/eɪ/g, "A"],
  [/aɪ/g, "I"],
  [/oʊ/g, "O"],
  [/aʊ/g, "W"],
  [/ɔɪ/g, "Y"],
  [/tʃ/g, "C"],
  [/dʒ/g, "J"],
  [/[ɚɜ]/g, "əɹ"],
  [/[ɐʌᵻ]/g, "ə"],
  [/[ɔo]/g, "ɑ"],
  [/[ɾʔ]/g, "t"],
  [/r/g, "ɹ"],
];

/** Of promises, so that calls which hear a new word at the same time share the work. */
const cache = new Map<string, Promise<Phonemes>>();
let engine: Promise<(text: string) => Promise<string[]>> | undefined;

async function loadEngine() {
  const exceptions = process.listeners("uncaughtException");
  const rejections = process.listeners("unhandledRejection");
  const { phonemize } = await import("phonemizer");
  // Its Emscripten runtime adds handlers that rethrow, which would take over how the whole process fails.
  for (const added of process.listeners("uncaughtException")) {
    if (!exceptions.includes(added)) process.off("uncaughtException", added);
  }
  for (const added of process.listeners("unhandledRejection")) {
    if (!rejections.includes(added)) process.off("unhandledRejection", added);
  }
  return phonemize;
}

/** Loads the pronouncing engine, which holds the thread for some tenths of a second, before a call needs it. */
export async function loadPronunciations(): Promise<void> {
  await pronounce(["pronunciation"]);
}

/** The phonemes of each word. A word that is not in Latin letters has none. */
export async function pronounce(words: string[]): Promise<Map<string, Phonemes>> {
  const sounds = new Map<string, Phonemes>([["'s", "z"]]);
  for (const word of words) {
    if (!/^[a-z]{1,40}$/.test(word)) continue;
    sounds.set(word, await (cache.get(word) ?? pronounceAndCache(word)));
  }
  return sounds;
}

function pronounceAndCache(word: string): Promise<Phonemes> {
  if (cache.size >= CACHED_WORDS) cache.clear();
  const phonemes = pronounceAfresh(word);
  cache.set(word, phonemes);
  return phonemes;
}

async function pronounceAfresh(word: string): Promise<Phonemes> {
  engine ??= loadEngine();
  // Each new word holds the thread for milliseconds, so let timers and sockets run in between.
  await setImmediate();
  const ipa = (await (await engine)(word)).join("");
  return SIMPLIFICATIONS.reduce((text, [pattern, simple]) => text.replace(pattern, simple), ipa);
}
