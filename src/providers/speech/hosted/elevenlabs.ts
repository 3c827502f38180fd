import { ElevenLabsClient, ElevenLabsError } from "@elevenlabs/elevenlabs-js";
import type { HostedSpec } from "../spec.js";
import { type HostedApi, readPcm } from "./api.js";

export function connect({ model, voice, apiKey, baseUrl }: HostedSpec): HostedApi {
  // When a connection fails, the SDK leaves its time-out running, which holds the process open for minutes.
  // So that timer is spent at once, and our signal takes the place of the one it would abort.
  const client = (signal: AbortSignal) =>
    new ElevenLabsClient({
      apiKey,
      baseUrl,
      maxRetries: 0,
      timeoutInSeconds: 0,
      fetch: (url, init) => fetch(url, { ...init, signal }),
    });
  return {
    name: "ElevenLabs",
    // Within what the free plan allows.
    concurrency: { tts: /flash|turbo/.test(model) ? 4 : 2, stt: 8 },
    async speak(text, signal, speed) {
      const body = await client(signal).textToSpeech.stream(voice, {
        text,
        modelId: model,
        outputFormat: "pcm_16000",
        voiceSettings: speed ? { speed } : undefined,
      });
      return readPcm(new Response(body), 16_000);
    },
    async transcribe(file, signal) {
      const request = { file, modelId: model as "scribe_v2", languageCode: "en", tagAudioEvents: false };
      return (await client(signal).speechToText.convert(request)).text;
    },
    refusalIn: (error) =>
      error instanceof ElevenLabsError && error.statusCode
        ? { status: error.statusCode, headers: error.rawResponse?.headers }
        : undefined,
  };
}
