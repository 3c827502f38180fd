/** Lines up two conversations turn by turn, and finds the turn at which they part. */
import { isDeepStrictEqual } from "node:util";
import { compare, spokenWords, type Value, valuesIn } from "../../language/index.js";
import type { CallRecord } from "../../record/record.js";
import { countOf } from "../../stats/numbers.js";
import type { AlignedTurn, Alignment } from "../views.js";
import { type Turn, turnsOf } from "./turns.js";

/** Lining up takes time in the square of this. */
const MAX_TURNS = 200;
/** Turns that share less of their words than this are not taken for rewordings of each other. */
const REWORDED_FROM = 0.35;
/** What it is worth to pair two turns of one speaker that share nothing, so that they still stand side by side. */
const PAIRING_WORTH = 0.1;
const NEGATIONS = ["not", "never", "no", "cannot", "unable"];

interface WordedTurn extends Turn {
  words: Set<string>;
}

type Row = [WordedTurn | undefined, WordedTurn | undefined];

export function align(baseline: CallRecord, candidate: CallRecord): Alignment {
  const worded = (record: CallRecord) =>
    turnsOf(record)
      .slice(0, MAX_TURNS)
      .map((turn) => ({ ...turn, words: new Set(spokenWords(turn.shown.text)) }));
  const turns = pairUp(worded(baseline), worded(candidate)).map(
    (row): AlignedTurn => ({
      baseline: row[0]?.shown ?? null,
      candidate: row[1]?.shown ?? null,
      likeness: likenessOf(row),
    }),
  );
  return { turns, partsAt: partingOf(turns) };
}

/** Needleman and Wunsch's alignment: of all the pairings that keep the order, the one that is worth most. */
function pairUp(left: WordedTurn[], right: WordedTurn[]): Row[] {
  const width = right.length + 1;
  const best = new Float64Array((left.length + 1) * width);
  const bestFrom = (i: number, j: number) => best[i * width + j] ?? 0;
  const paired = (i: number, j: number) => worthOf(left[i], right[j]) + bestFrom(i + 1, j + 1);
  for (let i = left.length - 1; i >= 0; i--) {
    for (let j = right.length - 1; j >= 0; j--) {
      best[i * width + j] = Math.max(paired(i, j), bestFrom(i + 1, j), bestFrom(i, j + 1));
    }
  }
  const rows: Row[] = [];
  for (let [i, j] = [0, 0]; i < left.length || j < right.length; ) {
    if (paired(i, j) === bestFrom(i, j)) rows.push([left[i++], right[j++]]);
    else if (i < left.length && bestFrom(i + 1, j) === bestFrom(i, j)) rows.push([left[i++], undefined]);
    else rows.push([undefined, right[j++]]);
  }
  return rows;
}

function worthOf(a: WordedTurn | undefined, b: WordedTurn | undefined): number {
  if (!a || !b || a.shown.speaker !== b.shown.speaker) return -Infinity;
  const didTheSame = a.deeds.length > 0 && isDeepStrictEqual(a.deeds, b.deeds);
  return PAIRING_WORTH + sharedWords(a, b) + Number(didTheSame);
}

/** Dice's coefficient. */
function sharedWords({ words: a }: WordedTurn, { words: b }: WordedTurn): number {
  return a.size + b.size === 0 ? 1 : (2 * countOf([...a], (word) => b.has(word))) / (a.size + b.size);
}

function likenessOf([a, b]: Row): AlignedTurn["likeness"] {
  if (!a || !b || !isDeepStrictEqual(a.deeds, b.deeds)) return "different";
  if (isDeepStrictEqual(spokenWords(a.shown.text), spokenWords(b.shown.text))) return "same";
  const negates = ({ words }: WordedTurn) => NEGATIONS.some((word) => words.has(word));
  const isEvidence = a.shown.isEvidence || b.shown.isEvidence;
  const meansTheSame = sharedWords(a, b) >= REWORDED_FROM && negates(a) === negates(b) && haveSameValues(a, b);
  return meansTheSame && !isEvidence ? "reworded" : "different";
}

function haveSameValues(a: Turn, b: Turn): boolean {
  const [ours, theirs] = [valuesIn(a.shown.text), valuesIn(b.shown.text)];
  const holdsAll = (all: typeof ours, wanted: typeof ours) =>
    wanted.every((value) => all.some((other) => agrees(value, other)));
  return holdsAll(ours, theirs) && holdsAll(theirs, ours);
}

/** An address has no value to compare, and counts by its words. */
const agrees = (a: Value, b: Value) =>
  ["same", "partial"].includes(compare(a, b)) || (a.kind === b.kind && (a.kind === "address" || a.kind === "email"));

/**
 * A language model words each call anew, so a rewording is the parting only where the caller then answers otherwise,
 * or where nothing else differs.
 */
function partingOf(turns: readonly AlignedTurn[]): number | null {
  const first = (likeness: AlignedTurn["likeness"]) => turns.findIndex((turn) => turn.likeness === likeness);
  const at = first("different");
  if (at < 0) return first("reworded") < 0 ? null : first("reworded");
  const speaker = (turns[at]?.baseline ?? turns[at]?.candidate)?.speaker;
  return speaker === "caller" && turns[at - 1]?.likeness === "reworded" ? at - 1 : at;
}
