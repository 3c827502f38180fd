import wavefile from "wavefile";
import type { Waveform } from "./views.js";

const STEP_MS = 20;
const FRAME_BYTES = 4;

interface Wav {
  fmt: { numChannels: number; sampleRate: number; bitsPerSample: number };
  data: { samples: Uint8Array };
}

/** The outline of a call's recording. A page that was opened from disk may play the file, but not read it. */
export function waveformOf(file: Uint8Array): Waveform {
  const { fmt, data } = new wavefile.WaveFile(file) as unknown as Wav;
  if (fmt.numChannels !== 2 || fmt.bitsPerSample !== 16) throw new Error("it is not 16-bit stereo");
  const frames = new DataView(data.samples.buffer, data.samples.byteOffset, data.samples.length);
  const framesPerStep = Math.max(1, Math.round((fmt.sampleRate * STEP_MS) / 1000));
  const [caller, agent] = peaksOf(frames, framesPerStep);
  return {
    stepMs: (1000 * framesPerStep) / fmt.sampleRate,
    caller: caller.toString("base64"),
    agent: agent.toString("base64"),
  };
}

/** One pass over both channels, with no copy: a large report reads gigabytes of recordings. */
function peaksOf(frames: DataView, framesPerStep: number): [Buffer, Buffer] {
  const count = Math.floor(frames.byteLength / FRAME_BYTES);
  const steps = Math.ceil(count / framesPerStep);
  const [lefts, rights] = [Buffer.alloc(steps), Buffer.alloc(steps)];
  for (let step = 0; step < steps; step++) {
    const end = Math.min(count, (step + 1) * framesPerStep);
    let left = 0;
    let right = 0;
    for (let at = step * framesPerStep; at < end; at++) {
      const frame = frames.getInt32(at * FRAME_BYTES, true);
      left = Math.max(left, Math.abs((frame << 16) >> 16));
      right = Math.max(right, Math.abs(frame >> 16));
    }
    lefts[step] = heightOf(left);
    rights[step] = heightOf(right);
  }
  return [lefts, rights];
}

/** The square root keeps quiet speech visible beside loud speech. */
function heightOf(peak: number): number {
  return Math.round(255 * Math.sqrt(peak / 32768));
}
