/** Measures and edits whole utterances. Live speech edges are the media layer's job. */
import { concatSamples, durationMs, type Pcm } from "../../../media/index.js";

const FRAME_MS = 10;
/** Sound this far below the loudest frame counts as silence. */
const SILENCE_BELOW_PEAK_DB = 38;
/** Frames this close to the loudest are the body of a sound. */
const BODY_BELOW_PEAK_DB = 25;
const AUDIBLE_DBFS = -60;
const SPEECH_DBFS = -20;
const PEAK_DBFS = -2;

/** Shorter than any word. */
const CLICK_FRAMES = 8;
/** No speech holds one level, within this range, for this long. */
const STEADY_FRAMES = 50;
const STEADY_RANGE_DB = 5;
const RUMBLE_HZ = 200;
const PAUSE_FRAMES = 20;
const LONGEST_REST_FRAMES = 34;

const powerOf = (dbfs: number) => 32768 ** 2 * 10 ** (dbfs / 10);
const largest = (values: number[]) => values.reduce((a, b) => Math.max(a, b), 0);
const mean = (values: number[]) => values.reduce((a, b) => a + b, 0) / values.length;
const frameLength = (audio: Pcm) => Math.ceil((audio.sampleRateHz * FRAME_MS) / 1000);

/** Each frame's mean square, without the offset and rumble that are no part of speech. */
function framePowers(audio: Pcm): number[] {
  const { samples, sampleRateHz } = audio;
  const length = frameLength(audio);
  const follow = 1 - Math.exp((-2 * Math.PI * RUMBLE_HZ) / sampleRateHz);
  const powers: number[] = [];
  let rumble = samples[0] ?? 0;
  for (let start = 0; start < samples.length; start += length) {
    let sum = 0;
    for (let i = start; i < start + length && i < samples.length; i++) {
      const value = (samples[i] ?? 0) - rumble;
      rumble += follow * value;
      sum += value * value;
    }
    powers.push(sum / length);
  }
  return powers;
}

function thresholdOf(powers: number[], belowPeakDb: number): number {
  const peak = largest(powers);
  return peak < powerOf(AUDIBLE_DBFS) ? Infinity : peak / 10 ** (belowPeakDb / 10);
}

function bodyOf(powers: number[]): number[] {
  const threshold = thresholdOf(powers, BODY_BELOW_PEAK_DB);
  return powers.filter((power) => power >= threshold);
}

function movingMean(values: number[], width: number): number[] {
  return values.slice(width - 1).map((_, start) => mean(values.slice(start, start + width)));
}

export function trimSilence(audio: Pcm): Pcm {
  const powers = framePowers(audio);
  const threshold = thresholdOf(powers, SILENCE_BELOW_PEAK_DB);
  const isSound = (power: number) => power >= threshold;
  const start = Math.max(0, powers.findIndex(isSound)) * frameLength(audio);
  const end = (powers.findLastIndex(isSound) + 1) * frameLength(audio);
  return { ...audio, samples: audio.samples.slice(start, end) };
}

/** A voice now and then rests at a comma for so long that an agent takes its turn. The middle of such a rest is cut. */
export function shortenPauses(audio: Pcm): Pcm {
  const powers = framePowers(audio);
  const threshold = thresholdOf(powers, SILENCE_BELOW_PEAK_DB);
  if (threshold === Infinity) return audio;
  const reach = LONGEST_REST_FRAMES / 2;
  const length = frameLength(audio);
  const kept = powers.flatMap((_, frame) => {
    const nearSound = powers.slice(Math.max(0, frame - reach), frame + reach + 1).some((power) => power >= threshold);
    return nearSound ? [audio.samples.subarray(frame * length, (frame + 1) * length)] : [];
  });
  return { ...audio, samples: concatSamples(kept) };
}

/** Scales speech to the usual level of a phone line, or lower if its peaks would clip. */
export function atPhoneLevel(audio: Pcm): Pcm {
  const body = bodyOf(framePowers(audio));
  if (body.length === 0) return audio;
  const peak = audio.samples.reduce((most, sample) => Math.max(most, Math.abs(sample)), 0);
  const gain = Math.sqrt(Math.min(powerOf(SPEECH_DBFS) / mean(body), powerOf(PEAK_DBFS) / peak ** 2));
  return { ...audio, samples: audio.samples.map((sample) => Math.round(sample * gain)) };
}

/** False for silence, clicks and steady sounds such as hiss, hum or a tone, for all of which recognisers invent words. */
export function maybeSpeech(audio: Pcm): boolean {
  const powers = framePowers(audio);
  if (bodyOf(powers).length < CLICK_FRAMES) return false;
  const body = bodyOf(movingMean(powers, 4)).sort((a, b) => a - b);
  if (body.length < STEADY_FRAMES) return true;
  const quiet = body[Math.floor(body.length / 4)] ?? 0;
  return largest(body) > quiet * 10 ** (STEADY_RANGE_DB / 10) || changesTimbre(audio, powers);
}

/** A compressed voice may hold its level, but its vowels and consonants still differ in how bright they are. */
function changesTimbre(audio: Pcm, powers: number[]): boolean {
  const slopes = audio.samples.map((sample, at) => (sample - (audio.samples[at - 1] ?? sample)) / 2);
  const [levels, bright] = [movingMean(powers, 4), movingMean(framePowers({ ...audio, samples: slopes }), 4)];
  const threshold = thresholdOf(levels, BODY_BELOW_PEAK_DB);
  const brightness = levels.flatMap((level, frame) => (level >= threshold ? (bright[frame] ?? 0) / level : []));
  brightness.sort((a, b) => a - b);
  const at = (share: number) => brightness[Math.floor(brightness.length * share)] ?? 0;
  return at(0.9) > at(0.1) * 10 ** (STEADY_RANGE_DB / 10);
}

/** Cuts audio into pieces of at most `maxMs`, each time at the quietest moment that leaves no short piece. */
export function cutAtPauses(audio: Pcm, maxMs: number): Pcm[] {
  const pieces: Pcm[] = [];
  const length = frameLength(audio);
  const maxFrames = Math.floor((maxMs * audio.sampleRateHz) / 1000 / length);
  const minFrames = Math.floor(maxFrames / 4);
  let rest = audio;
  while (durationMs(rest) > maxMs) {
    const lastFrame = Math.min(maxFrames, Math.floor(rest.samples.length / length) - minFrames);
    const range = { ...rest, samples: rest.samples.subarray(minFrames * length, lastFrame * length) };
    const levels = movingMean(framePowers(range), PAUSE_FRAMES);
    const cut = (minFrames + levels.lastIndexOf(Math.min(...levels)) + PAUSE_FRAMES / 2) * length;
    pieces.push({ ...rest, samples: rest.samples.subarray(0, cut) });
    rest = { ...rest, samples: rest.samples.subarray(cut) };
  }
  return [...pieces, rest];
}
