/** Codecs that are not dialbench's: FFmpeg's, and libopus. Audio is at 8 kHz, in payloads of 20 ms. */
import { execFileSync } from "node:child_process";
import { createRequire } from "node:module";

export const RATE = 8000;
export const FRAME = 160;
const PCM = "-f s16le -ac 1 -ar 8000";

const bytesOf = (samples) => Buffer.from(samples.buffer, samples.byteOffset, samples.byteLength);
const samplesOf = (bytes) => new Int16Array(Uint8Array.from(bytes).buffer);
const slices = (bytes, length) =>
  Array.from({ length: Math.floor(bytes.length / length) }, (_, n) => bytes.subarray(n * length, (n + 1) * length));

function ffmpeg(from, to, input) {
  const words = ["-v", "error", ...from.split(" "), "-i", "-", ...to.split(" "), "-"];
  return execFileSync("ffmpeg", words, { input, maxBuffer: 2 ** 30 });
}

export const readRecording = (bytes) => samplesOf(bytes.subarray(bytes.indexOf("data") + 8));

const byFfmpeg = (format, output, rest) => ({
  ticks: 160,
  encode: (samples) => slices(ffmpeg(PCM, `-f ${format} ${output}`, bytesOf(samples)), 160),
  decode: (payloads) =>
    samplesOf(ffmpeg(format === "g722" ? "-f g722" : `-f ${format} ${output}`, PCM, Buffer.concat(payloads))),
  ...rest,
});

function libopus(rateHz) {
  const { OpusEncoder } = createRequire(import.meta.url)("@discordjs/opus");
  return new OpusEncoder(rateHz, 1);
}

/** `delayMs` is how much later a sound lies in the decoded payloads than in the audio given. */
export const CODINGS = {
  PCMU: byFfmpeg("mulaw", "-ar 8000", { rtpmap: "PCMU/8000", delayMs: 0 }),
  PCMA: byFfmpeg("alaw", "-ar 8000", { rtpmap: "PCMA/8000", delayMs: 0 }),
  G722: byFfmpeg("g722", "-ar 16000", { rtpmap: "G722/8000", delayMs: 22 / 16 }),
  opus: {
    rtpmap: "opus/48000/2",
    ticks: 960,
    delayMs: 6.5,
    encode(samples) {
      const encoder = libopus(48_000);
      encoder.setBitrate(32_000);
      return slices(ffmpeg(PCM, "-f s16le -ar 48000", bytesOf(samples)), 1920).map((frame) => encoder.encode(frame));
    },
    decode(payloads) {
      const decoder = libopus(RATE);
      return samplesOf(Buffer.concat(payloads.map((payload) => decoder.decode(payload))));
    },
  },
};
