/** How far the start of speech is heard from where it truly lies, under each kind of background. */
import g711 from "alawmulaw";
import { backgroundLoop, NOISE_KINDS } from "#media/impairment/background";
import { hear, join16, RATE, silence } from "../../test/support/audio.js";
import { percent } from "../support/figures.js";
import { ambience } from "../timing/programme.js";

export const overPcmu = (samples) => g711.mulaw.decode(g711.mulaw.encode(samples));

export const withBackground = (samples, loop, offset) =>
  samples.map((sample, n) => Math.max(-32_768, Math.min(32_767, sample + loop[(n + offset) % loop.length])));

export async function backgrounds() {
  const loops = { none: [0], ambience: ambience() };
  for (const kind of NOISE_KINDS) loops[kind] = await backgroundLoop({ kind, snrDb: 15 }, RATE);
  return loops;
}

/** In milliseconds, and positive when late. Speech that was not found is infinitely late. */
export function onsetError(clip, index, loop) {
  const lead = silence(3600 + ((index * 37) % 400));
  const line = overPcmu(withBackground(join16(lead, clip.samples, silence(900)), loop, index * 9973));
  const speech = hear(line).find(({ kind }) => kind === "speech");
  return (speech?.startMs ?? Infinity) - (1000 * (lead.length + clip.first)) / RATE;
}

export function describeErrors(errors) {
  const sorted = errors.map(Math.abs).sort((a, b) => a - b);
  const at = (share) => Math.round(sorted[Math.ceil(sorted.length * share) - 1]);
  const share = (holds) => percent(errors.filter(holds).length, errors.length);
  return {
    count: errors.length,
    p50: at(0.5),
    p90: at(0.9),
    p95: at(0.95),
    "over 40 ms early": share((error) => error < -40),
    "over 40 ms late": share((error) => error > 40 && error < Infinity),
    "not found": share((error) => error === Infinity),
  };
}
