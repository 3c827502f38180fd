/** What is waiting to be sent, cut into frames, and when it turned out to be on the wire. */
import { FRAME_MS } from "../codecs/codecs.js";
import { concatSamples } from "../codecs/pcm.js";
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

/** What one packet carries: audio, a key's event, or else silence. */
export interface Step {
  audio?: Int16Array;
  event?: KeyEvent;
  /** The offsets of the sound's first and last sample, if they lie in this packet. */
  startMs?: number | undefined;
  endMs?: number | undefined;
}

export class Playout {
  #startMs: number | undefined;
  #endMs: number | undefined;
  #lastMs = -Infinity;
  /** Packets taken that are not yet on the wire. */
  #underway = 0;
  #stopped = false;

  constructor(
    private readonly steps: Iterator<Step, void>,
    private readonly done: (played: Played | undefined) => void,
  ) {}

  /** The next step, for which `onWire` must follow; nothing when there are no more. */
  take(): Step | undefined {
    const { value } = this.steps.next();
    if (!value) return undefined;
    this.#underway++;
    return value;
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

/** `delayMs` says how far the encoder, which may change meanwhile, moves a sound along in the packets. */
export function* audioSteps(
  samples: Int16Array,
  sound: Span,
  length: number,
  delayMs: () => number,
): Generator<Step, void> {
  if (samples.length === 0) return;
  const edgesMs = [sound.start, sound.end - 1].map((position) => (position * FRAME_MS) / length);
  for (let frame = 0, passed = 0; frame * length < samples.length; frame++) {
    const part = samples.subarray(frame * length, (frame + 1) * length);
    const audio = part.length === length ? part : concatSamples([part, new Int16Array(length - part.length)]);
    const step: Step = { audio };
    for (; passed < edgesMs.length; passed++) {
      const offsetMs = (edgesMs[passed] ?? 0) + delayMs() - frame * FRAME_MS;
      // An edge that the encoder moves past the last frame gets no frame of its own: that would delay the next clip.
      if (offsetMs >= FRAME_MS && (frame + 1) * length < samples.length) break;
      step[passed === 0 ? "startMs" : "endMs"] = offsetMs;
    }
    yield step;
  }
}

export function* keySteps(keys: string): Generator<Step, void> {
  const downFrames = KEY_DOWN_MS / FRAME_MS;
  for (const [index, key] of [...keys].entries()) {
    for (let ageFrames = 0; ageFrames < downFrames + KEY_GAP_MS / FRAME_MS; ageFrames++) {
      const heldFrames = Math.min(ageFrames + 1, downFrames);
      yield ageFrames < downFrames - 1 + END_PACKETS
        ? {
            event: { key, ageFrames, heldFrames, ended: heldFrames === downFrames },
            startMs: index === 0 && ageFrames === 0 ? 0 : undefined,
            endMs: index === keys.length - 1 && ageFrames === downFrames - 1 ? 0 : undefined,
          }
        : {};
    }
  }
}
