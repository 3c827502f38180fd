/** What the stand-in for ElevenLabs' speech routes sends and accepts, in the types of ElevenLabs' SDK. */
/** @import { ElevenLabs } from "@elevenlabs/elevenlabs-js" */
/** @import * as wire from "@elevenlabs/elevenlabs-js/serialization/index.js" */

/** @type {(keyof wire.StreamTextToSpeechRequest.Raw)[]} */
export const SPEECH_FIELDS = ["text", "model_id", "language_code", "voice_settings"];

/**
 * The SDK types a form by its own names for the fields.
 * @type {Record<string, keyof ElevenLabs.BodySpeechToTextV1SpeechToTextPost>}
 */
export const TRANSCRIPTION_FIELDS = {
  file: "file",
  model_id: "modelId",
  language_code: "languageCode",
  tag_audio_events: "tagAudioEvents",
};

/** @type {Partial<Record<ElevenLabs.TextToSpeechStreamRequestOutputFormat, number>>} */
export const RATES_HZ = { pcm_8000: 8000, pcm_16000: 16_000, pcm_24000: 24_000 };

/** @type {(text: string, language: string) => wire.SpeechToTextChunkResponseModel.Raw} */
export const transcription = (text, language) => ({
  text,
  language_code: language,
  language_probability: 1,
  words: [],
});

/** @type {(ids: string[]) => wire.GetVoicesV2Response.Raw} */
export const voices = (ids) => ({
  voices: ids.map((id) => ({ voice_id: id, name: id.toUpperCase() })),
  has_more: false,
  total_count: ids.length,
});

/**
 * The SDK gives an error's body no type.
 * @param {string} message
 */
export const error = (message, status = "error") => ({ detail: { status, message } });
