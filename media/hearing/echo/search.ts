/** Decides whether a span holds an echo. In doubt it says no, since the agent's speech must never be taken for one. */
import type { Span } from "../speech-edges.js";
import type { Track } from "../track.js";
import { likeliestDelay } from "./delay.js";
import { maxGainAt } from "./limits.js";
import { bestOf, type Comparison, EchoPath, FAINT } from "./path.js";

const MIN_PROMINENCE = 1.25;
const SURE_PROMINENCE = 2.2;
/** A filter can make any voice a little like another. This much, in a piece, is no sign of an echo. */
const CHANCE_DB = 3;
const MIN_EVIDENCE_DB = 30;
const SURE_EVIDENCE_DB = 60;

export interface Sides {
  heard: Track;
  sent: Track;
}

/** A new path must do better than the `known` one. */
export function findPath(sides: Sides, span: Span, noise: number, known?: Comparison): EchoPath | undefined {
  const { heard, sent } = sides;
  const { length, prominence } = likeliestDelay(heard, sent, span);
  if (prominence < MIN_PROMINENCE) return undefined;
  const path = new EchoPath(heard, sent, length);
  const fitted = path.fit(span, noise);
  const evidenceDb = known
    ? evidenceIn(bestOf(fitted, known), noise) - Math.max(0, evidenceIn(known, noise))
    : evidenceIn(fitted, noise);
  if (evidenceDb < (prominence < SURE_PROMINENCE ? SURE_EVIDENCE_DB : MIN_EVIDENCE_DB)) return undefined;
  return path.gain <= maxGainAt(heard.msIn(length)) ** 2 ? path : undefined;
}

/** The decibels that a path takes out of the pieces, beyond chance, less those that it would add to them. */
function evidenceIn({ pieces }: Comparison, noise: number): number {
  let sum = 0;
  for (const { heard, left } of pieces) {
    const removedDb = 10 * Math.log10((heard + noise + FAINT) / (left + noise + FAINT));
    sum += removedDb < 0 ? removedDb : Math.max(0, removedDb - CHANCE_DB);
  }
  return sum;
}
