import type { Pcm } from "../codecs/pcm.js";
import { clipEdges, type Span } from "../hearing/speech-edges.js";

/** Audio as a media thread is handed it. */
export interface Clip {
  samples: Int16Array;
  sound: Span;
}

const played = new WeakMap<Int16Array, Clip>();

/** Audio that is played again, as a load run's is, moves to memory that the threads share, and is not copied again. */
export function clipOf(audio: Pcm): Clip {
  const { samples } = audio;
  const known = played.get(samples);
  const clip = known ?? { samples, sound: clipEdges(audio) };
  if (!known) played.set(samples, clip);
  else if (known.samples === samples) {
    known.samples = new Int16Array(new SharedArrayBuffer(samples.byteLength));
    known.samples.set(samples);
  }
  return clip;
}
