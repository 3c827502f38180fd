/** What the stand-ins for OpenAI send and accept, in the types of OpenAI's SDK. */
/** @import OpenAI from "openai" */
/** @import { RealtimeResponse, RealtimeServerEvent as Event, RealtimeSessionCreateRequest } from "openai/resources/realtime/realtime" */

/**
 * The fields that a request may have. `languages` is in version 7 of the SDK, which needs Node 22.
 * @type {{
 *   speech: (keyof OpenAI.Audio.SpeechCreateParams)[],
 *   transcription: (keyof OpenAI.Audio.TranscriptionCreateParams | "languages[]")[],
 *   chat: (keyof OpenAI.ChatCompletionCreateParams)[],
 *   session: (keyof RealtimeSessionCreateRequest)[],
 *   response: (keyof OpenAI.Realtime.RealtimeResponseCreateParams)[],
 * }}
 */
export const FIELDS = {
  speech: ["model", "voice", "input", "speed", "response_format"],
  transcription: ["model", "file", "language", "languages[]"],
  chat: [
    "model",
    "messages",
    "tools",
    "tool_choice",
    "response_format",
    "stream",
    "stream_options",
    "temperature",
    "reasoning_effort",
    "max_tokens",
    "max_completion_tokens",
  ],
  session: ["type", "instructions", "tools", "audio", "output_modalities"],
  response: ["conversation", "instructions", "input"],
};

/** @type {(message: string, code?: string | null, param?: string | null) => { error: OpenAI.ErrorObject }} */
export const error = (message, code = null, param = null) => ({
  error: { message, code, param, type: "invalid_request_error" },
});

/**
 * `shutdown_date` is in version 7 of the SDK.
 * @type {(id: string, shutdown: string | null) => OpenAI.Model & { shutdown_date: string | null }}
 */
export const model = (id, shutdown) => ({
  id,
  object: "model",
  created: 0,
  owned_by: "openai",
  shutdown_date: shutdown,
});

/** @type {(text: string) => OpenAI.Audio.Transcription} */
export const transcription = (text) => ({ text });

/** @type {(input: number, output: number) => OpenAI.CompletionUsage} */
export const usage = (input, output) => ({
  prompt_tokens: input,
  completion_tokens: output,
  total_tokens: input + output,
});

/** @type {(id: string, name: string, args: string) => OpenAI.ChatCompletionMessageFunctionToolCall} */
export const toolCall = (id, name, args) => ({ id, type: "function", function: { name, arguments: args } });

const COMPLETION = { id: "chatcmpl-1", created: 0, model: "scripted" };

/**
 * @param {Partial<OpenAI.ChatCompletionMessage>} message
 * @param {OpenAI.ChatCompletion.Choice["finish_reason"]} finish
 * @param {OpenAI.CompletionUsage} [usage]
 * @returns {OpenAI.ChatCompletion}
 */
export const completion = ({ content = null, refusal = null, tool_calls }, finish, usage) => ({
  ...COMPLETION,
  object: "chat.completion",
  choices: [
    { index: 0, logprobs: null, finish_reason: finish, message: { role: "assistant", content, refusal, tool_calls } },
  ],
  usage,
});

/**
 * @param {OpenAI.ChatCompletionChunk.Choice.Delta} delta
 * @param {OpenAI.ChatCompletionChunk.Choice["finish_reason"]} finish
 * @returns {OpenAI.ChatCompletionChunk}
 */
export const chunk = (delta, finish = null) => ({
  ...COMPLETION,
  object: "chat.completion.chunk",
  choices: [{ index: 0, delta, finish_reason: finish }],
});

/** @type {(usage?: OpenAI.CompletionUsage) => OpenAI.ChatCompletionChunk} */
export const lastChunk = (usage) => ({ ...COMPLETION, object: "chat.completion.chunk", choices: [], usage });

const EVENT = { event_id: "e1" };
const ITEM = { ...EVENT, response_id: "r1", item_id: "i1", output_index: 0 };

/** @satisfies {Record<string, (...parts: never[]) => Event>} */
export const realtime = {
  sessionUpdated: () => ({ ...EVENT, type: "session.updated", session: { type: "realtime" } }),
  responseCreated: () => ({ ...EVENT, type: "response.created", response: { id: "r1", status: "in_progress" } }),
  speechStarted: () => ({ ...EVENT, type: "input_audio_buffer.speech_started", item_id: "i2", audio_start_ms: 0 }),
  /** @param {string} delta */
  audio: (delta) => ({ ...ITEM, type: "response.output_audio.delta", content_index: 0, delta }),
  /** @param {string} transcript */
  transcript: (transcript) => ({
    ...ITEM,
    type: "response.output_audio_transcript.done",
    content_index: 0,
    transcript,
  }),
  /** @type {(id: string, name: string, args: string) => Event} */
  toolCall: (id, name, args) => ({
    ...ITEM,
    type: "response.function_call_arguments.done",
    call_id: id,
    name,
    arguments: args,
  }),
  /** @type {(status?: RealtimeResponse["status"], code?: string) => Event} */
  done: (status = "completed", code = undefined) => ({
    ...EVENT,
    type: "response.done",
    response: { id: "r1", status, status_details: code ? { type: "failed", error: { code } } : undefined },
  }),
  /** @type {(message: string, code?: string) => Event} */
  error: (message, code) => ({ ...EVENT, type: "error", error: { type: "invalid_request_error", message, code } }),
};
