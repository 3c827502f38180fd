/** Loops of background noise, generated or the user's own, at a stated level under speech. */

import { clamp16 } from "../codecs/pcm.js";
import { resample } from "../codecs/resample.js";
import { biquad } from "./filters.js";
import type { Impairments } from "./impairments.js";
import { seededRandom } from "./random.js";

export const NOISE_KINDS = ["white", "office", "babble", "street"] as const;
export type NoiseKind = (typeof NOISE_KINDS)[number];

/** -20 dBFS. */
const SPEECH_RMS = 3277;
const LOOP_S = 10;

type Source = (rateHz: number, random: () => number) => () => number;

/** A murmur: syllables of a buzz through two formants, each with its own pitch, vowel and loudness. */
const talker: Source = (rateHz, random) => {
  const voiceHz = 95 + 130 * random();
  let formants: ((input: number) => number)[] = [];
  let [age, length, loudness, pitchHz, phase] = [0, 0, 0, 0, 0];
  return () => {
    if (++age >= length) {
      [age, length] = [0, (0.12 + 0.18 * random()) * rateHz];
      loudness = random() < 0.2 ? 0 : 0.5 + random() / 2;
      pitchHz = voiceHz * (0.85 + 0.3 * random());
      formants = [biquad("band", 300 + 500 * random(), rateHz, 4), biquad("band", 900 + 1400 * random(), rateHz, 6)];
    }
    const through = age / length;
    phase = (phase + (pitchHz * (1.1 - 0.2 * through)) / rateHz) % 1;
    const buzz = (phase - 0.5) * loudness * 4 * through * (1 - through);
    return (formants[0]?.(buzz) ?? 0) + (formants[1]?.(buzz) ?? 0);
  };
};

function crowd(size: number, rateHz: number, random: () => number): () => number {
  const talkers = Array.from({ length: size }, () => talker(rateHz, random));
  return () => talkers.reduce((sum, next) => sum + next(), 0);
}

const SOURCES: Record<NoiseKind, Source> = {
  white: (_, random) => () => random() + random() + random() - 1.5,
  babble: (rateHz, random) => crowd(8, rateHz, random),
  // Ventilation, far-off talk and a keyboard.
  office(rateHz, random) {
    const air = biquad("low", 600, rateHz);
    const clack = biquad("band", 2200, rateHz, 2);
    const talk = crowd(3, rateHz, random);
    let key = 0;
    return () => {
      key = random() < 3 / rateHz ? 1 + random() : key * (1 - 200 / rateHz);
      return air(random() - 0.5) + talk() / 2 + clack(key * (random() - 0.5));
    };
  },
  // The rumble of traffic, and the hiss of tyres that swells as each car passes.
  street(rateHz, random) {
    const rumble = biquad("low", 250, rateHz);
    const tyres = biquad("band", 1000, rateHz);
    let n = 0;
    return () => {
      const turn = (2 * Math.PI * n++) / (LOOP_S * rateHz);
      const passing = 0.35 + 0.15 * Math.sin(2 * turn) + 0.1 * Math.sin(3 * turn);
      return rumble(random() - 0.5) + passing * tyres(random() - 0.5);
    };
  },
};

const loops = new Map<string, Float32Array>();

function generated(kind: NoiseKind, rateHz: number): Float32Array {
  const name = `${kind} at ${rateHz}`;
  const loop = loops.get(name) ?? new Float32Array(LOOP_S * rateHz).map(SOURCES[kind](rateHz, seededRandom(0, kind)));
  loops.set(name, loop);
  return loop;
}

/** The seed chooses where in the loop the call begins. */
export async function backgroundLoop(noise: NonNullable<Impairments["noise"]>, sampleRateHz: number, seed = 0) {
  const source =
    "kind" in noise
      ? generated(noise.kind, sampleRateHz)
      : (await resample({ samples: noise.samples, sampleRateHz: noise.sampleRateHz ?? sampleRateHz }, sampleRateHz))
          .samples;
  let squares = 0;
  for (const sample of source) squares += sample * sample;
  if (squares === 0) throw new RangeError("the background noise is silent");
  const gain = SPEECH_RMS / 10 ** (noise.snrDb / 20) / Math.sqrt(squares / source.length);
  const start = Math.floor(seededRandom(seed, "noise")() * source.length);
  return new Int16Array(source.length).map((_, n) =>
    clamp16(Math.round((source[(start + n) % source.length] ?? 0) * gain)),
  );
}
