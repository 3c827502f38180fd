/** What the stand-in for OpenAI's audio routes sends and accepts, in the types of OpenAI's SDK. */
/** @import OpenAI from "openai" */

/** @type {(text: string) => OpenAI.Audio.Transcription} */
export const transcription = (text) => ({ text });

/** @type {(message: string, code?: string | null, param?: string | null) => { error: OpenAI.ErrorObject }} */
export const error = (message, code = null, param = null) => ({
  error: { message, code, param, type: "invalid_request_error" },
});
