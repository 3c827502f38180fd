/** Mono, signed 16-bit audio. */
export interface Pcm {
  samples: Int16Array;
  sampleRateHz: number;
}

export function durationMs({ samples, sampleRateHz }: Pcm): number {
  return (samples.length * 1000) / sampleRateHz;
}

export function concatSamples(parts: readonly Int16Array[]): Int16Array {
  const joined = new Int16Array(parts.reduce((length, part) => length + part.length, 0));
  let offset = 0;
  for (const part of parts) {
    joined.set(part, offset);
    offset += part.length;
  }
  return joined;
}

export function clamp16(value: number): number {
  return Math.max(-32768, Math.min(32767, value));
}
