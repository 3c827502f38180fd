/** The way by which our audio comes back: a delay, a filter, and a share that no filter can foretell. */
import { BLOCK_MS, quantile, type Span } from "../speech-edges.js";
import type { Track } from "../track.js";
import { dot, LeastSquaresFilter } from "./least-squares.js";

/** Echo is weighed in pieces of this length. */
export const PIECE_MS = 2 * BLOCK_MS;
const FILTER_MS = 7;
/** The filter starts this long before the delay, as a codec's ringing does. */
const LEAD_MS = 2;
/** What is left of the earlier weight at each lesson. A far end's clock drifts, so the filter must follow. */
const MEMORY = 0.6;
/** From one piece to the next, a room's reverberation keeps at most this share of its energy. */
const DECAY = 0.5;
/** Under this energy, nothing is audible. */
export const FAINT = 15 ** 2;
const SHARES_KEPT = 150;
/** The agent may be speaking over most pieces, so the line's own distortion is read from the cleanest. */
const CLEAN_QUANTILE = 0.2;

/** Energies are mean squares. */
export interface Piece {
  heard: number;
  /** With the foretold echo taken away. */
  left: number;
  /** The same, but counting the echo that a lost packet did not bring. */
  error: number;
  /** Of the audio whose echo is due in this piece. */
  sent: number;
  /** How loud the echo may be here, whatever its waveform. */
  envelope: number;
  /** The sent audio is a hiss, which a low-rate codec replaces with one of its own. */
  isHiss: boolean;
}

/** A span of heard audio, set against a path. */
export interface Comparison {
  start: number;
  sent: Float64Array;
  heard: Float64Array;
  left: Float64Array;
  pieces: Piece[];
}

/** Of two comparisons of one span, each piece from the one that explains it better. A delay may change in mid-word. */
export function bestOf(first: Comparison, second: Comparison): Comparison {
  const length = first.heard.length / first.pieces.length;
  const left = first.left.slice();
  const pieces = first.pieces.map((piece, index) => {
    const other = second.pieces[index] ?? piece;
    if (other.left < piece.left) left.set(second.left.subarray(index * length, (index + 1) * length), index * length);
    return { ...(other.left < piece.left ? other : piece), envelope: Math.max(piece.envelope, other.envelope) };
  });
  return { ...first, left, pieces };
}

export class EchoPath {
  /** The echo's energy as a share of the sent audio's. */
  gain = 0;
  readonly #filter: LeastSquaresFilter;
  readonly #pieceLength: number;
  /** For recent pieces, the share of the echo's energy that was left. */
  #shares: number[] = [];
  #foretold = 0;
  #sentEnergy = 0;

  /** `delay` is in samples. */
  constructor(
    private readonly heard: Track,
    private readonly sent: Track,
    readonly delay: number,
  ) {
    this.#filter = new LeastSquaresFilter(heard.samplesIn(FILTER_MS));
    this.#pieceLength = heard.samplesIn(PIECE_MS);
  }

  /** The share of the echo's energy that is left where only echo is heard. A low-rate codec leaves much. */
  get distortion(): number {
    return quantile(this.#shares, CLEAN_QUANTILE);
  }

  /** Whether audible echo is due in the block at a position. */
  isDueAt(position: number): boolean {
    const block = Math.floor((position - this.delay) / this.sent.blockLength);
    return this.gain * Math.max(this.sent.levelAt(block), this.sent.levelAt(block + 1)) ** 2 > FAINT;
  }

  /** Learns a span that is new to it. The second fit knows which pieces hold more than echo. */
  fit(span: Span, noise: number): Comparison {
    for (let round = 0; round < 2; round++) this.#solve(this.compare(span), noise, 0);
    this.#measureGain(this.compare(span), noise);
    const comparison = this.compare(span);
    this.#measureDistortion(comparison, noise);
    return comparison;
  }

  learn(comparison: Comparison, noise: number): void {
    this.#measureGain(comparison, noise);
    this.#measureDistortion(comparison, noise);
    this.#solve(comparison, noise, MEMORY);
  }

  compare({ start, end }: Span): Comparison {
    const length = this.#pieceLength;
    const count = Math.ceil((end - start) / length);
    const { taps } = this.#filter;
    const lead = taps.length - this.heard.samplesIn(LEAD_MS);
    const from = start - this.delay - lead;
    const sent = new Float64Array(this.sent.copy(from, from + count * length + taps.length));
    const heard = new Float64Array(this.heard.copy(start, start + count * length));
    const left = new Float64Array(heard.length);
    this.#filter.apply(sent, left);

    const sentAt = (piece: number) => {
      const block = Math.round((start - this.delay) / this.sent.blockLength) + 2 * piece;
      return (this.sent.levelAt(block) ** 2 + this.sent.levelAt(block + 1) ** 2) / 2;
    };
    const pieces: Piece[] = [];
    let envelope = 0;
    for (let piece = -8; piece < count; piece++) {
      envelope = Math.max(DECAY * envelope, this.gain * Math.max(sentAt(piece), DECAY * sentAt(piece + 1)));
      if (piece < 0) continue;
      const at = piece * length;
      let error = 0;
      for (let n = at; n < at + length; n++) {
        const rest = (heard[n] ?? 0) - (left[n] ?? 0);
        error += rest * rest;
        left[n] = heard[n] === 0 && (heard[n - 1] === 0 || heard[n + 1] === 0) ? 0 : rest;
      }
      const energyOf = (samples: Float64Array) => dot(samples, at, samples, at, length) / length;
      pieces.push({
        heard: energyOf(heard),
        left: energyOf(left),
        error: error / length,
        sent: sentAt(piece),
        envelope,
        isHiss: this.#isHiss(sent, at + lead),
      });
    }
    return { start, sent, heard, left, pieces };
  }

  /** Whether most of a piece lies above 1.5 kHz or so. */
  #isHiss(samples: Float64Array, at: number): boolean {
    const step = this.sent.sampleRateHz / 8000;
    const length = this.#pieceLength;
    return dot(samples, at, samples, at + step, length) < 0.4 * dot(samples, at, samples, at, length);
  }

  /** A piece counts the less the more of it is unexplained, so that the agent's speech teaches nothing. */
  #solve({ sent, heard, pieces }: Comparison, noise: number, memory: number): void {
    const length = this.#pieceLength;
    this.#filter.fade(memory);
    for (const [index, piece] of pieces.entries()) {
      if (piece.sent < FAINT) continue;
      // A packet that was lost, or never sent, is not a sign that the echo is faint.
      const weight = piece.heard === 0 ? 0 : 1 / (piece.error + piece.heard / 1000 + noise + FAINT);
      if (weight > 0) this.#filter.add(sent, heard, index * length, length, weight);
    }
    this.#filter.solve();
  }

  #measureGain({ heard, left, pieces }: Comparison, noise: number): void {
    const length = this.#pieceLength;
    let [foretold, sent] = [0, 0];
    for (const [index, piece] of pieces.entries()) {
      if (piece.heard <= noise) continue;
      for (let n = index * length; n < (index + 1) * length; n++) foretold += ((heard[n] ?? 0) - (left[n] ?? 0)) ** 2;
      sent += piece.sent * length;
    }
    this.#foretold = MEMORY * this.#foretold + foretold;
    this.#sentEnergy = MEMORY * this.#sentEnergy + sent;
    this.gain = this.#foretold / (this.#sentEnergy || 1);
  }

  #measureDistortion({ pieces }: Comparison, noise: number): void {
    const loud = pieces.filter(({ sent, heard }) => heard > 0 && this.gain * sent > 2 * (noise + FAINT));
    const shares = loud.map(({ left, sent }) => Math.max(0, left - noise) / (this.gain * sent));
    this.#shares = [...this.#shares, ...shares].slice(-SHARES_KEPT);
  }
}
