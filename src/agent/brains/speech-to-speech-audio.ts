/** Carries audio between a line and a model, each at its own rate. */
import { concatSamples, FRAME_MS, nowMs, RateConverter } from "../../../media/index.js";
import type { Line } from "../../line/line.js";
import { bytesOf, SampleReader } from "../../line/websocket/pcm-bytes.js";
import { OUTPUT_RATE_HZ } from "./speech-to-speech-vendor.js";

const FILL_MS = 200;

/** The model's voice. The line pads what it plays to whole frames, so only whole frames go to it until the end. */
export class AudioOutput {
  readonly #converter: RateConverter;
  readonly #frameLength: number;
  #reader = new SampleReader();
  #rest: Int16Array = new Int16Array();
  #endMs = -Infinity;

  constructor(
    private readonly line: Line,
    private readonly onFailure: (error: unknown) => void,
  ) {
    this.#converter = new RateConverter(OUTPUT_RATE_HZ, line.sampleRateHz);
    this.#frameLength = (line.sampleRateHz * FRAME_MS) / 1000;
  }

  speak(base64: string): void {
    const fresh = this.#converter.convert(this.#reader.read(Buffer.from(base64, "base64")));
    const samples = concatSamples([this.#rest, fresh]);
    const whole = samples.length - (samples.length % this.#frameLength);
    this.#play(samples.slice(0, whole));
    this.#rest = samples.slice(whole);
  }

  finish(): void {
    this.#play(this.#rest);
    this.#forget();
  }

  /** Returns how much was dropped, in ms. */
  interrupt(): number {
    const unheardMs = Math.max(0, this.#endMs - nowMs()) + (this.#rest.length / this.#frameLength) * FRAME_MS;
    this.#endMs = -Infinity;
    this.#forget();
    this.line.stop().catch(this.onFailure);
    return unheardMs;
  }

  #play(samples: Int16Array): void {
    if (samples.length === 0) return;
    this.#endMs = Math.max(this.#endMs, nowMs()) + Math.ceil(samples.length / this.#frameLength) * FRAME_MS;
    this.line.play(samples).catch(this.onFailure);
  }

  #forget(): void {
    this.#rest = new Int16Array();
    this.#reader = new SampleReader();
    this.#converter.reset();
  }
}

/** The caller's voice. A model ends a turn on silence that it hears, so a phone that sends none has it supplied. */
export class AudioInput {
  readonly #converter: RateConverter;
  readonly #timer: NodeJS.Timeout;
  #heard = false;

  constructor(
    lineRateHz: number,
    modelRateHz: number,
    private readonly send: (base64: string) => void,
  ) {
    this.#converter = new RateConverter(lineRateHz, modelRateHz);
    const silence = Buffer.alloc((2 * modelRateHz * FILL_MS) / 1000).toString("base64");
    this.#timer = setInterval(() => {
      if (!this.#heard) send(silence);
      this.#heard = false;
    }, FILL_MS);
  }

  hear(samples: Int16Array): void {
    this.#heard = true;
    this.send(bytesOf(this.#converter.convert(samples)).toString("base64"));
  }

  close(): void {
    clearInterval(this.#timer);
  }
}
