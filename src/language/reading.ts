/** One reading of an utterance: its clauses, what each does, and the values in it. */
import { type Act, AVAILABLE, actOf } from "./clauses/acts.js";
import { type Completion, completionsIn } from "./clauses/completions.js";
import { type Request, requestsIn } from "./clauses/requests.js";
import { type ClauseText, splitClauses } from "./clauses/split.js";
import type { Found, ReadingOptions } from "./values/value.js";
import { valuesIn } from "./values/values.js";
import { sentences } from "./words/sentences.js";
import { overlaps } from "./words/token.js";

export interface Clause extends ClauseText {
  act: Act;
  /** False where only a question mark, or nothing at all, shows what it does. */
  sure: boolean;
  values: Found[];
  /** What it asks for. A clause that only names things has these too, in case they turn out to be wanted. */
  requests: Request[];
  /** What it reports as done. */
  completions: Completion[];
}

export interface Reading {
  text: string;
  clauses: Clause[];
  values: Found[];
}

export function read(text: string, options: ReadingOptions = {}): Reading {
  const values = valuesIn(text, options);
  const pieces = splitClauses(text).map((piece) => withNameSpelledOut(piece, text));
  const reported = sentences(text).flatMap((sentence) =>
    completionsIn(sentence.text).map((each) => ({
      ...each,
      start: sentence.start + each.start,
      end: sentence.start + each.end,
    })),
  );
  const acts = pieces.map(actOf);
  const clauses = pieces.map((piece, index): Clause => {
    const next = pieces[index + 1];
    const own = values.filter((value) => overlaps(value, piece));
    const completions = reported.filter(({ end }) => end > piece.start && end <= piece.end);
    const byWords = actGivenValues(acts[index] ?? "states", piece, own, values, completions);
    // In "Shall I send it, so that you have it?", the question mark is the first clause's.
    const isAskedAlready = pieces.some(
      ({ sentence }, at) => at < index && sentence === piece.sentence && /^asks|offers/.test(acts[at] ?? ""),
    );
    const tells = byWords === "states" || byWords === "promises";
    return {
      ...piece,
      endsQuestion: piece.endsQuestion && !(tells && isAskedAlready),
      act: tells && completions.some(({ isOthers, form }) => !isOthers && form !== "hint") ? "reports-done" : byWords,
      sure: !(tells && completions.length === 0),
      values: own,
      requests: requestsIn(piece.listed, next?.sentence === piece.sentence ? next.words : ""),
      completions,
    };
  });
  return { text, clauses, values };
}

function actGivenValues(
  act: Act,
  { words }: ClauseText,
  own: readonly Found[],
  all: readonly Found[],
  completions: readonly Completion[],
): Act {
  const hasMoment = own.some(({ kind }) => kind === "date" || kind === "time");
  const isTaken = completions.some(({ form, isLight, isOthers }) => form === "deed" && !isLight && !isOthers);
  if (act === "states" && hasMoment && !isTaken && AVAILABLE.test(words)) return "offers";
  // After a number or an address, "is that it?" asks whether it is right.
  const hasDetail = all.some(({ kind }) => kind === "number" || kind === "address" || kind === "code");
  return act === "asks-anything-else" && hasDetail && words.endsWith("is that it") ? "checks" : act;
}

/** "My name is Sam. And yours?" and "And you are?" both ask for a name. */
function withNameSpelledOut(piece: ClauseText, text: string): ClauseText {
  const pronoun = /\bname\b/i.test(text.slice(0, piece.start))
    ? /\byours\b(?: is$)?|(?<=and )you are$/
    : /(?<=and )you are$/;
  return {
    ...piece,
    words: piece.words.replace(pronoun, "your name"),
    listed: piece.listed.replace(pronoun, "your name"),
  };
}
