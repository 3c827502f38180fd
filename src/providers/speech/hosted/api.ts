import type { Pcm } from "../../../../media/index.js";
import type { Refusal } from "../../retry.js";
import type { HostedSpec, SpeechKind } from "../spec.js";

/** One vendor's side of speech, with one model and voice. */
export interface HostedApi {
  name: string;
  /** Requests at once. */
  concurrency: Record<SpeechKind, number>;
  speak(text: string, signal: AbortSignal, speed?: number): Promise<Pcm>;
  transcribe(wav: File, signal: AbortSignal): Promise<string>;
  /** The HTTP answer behind an error of the two above, if there was one. */
  refusalIn(error: unknown): Refusal | undefined;
  /** For when the model or voice is refused: what may take the place of a default, and what to tell the user. */
  alternatives(kind: SpeechKind, signal: AbortSignal): Promise<{ specs: HostedSpec[]; advice: string }>;
}

/** A refusal that came through no SDK. */
export class RefusedRequest extends Error implements Refusal {
  constructor(
    readonly status: number,
    message: string,
    readonly headers: Headers | undefined = undefined,
  ) {
    super(message);
  }
}

/** Reads raw 16-bit samples. */
export function readPcm(bytes: ArrayBuffer, sampleRateHz: number): Pcm {
  return { samples: new Int16Array(bytes, 0, Math.floor(bytes.byteLength / 2)), sampleRateHz };
}
