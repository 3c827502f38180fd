/** Divides a stretch of audio that has ended into sounds, each with its exact edges and its kind. */
import type { Pcm } from "../codecs/pcm.js";
import { isMusic, isVoiced, leadingToneLength, type SoundKind } from "./sound-kind.js";
import { findEdges, isLoud, type Span } from "./speech-edges.js";
import type { Track } from "./track.js";

const MIN_SPEECH_MS = 80;
/** A click, as of a key, is this short and loudest at its start. So is a "t", but those do not come in a row. */
const MAX_CLICK_BLOCKS = 8;
export const CLICKS_OF_TYPING = 3;
/** Typing that fills a pause of this length parts the speech around it. */
const PARTING_BLOCKS = 50;

export interface DetectedSound extends Span {
  kind: SoundKind;
}

/** A run of loud blocks. */
interface Burst extends Span {
  isClick: boolean;
  /** Barely loud: a fading word flickers like this too. */
  isFaint: boolean;
}

export class SoundSorter {
  readonly #blockLength: number;

  constructor(private readonly track: Track) {
    this.#blockLength = track.blockLength;
  }

  /** `afterTyping` says that clicks led up to the region. */
  sort(region: Span, floor: number, afterTyping: boolean): DetectedSound[] {
    const sounds: DetectedSound[] = [];
    const bursts = this.#bursts(region, floor);
    let start = region.start;
    for (let at = 0; at < bursts.length; at++) {
      const from = at;
      while (bursts[at]?.isClick) at++;
      const [before, first, last, after] = [bursts[from - 1], bursts[from], bursts[at - 1], bursts[at]];
      if (!first || !last || at === from) continue;
      const clicks = bursts.slice(from, at).filter(({ isFaint }) => !isFaint).length;
      const isTyping = clicks >= CLICKS_OF_TYPING || (afterTyping && !before);
      if (!isTyping || (before && after && after.start - before.end < PARTING_BLOCKS * this.#blockLength)) continue;
      // Music has a beat of its own.
      if (sounds.length === 0 && this.#isMusic(region)) break;
      if (before) sounds.push(...this.#withTonesApart({ start, end: first.start }, floor));
      sounds.push({ start: first.start, end: last.end, kind: "noise" });
      // A click's tail is not the soft start of a word.
      start = after
        ? Math.max(last.end, Math.min(last.end + 2 * this.#blockLength, after.start - this.#blockLength))
        : region.end;
    }
    return [...sounds, ...this.#withTonesApart({ start, end: region.end }, floor)];
  }

  /** The kind of a stretch in which nothing stands out. */
  backgroundKind(span: Span): SoundKind {
    if (leadingToneLength(this.#audio(span)) > 0) return "tone";
    return this.#isMusic(span) ? "music" : "noise";
  }

  hasPitch(span: Span): boolean {
    const blocks = this.#inBlocks(span);
    return isVoiced(this.#audio(blocks), this.#levels(blocks));
  }

  #isMusic(span: Span): boolean {
    const blocks = this.#inBlocks(span);
    return isMusic(this.#audio(blocks), this.#levels(blocks));
  }

  /** From the start of a block, since the track already has the levels of those. */
  #inBlocks({ start, end }: Span): Span {
    return { start: start - (start % this.#blockLength), end };
  }

  #audio({ start, end }: Span): Pcm {
    return { samples: this.track.view(start, end), sampleRateHz: this.track.sampleRateHz };
  }

  #levels({ start, end }: Span): number[] {
    return this.track.levels(start, end);
  }

  #bursts(region: Span, floor: number): Burst[] {
    const levels = this.#levels(region);
    const bursts: Burst[] = [];
    for (let block = 0; block < levels.length; block++) {
      const from = block;
      while (isLoud(levels[block] ?? 0, floor)) block++;
      if (block === from) continue;
      const opening = levels.slice(from, Math.min(block, from + MAX_CLICK_BLOCKS));
      const peak = Math.max(...opening);
      bursts.push({
        start: region.start + from * this.#blockLength,
        end: Math.min(region.end, region.start + block * this.#blockLength),
        isClick: block - from <= MAX_CLICK_BLOCKS && opening.indexOf(peak) <= 1,
        isFaint: !isLoud(peak / 2, floor),
      });
    }
    return bursts;
  }

  /** Peels tones off the front, since a greeting may follow ringback or a beep with hardly a pause. */
  #withTonesApart(region: Span, floor: number): DetectedSound[] {
    const edges = findEdges(this.#audio(region), this.#levels(region), floor);
    if (!edges) return [];
    const span = { start: region.start + edges.start, end: region.start + edges.end };
    const toneLength = leadingToneLength(this.#audio(span));
    if (toneLength === 0) return [{ ...span, kind: this.#kindOf(span, region) }];

    const tone = { start: span.start, end: Math.min(span.end, this.#quietFrom(span.start + toneLength, floor)) };
    return [{ ...tone, kind: "tone" }, ...this.#withTonesApart({ start: tone.end, end: region.end }, floor)];
  }

  /** The first quiet block within 50 ms of a position, or the position itself. */
  #quietFrom(position: number, floor: number): number {
    const levels = this.track.levels(position, position + 5 * this.#blockLength);
    const block = levels.findIndex((level) => !isLoud(level, floor));
    return position + Math.max(0, block) * this.#blockLength;
  }

  /** Music is judged with its surroundings, because only its peaks stand out from its own floor. */
  #kindOf(span: Span, surroundings: Span): SoundKind {
    if (this.#isMusic(surroundings)) return "music";
    return this.track.msIn(span.end - span.start) >= MIN_SPEECH_MS && this.hasPitch(span) ? "speech" : "noise";
  }
}
