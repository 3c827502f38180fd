import type { Pcm } from "../../media/index.js";
import type { Synthesiser } from "../providers/speech/types.js";

/** Some 70 minutes at 8 kHz. A model caller never runs out of new lines. */
const MAX_SAMPLES = 2 ** 25;

/** Keeps each line in memory, so that a thousand calls do not each read and decode it from the cache on disk. */
export function renderedOnce(synthesiser: Synthesiser): Synthesiser {
  const lines = new Map<string, Pcm>();
  let samples = 0;
  return {
    id: synthesiser.id,
    async synthesise(text, sampleRateHz, request) {
      const key = JSON.stringify([text, sampleRateHz, request?.speed]);
      const audio = lines.get(key) ?? (await synthesiser.synthesise(text, sampleRateHz, request));
      if (!lines.has(key) && samples < MAX_SAMPLES) {
        lines.set(key, audio);
        samples += audio.samples.length;
      }
      return audio;
    },
  };
}
