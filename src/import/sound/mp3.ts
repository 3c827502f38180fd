/** MP3, through mpg123 as WebAssembly. */
import { clamp16, concatSamples, type Pcm } from "../../../media/index.js";
import { InputError } from "../../input/errors.js";

const CHUNK_BYTES = 2 ** 16;

/** Always two channels, which for a mono file are the same. `check` may throw to stop a file that is too long. */
export async function decodeMp3(bytes: Uint8Array, check: (frames: number, sampleRateHz: number) => void) {
  const { MPEGDecoder } = await import("mpg123-decoder");
  const decoder = new MPEGDecoder();
  await decoder.ready;
  const channels: Int16Array[][] = [[], []];
  let [frames, sampleRateHz, faults] = [0, 0, 0];
  try {
    for (let at = 0; at < bytes.length; at += CHUNK_BYTES) {
      const { channelData, samplesDecoded, sampleRate, errors } = decoder.decode(bytes.subarray(at, at + CHUNK_BYTES));
      faults += errors.length;
      if (samplesDecoded === 0) continue;
      if (frames > 0 && sampleRate !== sampleRateHz) throw new InputError("changes its sample rate on the way");
      [frames, sampleRateHz] = [frames + samplesDecoded, sampleRate];
      check(frames, sampleRateHz);
      for (const [index, floats] of channelData.entries()) channels[index]?.push(samplesOf(floats));
    }
  } finally {
    decoder.free();
  }
  if (frames === 0) throw new InputError("is not an MP3 file: no audio could be decoded from it");
  const channel = (index: number): Pcm => ({ samples: concatSamples(channels[index]?.splice(0) ?? []), sampleRateHz });
  return { channel, isDamaged: faults > 0 };
}

function samplesOf(floats: Float32Array): Int16Array {
  const samples = new Int16Array(floats.length);
  for (let n = 0; n < samples.length; n++) samples[n] = clamp16(Math.round((floats[n] ?? 0) * 32768));
  return samples;
}
