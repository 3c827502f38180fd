/** A codec's encoder and decoder at a stream's own rate, frame by frame. */
import type { Codec, Decode, Encode } from "./codecs.js";
import { RateConverter } from "./rate-converter.js";

/** After this many silent frames a codec's state has come to rest, and one payload serves for all that follow. */
const FRAMES_TO_REST = 10;

const converterFor = (fromHz: number, toHz: number) =>
  fromHz === toHz ? undefined : new RateConverter(fromHz, toHz, "shared");

export class FrameEncoder {
  /** How much later a sound lies in the packets than in the frames that were given. */
  readonly delayMs: number;
  readonly #converter: RateConverter | undefined;
  readonly #encode: Encode;
  #silentFrames = 0;
  #silence: Uint8Array | undefined;

  constructor(
    readonly codec: Codec,
    sampleRateHz: number,
  ) {
    this.#converter = converterFor(sampleRateHz, codec.sampleRateHz);
    this.#encode = codec.createEncoder();
    this.delayMs = codec.delayMs + (this.#converter?.delayMs ?? 0);
  }

  encode(frame: Int16Array, spare?: Uint8Array): Uint8Array {
    this.#silentFrames = 0;
    this.#silence = undefined;
    return this.#encode(this.#converter?.convert(frame) ?? frame, spare);
  }

  encodeSilence(silentFrame: Int16Array, spare?: Uint8Array): Uint8Array {
    if (this.#silence) return this.#silence;
    const payload = this.#encode(this.#converter?.convert(silentFrame) ?? silentFrame, spare);
    if (++this.#silentFrames >= FRAMES_TO_REST && this.codec.repeatsSilence) this.#silence = keep(this.codec, payload);
    return this.#silence ?? payload;
  }
}

const silences = new Map<Codec, Uint8Array>();

/** Streams whose silence is the same share one copy, which then stays in the processor's cache. */
function keep(codec: Codec, payload: Uint8Array): Uint8Array {
  const known = silences.get(codec);
  const kept = known && Buffer.compare(known, payload) === 0 ? known : new Uint8Array(payload);
  silences.set(codec, kept);
  return kept;
}

export class FrameDecoder {
  /** How much later a sound lies in the frames returned than in the packets. */
  readonly delayMs: number;
  /** The next decoding on this thread may overwrite what it returns. */
  readonly decode: Decode;

  constructor(
    readonly codec: Codec,
    sampleRateHz: number,
  ) {
    const converter = converterFor(codec.sampleRateHz, sampleRateHz);
    const decode = codec.createDecoder();
    this.decode = converter ? (payload, spare) => converter.convert(decode(payload, spare)) : decode;
    this.delayMs = converter?.delayMs ?? 0;
  }
}
