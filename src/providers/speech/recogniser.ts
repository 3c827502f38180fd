import { cutAtPauses, maybeSpeech } from "./sound.js";
import type { Recogniser } from "./types.js";

/** Moonshine starts to loop past 30 s. Shorter pieces also take less memory, and let live turns in sooner. */
const MAX_PIECE_MS = 15_000;
/** What the models write for a noise. */
const NO_WORDS = /^[^\p{L}\p{N}]*(?:you[^\p{L}\p{N}]*)?$/iu;

/** Keeps from a provider the audio for which it would invent words: what is too long, and what is no speech. */
export function screenedRecogniser(provider: Recogniser): Recogniser {
  return {
    id: provider.id,
    async recognise(audio, request) {
      request?.signal?.throwIfAborted();
      const texts: string[] = [];
      for (const piece of cutAtPauses(audio, MAX_PIECE_MS)) {
        if (maybeSpeech(piece)) texts.push((await provider.recognise(piece, request)).trim());
      }
      return texts.filter((text) => !NO_WORDS.test(text)).join(" ");
    },
  };
}
