/** What is waiting to be sent, cut into frames, and when it turned out to be on the wire. */
import { FRAME_MS } from "../codecs/codecs.js";
import type { Span } from "../hearing/speech-edges.js";
import { KEY_DOWN_MS, KEY_GAP_MS } from "./dtmf.js";

/** RFC 4733 2.5.1.4 sends the end of a key press three times. */
const END_PACKETS = 3;

/** When the first and the last sample of a sound were on the wire. */
export interface Played {
  startMs: number;
  endMs: number;
  /** It was stopped before its end. */
  cutOff: boolean;
}

export interface KeyEvent {
  key: string;
  ageFrames: number;
  heldFrames: number;
  ended: boolean;
}

/** What one packet carries: audio, a key's event, or else silence. The next step overwrites it. */
export class Step {
  audio: Int16Array | undefined;
  event: KeyEvent | undefined;
  /** The offsets of the sound's first and last sample, if they lie in this packet. */
  startMs: number | undefined;
  endMs: number | undefined;

  constructor(readonly playout: Playout) {}
}

/** Sets `step` to the frame of this number. Returns false when there are no more. */
export type Steps = (step: Step, frame: number) => boolean;

export class Playout {
  readonly #step = new Step(this);
  #frame = 0;
  #startMs: number | undefined;
  #endMs: number | undefined;
  #lastMs = -Infinity;
  /** Packets taken that are not yet on the wire. */
  #underway = 0;
  #stopped = false;

  constructor(
    private readonly steps: Steps,
    private readonly done: (played: Played | undefined) => void,
  ) {}

  /** The next step, for which `onWire` must follow; nothing when there are no more. */
  take(): Step | undefined {
    if (!this.steps(this.#step, this.#frame++)) return undefined;
    this.#underway++;
    return this.#step;
  }

  onWire({ startMs, endMs }: Step, atMs: number): void {
    if (startMs !== undefined) this.#startMs = atMs + startMs;
    if (endMs !== undefined) this.#endMs = atMs + endMs;
    this.#lastMs = atMs;
    this.#underway--;
    if (this.#stopped) this.stop();
  }

  /** Reports as soon as every packet taken has gone. */
  stop(): void {
    this.#stopped = true;
    if (this.#underway > 0) return;
    const startMs = this.#startMs;
    const endMs = this.#endMs ?? this.#lastMs + FRAME_MS;
    const cutOff = this.#endMs === undefined;
    this.done(startMs === undefined ? undefined : { startMs, endMs: Math.max(startMs, endMs), cutOff });
  }
}

/** Each frame is copied to `audio`. `delayMs` says how far the encoder, which may change, moves a sound along. */
export function audioSteps(samples: Int16Array, sound: Span, audio: Int16Array, delayMs: () => number): Steps {
  const { length } = audio;
  const edgesMs = [sound.start, sound.end - 1].map((position) => (position * FRAME_MS) / length);
  let passed = 0;
  return (step, frame) => {
    const from = frame * length;
    const count = Math.min(length, samples.length - from);
    if (count <= 0) return false;
    for (let n = 0; n < count; n++) audio[n] = samples[from + n] ?? 0;
    if (count < length) audio.fill(0, count);
    step.audio = audio;
    step.startMs = step.endMs = undefined;
    for (; passed < edgesMs.length; passed++) {
      const offsetMs = (edgesMs[passed] ?? 0) + delayMs() - frame * FRAME_MS;
      // An edge that the encoder moves past the last frame gets no frame of its own: that would delay the next clip.
      if (offsetMs >= FRAME_MS && from + length < samples.length) break;
      step[passed === 0 ? "startMs" : "endMs"] = offsetMs;
    }
    return true;
  };
}

export function keySteps(keys: string): Steps {
  const downFrames = KEY_DOWN_MS / FRAME_MS;
  const keyFrames = downFrames + KEY_GAP_MS / FRAME_MS;
  return (step, frame) => {
    const [index, ageFrames] = [Math.floor(frame / keyFrames), frame % keyFrames];
    const key = keys[index];
    if (key === undefined) return false;
    const heldFrames = Math.min(ageFrames + 1, downFrames);
    const isSent = ageFrames < downFrames - 1 + END_PACKETS;
    step.event = isSent ? { key, ageFrames, heldFrames, ended: heldFrames === downFrames } : undefined;
    step.startMs = frame === 0 ? 0 : undefined;
    step.endMs = index === keys.length - 1 && ageFrames === downFrames - 1 ? 0 : undefined;
    return true;
  };
}
