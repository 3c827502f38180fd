/** Google's Gemini Live API. */
import type { Behavior, ThinkingLevel } from "@google/genai";
import { z } from "zod";
import { InputError } from "../../input/errors.js";
import { DEFAULTS } from "../../providers/defaults.js";
import type { Dialect, RealtimeListener, Setup, SpeechToSpeechBrain, Vendor } from "./speech-to-speech-vendor.js";

const INPUT_RATE_HZ = 16_000;
const PATH = "/ws/google.ai.generativelanguage.v1beta.GenerativeService.BidiGenerateContent";
const LOOKUP_TIMEOUT_MS = 5000;

const notFound = z.object({ error: z.object({ status: z.literal("NOT_FOUND") }) });
const part = z.object({ inlineData: z.object({ data: z.string() }).partial() }).partial();
const functionCall = z.object({ id: z.string(), name: z.string(), args: z.unknown().default({}) });
const serverMessage = z
  .object({
    setupComplete: z.object({}),
    serverContent: z
      .object({
        modelTurn: z.object({ parts: z.array(part).default([]) }),
        interrupted: z.boolean(),
        generationComplete: z.boolean(),
        turnComplete: z.boolean(),
      })
      .partial(),
    toolCall: z.object({ functionCalls: z.array(functionCall).default([]) }),
    toolCallCancellation: z.object({ ids: z.array(z.string()).default([]) }),
    goAway: z.object({ timeLeft: z.string().default("a moment") }),
  })
  .partial();

export const geminiLive: Vendor = {
  name: "Gemini Live",
  defaultModel: DEFAULTS.gemini.realtime.name,
  defaultUrl: "https://generativelanguage.googleapis.com",
  urlVariable: "GOOGLE_GEMINI_BASE_URL",
  keyVariables: ["GEMINI_API_KEY", "GOOGLE_API_KEY"],
  inputRateHz: INPUT_RATE_HZ,
  address: (_, key) => ({ path: PATH, query: { key }, headers: {} }),
  check,
  dialect,
};

/** Google announces no dates through its API, but it stops listing a model that it has retired. */
async function check({ url, key, setup: { model } }: SpeechToSpeechBrain): Promise<undefined> {
  const base = url.origin.replace(/^ws/, "http") + url.pathname.replace(PATH, "");
  const answer = await fetch(`${base}/v1beta/${resourceOf(model)}`, {
    headers: { "x-goog-api-key": key },
    signal: AbortSignal.timeout(LOOKUP_TIMEOUT_MS),
  })
    .then((response) => response.json())
    .catch(() => undefined);
  if (!notFound.safeParse(answer).success) return;
  throw new InputError(`Google has no model ${model}: use gemini-live:${DEFAULTS.gemini.realtime.name}`);
}

const resourceOf = (model: string) => (model.includes("/") ? model : `models/${model}`);

/**
 * Up to 3.1, a model waits for its tools and has no setting for that. Later ones talk on unless they are told to wait.
 * One that thinks as it talks can only talk on, and refuses a setup with no level; the others refuse any level.
 */
function settingsFor(model: string): { behavior?: `${Behavior}`; thinkingLevel?: `${ThinkingLevel}` } {
  if (/gemini-(?:live-)?(?:2\.|3\.[01]\b)/.test(model)) return {};
  return model.includes("thinking") ? { behavior: "NON_BLOCKING", thinkingLevel: "LOW" } : { behavior: "BLOCKING" };
}

function dialect({ model, instructions, tools }: Setup, listener: RealtimeListener): Dialect {
  const withdrawn = new Set<string>();
  const { behavior, thinkingLevel } = settingsFor(model);
  const functionDeclarations = tools.map((tool) => ({ ...declaration(tool), behavior }));

  async function runTools(calls: z.infer<typeof functionCall>[]): Promise<void> {
    const responses = await Promise.all(
      calls.map(async ({ id, name, args }) => {
        const result = await listener.runTool({ id, name, arguments: JSON.stringify(args) }, () => withdrawn.has(id));
        // A response must be an object, and a tool may give a list of rows.
        return { id, name, response: z.looseObject({}).safeParse(result).data ?? { output: result } };
      }),
    );
    const functionResponses = responses.filter(({ id }) => !withdrawn.has(id));
    if (functionResponses.length > 0) listener.send({ toolResponse: { functionResponses } });
  }

  return {
    start: () =>
      listener.send({
        setup: {
          model: resourceOf(model),
          generationConfig: { responseModalities: ["AUDIO"], thinkingConfig: thinkingLevel && { thinkingLevel } },
          systemInstruction: { parts: [{ text: instructions }] },
          tools: tools.length > 0 ? [{ functionDeclarations }] : [],
        },
      }),
    // The model never speaks unprompted.
    greet: () => listener.send({ realtimeInput: { text: "[The call is connected. Greet the caller.]" } }),
    hear: (data) => listener.send({ realtimeInput: { audio: { data, mimeType: `audio/pcm;rate=${INPUT_RATE_HZ}` } } }),
    receive(message) {
      const { setupComplete, serverContent, toolCall, toolCallCancellation, goAway } = serverMessage.parse(message);
      if (setupComplete) listener.ready();
      for (const { inlineData } of serverContent?.modelTurn?.parts ?? []) {
        if (inlineData?.data) listener.speak(inlineData.data);
      }
      if (serverContent?.interrupted) listener.interrupt();
      if (serverContent?.generationComplete || serverContent?.turnComplete || toolCall) listener.finishSpeaking();
      if (toolCall) void runTools(toolCall.functionCalls);
      for (const id of toolCallCancellation?.ids ?? []) withdrawn.add(id);
      if (goAway) listener.warn(`the session ends in ${goAway.timeLeft}`);
    },
  };
}

/** Gemini's own schema names types in capitals, has no `additionalProperties`, and refuses an empty object. */
function declaration({ name, description, parameters }: Setup["tools"][number]) {
  const properties = Object.entries(parameters.properties as Record<string, { type: string }>).map(
    ([key, property]) => [key, { ...property, type: property.type.toUpperCase() }],
  );
  if (properties.length === 0) return { name, description };
  const { required } = parameters;
  return { name, description, parameters: { type: "OBJECT", properties: Object.fromEntries(properties), required } };
}
