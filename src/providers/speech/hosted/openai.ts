import OpenAI from "openai";
import type { HostedSpec } from "../spec.js";
import { type HostedApi, readPcm } from "./api.js";

const PCM_RATE_HZ = 24_000;

export function connect({ model, voice, apiKey, baseUrl }: HostedSpec): HostedApi {
  const { audio } = new OpenAI({ apiKey, baseURL: baseUrl, maxRetries: 0 });
  return {
    name: "OpenAI",
    concurrency: { tts: 8, stt: 8 },
    speak: async (input, signal, speed) =>
      readPcm(
        await audio.speech.create({ model, voice, input, speed, response_format: "pcm" }, { signal }),
        PCM_RATE_HZ,
      ),
    transcribe: async (file, signal) =>
      (await audio.transcriptions.create({ model, file, language: "en" }, { signal })).text,
    refusalIn: (error) =>
      error instanceof OpenAI.APIError && error.status ? { status: error.status, headers: error.headers } : undefined,
  };
}
