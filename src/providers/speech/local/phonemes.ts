/** Words to the phonemes that a Piper voice was trained on, which are eSpeak NG's. */
import { phonemize } from "phonemizer";

export type Phonemiser = (words: string) => Promise<string>;

/** The package has no types. */
interface Espeak {
  set_voice(name: string): number;
  synthesize_ipa(text: string): { ipa: string };
}
const EVERY_LANGUAGE: string = "@echogarden/espeak-ng-emscripten";

/** `voice` is one of eSpeak's. English has a small build of its own, which is quicker to load. */
export async function openPhonemiser(voice: string, isEnglish: boolean): Promise<Phonemiser> {
  if (isEnglish) return async (words) => (await phonemize(words, voice)).join(" ");
  const { eSpeakNGWorker } = await (await import(EVERY_LANGUAGE)).default();
  const espeak: Espeak = new eSpeakNGWorker();
  if (espeak.set_voice(voice) !== 0) throw new Error(`eSpeak NG has no language "${voice}"`);
  // It puts an underscore between phonemes, and names the language of a foreign word in brackets.
  return async (words) =>
    espeak
      .synthesize_ipa(words)
      .ipa.replace(/_|\([\w-]+\)/g, "")
      .replace(/\s+/g, " ")
      .trim();
}
