import type { Pcm } from "../codecs/pcm.js";
import { Arrivals } from "./arrivals.js";
import { EchoRemover } from "./echo/remover.js";
import { type DetectedSound, SoundDetector } from "./sound-detector.js";
import type { SoundKind } from "./sound-kind.js";
import type { Track } from "./track.js";

/** Audio further than this from where its timestamp puts it is placed by its arrival instead. */
const MAX_SKEW_MS = 120;
/** Audio sent further ahead of real time than this is dropped, so that a flood cannot fill the memory. */
const MAX_AHEAD_MS = 120_000;
/** A recogniser hears this much on either side of the speech. */
const MARGIN_MS = 100;
/** Speech that began this long before the answer is an announcement, not a greeting that raced the 200. */
export const EARLY_MS = 100;
const FRAMES_TO_FORGET = 25;
/** Audio that may be echo waits no longer than this for more to follow it. */
const MAX_HELD_IDLE_MS = 200;

export interface Sound {
  kind: SoundKind;
  startMs: number;
  endMs: number;
  /** Only for speech that is being recorded. */
  audio?: Pcm;
  /** The stream closed while this was still audible. */
  cutOff?: boolean;
}

export interface HearingListener {
  /** `atMs` is the sound's start on the wire, roughly. */
  onAudible(atMs: number): void;
  /** Follows each `onAudible`. The last sound may end in the future, if it was sent ahead of real time. */
  onQuiet(sounds: Sound[]): void;
}

export interface Frame {
  samples: Int16Array;
  /** Samples since the previous frame's start, by the sender's clock. Absent at the start of a stream. */
  advance: number | undefined;
  arrivalMs: number;
  /** How far a conversion of rate has moved the packet's audio along in `samples`. */
  delayMs?: number;
}

/** Lays decoded frames on a track by their timestamps, and gives each sound in it its time on the wire. */
export class Hearing {
  readonly #detector: SoundDetector;
  readonly #echo: EchoRemover;
  readonly #arrivals = new Arrivals();
  /** When a listener will have heard all the audio that has come. */
  #playedOutMs = 0;
  #previous = { end: 0, endMs: -Infinity };
  #lastPosition = 0;
  #held = false;
  #closing = false;
  #frames = 0;
  #answeredAtMs = Infinity;

  constructor(
    readonly track: Track,
    listener: HearingListener,
  ) {
    this.#detector = new SoundDetector(track, {
      onAudible: (position) => listener.onAudible(this.#wireMs(position)),
      onQuiet: (sounds) => listener.onQuiet(sounds.map((sound) => this.#timed(sound))),
    });
    this.#echo = new EchoRemover(track, this.#detector);
  }

  /** Takes a copy of audio that our side put on the line, so that its echo can be known. Silence may be left out. */
  sent(samples: Int16Array, position: number): void {
    this.#echo.sent(samples, position);
  }

  /** Returns false if the frame was dropped. */
  push({ samples, advance, arrivalMs, delayMs = 0 }: Frame): boolean {
    const { track } = this;
    const byArrival = track.positionAt(arrivalMs);
    if (track.end - byArrival > track.samplesIn(MAX_AHEAD_MS)) return false;
    const byTimestamp = this.#lastPosition + (advance ?? NaN);
    const skew = track.samplesIn(MAX_SKEW_MS);
    const credible = byTimestamp >= byArrival - skew && byTimestamp <= byArrival + skew;
    const position = Math.max(track.end, credible ? byTimestamp : byArrival);

    if (position - track.end >= track.blockLength || track.end === 0) this.#detector.skip(track.end, position);
    track.write(position, samples);
    this.#lastPosition = position;
    this.#arrivals.add(position + track.samplesIn(delayMs), arrivalMs);
    this.#playedOutMs = Math.max(this.#playedOutMs, arrivalMs) + track.msIn(samples.length);
    this.#detector.advance(this.#echo.advance(false));
    if (++this.#frames % FRAMES_TO_FORGET === 0) this.#forget();
    return true;
  }

  #forget(): void {
    const { neededFrom } = this.#echo;
    this.track.forget(neededFrom);
    // The frames up to the first after the answer stay, for `firstArrivalFrom`.
    this.#arrivals.forget(neededFrom, this.#answeredAtMs);
  }

  tick(atMs: number): void {
    const idleMs = atMs - this.#playedOutMs;
    if (idleMs > MAX_HELD_IDLE_MS) this.#flush();
    if (idleMs > 0 && !this.#echo.isHolding) this.#detector.idle(idleMs);
  }

  #flush(): void {
    this.#detector.advance(this.#echo.advance(true));
  }

  /** Keeps what was heard before the answer apart from what follows it. */
  answered(atMs: number): void {
    this.#answeredAtMs = atMs;
    const since = this.#detector.openSince;
    if (since !== undefined && this.#wireMs(since) < atMs - EARLY_MS) this.#detector.close();
  }

  /** What is said on hold is the hold's own programme, not the far end's speech. */
  hold(held: boolean): void {
    if (held === this.#held) return;
    this.#flush();
    this.#detector.close();
    this.#held = held;
  }

  firstArrivalFrom(atMs: number): number | undefined {
    return this.#arrivals.firstFrom(atMs);
  }

  close(): void {
    this.#flush();
    this.#closing = true;
    this.#detector.close();
  }

  /** A sample's packet's arrival, plus its offset within that packet. */
  #wireMs(position: number): number {
    const frame = this.#arrivals.frameAt(position);
    return frame.arrivalMs + this.track.msIn(position - frame.position);
  }

  #timed({ kind, start, end }: DetectedSound): Sound {
    const { track } = this;
    // Audio sent faster than real time starts when it arrives, unless earlier audio is still playing, and lasts as
    // long as it takes to play.
    const arrivedMs = this.#wireMs(start);
    const queued = arrivedMs < this.#previous.endMs - MAX_SKEW_MS;
    const startMs = queued ? this.#previous.endMs + track.msIn(start - this.#previous.end) : arrivedMs;
    const playedMs = startMs + track.msIn(end - 1 - start);
    const lastArrivedMs = this.#wireMs(end - 1);
    const endMs = playedMs - lastArrivedMs > MAX_SKEW_MS ? playedMs : Math.max(startMs, lastArrivedMs);
    this.#previous = { end, endMs };

    const sound: Sound = { kind: this.#held && kind === "speech" ? "music" : kind, startMs, endMs };
    if (sound.kind !== "speech") return sound;
    if (this.#closing && track.end - end < track.samplesIn(30)) sound.cutOff = true;
    if (!track.isRecorded) return sound;
    const margin = track.samplesIn(MARGIN_MS);
    sound.audio = { samples: this.#echo.track.copy(start - margin, end + margin), sampleRateHz: track.sampleRateHz };
    return sound;
  }
}
