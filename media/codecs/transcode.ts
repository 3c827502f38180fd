/** A codec's encoder and decoder at a stream's own rate, frame by frame. */
import type { Codec, Decode, Encode } from "./codecs.js";
import { clamp16 } from "./pcm.js";

/** Taps to each side of the filter's centre, at 16 kHz. */
const REACH = 32;
const FILTER_DELAY_MS = REACH / 16;
/** A windowed sinc that is flat to 3.4 kHz and stops what would fold back under that. */
const TAPS = Float64Array.from({ length: 2 * REACH + 1 }, (_, tap) => {
  const x = Math.PI * (tap - REACH);
  const window = 0.42 + 0.5 * Math.cos(x / (REACH + 1)) + 0.08 * Math.cos((2 * x) / (REACH + 1));
  return x === 0 ? 0.5 : (Math.sin(x / 2) / x) * window;
});
/** After this many silent frames a codec's state has come to rest, and one payload serves for all that follow. */
const FRAMES_TO_REST = 10;

/** Converts between 8 and 16 kHz with a fixed delay, which the general resampler cannot promise for a live stream. */
function rateConverter(fromHz: number, toHz: number): (samples: Int16Array) => Int16Array {
  if (fromHz === toHz) return (samples) => samples;
  const [spread, stride] = toHz > fromHz ? [2, 1] : [1, 2];
  let history = new Int16Array(2 * REACH);
  return (samples) => {
    const wide = new Int16Array(history.length + samples.length * spread);
    wide.set(history);
    for (let n = 0; n < samples.length; n++) wide[history.length + n * spread] = samples[n] ?? 0;
    history = wide.subarray(-history.length);
    const output = new Int16Array(Math.floor((samples.length * spread) / stride));
    for (let n = 0, at = 0; n < output.length; n++, at += stride) {
      // Every second tap of a half-band filter is zero, but for the centre.
      let sum = (wide[at + REACH] ?? 0) / 2;
      for (let tap = 1; tap < TAPS.length; tap += 2) sum += (wide[at + tap] ?? 0) * (TAPS[tap] ?? 0);
      output[n] = clamp16(Math.round(sum * spread));
    }
    return output;
  };
}

const filterDelayMs = (codec: Codec, sampleRateHz: number) =>
  codec.sampleRateHz === sampleRateHz ? 0 : FILTER_DELAY_MS;

export class FrameEncoder {
  /** How much later a sound lies in the packets than in the frames that were given. */
  readonly delayMs: number;
  readonly #encode: Encode;
  #silentFrames = 0;
  #silence: Uint8Array = new Uint8Array(0);

  constructor(
    readonly codec: Codec,
    sampleRateHz: number,
  ) {
    const convert = rateConverter(sampleRateHz, codec.sampleRateHz);
    const encode = codec.createEncoder();
    this.#encode = (samples, spare) => encode(convert(samples), spare);
    this.delayMs = codec.delayMs + filterDelayMs(codec, sampleRateHz);
  }

  encode(frame: Int16Array, spare?: Uint8Array): Uint8Array {
    this.#silentFrames = 0;
    return this.#encode(frame, spare);
  }

  encodeSilence(silentFrame: Int16Array): Uint8Array {
    const atRest = this.#silentFrames++ >= FRAMES_TO_REST && this.codec.repeatsSilence;
    if (!atRest) this.#silence = this.#encode(silentFrame);
    return this.#silence;
  }
}

export class FrameDecoder {
  /** How much later a sound lies in the frames returned than in the packets. */
  readonly delayMs: number;
  readonly decode: Decode;

  constructor(
    readonly codec: Codec,
    sampleRateHz: number,
  ) {
    const convert = rateConverter(codec.sampleRateHz, sampleRateHz);
    const decode = codec.createDecoder();
    this.decode = (payload, spare) => convert(decode(payload, spare));
    this.delayMs = filterDelayMs(codec, sampleRateHz);
  }
}
