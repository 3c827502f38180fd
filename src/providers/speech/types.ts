import type { Pcm } from "../../../media/index.js";

export interface SpeechRequest {
  signal?: AbortSignal;
  /** Work that no live turn is waiting for. It yields to the rest of the queue. */
  background?: boolean;
  /** For synthesis: how many times faster than usual to speak. */
  speed?: number | undefined;
}

export interface Synthesiser {
  /** Provider, model and voice, as a run records them. */
  readonly id: string;
  /** Speaks `text` as a person would read it out, with no silence before or after. */
  synthesise(text: string, sampleRateHz: number, request?: SpeechRequest): Promise<Pcm>;
}

export interface Recogniser {
  /** Provider and model, as a run records them. */
  readonly id: string;
  /** Returns what was said, or an empty string if no words could be made out. */
  recognise(audio: Pcm, request?: SpeechRequest): Promise<string>;
}

export interface Embedder {
  /** One unit vector for each text; texts of like meaning have a high dot product. */
  embed(texts: readonly string[]): Promise<Float32Array[]>;
}
