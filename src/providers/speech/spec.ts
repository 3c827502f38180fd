import { InputError } from "../../input/errors.js";
import { ENGLISH, isEnglish, languageName } from "../../input/language.js";
import { DEFAULTS } from "../defaults.js";
import { isOpenAi, OPENAI_URL } from "../openai-server.js";
import { type Model, recogniserModel, speaksEnglish, voiceModel } from "./local/models.js";

export type SpeechKind = "tts" | "stt";

export interface HostedSpec {
  provider: keyof typeof HOSTED;
  model: string;
  voice: string;
  /** Whether each was the user's choice, rather than a default. */
  namesModel: boolean;
  namesVoice: boolean;
  language: string;
  apiKey: string;
  /** With no closing slash. */
  baseUrl: string;
}

export type Spec = { provider: "local"; model: Model } | HostedSpec;

const HOSTED = {
  openai: { prefix: "OPENAI", url: OPENAI_URL },
  elevenlabs: { prefix: "ELEVENLABS", url: "https://api.elevenlabs.io" },
};

/** Throws an `InputError` for a spec that cannot work. Loads nothing. */
export function parseSpec(kind: SpeechKind, spec: string, language = ENGLISH): Spec {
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

  const { prefix, url } = HOSTED[provider];
  const apiKey = process.env[`${prefix}_API_KEY`]?.trim();
  if (!apiKey) throw new InputError(`${kind} "${spec}" needs a key: set ${prefix}_API_KEY`);
  const baseUrl = (process.env[`${prefix}_BASE_URL`] || url).replace(/\/+$/, "");
  if (!(/^https?:/i.test(baseUrl) && URL.canParse(baseUrl))) {
    throw new InputError(`${prefix}_BASE_URL must be an http: or https: URL`);
  }
  const [model, voice] = parts;
  const models = provider === "openai" && !isOpenAi(baseUrl) ? DEFAULTS.compatible : DEFAULTS[provider];
  return {
    provider,
    model: model || models[kind].name,
    voice: voice || DEFAULTS[provider].voice.name,
    namesModel: Boolean(model),
    namesVoice: Boolean(voice),
    language,
    apiKey,
    baseUrl,
  };
}

export const speaksOverRealtime = ({ provider, model }: HostedSpec): boolean =>
  provider === "openai" && /gpt-.*realtime/.test(model);

/** Throws an `InputError` if the voice cannot speak at this speed. Any other would be a different test. */
export function checkSpeed(voice: string, speed: number): void {
  const spec = parseSpec("tts", voice);
  if (spec.provider === "local") return;
  const [min, max] = spec.provider === "elevenlabs" ? [0.7, 1.2] : [0.25, speaksOverRealtime(spec) ? 1.5 : 4];
  if (speed < min || speed > max) {
    throw new InputError(`${voice} takes a speed from ${min} to ${max}, and not ${speed}; a local voice takes any`);
  }
}

/** Throws an `InputError` if the voice or the recogniser knows only English, and the call is in another language. */
export function checkSpeechLanguage({
  tts,
  stt,
  language = ENGLISH,
}: Partial<Record<SpeechKind | "language", string>>): void {
  if (isEnglish(language)) return;
  const onlyEnglish = `knows only English, and the call is in ${languageName(language)}`;
  const voice = tts === undefined ? undefined : parseSpec("tts", tts);
  const mistakes = [
    voice?.provider === "local" &&
      speaksEnglish(voice.model) &&
      `the voice ${tts} ${onlyEnglish}; give --tts openai, elevenlabs, or local:PATH to a Piper voice of that language`,
    stt !== undefined &&
      parseSpec("stt", stt).provider === "local" &&
      `the local recogniser ${onlyEnglish}; give --stt openai or elevenlabs, or --no-transcribe`,
  ].filter(Boolean);
  if (mistakes.length > 0) throw new InputError(mistakes.join("\n"));
}
