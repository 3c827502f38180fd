import { setImmediate as nextTurn } from "node:timers/promises";
import type { SRC } from "@alexanderolsen/libsamplerate-js/dist/src.js";
import type { Pcm } from "./pcm.js";

/** Long audio is converted in blocks of about this many samples, with other work let in between. */
const BLOCK_SAMPLES = 16_384;
/** More than the filter reaches to either side, in samples at the lower rate. */
const CONTEXT_SAMPLES = 128;
/** libsamplerate's limit. */
const MAX_RATIO = 256;

/** Each converter has a WebAssembly heap of its own, so all work shares one. It keeps no state between blocks. */
let sharedConverter: Promise<SRC> | undefined;

async function createConverter(): Promise<SRC> {
  const { create, ConverterType } = (await import("@alexanderolsen/libsamplerate-js")).default;
  return create(1, 1, 1, { converterType: ConverterType.SRC_SINC_MEDIUM_QUALITY });
}

/** Band-limited conversion that keeps every sound at its time and the audio at its length. */
export async function resample(audio: Pcm, sampleRateHz: number): Promise<Pcm> {
  if (audio.sampleRateHz === sampleRateHz) return audio;
  const { from, to } = lowestTerms(audio.sampleRateHz, sampleRateHz);
  sharedConverter ??= createConverter();
  const converter = await sharedConverter;

  // In one period, `from` samples become `to`. Blocks of whole periods therefore join without a seam.
  const blockPeriods = Math.ceil(BLOCK_SAMPLES / Math.max(from, to));
  const contextPeriods = Math.ceil(CONTEXT_SAMPLES / Math.min(from, to));
  const samples = new Int16Array(Math.round((audio.samples.length * to) / from));
  for (let period = 0; period * to < samples.length; period += blockPeriods) {
    if (period > 0) await nextTurn();
    const input = floatsAt(audio.samples, (period - contextPeriods) * from, (blockPeriods + 2 * contextPeriods) * from);
    converter.inputSampleRate = from;
    converter.outputSampleRate = to;
    const output = converter.simple(input).subarray(contextPeriods * to);
    const block = samples.subarray(period * to, (period + blockPeriods) * to);
    for (let i = 0; i < block.length; i++) block[i] = Math.max(-32768, Math.min(32767, Math.round(output[i] ?? 0)));
  }
  return { samples, sampleRateHz };
}

function lowestTerms(fromHz: number, toHz: number): { from: number; to: number } {
  const whole = [fromHz, toHz].every((rateHz) => Number.isInteger(rateHz) && rateHz > 0);
  if (!whole || Math.max(fromHz / toHz, toHz / fromHz) > MAX_RATIO) {
    throw new RangeError(`cannot resample from ${fromHz} Hz to ${toHz} Hz`);
  }
  let [divisor, rest] = [fromHz, toHz];
  while (rest > 0) [divisor, rest] = [rest, divisor % rest];
  return { from: fromHz / divisor, to: toHz / divisor };
}

/** A window on the samples, silent where it lies outside them. */
function floatsAt(samples: Int16Array, start: number, length: number): Float32Array {
  const floats = new Float32Array(length);
  floats.set(samples.subarray(Math.max(0, start), start + length), Math.max(0, -start));
  return floats;
}
