import wavefile from "wavefile";
import type { Waveform } from "./views.js";

const STEP_MS = 20;

interface Wav {
  fmt: { numChannels: number; sampleRate: number; bitsPerSample: number };
  data: { samples: Uint8Array };
}

/** The outline of a call's recording. A page that was opened from disk may play the file, but not read it. */
export function waveformOf(file: Uint8Array): Waveform {
  const { fmt, data } = new wavefile.WaveFile(file) as unknown as Wav;
  if (fmt.numChannels !== 2 || fmt.bitsPerSample !== 16) throw new Error("it is not 16-bit stereo");
  const samples = new Int16Array(new Uint8Array(data.samples).buffer, 0, data.samples.length >> 1);
  const stride = 2 * Math.max(1, Math.round((fmt.sampleRate * STEP_MS) / 1000));
  const peaksOf = (channel: number) => {
    const peaks = Buffer.alloc(Math.ceil(samples.length / stride));
    for (let step = 0; step < peaks.length; step++) {
      const end = Math.min(samples.length, (step + 1) * stride);
      let peak = 0;
      for (let at = step * stride + channel; at < end; at += 2) peak = Math.max(peak, Math.abs(samples[at] ?? 0));
      // The square root keeps quiet speech visible beside loud speech.
      peaks[step] = Math.round(255 * Math.sqrt(peak / 32768));
    }
    return peaks.toString("base64");
  };
  return { stepMs: (500 * stride) / fmt.sampleRate, caller: peaksOf(0), agent: peaksOf(1) };
}
