/** ElevenLabs' three routes that speech needs. Its SDK is over 100 MB, so only its types are used. */
import type { StreamTextToSpeechRequest } from "@elevenlabs/elevenlabs-js/serialization/resources/textToSpeech/client/requests/StreamTextToSpeechRequest.js";
import type { GetVoicesV2Response } from "@elevenlabs/elevenlabs-js/serialization/types/GetVoicesV2Response.js";
import type { SpeechToTextChunkResponseModel } from "@elevenlabs/elevenlabs-js/serialization/types/SpeechToTextChunkResponseModel.js";
import { baseLanguage } from "../../../input/language.js";
import { DEFAULTS } from "../../defaults.js";
import type { HostedSpec } from "../spec.js";
import { type HostedApi, RefusedRequest, readPcm } from "./api.js";

const MAX_VOICES_OFFERED = 5;
/** Oldest first, so that the choice stays the same as the account gains voices. */
const OWN_VOICES = "/v2/voices?voice_type=non-default&sort=created_at_unix&sort_direction=asc";

export function connect(spec: HostedSpec): HostedApi {
  const { model, voice, apiKey, baseUrl } = spec;
  const language = baseLanguage(spec.language);

  async function send(path: string, signal: AbortSignal, body?: FormData | string): Promise<Response> {
    const response = await fetch(baseUrl + path, {
      method: body ? "POST" : "GET",
      headers: { "xi-api-key": apiKey, ...(typeof body === "string" && { "content-type": "application/json" }) },
      body,
      signal,
    });
    if (!response.ok) throw new RefusedRequest(response.status, await response.text(), response.headers);
    return response;
  }

  /** None, if the key may not list them. */
  async function ownVoices(signal: AbortSignal) {
    return send(OWN_VOICES, signal)
      .then(async (response) =>
        ((await response.json()) as GetVoicesV2Response.Raw).voices.slice(0, MAX_VOICES_OFFERED),
      )
      .catch(() => []);
  }

  return {
    name: "ElevenLabs",
    // Within what the free plan allows.
    concurrency: { tts: /flash|turbo/.test(model) ? 4 : 2, stt: 8 },
    async speak(text, signal, speed) {
      const request: StreamTextToSpeechRequest.Raw = {
        text,
        model_id: model,
        // The multilingual models take no code, and go by the text.
        ...(language !== "en" && !model.includes("multilingual") && { language_code: language }),
        ...(speed && { voice_settings: { speed } }),
      };
      const path = `/v1/text-to-speech/${encodeURIComponent(voice)}/stream?output_format=pcm_16000`;
      return readPcm(await (await send(path, signal, JSON.stringify(request))).arrayBuffer(), 16_000);
    },
    async transcribe(file, signal) {
      const form = new FormData();
      const fields = { model_id: model, language_code: language, tag_audio_events: "false", file };
      for (const [name, value] of Object.entries(fields)) form.set(name, value);
      const response = await send("/v1/speech-to-text", signal, form);
      return ((await response.json()) as SpeechToTextChunkResponseModel.Raw).text;
    },
    refusalIn: (error) => (error instanceof RefusedRequest ? error : undefined),
    async alternatives(kind, signal) {
      const usual = `elevenlabs:${DEFAULTS.elevenlabs[kind].name}`;
      if (kind === "stt") return { specs: [], advice: `name a current model, as in ${usual}` };
      const voices = await ownVoices(signal);
      const offers = voices.map(({ voice_id: id, name }) => `${usual}:${id}${name ? ` (${name})` : ""}`);
      return {
        specs: spec.namesVoice ? [] : voices.map(({ voice_id: id }) => ({ ...spec, voice: id })),
        advice:
          offers.length > 0
            ? `this account has ${offers.join(", ")}`
            : `add a voice to the account, and name it as ${usual}:VOICE_ID`,
      };
    },
  };
}
