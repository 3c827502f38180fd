import { type Pcm, resample } from "../../../../media/index.js";
import { atPhoneLevel, trimSilence } from "../sound.js";
import { type Model, speaksEnglish } from "./models.js";
import { integers, openNetwork, output, readJson, Tensor } from "./onnx.js";
import { openPhonemiser, type Phonemiser } from "./phonemes.js";

/** Noise, length and duration noise. With no noise a line is the same every time; slightly slow, it is clearer. */
const scalesAt = (speed: number) => [0, 1.15 / speed, 0];

interface Config {
  audio: { sample_rate: number };
  espeak: { voice: string };
  phoneme_id_map: Record<string, number[]>;
}

export async function loadPiper(
  model: Model,
): Promise<(sentence: string, sampleRateHz: number, speed?: number) => Promise<Pcm>> {
  const [networkFile] = model.files;
  const config = (await readJson(model, `${networkFile}.json`)) as Config;
  const network = await openNetwork(model, networkFile);
  const phonemise = await openPhonemiser(config.espeak.voice, speaksEnglish(model));

  return async (sentence, sampleRateHz, speed = 1) => {
    const ids = phonemeIds(await phonemesOf(sentence, phonemise), config.phoneme_id_map);
    const outputs = await network.run({
      input: integers(ids),
      input_lengths: integers([ids.length], [1]),
      scales: new Tensor("float32", scalesAt(speed)),
      ...(network.inputNames.includes("sid") && { sid: integers([0], [1]) }),
    });
    // The network's output lies within ±1. Half scale leaves the resampler room to overshoot.
    const samples = new Int16Array((output(outputs, "output").data as Float32Array).map((value) => value * 16384));
    return atPhoneLevel(trimSilence(await resample({ samples, sampleRateHz: config.audio.sample_rate }, sampleRateHz)));
  };
}

/** A phonemiser drops punctuation, from which the voice takes its pauses and intonation, so it is put back. */
async function phonemesOf(sentence: string, phonemise: Phonemiser): Promise<string> {
  const clauses: string[] = [];
  for (const [, words = "", mark] of sentence.matchAll(/(.+?)(?:([,;:.!?])["')\]]*(?:\s+|$)|$)/g)) {
    clauses.push((await phonemise(words)) + (mark ?? "."));
  }
  return clauses.join(" ");
}

/** Piper's framing: a start mark, a pad after every symbol, an end mark. */
function phonemeIds(phonemes: string, idsOf: Config["phoneme_id_map"]): number[] {
  const known = [...`^${phonemes.normalize("NFD")}`].filter((symbol) => symbol in idsOf);
  return [...known.flatMap((symbol) => [symbol, "_"]), "$"].flatMap((symbol) => idsOf[symbol] ?? []);
}
