/** What the stand-in for Gemini Live sends and accepts, in the types of Google's SDK. */
/** @import { Behavior, FunctionCall, LiveClientMessage, LiveServerMessage, ThinkingLevel } from "@google/genai" */

/** @typedef {Omit<LiveServerMessage, "text" | "data">} Message The SDK works those two out. */

/** @satisfies {Record<string, (...parts: never[]) => Message>} */
export const live = {
  setupComplete: () => ({ setupComplete: {} }),
  /** @param {string} data */
  audio: (data) => ({
    serverContent: { modelTurn: { parts: [{ inlineData: { mimeType: "audio/pcm;rate=24000", data } }] } },
  }),
  turnComplete: () => ({ serverContent: { turnComplete: true } }),
  interrupted: () => ({ serverContent: { interrupted: true } }),
  /** @param {FunctionCall[]} functionCalls */
  toolCall: (functionCalls) => ({ toolCall: { functionCalls } }),
  /** @param {string[]} ids */
  cancellation: (ids) => ({ toolCallCancellation: { ids } }),
  /** @param {string} timeLeft */
  goAway: (timeLeft) => ({ goAway: { timeLeft } }),
};

/** @param {LiveClientMessage} message */
export const textIn = ({ realtimeInput }) => realtimeInput?.text;
/** @param {LiveClientMessage} message */
export const audioIn = ({ realtimeInput }) => realtimeInput?.audio?.data;
/** @param {LiveClientMessage} message */
export const toolResultsIn = ({ toolResponse }) => toolResponse?.functionResponses;

/** @param {LiveClientMessage} message */
export function setupIn({ setup = {} }) {
  const [tool] = setup.tools ?? [];
  return {
    model: setup.model,
    tools: tool && "functionDeclarations" in tool ? tool.functionDeclarations : [],
    thinkingLevel: setup.generationConfig?.thinkingConfig?.thinkingLevel,
  };
}

/**
 * What each generation of model needs, by Google's migration guide.
 * @type {[model: string, behavior?: `${Behavior}`, thinkingLevel?: `${ThinkingLevel}`][]}
 */
export const GENERATIONS = [
  ["gemini-2.5-flash-native-audio-preview-12-2025"],
  ["gemini-3.1-flash-live-preview"],
  ["gemini-3.8-live", "BLOCKING"],
  ["gemini-3.8-live-extended-thinking", "NON_BLOCKING", "LOW"],
];
