import { FRAME_MS } from "../codecs/codecs.js";
import { clamp16 } from "../codecs/pcm.js";
import type { Span } from "../hearing/speech-edges.js";
import { keyTones } from "./dtmf.js";
import { audioSteps, keySteps, type Played, Playout, type Step, type Steps } from "./playout.js";

/** A frame is encoded before the next is taken, so all speakers of one rate can share their memory. */
const framesByLength = new Map<number, { audio: Int16Array; mixed: Int16Array; silence: Int16Array }>();

function sharedFrames(length: number) {
  const frame = () => new Int16Array(length);
  const frames = framesByLength.get(length) ?? { audio: frame(), mixed: frame(), silence: frame() };
  framesByLength.set(length, frames);
  return frames;
}

/** Our side of a line of any kind: queues audio and key presses, and gives them out 20 ms at a time. */
export class Speaker {
  /** How far encoding, or conversion to the wire's rate, moves a sound along. */
  delayMs = 0;
  /** Without events, keys are played as tones. */
  hasKeyEvents = false;
  readonly #frames: ReturnType<typeof sharedFrames>;
  #playing: Playout | undefined;
  readonly #queue: Playout[] = [];
  #backgroundAt = 0;

  /** `background` is looped under all audio. */
  constructor(
    private readonly sampleRateHz: number,
    private readonly background: Int16Array | undefined,
  ) {
    this.#frames = sharedFrames((sampleRateHz * FRAME_MS) / 1000);
  }

  /** One frame of it. */
  get silence(): Int16Array {
    return this.#frames.silence;
  }

  /** Resolves when all of it has been sent, with the times of `sound`; with nothing if that never started. */
  play(samples: Int16Array, sound: Span): Promise<Played | undefined> {
    return this.#enqueue(audioSteps(samples, sound, this.#frames.audio, () => this.delayMs));
  }

  press(keys: string): Promise<Played | undefined> {
    if (this.hasKeyEvents || keys === "") return this.#enqueue(keySteps(keys));
    const tones = keyTones(keys, this.sampleRateHz);
    return this.play(tones, { start: 0, end: tones.length });
  }

  /** Drops everything queued. */
  stop(): void {
    this.#playing?.stop();
    this.#playing = undefined;
    for (const playout of this.#queue.splice(0)) playout.stop();
  }

  /** The next step, if any is queued. Its playout must be told when it left. */
  take(): Step | undefined {
    for (; this.#playing; this.#playing = this.#queue.shift()) {
      const step = this.#playing.take();
      if (step) return step;
      this.#playing.stop();
    }
    return undefined;
  }

  /** No audio, given or returned, stands for a frame of silence. */
  withBackground(audio: Int16Array | undefined): Int16Array | undefined {
    const { background } = this;
    if (!background) return audio;
    const { mixed } = this.#frames;
    for (let n = 0; n < mixed.length; n++) {
      mixed[n] = clamp16((audio?.[n] ?? 0) + (background[this.#backgroundAt++ % background.length] ?? 0));
    }
    return mixed;
  }

  #enqueue(steps: Steps): Promise<Played | undefined> {
    return new Promise((done) => {
      this.#queue.push(new Playout(steps, done));
      this.#playing ??= this.#queue.shift();
    });
  }
}
