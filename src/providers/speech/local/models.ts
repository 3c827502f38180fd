/** Which files make up each local model, and where they lie. */
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, isAbsolute, join, resolve } from "node:path";
import { InputError } from "../../../input/errors.js";
import { cacheFolder } from "../cache.js";
import { isWhole } from "./damage.js";

export interface Model {
  /** As a run records it. */
  name: string;
  folder: string;
  /** Relative to the folder and to the repository. */
  files: readonly [string, ...string[]];
  /** The Hugging Face repository that has the files; none for a user's own folder. */
  repo?: string;
}

export const TOKENIZER_FILES = ["tokenizer.json", "tokenizer_config.json"] as const;
export const MOONSHINE_FILES = [
  "onnx/encoder_model.onnx",
  "onnx/decoder_model_merged_quantized.onnx",
  "config.json",
  ...TOKENIZER_FILES,
] as const;

const VOICES_REPO = "rhasspy/piper-voices";
const REPO_PATH = /^(\w[\w.-]*\/\w[\w.-]*)((?:\/\w[\w.-]*)*)$/;

export function voiceModel(name = "john"): Model {
  if (isPath(name)) return ownVoice(resolve(name));
  const [, repo, path] = REPO_PATH.exec(name) ?? [];
  if (repo && path?.endsWith(".onnx")) return hubModel(name, repo, voiceFiles(path.slice(1)));

  const fullName = name.includes("-") ? name : `en_US-${name}-medium`;
  const [, locale, language, speaker, quality] = /^(([a-z]{2})_[A-Z]{2})-(\w+)-(\w+)$/.exec(fullName) ?? [];
  if (!locale) {
    throw new InputError(
      `"${name}" is no local voice: name a Piper voice (john, en_GB-cori-high, es_ES-davefx-medium), ` +
        "OWNER/REPO/FILE.onnx or a folder",
    );
  }
  return hubModel(fullName, VOICES_REPO, voiceFiles(`${language}/${locale}/${speaker}/${quality}/${fullName}.onnx`));
}

/** A voice that has yet to be downloaded is known by its file's name. */
export function speaksEnglish({ folder, files: [network] }: Model): boolean {
  const config = join(folder, `${network}.json`);
  const voice = isWhole(config) ? JSON.parse(readFileSync(config, "utf8")).espeak?.voice : basename(network);
  return /^en(?:$|[-_])/.test(voice);
}

export function recogniserModel(name = "onnx-community/moonshine-base-ONNX"): Model {
  if (isPath(name)) return ownModel(resolve(name), resolve(name), MOONSHINE_FILES);
  if (REPO_PATH.exec(name)?.[2] !== "") {
    throw new InputError(`"${name}" is no local recogniser: name a Moonshine model as OWNER/REPO or a folder`);
  }
  return hubModel(name, name, MOONSHINE_FILES);
}

export function meaningModel(): Model {
  const repo = "Xenova/all-MiniLM-L6-v2";
  return hubModel(repo, repo, ["onnx/model_quantized.onnx", ...TOKENIZER_FILES]);
}

/** Those that are absent or damaged. */
export function missingFiles({ folder, files }: Model): string[] {
  return files.filter((file) => !isWhole(join(folder, file)));
}

function isPath(name: string): boolean {
  return isAbsolute(name) || name.startsWith(".") || (/[/\\]/.test(name) && existsSync(name));
}

function voiceFiles(network: string): Model["files"] {
  return [network, `${network}.json`];
}

function hubModel(name: string, repo: string, files: Model["files"]): Model {
  return { name, repo, files, folder: join(cacheFolder(), "models", repo) };
}

function ownModel(name: string, folder: string, files: Model["files"]): Model {
  const model = { name, folder, files };
  const missing = missingFiles(model);
  if (missing.length > 0)
    throw new InputError(`the model folder ${folder} lacks ${missing.join(", ")}, or has a damaged copy`);
  return model;
}

function ownVoice(path: string): Model {
  if (!existsSync(path)) throw new InputError(`the voice ${path} does not exist`);
  if (!statSync(path).isDirectory()) return ownModel(path, dirname(path), voiceFiles(basename(path)));
  const [network, ...others] = readdirSync(path).filter((file) => file.endsWith(".onnx"));
  if (!network || others.length > 0) {
    throw new InputError(`the voice folder ${path} must hold exactly one .onnx file; or name the file itself`);
  }
  return ownModel(path, path, voiceFiles(network));
}
