/** Words under backgrounds, to train the onset network on. None of the backgrounds is one that it is measured under. */
import { featuresBefore } from "#media/hearing/onset/features";
import { findEdges, levelOf, quantile } from "#media/hearing/speech-edges";
import { Track } from "#media/hearing/track";
import { biquad } from "#media/impairment/filters";
import { RATE, sharpened } from "../../test/support/audio.js";
import { overPcmu } from "./onsets.js";
import { AUDIBLE, SPEECH_RMS } from "./speakers.js";

const LEAD = 1.6 * RATE;
const WORD = 0.6 * RATE;
const LOOP = 6 * RATE;

const between = (random, low, high) => low + (high - low) * random();
const pick = (random, list) => list[Math.floor(random() * list.length)];

/** Faster or slower, which makes another voice of it. */
function atSpeed(samples, speed, length) {
  const played = new Float32Array(Math.min(length, Math.floor((samples.length - 1) / speed)));
  for (let n = 0; n < played.length; n++) {
    const at = Math.floor(n * speed);
    played[n] = samples[at] + (samples[at + 1] - samples[at]) * (n * speed - at);
  }
  return played;
}

function hiss(random) {
  const pole = random() < 0.2 ? 0 : 1 - 10 ** between(random, -1.6, 0);
  const [swell, period] = [random() < 0.5 ? 0.7 * random() : 0, between(random, 0.1, 1.5) * RATE];
  let last = 0;
  return new Float32Array(LOOP).map((_, n) => {
    last = pole * last + random() - 0.5;
    return last * (1 + swell * Math.sin(n / period));
  });
}

function crowd(random, clips) {
  const sum = new Float32Array(LOOP);
  for (let talkers = Math.round(between(random, 4, 16)); talkers > 0; talkers--) {
    const speed = between(random, 0.7, 1.2);
    for (let at = -Math.floor(random() * RATE); at < LOOP; ) {
      for (const sample of atSpeed(pick(random, clips).samples, speed, LOOP))
        if (++at >= 0 && at < LOOP) sum[at] += sample;
    }
  }
  return sum.map(biquad("low", between(random, 800, 3900), RATE));
}

function knocks(random) {
  let level = 0;
  const ring = biquad("band", between(random, 500, 3200), RATE, 1.5);
  return new Float32Array(LOOP).map(() => {
    level = random() < 3 / RATE ? 1 + random() : level * 0.98;
    return ring(level * (random() - 0.5));
  });
}

/** A mix of hiss, voices and knocks, with an RMS of 1. */
function background(random, clips) {
  const hissShare = pick(random, [1, 0.001, random(), random()]);
  const parts = [
    [hiss(random), hissShare],
    [crowd(random, clips), 1 - hissShare],
    [knocks(random), random() < 0.25 ? random() / 20 : 0],
  ].map(([samples, share]) => ({ samples, gain: Math.sqrt(share) / levelOf(samples) }));
  return new Float32Array(LOOP).map((_, n) => parts.reduce((sum, { samples, gain }) => sum + gain * samples[n], 0));
}

/** `lateMs` is how far the plain edge lies after the true one. */
function example(random, clip, loop) {
  const isSharp = random() < 0.25;
  const gain = 10 ** (between(random, -4, 3) / 20);
  const word = atSpeed(isSharp ? sharpened(clip.samples) : clip.samples, between(random, 0.8, 1.15), WORD);
  const first = word.findIndex((sample) => Math.abs(gain * sample) > AUDIBLE);
  const noise = SPEECH_RMS / 10 ** (between(random, 12, random() < 0.7 ? 18 : 40) / 20);
  const from = Math.floor(random() * (LOOP - LEAD - WORD));
  const line = new Int16Array(LEAD + WORD);
  for (let n = 0; n < line.length; n++) {
    const sample = noise * loop[from + n] + (n >= LEAD && n - LEAD < word.length ? gain * word[n - LEAD] : 0);
    line[n] = Math.max(-32_000, Math.min(32_000, sample));
  }
  const track = new Track(RATE, 0, 0);
  track.write(0, overPcmu(line));
  const near = { samples: track.view(LEAD - 800, track.end), sampleRateHz: RATE };
  const edges = findEdges(near, track.levels(LEAD - 800, track.end), quantile(track.levels(0, RATE / 2), 0.5));
  if (!edges || first < 0) return [];
  const edge = LEAD - 800 + edges.start;
  const features = featuresBefore(track, edge, [{ start: 0, end: Math.round(between(random, 0.3, 1.2) * RATE) }]);
  return { features, isSharp, lateMs: (1000 * (edge - LEAD - first)) / RATE };
}

export function examplesFrom(clips, count, random) {
  const loops = Array.from({ length: 200 }, () => background(random, clips));
  return Array.from({ length: count }, () => example(random, pick(random, clips), pick(random, loops))).flat();
}
