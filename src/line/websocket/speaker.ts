import {
  audioSteps,
  clamp16,
  FRAME_MS,
  KEY_DOWN_MS,
  keySteps,
  keyTones,
  type Played,
  Playout,
  type Span,
  type Step,
} from "../../../media/index.js";

/** The caller's side of the line: each time it is asked, 20 ms of what is queued, or of silence. */
export class Speaker {
  readonly #queue: Playout[] = [];
  readonly #frameLength: number;
  #backgroundAt = 0;

  /** `background` is looped under all audio. `delayMs` is how far conversion to the wire's rate moves a sound. */
  constructor(
    private readonly sampleRateHz: number,
    private readonly line: { background: Int16Array | undefined; delayMs: number },
  ) {
    this.#frameLength = (sampleRateHz * FRAME_MS) / 1000;
  }

  play(samples: Int16Array, sound: Span): Promise<Played | undefined> {
    return this.#enqueue(audioSteps(samples, sound, this.#frameLength, () => this.line.delayMs));
  }

  press(keys: string, as: "tones" | "events"): Promise<Played | undefined> {
    if (as === "events" || keys === "") return this.#enqueue(keySteps(keys));
    const tones = keyTones(keys, this.sampleRateHz);
    return this.play(tones, { start: 0, end: tones.length });
  }

  stop(): void {
    for (const playout of this.#queue.splice(0)) playout.stop();
  }

  /** The frame to put on the wire at `atMs`, and the key that is released with it. */
  next(atMs: number): { samples: Int16Array; key: string | undefined } {
    const { audio = new Int16Array(this.#frameLength), event } = this.#take(atMs);
    const { background } = this.line;
    const samples = background
      ? audio.map((sample) => clamp16(sample + (background[this.#backgroundAt++ % background.length] ?? 0)))
      : audio;
    return { samples, key: event?.ageFrames === KEY_DOWN_MS / FRAME_MS - 1 ? event.key : undefined };
  }

  #take(atMs: number): Step {
    for (let playout = this.#queue[0]; playout; playout = this.#queue[0]) {
      const step = playout.take();
      if (step) {
        playout.onWire(step, atMs);
        return step;
      }
      this.#queue.shift()?.stop();
    }
    return {};
  }

  #enqueue(steps: Iterator<Step, void>): Promise<Played | undefined> {
    return new Promise((done) => this.#queue.push(new Playout(steps, done)));
  }
}
