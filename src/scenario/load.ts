/** Finds scenario files and their packs, and reads everything that they refer to. */
import { existsSync } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";
import type { z } from "zod";
import type { Pcm } from "../../media/index.js";
import { allOrMistakes, InputError, messageOf } from "../input/errors.js";
import { readText, readWav, silenceWarning, throwFileError } from "../input/read-file.js";
import { YamlFile } from "../input/yaml-file.js";
import { noiseKind } from "./conditions.js";
import { checkReferences } from "./references.js";
import { type Pack, pack as packSchema, type Scenario, scenario as scenarioSchema } from "./scenario.js";
import { actionsOf } from "./script.js";
import { warningsAbout } from "./warnings.js";

type Schema = z.ZodType<Scenario>;

export const PACK_FILE = "pack.yaml";

/** The pack that comes with dialbench. */
export const CARD_PACK = fileURLToPath(new URL("../../../scenarios/card-support", import.meta.url));

/** Makes an error that points into a field's text, wherever that text was read from. */
export type Blame = (message: string, line?: number) => InputError;

export interface LoadedPack {
  pack: Pack;
  file: YamlFile;
  blame: { schema: Blame; seed: Blame };
}

export interface LoadedScenario {
  scenario: Scenario;
  file: YamlFile;
  blameSeed: Blame;
  pack: LoadedPack | undefined;
  /** The audio of each WAV file, by the name that the scenario gives it. */
  clips: Map<string, Pcm>;
  /** What is allowed but was probably not meant, each with its file and line. */
  warnings: string[];
}

/** Throws one error that lists the mistakes of every file. */
export async function loadScenarios(
  paths: readonly string[],
  schema: Schema = scenarioSchema,
): Promise<LoadedScenario[]> {
  const found = (await allOrMistakes(paths.map(scenarioFiles))).flat();
  const files = [...new Map(found.map((path) => [resolve(path), path])).values()];
  const packs = new Map<string, Promise<LoadedPack>>();
  const packOf = (path: string) => {
    const folder = packFolder(dirname(path));
    if (folder === undefined) return undefined;
    if (!packs.has(folder)) packs.set(folder, loadPack(folder));
    return packs.get(folder);
  };
  const loaded = await allOrMistakes(files.map(async (path) => loadScenario(path, await packOf(path), schema)));

  const byId = new Map<string, YamlFile>();
  const packsByName = new Map<string, LoadedPack>();
  for (const { scenario, file, pack } of loaded) {
    const other = byId.get(scenario.id);
    if (other) throw file.error(["id"], `"${scenario.id}" is also the id of ${other.path}`);
    byId.set(scenario.id, file);
    if (!pack) continue;
    const namesake = packsByName.get(pack.pack.name) ?? pack;
    if (namesake !== pack) throw pack.file.error(["name"], `is also the name of ${namesake.file.path}`);
    packsByName.set(pack.pack.name, pack);
  }
  return loaded;
}

export async function loadPack(path: string): Promise<LoadedPack> {
  const file = await YamlFile.read(basename(path) === PACK_FILE ? path : join(path, PACK_FILE));
  const pack = file.parse(packSchema);
  const [policy, schema, seed] = await Promise.all([
    textOrFile(file, "policy", pack.policy),
    textOrFile(file, "schema", pack.schema),
    textOrFile(file, "seed", pack.seed),
  ]);
  return {
    pack: { ...pack, policy: policy.value, schema: schema.value, seed: seed.value },
    file,
    blame: { schema: schema.blame, seed: seed.blame },
  };
}

async function loadScenario(path: string, pack: LoadedPack | undefined, schema: Schema): Promise<LoadedScenario> {
  if (/^pack\.ya?ml$/i.test(basename(path))) throw new InputError(`${path}: a pack's file must be named ${PACK_FILE}`);
  const file = await YamlFile.read(path);
  const scenario = file.parse(schema);
  const mistakes = checkReferences(scenario, pack?.pack);
  if (mistakes.length > 0) {
    throw new InputError(mistakes.map(({ path, message }) => file.error(path, message).message).join("\n"));
  }
  const seed = await textOrFile(file, "seed", scenario.seed);
  const clips = new Map<string, Pcm>();
  const doubts = warningsAbout(scenario);
  const load = async (name: string, field: PropertyKey[]) => {
    if (clips.has(name)) return;
    const audio = await readWav(beside(file, name)).catch((error: unknown) => {
      throw file.error(field, messageOf(error));
    });
    clips.set(name, audio);
    const message = silenceWarning(name, audio);
    if (message) doubts.push({ path: field, message });
  };
  for (const { action, path: field } of actionsOf(scenario.caller)) {
    if ("play" in action) await load(action.play, ["caller", ...field, "play"]);
  }
  const noise = scenario.conditions?.noise;
  if (noise && !noiseKind(noise)) await load(noise, ["conditions", "noise"]);
  const warnings = doubts.map(({ path, message }) => file.error(path, message).message);
  return { scenario: { ...scenario, seed: seed.value }, file, blameSeed: seed.blame, pack, clips, warnings };
}

function beside(file: YamlFile, name: string): string {
  return isAbsolute(name) ? name : join(dirname(file.path), name);
}

/** A field that holds either its text or the name of a file with that text. */
export async function textOrFile<Value>(file: YamlFile, field: string, value: Value) {
  if (typeof value !== "string" || !/^.+\.(sql|md|txt)$/i.test(value)) {
    const isBlock = typeof value === "string" && value.includes("\n");
    const blame: Blame = (message, line) => file.error([field], message, isBlock ? line : 0);
    return { value, blame };
  }
  const path = beside(file, value);
  const content = await readText(path).catch((error: unknown) => {
    throw file.error([field], messageOf(error));
  });
  const blame: Blame = (message, line) => new InputError(`${path}${line ? `:${line}` : ""}: ${message}`);
  // Line ends differ between checkouts of one pack, and must not change its hash.
  return { value: content.replace(/\r\n?/g, "\n").trimEnd() || undefined, blame };
}

/** The nearest folder at or above this one that holds a pack. */
export function packFolder(folder: string): string | undefined {
  for (let at = resolve(folder); ; at = dirname(at)) {
    if (existsSync(join(at, PACK_FILE))) return isAbsolute(folder) ? at : relative(".", at) || ".";
    if (at === dirname(at)) return undefined;
  }
}

async function scenarioFiles(given: string): Promise<string[]> {
  const path = basename(given) === PACK_FILE && existsSync(given) ? dirname(given) : given;
  if (!(await stat(path).catch(throwFileError(path))).isDirectory()) return [path];
  const names = await readdir(path, { recursive: true }).catch(throwFileError(path));
  const files = names
    .filter((name) => /\.ya?ml$/i.test(name) && ![PACK_FILE, "dialbench.yaml"].includes(basename(name)))
    .filter((name) => !name.split(sep).some((part) => part.startsWith(".") || part === "node_modules"))
    .sort();
  if (files.length === 0) throw new InputError(`${path}: holds no scenario files (.yaml or .yml)`);
  return files.map((name) => join(path, name));
}
