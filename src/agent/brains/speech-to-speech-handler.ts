import type { CallHandler } from "../agent-phone.js";
import { type SpeechToSpeechOptions, speechToSpeechBrain } from "./speech-to-speech.js";
import { speechToSpeechCall } from "./speech-to-speech-call.js";

export function speechToSpeechHandler(options: SpeechToSpeechOptions, log: (message: string) => void): CallHandler {
  const brain = speechToSpeechBrain(options);
  return (call) =>
    speechToSpeechCall(brain, { ...call, log, answer: (listener) => call.answer(listener, { tap: true }) });
}
