import { clamp16 } from "../codecs/pcm.js";
import { Hearing } from "../hearing/hearing.js";
import { Track } from "../hearing/track.js";
import { Speaker } from "../rtp/speaker.js";
import { Lateness } from "./lateness.js";
import type { LiveAudio, StreamEvent, StreamReport, WorkerStreamOptions } from "./protocol.js";

/** A listener is kept this far behind, so that the packets of that moment have been read and put in order. */
const LISTENING_DELAY_MS = 250;
/** One who falls further behind than this skips ahead. */
const LONGEST_STRETCH_MS = 2000;

export type AudioOptions = Pick<WorkerStreamOptions, "sampleRateHz" | "background" | "unrecorded">;

/** What a call has on any kind of line: a speaker, a hearing, a recording of both, and an account of its lateness. */
export class CallAudio {
  readonly speaker: Speaker;
  readonly hearing: Hearing;
  readonly lateness: Lateness;
  readonly sampleRateHz: number;
  /** Absent where the call is not recorded. */
  readonly #sent: Track | undefined;

  /** `timesArrivals` says that this thread times what arrives, so that a stall mistimes it. */
  constructor(
    { sampleRateHz, background, unrecorded }: AudioOptions,
    { originMs, timesArrivals }: { originMs: number; timesArrivals: boolean },
    emit: (event: StreamEvent) => void,
  ) {
    this.sampleRateHz = sampleRateHz;
    this.speaker = new Speaker(sampleRateHz, background);
    this.lateness = new Lateness(timesArrivals);
    this.#sent = unrecorded ? undefined : new Track(sampleRateHz, originMs, { roomS: 1 });
    this.hearing = new Hearing(new Track(sampleRateHz, originMs, { unrecorded }), {
      onAudible: (atMs) => emit({ type: "audible", atMs }),
      onQuiet: (sounds) => emit({ type: "quiet", sounds }),
    });
  }

  /** Where a moment lies in the recording. */
  positionAt(atMs: number): number {
    return this.hearing.track.positionAt(atMs);
  }

  /** Notes a frame that went on the line. Silence may be left out. */
  sent(position: number, samples: Int16Array): void {
    this.#sent?.forget(position);
    this.#sent?.write(position, samples);
    this.hearing.sent(samples, position);
  }

  /** With no `from`, it only says where to begin. */
  latest(from: number | undefined, atMs: number): LiveAudio {
    const heard = this.hearing.track;
    const next = Math.max(0, this.positionAt(atMs - LISTENING_DELAY_MS));
    const start = Math.max(from ?? next, next - heard.samplesIn(LONGEST_STRETCH_MS));
    const sent = this.#sent?.copy(start, next);
    const samples = heard.copy(start, next).map((sample, n) => clamp16(sample + (sent?.[n] ?? 0)));
    return { samples, sampleRateHz: this.sampleRateHz, next };
  }

  recording(fromMs: number, closedAtMs: number): StreamReport["recording"] {
    const { sampleRateHz } = this;
    const [sent, heard] = [this.#sent, this.hearing.track];
    if (!sent) return { sent: new Int16Array(), received: new Int16Array(), sampleRateHz };
    const [from, to] = [this.positionAt(fromMs), Math.max(this.positionAt(closedAtMs), heard.end, sent.end)];
    return { sent: sent.copy(from, to), received: heard.copy(from, to), sampleRateHz };
  }
}
