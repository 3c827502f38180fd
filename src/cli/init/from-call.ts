/** `dialbench init --from`: reads a stored call, and writes the scenario that places it again. */
import { existsSync } from "node:fs";
import { readdir, readFile } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { decodeWavChannels, encodeWav } from "../../../media/index.js";
import { SCENARIO_FOLDER } from "../../draft/files.js";
import {
  idFor,
  type Regression,
  type RegressionOptions,
  regressionOf,
  type SourceCall,
} from "../../draft/regression/regression.js";
import { plainYamlOf } from "../../draft/yaml.js";
import { InputError } from "../../input/errors.js";
import { fileError } from "../../input/read-file.js";
import { callRecord } from "../../record/record.js";
import { loadPack, PACK_FILE, packFolder } from "../../scenario/load.js";
import { packOf, runFile } from "../../stats/run-file.js";
import { readJson } from "../../store/run-folder.js";
import { writeIfAbsent } from "./starter.js";

export interface Written extends Regression {
  path: string;
  /** The same file was there already. */
  wasThere: boolean;
  /** Where the call's pack was written, if it was. */
  packPath: string | undefined;
}

export async function writeRegression(
  from: string,
  dir: string,
  options: Omit<RegressionOptions, "id" | "pack">,
): Promise<Written> {
  const source = await readCall(from);
  const { folder, pack, isNew } = await homeOf(source, dir, options);
  const stem = idFor(source, options);
  for (let count = 1; ; count++) {
    const id = count > 1 ? `${stem}-${count}` : stem;
    const regression = await regressionOf(source, { ...options, id, pack });
    const path = join(folder, `${id}.yaml`);
    const isWhole = [...regression.clips.keys()].every((name) => existsSync(join(folder, name)));
    if (isWhole && (await readFile(path, "utf8").catch(() => "")) === regression.yaml) {
      return { ...regression, path, wasThere: true, packPath: undefined };
    }
    if (existsSync(path) || existsSync(join(folder, id))) continue;
    const wrotePack = isNew && (await writeIfAbsent(folder, PACK_FILE, plainYamlOf(pack)));
    for (const [name, { samples, sampleRateHz }] of regression.clips) {
      await writeIfAbsent(folder, name, encodeWav([samples], sampleRateHz));
    }
    if (await writeIfAbsent(folder, `${id}.yaml`, regression.yaml)) {
      return { ...regression, path, wasThere: false, packPath: wrotePack ? join(folder, PACK_FILE) : undefined };
    }
  }
}

/** A call's folder may have been copied out of its run, and then comes with no scenario. */
async function readCall(given: string): Promise<SourceCall> {
  const folder = basename(given) === "record.json" ? dirname(given) : given;
  const [recordPath, audioPath] = [join(folder, "record.json"), join(folder, "audio.wav")];
  if (!existsSync(recordPath)) {
    const [example] = await readdir(join(folder, "calls")).catch(() => []);
    const why = !existsSync(given) ? "does not exist" : example ? "is a whole run" : "holds no record.json";
    throw new InputError(
      `--from ${given}: ${why}; name one call's folder, such as ${example ? join(folder, "calls", example) : "DIR/calls/<id>"}`,
    );
  }
  const runPath = resolve(folder, "../../run.json");
  const readAudio = () =>
    readFile(audioPath)
      .then((bytes) => decodeWavChannels(bytes).channel(0))
      .catch((error: unknown) => Promise.reject(fileError(audioPath, error)));
  return {
    record: await readJson(recordPath, callRecord),
    run: existsSync(runPath) ? await readJson(runPath, runFile) : undefined,
    readAudio: existsSync(audioPath) ? readAudio : undefined,
  };
}

/** A scenario gets its tools from the pack around it, so it goes into the call's own, which is written if need be. */
async function homeOf({ record, run }: SourceCall, dir: string, { anonymise }: RegressionOptions) {
  const scenarios = join(dir, SCENARIO_FOLDER);
  const inPack = async (folder: string, around: string) => ({
    folder,
    pack: (await loadPack(around)).pack,
    isNew: false,
  });
  for (const folder of [dir, scenarios]) {
    const around = packFolder(folder);
    if (around !== undefined) return inPack(folder, around);
  }
  const own = run && packOf(record, run);
  if (!own) return { folder: scenarios, pack: undefined, isNew: false };
  const files = await readdir(scenarios, { recursive: true }).catch(() => []);
  for (const around of files
    .filter((file) => basename(file) === PACK_FILE)
    .map((file) => join(scenarios, dirname(file)))) {
    const home = await inPack(around, around);
    if (home.pack.name === own.name) return home;
  }
  // The pack's rows would give away the very details that are to be replaced.
  if (anonymise && own.seed) return { folder: scenarios, pack: undefined, isNew: false };
  let folder = join(scenarios, own.name);
  for (let count = 2; existsSync(folder); count++) folder = join(scenarios, `${own.name}-${count}`);
  return { folder, pack: own, isNew: true };
}
