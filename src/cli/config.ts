/** `dialbench.yaml` in the current folder: defaults for options that a project always gives. */
import { existsSync } from "node:fs";
import { z } from "zod";
import { InputError, messageOf } from "../errors.js";
import { text } from "../scenario/fields.js";
import { YamlFile } from "../scenario/yaml-file.js";
import { checkSpeechSpec } from "../speech/open.js";

const CONFIG_FILE = "dialbench.yaml";

const config = z.strictObject({ tts: text.optional(), stt: text.optional() });

export type SpeechChoice = z.infer<typeof config>;

/** An option outweighs the file, and the file the local models. */
export async function chooseSpeech(options: SpeechChoice): Promise<{ tts: string; stt: string }> {
  const file = existsSync(CONFIG_FILE) ? await YamlFile.read(CONFIG_FILE) : undefined;
  const fromFile = file?.parse(config);
  const choose = (kind: "tts" | "stt") => {
    const spec = options[kind] ?? fromFile?.[kind] ?? "local";
    try {
      checkSpeechSpec(kind, spec);
      return spec;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      throw options[kind] || !file
        ? new InputError(`--${kind} ${spec}: ${messageOf(error)}`)
        : file.error([kind], messageOf(error));
    }
  };
  return { tts: choose("tts"), stt: choose("stt") };
}
