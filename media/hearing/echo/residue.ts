/** Tells what is left of an echo, once its foretold part is gone, from the far end's own sound. */
import { clamp16 } from "../../codecs/pcm.js";
import { type Comparison, FAINT, type Piece } from "./path.js";

/** A codec's error swings this far over its lowest. */
const OVER_DISTORTION = 20;
/** Even the worst line leaves no more than this share of an echo's energy. */
const MAX_SHARE = 0.7;
const HISS_SHARE = 2;
/** The best may leave this much, when the far end's clock drifts. */
const MIN_SHARE = 0.02;
const OVER_NOISE = 3;
/** A packet that the far end made up for spoils fewer pieces in a row than this. A syllable lasts longer. */
export const SYLLABLE_PIECES = 4;
/** What is this much stronger than the echo is the far end's, however short. */
const OVER_ECHO = 4;
/** Between the far end's sounds, a gap of up to this many pieces is left alone. */
const GAP_PIECES = 8;

const restOf = ({ heard, left }: Piece) => Math.min(heard, left);

/** For each piece, whether it holds more than echo. `noise` is the energy of the line's background. */
export function ownSound({ pieces }: Comparison, distortion: number, noise: number, wasOwn: boolean): boolean[] {
  const share = Math.min(MAX_SHARE, MIN_SHARE + OVER_DISTORTION * distortion);
  const exceeds = (piece: Piece | undefined, allowed: number) =>
    piece !== undefined && restOf(piece) > allowed * piece.envelope + OVER_NOISE * noise + FAINT;
  const own = pieces.map(() => false);
  let lastEnd = wasOwn ? 0 : -Infinity;
  for (let at = 0; at < pieces.length; at++) {
    const from = at;
    while (exceeds(pieces[at], pieces[at]?.isHiss ? Math.min(HISS_SHARE, 20 * share) : share)) at++;
    if (at === from) continue;
    const isSure = at - from >= SYLLABLE_PIECES || pieces.slice(from, at).some((piece) => exceeds(piece, OVER_ECHO));
    if (!isSure && from > lastEnd) continue;
    own.fill(true, from - lastEnd <= GAP_PIECES ? lastEnd : from, at);
    lastEnd = at;
  }
  return own;
}

/** One piece without its echo. Where it held nothing else, it is no louder than the line's background. */
export function withoutEcho(comparison: Comparison, index: number, isOwn: boolean, noise: number): Int16Array {
  const { pieces, heard, left } = comparison;
  const piece = pieces[index];
  const length = heard.length / pieces.length;
  const samples = new Int16Array(length);
  if (!piece) return samples;
  // Where taking the echo away adds sound, there was none.
  const rest = piece.left < piece.heard ? left : heard;
  const isResidue = !isOwn && piece.envelope > noise + FAINT;
  const gain = isResidue ? Math.min(1, Math.sqrt(noise / (restOf(piece) || 1))) : 1;
  for (let n = 0; n < length; n++) samples[n] = clamp16(Math.round(gain * (rest[index * length + n] ?? 0)));
  return samples;
}
