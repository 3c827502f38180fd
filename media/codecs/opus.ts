import { createRequire } from "node:module";
import type { Codec } from "./codecs.js";

export const OPUS_PACKAGE = "@discordjs/opus";
export const OPUS_RATE_HZ = 16_000;
/** libopus's look-ahead. */
export const OPUS_DELAY_MS = 6.5;
const BITS_PER_SECOND = 32_000;

/** The package's own types are absent wherever the package is. */
type NativeCodec = new (
  rateHz: number,
  channels: number,
) => { encode(pcm: Buffer): Buffer; decode(packet: Buffer): Buffer; setBitrate(bitsPerSecond: number): void };

const bufferOf = (view: ArrayBufferView) => Buffer.from(view.buffer, view.byteOffset, view.byteLength);

function load(): Pick<Codec, "createEncoder" | "createDecoder"> | undefined {
  let Native: NativeCodec;
  try {
    Native = createRequire(import.meta.url)(OPUS_PACKAGE).OpusEncoder;
  } catch {
    return undefined;
  }
  return {
    createEncoder() {
      const native = new Native(OPUS_RATE_HZ, 1);
      native.setBitrate(BITS_PER_SECOND);
      return (samples) => native.encode(bufferOf(samples));
    },
    createDecoder() {
      const native = new Native(OPUS_RATE_HZ, 1);
      return (payload) => {
        const pcm = native.decode(bufferOf(payload));
        return new Int16Array(pcm.buffer, pcm.byteOffset, pcm.length / 2);
      };
    },
  };
}

/** Absent when the optional package is. */
export const opus = load();
