import type { Pcm } from "../../../../media/index.js";
import type { Refusal } from "../../retry.js";

/** What a vendor's SDK is used for. */
export interface HostedApi {
  name: string;
  /** Requests at once. */
  concurrency: Record<"tts" | "stt", number>;
  speak(text: string, signal: AbortSignal, speed?: number): Promise<Pcm>;
  transcribe(wav: File, signal: AbortSignal): Promise<string>;
  /** The HTTP answer behind one of the SDK's errors, if there was one. */
  refusalIn(error: unknown): Refusal | undefined;
}

/** Reads a body of raw 16-bit samples. */
export async function readPcm(response: Response, sampleRateHz: number): Promise<Pcm> {
  const bytes = await response.arrayBuffer();
  return { samples: new Int16Array(bytes, 0, Math.floor(bytes.byteLength / 2)), sampleRateHz };
}
