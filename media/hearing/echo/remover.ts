import { levelOf, type Span, softLevel } from "../speech-edges.js";
import { Track } from "../track.js";
import { loudestEcho, SEGMENT_BLOCKS } from "./bound.js";
import { MAX_SEARCH_MS } from "./delay.js";
import { MAX_DELAY_MS } from "./limits.js";
import { bestOf, type Comparison, type EchoPath, PIECE_MS } from "./path.js";
import { ownSound, SYLLABLE_PIECES, withoutEcho } from "./residue.js";
import { findPath, type Sides } from "./search.js";

/** Audio that may be echo is held back until there is this much of it to judge by. */
const WINDOW_MS = 300;
/** An echo that is found late is also taken out of this much audio before the window. */
const HINDSIGHT_MS = 800;
const HEARD_KEPT_MS = HINDSIGHT_MS + WINDOW_MS;
const SENT_KEPT_MS = HEARD_KEPT_MS + MAX_DELAY_MS + WINDOW_MS;
const SENT_ROOM_S = 3.5;

/** Who reads the audio once it is free of echo. */
export interface Reader {
  /** The level of the line's background. */
  readonly floor: number;
  /** No audio before this position will be read again. */
  readonly neededFrom: number;
  /** The audio is now in `track`, and some that was already read may have changed. */
  reread(track: Track): void;
}

/** Takes the echo of what our side sent out of what it heard. The heard track itself stays as it came. */
export class EchoRemover {
  readonly #sides: Sides;
  /** A copy of the heard audio, made only once the line has shown an echo. */
  #cleaned: Track | undefined;
  #path: EchoPath | undefined;
  /** All before this position has been judged. It lies between two blocks. */
  #judged = 0;
  /** No echo of what has been sent can come from this position on. */
  #echoEnd = 0;
  #wasOwn = false;
  #loudest = 0;
  #loudestUntil = 0;

  constructor(
    private readonly heard: Track,
    private readonly reader: Reader,
  ) {
    this.#sides = {
      heard,
      sent: new Track(heard.sampleRateHz, heard.originMs, { unrecorded: true, roomS: SENT_ROOM_S }),
    };
  }

  /** The heard audio without its echo. */
  get track(): Track {
    return this.#cleaned ?? this.heard;
  }

  /** No heard audio before this position will be looked at again. */
  get neededFrom(): number {
    return Math.min(this.reader.neededFrom, this.#judged - this.heard.samplesIn(HEARD_KEPT_MS));
  }

  get isHolding(): boolean {
    return this.heard.end - this.#judged >= this.heard.blockLength;
  }

  sent(samples: Int16Array, position: number): void {
    const { sent } = this.#sides;
    sent.forget(position - sent.samplesIn(SENT_KEPT_MS));
    sent.write(Math.max(0, position), samples);
    this.#echoEnd = sent.end + sent.samplesIn(MAX_DELAY_MS);
  }

  /** Judges what it can, or with `flush` all that has come. Returns the position up to which `track` may be read. */
  advance(flush: boolean): number {
    const { end, blockLength } = this.heard;
    while (this.#judged + blockLength <= end) {
      const start = this.#judged;
      if (start >= this.#echoEnd) this.#pass(end - (end % blockLength));
      else if (!this.#mayBeEcho(start)) this.#pass(start + blockLength);
      else {
        const windowEnd = start + this.heard.samplesIn(WINDOW_MS);
        if (windowEnd > end && !flush) break;
        this.#judge({ start, end: Math.min(windowEnd, end - (end % blockLength)) }, windowEnd <= end);
      }
    }
    return this.#judged;
  }

  #pass(end: number): void {
    if (this.#cleaned) this.#write(this.#cleaned, this.#judged, this.heard.view(this.#judged, end));
    this.#judged = end;
    this.#wasOwn = false;
  }

  #write(cleaned: Track, position: number, samples: Int16Array): void {
    cleaned.forget(this.neededFrom);
    cleaned.write(position, samples);
  }

  #mayBeEcho(position: number): boolean {
    if (this.#path?.isDueAt(position)) return true;
    const { heard, sent } = this.#sides;
    const block = position / heard.blockLength;
    const level = heard.levelAt(block);
    if (level <= softLevel(this.reader.floor)) return false;
    if (block >= this.#loudestUntil) {
      this.#loudest = loudestEcho(heard, sent, block, this.reader.floor);
      this.#loudestUntil = block + SEGMENT_BLOCKS;
    }
    return level <= this.#loudest;
  }

  /** The last pieces of a full window are judged again with the next, since a syllable may be starting in them. */
  #judge(window: Span, isFull: boolean): void {
    const noise = this.reader.floor ** 2;
    const end = isFull ? window.end - this.heard.samplesIn((SYLLABLE_PIECES - 1) * PIECE_MS) : window.end;
    const known = this.#path;
    let comparison = known?.compare(window);
    if (known && comparison && removesEcho(comparison, noise)) {
      known.learn(comparison, noise);
      comparison = known.compare(window);
      if (!this.#clean(known, comparison, end, noise)) return;
    } else this.#pass(end);

    const recent = { start: Math.max(0, window.end - this.heard.samplesIn(MAX_SEARCH_MS)), end: window.end };
    // A delay that has just changed shows only in the window.
    const path = findPath(this.#sides, known ? window : recent, noise, comparison);
    if (!path) return;
    const start = Math.max(
      window.start % this.heard.samplesIn(PIECE_MS),
      window.start - this.heard.samplesIn(HINDSIGHT_MS),
    );
    const again = path.compare({ start, end: window.end });
    this.#path = path;
    this.#wasOwn = false;
    this.#cleaned ??= this.#copyOfHeard();
    this.#clean(path, known ? bestOf(again, known.compare({ start, end: window.end })) : again, end, noise);
    this.reader.reread(this.#cleaned);
  }

  #copyOfHeard(): Track {
    const copy = new Track(this.heard.sampleRateHz, this.heard.originMs, { unrecorded: true });
    const from = Math.max(0, this.neededFrom);
    this.#write(copy, from, this.heard.copy(from, this.#judged));
    return copy;
  }

  /** Writes a comparison's audio up to `end`, and returns whether any of it was more than echo. */
  #clean(path: EchoPath, comparison: Comparison, end: number, noise: number): boolean {
    const cleaned = this.track;
    const length = cleaned.samplesIn(PIECE_MS);
    const own = ownSound(comparison, path.distortion, noise, this.#wasOwn);
    for (let index = 0, at = comparison.start; at < end; index++, at += length) {
      this.#wasOwn = own[index] ?? false;
      const samples = withoutEcho(comparison, index, this.#wasOwn, noise).subarray(0, end - at);
      // An earlier path may have done better here.
      if (at >= this.#judged || levelOf(samples) < levelOf(cleaned.view(at, at + length)))
        this.#write(cleaned, at, samples);
    }
    this.#judged = end;
    return own.includes(true);
  }
}

/** An echo may stop, as when a canceller on the line has learnt it. */
function removesEcho({ pieces }: Comparison, noise: number): boolean {
  let [heard, left] = [0, 0];
  for (const piece of pieces) {
    const weight = 1 / (piece.heard + piece.envelope + noise + 1);
    heard += weight * piece.heard;
    left += weight * piece.left;
  }
  return left <= 1.1 * heard;
}
