import { ElevenLabsClient, ElevenLabsError } from "@elevenlabs/elevenlabs-js";
import type { HostedSpec } from "../spec.js";
import { type HostedApi, readPcm } from "./api.js";

export function connect({ model, voice, apiKey, baseUrl }: HostedSpec): HostedApi {
  const { textToSpeech, speechToText } = new ElevenLabsClient({ apiKey, baseUrl });
  // The SDK leaves its own time-out timer running when a request fails, which would hold the process open.
  const options = (abortSignal: AbortSignal) => ({ abortSignal });
  return {
    name: "ElevenLabs",
    // What the free plan allows.
    concurrency: { tts: /flash|turbo/.test(model) ? 4 : 2, stt: 8 },
    async speak(text, signal) {
      const body = await textToSpeech.stream(
        voice,
        { text, modelId: model, outputFormat: "pcm_16000" },
        options(signal),
      );
      return readPcm(new Response(body), 16_000);
    },
    async transcribe(file, signal) {
      const request = { file, modelId: model as "scribe_v2", languageCode: "en", tagAudioEvents: false };
      return (await speechToText.convert(request, options(signal))).text;
    },
    statusOf: (error) => (error instanceof ElevenLabsError ? error.statusCode : undefined),
  };
}
