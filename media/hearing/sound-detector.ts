import { NoiseFloor } from "./noise-floor.js";
import { LEAD_MS } from "./onset/features.js";
import { SOFT_START_MS, softOnset } from "./onset/soft-onset.js";
import { CLICKS_OF_TYPING, type DetectedSound, SoundSorter } from "./sound-sorter.js";
import { BLOCK_MS, isLoud, quantile, type Span, softLevel } from "./speech-edges.js";
import type { Track } from "./track.js";

export type { DetectedSound };

/** A pause of this length ends a stretch of sound. It never enters a latency, since edges are found afterwards. */
export const PAUSE_MS = 500;
/** Fewer loud blocks in a row than this are a click, which neither opens a stretch nor keeps one open. */
const SUSTAINED_BLOCKS = 3;
const LOOK_BACK_MS = 250;
/** A word's soft start is set against this much of the background before it, and against the pause after it. */
const BACKGROUND_MS = 900;
/** A word's soft end is not background. */
const SOFT_END_MS = 200;
/** A line's first sound that falls this far under its mean was no background. */
const DIP = 8;
/** A gap that is longer than this is not a lost packet or two: the far end was not sending. */
const MAX_LOST_BLOCKS = 6;
const PROBE_BLOCKS = 300;
const MIN_PROBE_MS = 1500;

export interface DetectorListener {
  /** Something is audible from `position` on. `onQuiet` follows, with what it turned out to be. */
  onAudible(position: number): void;
  onQuiet(sounds: DetectedSound[]): void;
}

/**
 * Finds stretches of sound in a track as it grows. A running noise floor says roughly when a stretch opens and
 * closes; its edges and kind are settled once it has closed, against the noise heard in the pause after it.
 */
export class SoundDetector {
  readonly #blockLength: number;
  readonly #floor = new NoiseFloor();
  #sorter: SoundSorter;
  /** The gaps that the cursor has yet to pass. */
  readonly #gaps: Span[] = [];
  /** Where the far end last began to send, before the open stretch. */
  #gapEnd = 0;
  #cursor = 0;
  #blocksRead = 0;
  /** Nothing before this position is looked at again. */
  #settled = 0;
  #loudRun = 0;
  #open: Span | undefined;
  /**
   * Sound that is there from the first packet may be the line's background. It is not announced until it rises or
   * dips as speech does. This counts the blocks in a row that have risen.
   */
  #doubt: { risen: number } | undefined;
  #clicks: (Span & { count: number }) | undefined;

  constructor(
    private track: Track,
    private readonly listener: DetectorListener,
  ) {
    this.#blockLength = track.blockLength;
    this.#sorter = new SoundSorter(track);
  }

  /** Nothing came for a range. That is quiet, but says nothing of the floor. */
  skip(start: number, end: number): void {
    this.#gaps.push({ start, end });
  }

  /** Reads on, up to a position. */
  advance(end: number): void {
    while (this.#cursor + this.#blockLength <= end) {
      const gap = this.#gaps[0];
      if (!gap || this.#cursor + this.#blockLength <= gap.start) this.#readBlock();
      else {
        this.#gaps.shift();
        if (!this.#open && gap.end - gap.start > MAX_LOST_BLOCKS * this.#blockLength) this.#gapEnd = gap.end;
        this.#cursor = Math.max(this.#cursor, Math.ceil(gap.end / this.#blockLength) * this.#blockLength);
        this.#closeAfterPause(this.#cursor);
      }
    }
  }

  /** Goes on in a track from which an echo has been taken. A stretch that was only that echo is withdrawn. */
  reread(track: Track): void {
    this.track = track;
    this.#sorter = new SoundSorter(track);
    const isSilent = ({ start, end }: Span) => !track.levels(start, end).some((level) => isLoud(level, this.floor));
    if (this.#clicks && isSilent(this.#clicks)) this.#clicks = undefined;
    if (!this.#open || !isSilent(this.#open)) return;
    if (!this.#doubt) this.listener.onQuiet([]);
    this.#open = this.#doubt = undefined;
    this.#loudRun = 0;
  }

  get floor(): number {
    return this.#floor.presumed;
  }

  /** Tells the detector that no audio has come for `idleMs`, as when the far end suppresses silence. */
  idle(idleMs: number): void {
    this.#closeAfterPause(this.track.end + this.track.samplesIn(idleMs));
  }

  /** Where the stretch now open began. */
  get openSince(): number | undefined {
    return this.#open?.start;
  }

  /** No audio before this position will be looked at again. */
  get neededFrom(): number {
    const probed = this.#cursor - PROBE_BLOCKS * this.#blockLength;
    const earliest = Math.min(probed, this.#open?.start ?? probed, this.#clicks?.start ?? probed);
    return earliest - this.track.samplesIn(LOOK_BACK_MS + SOFT_START_MS + BACKGROUND_MS);
  }

  /** Settles the open stretch now, though it may be in mid-word. */
  close(): void {
    // With no pause to listen to, the background is what came before; and what never varied is all background.
    this.#settle(Math.max(this.#floor.level, this.#floor.ambient * (this.#doubt ? 1.5 : 1)));
    this.#reportClicks();
  }

  #settle(presumedFloor: number): void {
    const open = this.#open;
    if (!open) return;
    const from = Math.max(this.#settled, open.start - this.track.samplesIn(LOOK_BACK_MS));
    const to = Math.min(this.track.end, open.end + this.track.samplesIn(PAUSE_MS));
    const pause = this.track.levels(open.end, to);
    const floor = pause.length * BLOCK_MS >= PAUSE_MS / 2 ? quantile(pause, 0.5) : presumedFloor;
    const typing = this.#takeTyping();
    const sounds = this.#sorter.sort({ start: from, end: to }, floor, typing !== undefined);
    // Nothing stands out from the pause: the stretch was the background itself growing louder.
    if (sounds.length === 0) sounds.push({ ...open, kind: this.#sorter.backgroundKind(open) });
    else if (!typing && softLevel(floor) > softLevel(0)) this.#findSoftStart(sounds, to);
    if (typing && sounds[0] && sounds[0].kind === typing.kind) sounds[0].start = typing.start;
    else if (typing) sounds.unshift({ ...typing, end: Math.min(typing.end, sounds[0]?.start ?? Infinity) });

    this.#announce(sounds[0]?.start ?? open.start);
    this.#open = undefined;
    this.#loudRun = 0;
    this.#settled = sounds.at(-1)?.end ?? open.end;
    this.listener.onQuiet(sounds);
  }

  #findSoftStart(sounds: DetectedSound[], pauseEnd: number): void {
    const [first] = sounds;
    if (first?.kind !== "speech") return;
    const softEnd = this.track.samplesIn(SOFT_END_MS);
    // The background's own start, where the far end began to send, would pass for the word's.
    const sending = Math.max(this.#gapEnd + this.track.samplesIn(LEAD_MS), this.#settled);
    const start = Math.max(sending, first.start - this.track.samplesIn(SOFT_START_MS));
    const earliest = start - this.track.samplesIn(BACKGROUND_MS);
    const before = { start: Math.max(this.#settled + softEnd, this.#gapEnd, earliest), end: start };
    const after = { start: (sounds.at(-1) ?? first).end + softEnd, end: pauseEnd };
    first.start = softOnset(this.track, { start, end: first.start }, [before, after]);
  }

  #readBlock(): void {
    const start = this.#cursor;
    this.#cursor += this.#blockLength;
    this.#blocksRead++;
    const level = this.track.levelAt(start / this.#blockLength);
    if (this.#doubt && this.#open) this.#weighDoubt(this.#doubt, this.#open, level);
    if (this.#open && this.#floor.aboutToTrust && this.#sorter.hasPitch(this.#open)) this.#floor.distrust();
    const loud = isLoud(level, this.#floor.level);
    this.#floor.learn(level, this.#doubt ? this.#doubt.risen === 0 : !this.#open && !loud);

    if (!loud) {
      if (this.#loudRun > 0 && !this.#open) this.#noteClick(start);
      this.#loudRun = 0;
      this.#closeAfterPause(this.#cursor);
      if (!this.#open && this.#blocksRead % PROBE_BLOCKS === 0) this.#probeBackground();
    } else if (++this.#loudRun >= SUSTAINED_BLOCKS) {
      if (this.#open) this.#open.end = this.#cursor;
      else this.#openStretch();
    }
  }

  #openStretch(): void {
    this.#open = { start: this.#cursor - this.#loudRun * this.#blockLength, end: this.#cursor };
    // A decoder takes a moment to reach the background's level.
    if (this.#blocksRead <= this.#loudRun + SUSTAINED_BLOCKS) this.#doubt = { risen: 0 };
    else this.listener.onAudible(this.#open.start);
  }

  #weighDoubt(doubt: { risen: number }, open: Span, level: number): void {
    const { ambient } = this.#floor;
    doubt.risen = ambient > 0 && isLoud(level, ambient) ? doubt.risen + 1 : 0;
    if (doubt.risen >= SUSTAINED_BLOCKS) {
      this.#announce(this.#cursor - doubt.risen * this.#blockLength);
    } else if (level < ambient / DIP) {
      this.#floor.distrust();
      this.#floor.forgetAmbient();
      this.#announce(open.start);
    }
  }

  #announce(position: number): void {
    if (this.#doubt) this.listener.onAudible(position);
    this.#doubt = undefined;
  }

  #closeAfterPause(position: number): void {
    const last = this.#open ?? this.#clicks;
    if (!last || this.track.msIn(position - last.end) < PAUSE_MS) return;
    this.#settle(this.#floor.level);
    this.#reportClicks();
  }

  /** Steady hold music becomes the floor, and then opens no stretch. It is still no silence. */
  #probeBackground(): void {
    if (!isLoud(this.#floor.ambient, 0)) return;
    // The last moments are left alone: they may be the soft start of a word.
    const end = this.#cursor - this.track.samplesIn(LOOK_BACK_MS);
    const span = { start: Math.max(this.#settled, end - PROBE_BLOCKS * this.#blockLength), end };
    if (this.track.msIn(end - span.start) < MIN_PROBE_MS || this.#sorter.backgroundKind(span) !== "music") return;
    this.#clicks = undefined;
    this.#report({ ...span, kind: "music" });
  }

  #report(sound: DetectedSound): void {
    this.#settled = sound.end;
    this.listener.onAudible(sound.start);
    this.listener.onQuiet([sound]);
  }

  #noteClick(end: number): void {
    this.#clicks ??= { start: end - this.#loudRun * this.#blockLength, end, count: 0 };
    this.#clicks.end = end;
    this.#clicks.count++;
  }

  #takeTyping(): DetectedSound | undefined {
    const clicks = this.#clicks;
    this.#clicks = undefined;
    if (!clicks || clicks.count < CLICKS_OF_TYPING) return undefined;
    return { start: clicks.start, end: clicks.end, kind: this.#sorter.backgroundKind(clicks) };
  }

  #reportClicks(): void {
    const typing = this.#takeTyping();
    if (typing) this.#report(typing);
  }
}
