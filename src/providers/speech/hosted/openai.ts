import OpenAI from "openai";
import { baseLanguage } from "../../../input/language.js";
import { DEFAULTS } from "../../defaults.js";
import { type HostedSpec, speaksOverRealtime } from "../spec.js";
import { type HostedApi, RefusedRequest, readPcm } from "./api.js";
import { PCM_RATE_HZ, speakOverRealtime } from "./openai-realtime.js";

export function connect(spec: HostedSpec): HostedApi {
  const { model, voice, apiKey, baseUrl } = spec;
  const { audio } = new OpenAI({ apiKey, baseURL: baseUrl, maxRetries: 0 });
  const language = baseLanguage(spec.language);
  // `languages` came with version 7 of the SDK. Version 6 sends it on unchanged.
  const hint = /(?:^|\/)gpt-transcribe/.test(model) ? { languages: [language] } : { language };
  return {
    name: "OpenAI",
    concurrency: { tts: 8, stt: 8 },
    async speak(input, signal, speed) {
      if (speaksOverRealtime(spec)) return speakOverRealtime(spec, input, signal, speed);
      const response = await audio.speech.create({ model, voice, input, speed, response_format: "pcm" }, { signal });
      return readPcm(await response.arrayBuffer(), PCM_RATE_HZ);
    },
    transcribe: async (file, signal) => (await audio.transcriptions.create({ model, file, ...hint }, { signal })).text,
    refusalIn: (error) =>
      error instanceof RefusedRequest || (error instanceof OpenAI.APIError && error.status) ? error : undefined,
    async alternatives(kind) {
      const current = DEFAULTS.openai[kind].name;
      return {
        // A gateway to OpenAI loses the older models when OpenAI does.
        specs: spec.namesModel || model === current ? [] : [{ ...spec, model: current }],
        advice: `OpenAI's current one is openai:${current}${kind === "tts" ? `:${DEFAULTS.openai.voice.name}` : ""}`,
      };
    },
  };
}
