import { FRAME_MS } from "../../../media/codecs.js";
import { KEY_DOWN_MS, KEY_GAP_MS, keyTones } from "../../../media/dtmf.js";
import type { Played } from "../../../media/rtp-sender.js";
import type { Span } from "../../../media/speech-edges.js";
import type { Track } from "../../../media/track.js";

interface Clip {
  samples: Int16Array;
  sound: Span;
  /** Keys to announce, by the position at which each is released. */
  keys: Map<number, string>;
  sent: number;
  startMs?: number;
  endMs?: number;
  done(played: Played | undefined): void;
}

/** The caller's side of the line: each time it is asked, 20 ms of what is queued, or of silence. */
export class Speaker {
  readonly #queue: Clip[] = [];
  readonly #frameLength: number;
  #lastSentMs = 0;

  constructor(private readonly track: Track) {
    this.#frameLength = track.samplesIn(FRAME_MS);
  }

  play(samples: Int16Array, sound: Span, keys: Clip["keys"] = new Map()): Promise<Played | undefined> {
    return new Promise((done) => this.#queue.push({ samples, sound, keys, sent: 0, done }));
  }

  press(keys: string, as: "tones" | "events"): Promise<Played | undefined> {
    const tones = keyTones(keys, this.track.sampleRateHz);
    const whole = { start: 0, end: tones.length };
    if (as === "tones") return this.play(tones, whole);
    const releaseOf = (index: number) => this.track.samplesIn(index * (KEY_DOWN_MS + KEY_GAP_MS) + KEY_DOWN_MS);
    return this.play(tones.fill(0), whole, new Map([...keys].map((key, index) => [releaseOf(index), key])));
  }

  stop(): void {
    for (const clip of this.#queue.splice(0)) this.#finish(clip);
  }

  /** The frame whose first sample is on the wire at `atMs`. */
  next(atMs: number): { samples: Int16Array; key: string | undefined } {
    const samples = new Int16Array(this.#frameLength);
    while (this.#queue[0] && this.#queue[0].sent >= this.#queue[0].samples.length) {
      this.#finish(this.#queue.shift() as Clip);
    }
    this.#lastSentMs = atMs;
    const clip = this.#queue[0];
    if (!clip) return { samples, key: undefined };

    const from = clip.sent;
    clip.sent += samples.length;
    samples.set(clip.samples.subarray(from, clip.sent));
    if (clip.sound.start < clip.sent) clip.startMs ??= atMs + this.track.msIn(clip.sound.start - from);
    if (clip.sound.end <= clip.sent) clip.endMs ??= atMs + this.track.msIn(clip.sound.end - 1 - from);
    return { samples, key: clip.keys.get(clip.sent) };
  }

  #finish({ startMs, endMs, done }: Clip): void {
    if (startMs === undefined) done(undefined);
    else done({ startMs, endMs: endMs ?? this.#lastSentMs + FRAME_MS, cutOff: endMs === undefined });
  }
}
