import { FRAME_MS } from "../codecs/codecs.js";
import { clamp16 } from "../codecs/pcm.js";
import type { Span } from "../hearing/speech-edges.js";
import { keyTones } from "./dtmf.js";
import { audioSteps, keySteps, type Played, Playout, type Step } from "./playout.js";

/** Our side of a line of any kind: queues audio and key presses, and gives them out 20 ms at a time. */
export class Speaker {
  /** How far encoding, or conversion to the wire's rate, moves a sound along. */
  delayMs = 0;
  /** Without events, keys are played as tones. */
  hasKeyEvents = false;
  readonly frameLength: number;
  readonly #queue: Playout[] = [];
  #backgroundAt = 0;

  /** `background` is looped under all audio. */
  constructor(
    private readonly sampleRateHz: number,
    private readonly background: Int16Array | undefined,
  ) {
    this.frameLength = (sampleRateHz * FRAME_MS) / 1000;
  }

  /** Resolves when all of it has been sent, with the times of `sound`; with nothing if that never started. */
  play(samples: Int16Array, sound: Span): Promise<Played | undefined> {
    return this.#enqueue(audioSteps(samples, sound, this.frameLength, () => this.delayMs));
  }

  press(keys: string): Promise<Played | undefined> {
    if (this.hasKeyEvents || keys === "") return this.#enqueue(keySteps(keys));
    const tones = keyTones(keys, this.sampleRateHz);
    return this.play(tones, { start: 0, end: tones.length });
  }

  /** Drops everything queued. */
  stop(): void {
    for (const playout of this.#queue.splice(0)) playout.stop();
  }

  /** The next step, if any is queued. `onWire` must be told when it left. */
  take(): { step: Step; onWire(atMs: number): void } | undefined {
    const [playout] = this.#queue;
    if (!playout) return undefined;
    const step = playout.take();
    if (step) return { step, onWire: (atMs) => playout.onWire(step, atMs) };
    this.#queue.shift()?.stop();
    return this.take();
  }

  /** No audio, given or returned, stands for a frame of silence. */
  withBackground(audio: Int16Array | undefined): Int16Array | undefined {
    const { background } = this;
    if (!background) return audio;
    const mixed = new Int16Array(this.frameLength);
    for (let n = 0; n < mixed.length; n++) {
      mixed[n] = clamp16((audio?.[n] ?? 0) + (background[this.#backgroundAt++ % background.length] ?? 0));
    }
    return mixed;
  }

  #enqueue(steps: Iterator<Step, void>): Promise<Played | undefined> {
    return new Promise((done) => this.#queue.push(new Playout(steps, done)));
  }
}
