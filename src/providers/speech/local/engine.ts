import { statSync } from "node:fs";
import { join } from "node:path";
import { concatSamples } from "../../../../media/index.js";
import { HarnessError, messageOf } from "../../../input/errors.js";
import type { Voice } from "../synthesiser.js";
import type { Embedder, Recogniser } from "../types.js";
import { type Model, speaksEnglish } from "./models.js";
import { InferenceProcess } from "./process.js";
import { Recognisers } from "./recognisers.js";
import { sentencesOf, spellOut } from "./sentences.js";

const SENTENCE_PAUSE_MS = 250;

/** The local models. They share one process, until recognition needs more. */
export class LocalEngine {
  readonly #process = new InferenceProcess();
  #recognisers: Recognisers | undefined;

  async voice(model: Model): Promise<Voice> {
    await this.#load("loadVoice", model);
    const { size, mtimeMs } = statSync(join(model.folder, model.files[0]));
    const inEnglish = speaksEnglish(model);
    return {
      id: `local:${model.name}`,
      source: model.repo ?? `${size} ${mtimeMs}`,
      speaksEnglish: inEnglish,
      speak: async (text, sampleRateHz, request) => {
        const pause = new Int16Array(Math.round((SENTENCE_PAUSE_MS * sampleRateHz) / 1000));
        const parts: Int16Array[] = [];
        for (const sentence of sentencesOf(inEnglish ? spellOut(text) : text)) {
          const audio = await this.#process.run("speak", request, (jobs) =>
            jobs.speak(sentence, sampleRateHz, request.speed),
          );
          parts.push(pause, audio.samples);
        }
        return { samples: concatSamples(parts.slice(1)), sampleRateHz };
      },
    };
  }

  async recogniser(model: Model): Promise<Recogniser> {
    await this.#load("loadRecogniser", model);
    const recognisers = new Recognisers(this.#process, model);
    this.#recognisers = recognisers;
    return { id: `local:${model.name}`, recognise: (audio, request = {}) => recognisers.recognise(audio, request) };
  }

  async embedder(model: Model): Promise<Embedder> {
    await this.#load("loadEmbedder", model);
    return {
      embed: async (texts) => {
        const vectors: Float32Array[] = [];
        for (const text of texts) vectors.push(await this.#process.run("understand", {}, (jobs) => jobs.embed(text)));
        return vectors;
      },
    };
  }

  async close(): Promise<void> {
    await Promise.all([this.#process.close(), this.#recognisers?.close()]);
  }

  async #load(job: "loadVoice" | "loadRecogniser" | "loadEmbedder", model: Model): Promise<void> {
    try {
      await this.#process.run("understand", {}, (jobs) => jobs[job](model));
    } catch (cause) {
      const advice = model.repo ? ` If its files are damaged, delete ${model.folder} to download them again.` : "";
      throw new HarnessError(`could not load ${model.name} (${messageOf(cause)}).${advice}`, { cause });
    }
  }
}
