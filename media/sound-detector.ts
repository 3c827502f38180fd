import { isMusic, isVoiced, leadingToneLength, type SoundKind } from "./sound-kind.js";
import { BLOCK_MS, blockLevels, findEdges, isLoud, levelOf, quantile, type Span } from "./speech-edges.js";
import type { Track } from "./track.js";

/** A pause of this length ends a stretch of sound. It never enters a latency, since edges are found afterwards. */
export const PAUSE_MS = 500;
const OPENING_BLOCKS = 3;
const LOOK_BACK_MS = 250;
const MIN_SPEECH_MS = 80;

/** The noise floor is the lowest 50 ms level of the last 3 s: speech always dips in that time, ambience does not. */
const FLOOR_BLOCKS = 5;
const FLOOR_MEMORY = 60;

export interface DetectedSound extends Span {
  kind: SoundKind;
}

export interface DetectorListener {
  /** Something is audible. `onQuiet` follows, with what it turned out to be. */
  onAudible(position: number): void;
  onQuiet(sounds: DetectedSound[]): void;
}

/**
 * Finds stretches of sound in a track as it grows. A running noise floor says roughly when a stretch opens and
 * closes; its edges and kind are settled once it has closed, against the noise heard in the pause after it.
 */
export class SoundDetector {
  readonly #blockLength: number;
  #cursor = 0;
  /** Nothing before this position is looked at again. */
  #settled = 0;
  #loudRun = 0;
  #open: Span | undefined;

  /** The line is taken to be silent at first, so that speech in the very first packet is found. */
  readonly #recentLevels: number[] = Array(FLOOR_MEMORY).fill(0);
  #floor = 0;
  #floorSquares = 0;
  #floorBlocks = 0;

  constructor(
    private readonly track: Track,
    private readonly listener: DetectorListener,
  ) {
    this.#blockLength = track.samplesIn(BLOCK_MS);
  }

  /** Reads what has been written since the last call. A gap before `position` is quiet but says nothing of the floor. */
  advance(position: number): void {
    if (position - this.#cursor >= this.#blockLength) {
      this.#cursor = position;
      this.#closeAfterPause();
    }
    while (this.#cursor + this.#blockLength <= this.track.end) this.#readBlock();
  }

  /** Tells the detector that no audio has come for `idleMs`, as when the far end suppresses silence. */
  idle(idleMs: number): void {
    if (this.#open && this.track.msIn(this.track.end - this.#open.end) + idleMs >= PAUSE_MS) this.close();
  }

  /** Where the stretch now open began. */
  get openSince(): number | undefined {
    return this.#open?.start;
  }

  /** Settles the open stretch now. */
  close(): void {
    const open = this.#open;
    if (!open) return;
    this.#open = undefined;
    this.#loudRun = 0;
    const from = Math.max(this.#settled, open.start - this.track.samplesIn(LOOK_BACK_MS));
    const to = Math.min(this.track.end, open.end + this.track.samplesIn(PAUSE_MS));
    const pause = blockLevels(this.track.view(open.end, to), this.#blockLength);
    const floor = pause.length * BLOCK_MS >= PAUSE_MS / 2 ? quantile(pause, 0.5) : this.#floor;
    const sounds = this.#settle({ start: from, end: to }, floor);
    // Nothing stands out from the pause: the stretch was the background itself growing louder.
    if (sounds.length === 0) sounds.push({ ...open, kind: this.#backgroundKind(open) });
    this.#settled = sounds.at(-1)?.end ?? open.end;
    this.listener.onQuiet(sounds);
  }

  #readBlock(): void {
    const level = levelOf(this.track.view(this.#cursor, this.#cursor + this.#blockLength));
    this.#cursor += this.#blockLength;
    this.#learnFloor(level);
    this.#loudRun = isLoud(level, this.#floor) ? this.#loudRun + 1 : 0;
    if (this.#loudRun === 0) {
      this.#closeAfterPause();
    } else if (this.#open) {
      this.#open.end = this.#cursor;
    } else if (this.#loudRun >= OPENING_BLOCKS) {
      this.#open = { start: this.#cursor - this.#loudRun * this.#blockLength, end: this.#cursor };
      this.listener.onAudible(this.#open.start);
    }
  }

  #closeAfterPause(): void {
    if (this.#open && this.track.msIn(this.#cursor - this.#open.end) >= PAUSE_MS) this.close();
  }

  #learnFloor(level: number): void {
    this.#floorSquares += level * level;
    if (++this.#floorBlocks < FLOOR_BLOCKS) return;
    this.#recentLevels.shift();
    this.#recentLevels.push(Math.sqrt(this.#floorSquares / FLOOR_BLOCKS));
    this.#floor = Math.min(...this.#recentLevels);
    this.#floorSquares = 0;
    this.#floorBlocks = 0;
  }

  #audio({ start, end }: Span) {
    return { samples: this.track.view(start, end), sampleRateHz: this.track.sampleRateHz };
  }

  /** Peels tones off the front, since a greeting may follow ringback or a beep with hardly a pause. */
  #settle(region: Span, floor: number): DetectedSound[] {
    const edges = findEdges(this.#audio(region), floor);
    if (!edges) return [];
    const span = { start: region.start + edges.start, end: region.start + edges.end };
    const toneLength = leadingToneLength(this.#audio(span));
    if (toneLength === 0) return [{ ...span, kind: this.#kindOf(span, region) }];

    const tone = { start: span.start, end: Math.min(span.end, this.#quietFrom(span.start + toneLength, floor)) };
    return [{ ...tone, kind: "tone" }, ...this.#settle({ start: tone.end, end: region.end }, floor)];
  }

  /** The first quiet block within 50 ms of a position, or the position itself. */
  #quietFrom(position: number, floor: number): number {
    const levels = blockLevels(this.track.view(position, position + 5 * this.#blockLength), this.#blockLength);
    const block = levels.findIndex((level) => !isLoud(level, floor));
    return position + Math.max(0, block) * this.#blockLength;
  }

  /** Music is judged with its surroundings, because only its peaks stand out from its own floor. */
  #kindOf(span: Span, surroundings: Span): SoundKind {
    if (isMusic(this.#audio(surroundings))) return "music";
    return this.track.msIn(span.end - span.start) >= MIN_SPEECH_MS && isVoiced(this.#audio(span)) ? "speech" : "noise";
  }

  #backgroundKind(span: Span): SoundKind {
    if (leadingToneLength(this.#audio(span)) > 0) return "tone";
    return isMusic(this.#audio(span)) ? "music" : "noise";
  }
}
