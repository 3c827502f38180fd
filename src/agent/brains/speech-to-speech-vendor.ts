/** What differs between speech-to-speech APIs. A dialect owns no socket and no audio. */
import type { toolSchema } from "../../providers/model/tool-schema.js";
import type { ToolRequest } from "../../providers/model/types.js";

/** Every vendor speaks 16-bit PCM at this rate. */
export const OUTPUT_RATE_HZ = 24_000;

export interface Setup {
  model: string;
  instructions: string;
  tools: ReturnType<typeof toolSchema>[];
}

/** What a dialect can do to the call. */
export interface RealtimeListener {
  send(message: object): void;
  /** The model has accepted the setup. */
  ready(): void;
  speak(base64: string): void;
  /** No more audio follows for now. */
  finishSpeaking(): void;
  /** Drops the audio that the caller has not heard yet, and returns its length. */
  interrupt(): number;
  /** Tools run one at a time, in the order asked. A failure is a result. One `withdrawn` by its turn does not run. */
  runTool(request: ToolRequest, withdrawn?: () => boolean): Promise<unknown>;
  warn(message: string): void;
}

export interface Dialect {
  /** The socket has opened. */
  start(): void;
  greet(): void;
  hear(base64: string): void;
  /** Throws if the call cannot go on. */
  receive(message: unknown): void;
}

export interface Vendor {
  name: string;
  defaultModel: string;
  defaultUrl: string;
  urlVariable: string;
  keyVariables: string[];
  inputRateHz: number;
  address(model: string, key: string): { path: string; query: Record<string, string>; headers: Record<string, string> };
  /** Throws an `InputError` if the model has been retired, and returns a notice if it will be. */
  check(brain: SpeechToSpeechBrain): Promise<string | undefined>;
  dialect(setup: Setup, listener: RealtimeListener): Dialect;
}

export interface SpeechToSpeechBrain {
  vendor: Vendor;
  url: URL;
  headers: Record<string, string>;
  key: string;
  setup: Setup;
}
