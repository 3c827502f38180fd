/** Test signals at 8 kHz, and the recordings that Debian's Asterisk packages install. */
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { concatSamples } from "#media/codecs/pcm";
import { decodeWav } from "#media/codecs/wav";
import { Hearing } from "#media/hearing/hearing";
import { Track } from "#media/hearing/track";

export const RATE = 8000;
export const PROMPTS = "/usr/share/asterisk/sounds/en";
export const HOLD_MUSIC = "/usr/share/asterisk/moh";
export const prompts = { "asterisk-core-sounds-en-wav": existsSync(join(PROMPTS, "hello-world.wav")) };
export const holdMusic = { "asterisk-moh-opsound-wav": existsSync(HOLD_MUSIC) };

export const readSamples = (path) => decodeWav(readFileSync(path)).samples;
export const wavsIn = (folder) =>
  readdirSync(folder)
    .filter((name) => name.endsWith(".wav"))
    .map((name) => join(folder, name));

const signal = (ms, sampleAt) =>
  Int16Array.from({ length: Math.round((ms * RATE) / 1000) }, (_, n) => sampleAt(n / RATE));

export const join16 = (...parts) => concatSamples(parts);
export const mix = (a, b) => a.map((sample, n) => sample + (b[n] ?? 0));
export const silence = (ms) => signal(ms, () => 0);
export const tone = (ms, ...frequencies) =>
  signal(ms, (t) => frequencies.reduce((sum, hz) => sum + 4000 * Math.cos(2 * Math.PI * hz * t), 0));

/** A buzz whose pitch glides and whose level pulses like syllables. Its first and last samples are loud. */
function buzz(ms, pitchHz, glideHz, syllableHz) {
  const samples = signal(ms, (t) => {
    const phase = 2 * Math.PI * (pitchHz * t + 3 * Math.sin(2 * Math.PI * glideHz * t));
    let sum = 0;
    for (let harmonic = 1; harmonic <= 12; harmonic++) sum += Math.cos(harmonic * phase) / Math.sqrt(harmonic);
    return 2000 * sum * (0.56 + 0.44 * Math.cos(2 * Math.PI * syllableHz * t)) ** 1.5;
  });
  samples[samples.length - 1] = 3000;
  return samples;
}

export const voice = (ms) => buzz(ms, 140, 1.7, 4);
/** A second speaker. The same sound from both ends of a call, close together, is an echo. */
export const otherVoice = (ms) => buzz(ms, 205, 2.3, 4);

export function noise(ms, rms, seed = 1) {
  let state = seed;
  const uniform = () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647 - 0.5;
  };
  return signal(ms, () => 2 * rms * (uniform() + uniform() + uniform()));
}

/** Plays samples to a `Hearing` in 20 ms frames, in virtual time. `arrivalOf` returning nothing withholds a frame. */
export function hear(samples, arrivalOf = (sentMs) => sentMs, onAudible = () => {}) {
  const sounds = [];
  const hearing = new Hearing(new Track(RATE, 0), { onAudible, onQuiet: (heard) => sounds.push(...heard) });
  let last;
  for (let from = 0; from < samples.length; from += 160) {
    const frame = samples.subarray(from, from + 160);
    const arrivalMs = arrivalOf(from / 8, frame);
    if (arrivalMs === undefined) {
      hearing.tick(from / 8);
      continue;
    }
    hearing.push({ samples: frame, advance: last === undefined ? undefined : from - last, arrivalMs });
    last = from;
  }
  hearing.close();
  return sounds;
}

/** Plays both directions of a call, which start together, to a `Hearing`. `isLost` withholds a heard frame. */
export function hearCall(
  { sent, heard },
  { isLost = () => false, onAudible = () => {}, rateHz = RATE, unrecorded } = {},
) {
  const sounds = [];
  const listener = { onAudible, onQuiet: (quiet) => sounds.push(...quiet) };
  const hearing = new Hearing(new Track(rateHz, 0, { unrecorded }), listener);
  const length = rateHz / 50;
  for (let from = 0, last; from < heard.length; from += length) {
    const [ours, samples] = [sent, heard].map((side) => side.subarray(from, from + length));
    const atMs = (1000 * from) / rateHz;
    if (ours.some((sample) => sample !== 0)) hearing.sent(ours, from);
    if (isLost(atMs, samples)) hearing.tick(atMs);
    else {
      hearing.push({ samples, advance: last === undefined ? undefined : from - last, arrivalMs: atMs });
      last = from;
    }
  }
  hearing.close();
  return sounds;
}

export const rmsOf = (samples) => Math.sqrt(samples.reduce((sum, sample) => sum + sample * sample, 0) / samples.length);

/** Key clicks, seven or so a second. */
export function typing(ms, seed = 1) {
  const samples = noise(ms, 5000, seed);
  let age = 0;
  return samples.map((sample, n) => {
    age = age > 700 + ((n * 7919) % 100_003) / 2 || age > 1500 ? 0 : age + 1;
    return sample * Math.exp(-age / 30);
  });
}

/** Speech at -20 dBFS, cut so that its first and last samples are loud ones in a loud syllable. */
export function sharpened(samples) {
  const gain = 3277 / rmsOf(samples.filter((sample) => Math.abs(sample) > 100));
  const loud = samples.map((sample) => Math.max(-30_000, Math.min(30_000, sample * gain)));
  const isEdge = (from) => (sample, n) =>
    Math.abs(sample) > 3277 && rmsOf(loud.subarray(n + from, n + from + 240)) > 3277;
  return loud.subarray(loud.findIndex(isEdge(0)), loud.findLastIndex(isEdge(-240)) + 1);
}
