/** What the callee says and when, made of recorded speech, with the true position of every edge. */
import { readFileSync } from "node:fs";
import { PROMPTS, rmsOf, sharpened, wavsIn } from "../../test/support/audio.js";
import { FRAME, RATE, readRecording } from "./coding.js";

export const END_OF_TURN_MS = 600;
export const TURNS = 2;
/** -45 dBFS. A natural edge is the first or last sample of the clean recording that is louder. */
const AUDIBLE = 184;
/** 15 dB under speech of -20 dBFS. */
const AMBIENCE_RMS = 583;
const HANGOVER_MS = 200;
/** A line with voices in its background takes this long to be learnt, so the caller may not speak sooner. */
const SETTLED_MS = 3600;

const samplesIn = (ms) => Math.round((ms * RATE) / 1000);
/** Evenly spread from 0 to 1, and the same on every run. */
const spread = (index) => (index * 0.618_033_988_75) % 1;

const recordings = () =>
  wavsIn(PROMPTS)
    .filter((path) => !/beep|tone|monkeys/.test(path))
    .map((path) => readRecording(readFileSync(path)));

/** Every prompt of up to 2.2 s, with the positions of its first and last sample of speech. */
export function utterances(natural) {
  return recordings()
    .filter((samples) => samples.length < samplesIn(2200))
    .map((recording) => {
      const samples = natural ? recording : sharpened(recording);
      const isAudible = (sample) => Math.abs(sample) > AUDIBLE;
      return { samples, first: samples.findIndex(isAudible), last: samples.findLastIndex(isAudible) };
    })
    .filter(({ first, last }) => last - first > samplesIn(300));
}

/** Twelve recordings played backwards at once, and as much low rumble, at 15 dB under the speech. */
export function ambience() {
  const talk = new Float64Array(samplesIn(15_000));
  for (const samples of recordings()
    .filter(({ length }) => length > samplesIn(8000))
    .slice(0, 12)) {
    for (let n = 0; n < talk.length; n++) talk[n] += samples[samples.length - 1 - ((n + 4000) % samples.length)];
  }
  let [seed, low] = [1, 0];
  const rumble = talk.map(() => {
    seed = (seed * 48_271) % 2_147_483_647;
    low = 0.8 * low + seed / 2_147_483_647 - 0.5;
    return low;
  });
  const [talkRms, rumbleRms] = [rmsOf(talk), rmsOf(rumble)];
  return talk.map((sample, n) => (sample / talkRms + rumble[n] / rumbleRms) * AMBIENCE_RMS * Math.SQRT1_2);
}

/**
 * One call: a greeting 200 to 1,200 ms after the answer, then a reply 400 to 1,200 ms after each of the caller's
 * turns is due to end. `sent` says of each frame whether it goes on the wire.
 */
export function programme(index, { clips, callerClip, background, suppress }) {
  const spans = [];
  let at = samplesIn(200 + 1000 * spread(index));
  for (let turn = 0; turn <= TURNS; turn++) {
    const number = index * (TURNS + 1) + turn;
    const clip = clips[Math.floor(spread(number) * clips.length)];
    spans.push({ clip, at, first: at + clip.first, last: at + clip.last });
    const callerStart = Math.max(at + clip.last + samplesIn(END_OF_TURN_MS), background ? samplesIn(SETTLED_MS) : 0);
    at = callerStart + callerClip.samples.length + samplesIn(400 + 800 * spread(number * 7));
  }
  const frames = Math.ceil((spans.at(-1).last + samplesIn(2000)) / FRAME);
  const speech = new Int16Array(frames * FRAME);
  for (const { clip, at } of spans) speech.set(clip.samples, at);
  const samples = background
    ? speech.map((sample, n) =>
        Math.max(-32_768, Math.min(32_767, sample + background[(n + index * 9973) % background.length])),
      )
    : speech;
  const isSpoken = (frame) =>
    spans.some(({ first, last }) => (frame + 1) * FRAME > first && frame * FRAME < last + samplesIn(HANGOVER_MS));
  const sent = Array.from({ length: frames }, (_, frame) => !suppress || isSpoken(frame));
  return { samples, sent, onsets: spans.map(({ first }) => first) };
}
