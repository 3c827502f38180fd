/** The two channels of a WAV or MP3 file, at a phone line's rate. */
import { decodeWavChannels, type Pcm, resample } from "../../../media/index.js";
import { InputError, messageOf } from "../../input/errors.js";
import { MAX_CALL_HOURS, MAX_CALL_MS } from "./limits.js";
import { decodeMp3 } from "./mp3.js";

const [NARROWBAND_HZ, WIDEBAND_HZ, MAX_RATE_HZ] = [8000, 16_000, 192_000];
/** Two channels that are this alike carry one signal, whatever their levels. */
const SAME_SIGNAL = 0.9;
const WHY_TWO = "A latency needs each side on a channel of its own: turn on dual-channel recording";

export interface Channels {
  left: Pcm;
  right: Pcm;
  warnings: string[];
  isCutShort: boolean;
}

export async function channelsOf(bytes: Uint8Array, format: "wav" | "mp3"): Promise<Channels> {
  const decoded = format === "wav" ? wavOf(bytes) : await decodeMp3(bytes, checkLength);
  const atPhoneRate = (audio: Pcm) => resample(audio, audio.sampleRateHz < WIDEBAND_HZ ? NARROWBAND_HZ : WIDEBAND_HZ);
  const left = await atPhoneRate(decoded.channel(0));
  const right = await atPhoneRate(decoded.channel(1));
  if (likeness(left.samples, right.samples) > SAME_SIGNAL) {
    throw new InputError(
      `is mono, or has the same sound on both channels, so the agent cannot be told from the caller. ${WHY_TWO}`,
    );
  }
  const warnings =
    "isDamaged" in decoded && decoded.isDamaged
      ? ["damaged parts of the file were passed over, so a time across one is too short"]
      : [];
  return { left, right, warnings, isCutShort: "isCutShort" in decoded && decoded.isCutShort };
}

function wavOf(bytes: Uint8Array) {
  let wav: ReturnType<typeof decodeWavChannels>;
  try {
    wav = decodeWavChannels(bytes);
  } catch (error) {
    throw new InputError(messageOf(error));
  }
  if (wav.channels === 1) throw new InputError(`is mono, so the agent cannot be told from the caller. ${WHY_TWO}`);
  if (wav.channels > 2) throw new InputError(`has ${wav.channels} channels; save the caller's and the agent's as two`);
  if (wav.frames === 0) throw new InputError("holds no audio");
  checkLength(wav.frames, wav.sampleRateHz);
  return wav;
}

function checkLength(frames: number, sampleRateHz: number): void {
  if (sampleRateHz < NARROWBAND_HZ || sampleRateHz > MAX_RATE_HZ) {
    throw new InputError(`has ${sampleRateHz} samples a second, and must have ${NARROWBAND_HZ} to ${MAX_RATE_HZ}`);
  }
  if ((frames * 1000) / sampleRateHz > MAX_CALL_MS)
    throw new InputError(`is longer than the limit of ${MAX_CALL_HOURS} hours`);
}

/** The size of their correlation, from 0 to 1. An offset from zero that both share is no sound. */
function likeness(a: Int16Array, b: Int16Array): number {
  let [sumA, sumB, aa, bb, ab] = [0, 0, 0, 0, 0];
  for (let n = 0; n < a.length; n++) {
    const x = a[n] ?? 0;
    const y = b[n] ?? 0;
    sumA += x;
    sumB += y;
    aa += x * x;
    bb += y * y;
    ab += x * y;
  }
  const centred = (product: number, first: number, second: number) => product - (first * second) / a.length;
  return Math.abs(centred(ab, sumA, sumB)) / (Math.sqrt(centred(aa, sumA, sumA) * centred(bb, sumB, sumB)) || 1);
}
