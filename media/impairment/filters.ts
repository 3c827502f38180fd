import { clamp16, type Pcm } from "../codecs/pcm.js";

const MUFFLE_HZ = 800;

/** A filter of two poles, one sample at a time. `q` is its sharpness; the default has no peak. */
export function biquad(kind: "low" | "band", hz: number, sampleRateHz: number, q = Math.SQRT1_2) {
  const angle = (2 * Math.PI * hz) / sampleRateHz;
  const cos = Math.cos(angle);
  const alpha = Math.sin(angle) / (2 * q);
  const [b0, b1, b2] = kind === "low" ? [(1 - cos) / 2, 1 - cos, (1 - cos) / 2] : [alpha, 0, -alpha];
  const memory = new Float64Array(2);
  return (input: number): number => {
    const output = (b0 * input + (memory[0] ?? 0)) / (1 + alpha);
    memory[0] = b1 * input + 2 * cos * output + (memory[1] ?? 0);
    memory[1] = b2 * input - (1 - alpha) * output;
    return output;
  };
}

/** As if spoken through cloth: vowels stay, and most of what tells consonants apart goes. */
export function muffled({ samples, sampleRateHz }: Pcm): Int16Array {
  const filter = biquad("low", MUFFLE_HZ, sampleRateHz);
  return samples.map((sample) => clamp16(Math.round(filter(sample))));
}
