import type { Attendant } from "../agent-phone.js";
import { type SpeechToSpeechOptions, speechToSpeechBrain } from "./speech-to-speech.js";
import { speechToSpeechCall } from "./speech-to-speech-call.js";

export function speechToSpeechAttendant(options: SpeechToSpeechOptions, log: (message: string) => void): Attendant {
  const brain = speechToSpeechBrain(options);
  return (call) =>
    speechToSpeechCall(brain, { ...call, log, answer: (listener) => call.answer(listener, { tap: true }) });
}
