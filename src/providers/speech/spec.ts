import { InputError } from "../../input/errors.js";
import { type Model, recogniserModel, voiceModel } from "./local/models.js";

export type SpeechKind = "tts" | "stt";

export interface HostedSpec {
  provider: keyof typeof HOSTED;
  model: string;
  voice: string;
  apiKey: string;
  baseUrl: string | undefined;
}

export type Spec = { provider: "local"; model: Model } | HostedSpec;

const HOSTED = {
  openai: { prefix: "OPENAI", tts: "gpt-4o-mini-tts", stt: "gpt-4o-transcribe", voice: "alloy" },
  elevenlabs: { prefix: "ELEVENLABS", tts: "eleven_flash_v2_5", stt: "scribe_v2", voice: "JBFqnCBsd6RMkjVDRZzb" },
};

/** Throws an `InputError` for a spec that cannot work. Loads nothing. */
export function parseSpec(kind: SpeechKind, spec: string): Spec {
  const [provider, ...parts] = spec.split(":");
  if (provider === "local") {
    const name = parts.join(":") || undefined;
    return { provider, model: kind === "tts" ? voiceModel(name) : recogniserModel(name) };
  }
  const form = kind === "tts" ? "[:MODEL[:VOICE]]" : "[:MODEL]";
  if (provider !== "openai" && provider !== "elevenlabs") {
    throw new InputError(`unknown ${kind} provider "${spec}": use local[:NAME], openai${form} or elevenlabs${form}`);
  }
  if (parts.length > (kind === "tts" ? 2 : 1)) {
    throw new InputError(`${kind} "${spec}" has too many parts: use ${provider}${form}`);
  }

  const defaults = HOSTED[provider];
  const apiKey = process.env[`${defaults.prefix}_API_KEY`]?.trim();
  if (!apiKey) throw new InputError(`${kind} "${spec}" needs a key: set ${defaults.prefix}_API_KEY`);
  const baseUrl = process.env[`${defaults.prefix}_BASE_URL`] || undefined;
  if (baseUrl && !(/^https?:/i.test(baseUrl) && URL.canParse(baseUrl))) {
    throw new InputError(`${defaults.prefix}_BASE_URL must be an http: or https: URL`);
  }
  return { provider, model: parts[0] || defaults[kind], voice: parts[1] || defaults.voice, apiKey, baseUrl };
}
