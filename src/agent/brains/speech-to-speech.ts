/** A speech-to-speech model as an agent's brain. It knows a pack's policy and tools, and nothing of any scenario. */
import { InputError } from "../../input/errors.js";
import type { ToolDefinition } from "../../input/tool-definition.js";
import { toolSchema } from "../../providers/model/tool-schema.js";
import { geminiLive } from "./gemini-live.js";
import { openAiRealtime } from "./openai-realtime.js";
import type { SpeechToSpeechBrain } from "./speech-to-speech-vendor.js";

const VENDORS = { "openai-realtime": openAiRealtime, "gemini-live": geminiLive };

export type SpeechToSpeechKind = keyof typeof VENDORS;

const ON_THE_PHONE = "You are answering a phone call, in English. Greet the caller first, and keep each turn short.";

export interface SpeechToSpeechOptions {
  kind: SpeechToSpeechKind;
  model?: string | undefined;
  policy: string | undefined;
  tools: readonly ToolDefinition[];
}

/** Connects to nothing yet. Throws `InputError` if the key is missing or the base URL cannot be used. */
export function speechToSpeechBrain(options: SpeechToSpeechOptions, env = process.env): SpeechToSpeechBrain {
  const { kind, policy, tools } = options;
  const vendor = VENDORS[kind];
  const key = vendor.keyVariables.map((name) => env[name]?.trim()).find(Boolean);
  if (!key) throw new InputError(`${kind} needs a key: set ${vendor.keyVariables.join(" or ")}`);
  const base = env[vendor.urlVariable]?.trim() || vendor.defaultUrl;
  if (!/^(http|ws)s?:/.test(base) || !URL.canParse(base)) {
    throw new InputError(`${vendor.urlVariable} must be an http: or https: URL`);
  }

  const model = options.model ?? vendor.defaultModel;
  const { path, query, headers } = vendor.address(model, key);
  const url = new URL(base.replace(/^http/, "ws"));
  url.pathname = url.pathname.replace(/\/+$/, "") + path;
  url.hash = "";
  for (const [name, value] of Object.entries(query)) url.searchParams.set(name, value);
  const instructions = policy ? `${policy}\n\n${ON_THE_PHONE}` : ON_THE_PHONE;
  return { vendor, url, headers, key, setup: { model, instructions, tools: tools.map(toolSchema) } };
}
