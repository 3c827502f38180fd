import type { HostedEngine } from "./hosted/engine.js";
import { openHosted } from "./hosted/open.js";
import { LocalEngine } from "./local/engine.js";
import { type Model, meaningModel, missingFiles } from "./local/models.js";
import type { DownloadProgress } from "./progress.js";
import { screenedRecogniser } from "./recogniser.js";
import { checkSpeechLanguage, type HostedSpec, parseSpec, type SpeechKind } from "./spec.js";
import { CachingSynthesiser } from "./synthesiser.js";
import type { Embedder, Recogniser, Synthesiser } from "./types.js";

export interface SpeechOptions {
  /** `local[:VOICE]`, `openai[:MODEL[:VOICE]]` or `elevenlabs[:MODEL[:VOICE]]`. */
  tts?: string;
  /** `local[:REPO_OR_FOLDER]`, `openai[:MODEL]` or `elevenlabs[:MODEL]`. */
  stt?: string;
  /** By default, English. */
  language?: string;
  /** Loads the embedder. */
  meaning?: boolean;
  onProgress?: (progress: DownloadProgress) => void;
}

export interface ModelOptions extends Omit<SpeechOptions, "tts"> {
  tts?: readonly string[];
}

export interface Speech {
  synthesiser?: Synthesiser;
  recogniser?: Recogniser;
  embedder?: Embedder;
  /** What the user should know of a hosted model or voice that is going, or has gone. */
  notices: string[];
  /** Rejects whatever is still under way. */
  close(): Promise<void>;
}

/** Downloads, loads and warms what is asked for, and nothing else. */
export async function openSpeech(options: SpeechOptions): Promise<Speech> {
  checkSpeechLanguage(options);
  await downloadModels({ ...options, tts: options.tts === undefined ? [] : [options.tts] });

  const engines: (LocalEngine | HostedEngine)[] = [];
  const local = () => engines.find((engine) => engine instanceof LocalEngine) ?? own(new LocalEngine());
  async function hosted(kind: SpeechKind, spec: HostedSpec): Promise<HostedEngine> {
    const { engine, notice } = await openHosted(kind, spec);
    if (notice) speech.notices.push(notice);
    return own(engine);
  }
  function own<Engine extends LocalEngine | HostedEngine>(engine: Engine): Engine {
    engines.push(engine);
    return engine;
  }
  const speech: Speech = {
    notices: [],
    async close() {
      await Promise.all(engines.map((engine) => engine.close()));
    },
  };

  try {
    if (options.stt !== undefined) {
      const spec = parseSpec("stt", options.stt, options.language);
      speech.recogniser = screenedRecogniser(
        spec.provider === "local" ? await local().recogniser(spec.model) : (await hosted("stt", spec)).recogniser(),
      );
    }
    if (options.tts !== undefined) {
      const spec = parseSpec("tts", options.tts, options.language);
      speech.synthesiser = new CachingSynthesiser(
        spec.provider === "local" ? await local().voice(spec.model) : (await hosted("tts", spec)).voice(),
      );
    }
    if (options.meaning) speech.embedder = await local().embedder(meaningModel());
    return speech;
  } catch (error) {
    await speech.close();
    throw error;
  }
}

/** Fetches the local models that the cache lacks, without loading them. */
export async function downloadModels(options: ModelOptions): Promise<void> {
  if (modelsAreCached(options)) return;
  const { download } = await import("./local/download.js");
  await download(localModels(options), options.onProgress);
}

export function modelsAreCached(options: ModelOptions): boolean {
  return localModels(options).every((model) => missingFiles(model).length === 0);
}

function localModels({ tts = [], stt, meaning }: ModelOptions): Model[] {
  const specs = [...tts.map((spec) => parseSpec("tts", spec)), ...(stt === undefined ? [] : [parseSpec("stt", stt)])];
  const models = specs.flatMap((spec) => (spec.provider === "local" ? [spec.model] : []));
  if (meaning) models.push(meaningModel());
  return [...new Map(models.map((model) => [model.name, model])).values()];
}
