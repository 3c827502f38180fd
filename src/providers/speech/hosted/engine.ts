import { encodeWav, type Pcm, resample } from "../../../../media/index.js";
import { HarnessError, messageOf } from "../../../input/errors.js";
import { isEnglish } from "../../../input/language.js";
import { causeOf } from "../../cause.js";
import { quotable, waitToRetry } from "../../retry.js";
import { SpeechQueue, unlessAborted } from "../queue.js";
import { atPhoneLevel, trimSilence } from "../sound.js";
import type { HostedSpec, SpeechKind } from "../spec.js";
import type { Voice } from "../synthesiser.js";
import type { Recogniser, SpeechRequest } from "../types.js";
import type { HostedApi } from "./api.js";

/** For a request as a whole: its retries and its body too, which the SDK's own time-out leaves out. */
const TIMEOUT_MS = 30_000;
/** Both vendors refuse less than 100 ms. */
const MIN_UPLOAD_MS = 500;
const LASTING_STATUSES = [401, 402, 403, 404, 410];

/** One direction of speech through a vendor's API. */
export class HostedEngine {
  readonly #queue: SpeechQueue;
  readonly #running = new Set<AbortController>();
  #closed: HarnessError | undefined;

  static async open(kind: SpeechKind, spec: HostedSpec, timeoutMs = TIMEOUT_MS): Promise<HostedEngine> {
    const { connect } = await (spec.provider === "openai" ? import("./openai.js") : import("./elevenlabs.js"));
    return new HostedEngine(kind, spec, connect(spec), timeoutMs);
  }

  private constructor(
    private readonly kind: SpeechKind,
    private readonly spec: HostedSpec,
    readonly api: HostedApi,
    private readonly timeoutMs: number,
  ) {
    this.#queue = new SpeechQueue(api.concurrency[kind]);
  }

  /** As a run records it. */
  get id(): string {
    const { provider, model, voice } = this.spec;
    return this.kind === "tts" ? `${provider}:${model}:${voice}` : `${provider}:${model}`;
  }

  /** Sends one tiny request, and returns its failure. A lasting one is what every later request would meet too. */
  async tryOut(signal: AbortSignal): Promise<{ reason: string; status: number; isLasting: boolean } | undefined> {
    const silence = { samples: new Int16Array(), sampleRateHz: 8000 };
    try {
      await (this.kind === "tts" ? this.api.speak("OK.", signal) : this.api.transcribe(upload(silence), signal));
      return undefined;
    } catch (error) {
      const status = this.api.refusalIn(error)?.status ?? 0;
      const isOfSetting = [400, 422].includes(status) && /model|voice|language/i.test(messageOf(error));
      const isLasting = isOfSetting || LASTING_STATUSES.includes(status);
      return { reason: quotable(this.#explain(error), this.spec.apiKey), status, isLasting };
    }
  }

  voice(): Voice {
    return {
      id: this.id,
      source: `${this.spec.baseUrl} ${this.spec.language}`,
      speaksEnglish: isEnglish(this.spec.language),
      speak: async (text, sampleRateHz, request) => {
        const audio = await this.#send(request, (signal) => this.api.speak(text, signal, request.speed));
        return atPhoneLevel(trimSilence(await resample(audio, sampleRateHz)));
      },
    };
  }

  recogniser(): Recogniser {
    return {
      id: this.id,
      recognise: (audio, request = {}) =>
        this.#send(request, async (signal) => {
          const text = await this.api.transcribe(upload(audio), signal);
          if (typeof text !== "string") throw new Error("the answer holds no transcript");
          return text;
        }),
    };
  }

  async close(): Promise<void> {
    this.#closed ??= this.#failure("speech is closed");
    for (const running of this.#running) running.abort(this.#closed);
  }

  #send<T>(request: SpeechRequest, call: (signal: AbortSignal) => Promise<T>): Promise<T> {
    return this.#queue.run(this.kind === "tts" ? "speak" : "understand", request, async () => {
      if (this.#closed) throw this.#closed;
      const stop = new AbortController();
      const timer = setTimeout(
        () => stop.abort(this.#failure(`timed out after ${this.timeoutMs / 1000} s`)),
        this.timeoutMs,
      );
      this.#running.add(stop);
      try {
        return await unlessAborted(this.#withRetries(call, stop.signal), request.signal);
      } catch (error) {
        throw stop.signal.aborted ? stop.signal.reason : this.#failure(this.#explain(error));
      } finally {
        clearTimeout(timer);
        this.#running.delete(stop);
        stop.abort();
      }
    });
  }

  /** The SDK's own retries are off: they sleep through an abort, for as long as a server tells them to. */
  async #withRetries<T>(call: (signal: AbortSignal) => Promise<T>, signal: AbortSignal): Promise<T> {
    const deadlineMs = performance.now() + this.timeoutMs;
    for (let retries = 0; ; retries++) {
      try {
        return await call(signal);
      } catch (error) {
        if (!(await waitToRetry(this.api.refusalIn(error), retries, deadlineMs, signal))) throw error;
      }
    }
  }

  #explain(error: unknown): string {
    const status = this.api.refusalIn(error)?.status;
    if (status === undefined) return causeOf(error);
    const detail = `(HTTP ${status}): ${messageOf(error).replace(/^\d{3} /, "")}`;
    if (status === 401) return `${this.spec.provider.toUpperCase()}_API_KEY was refused ${detail}`;
    return `${status === 429 ? "over the rate limit or quota" : "refused"} ${detail}`;
  }

  /** Carries no `cause`, which may hold the key. */
  #failure(reason: string): HarnessError {
    const detail = quotable(reason, this.spec.apiKey);
    return new HarnessError(`${this.api.name} ${this.kind === "tts" ? "synthesis" : "recognition"} failed: ${detail}`);
  }
}

function upload({ samples, sampleRateHz }: Pcm): File {
  const padded = new Int16Array(Math.max(samples.length, Math.ceil((MIN_UPLOAD_MS * sampleRateHz) / 1000)));
  padded.set(samples);
  return new File([encodeWav([padded], sampleRateHz)], "speech.wav", { type: "audio/wav" });
}
