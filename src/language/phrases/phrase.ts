import type { ReadingOptions } from "../values/value.js";
import { AUXILIARIES } from "../words/lexicon.js";
import { type Phonemes, pronounce } from "../words/pronounce.js";
import { matchDigits } from "../words/runs.js";
import { attachedWord, type Span, type Token } from "../words/token.js";
import { tokenise } from "../words/tokenise.js";
import { findAsWritten, isBeyondEnglish } from "./as-written.js";
import { matchName, type Step } from "./names.js";
import { type Part, partsOf } from "./parts.js";
import { SaidValues } from "./said-values.js";

export interface PhraseOptions extends ReadingOptions {
  /** Whether a word, in normal form, may come between the words of the phrase. */
  mayIntervene?: (word: string) => boolean;
  /** The text was typed, not recognised, so its names must be spelled as in the phrase. */
  exactNames?: boolean;
  /** In any but English, the phrase is found only as it is written. */
  language?: string | undefined;
}

interface Search extends PhraseOptions {
  tokens: Token[];
  sounds: Map<string, Phonemes>;
  values: SaidValues;
}

/**
 * Each place where the text holds the phrase, in order: digits and negations exactly, ordinary words by their
 * normal form, dates, times, money and codes by value, and names, streets and emails by sound or as spelled.
 * Punctuation between the words does not matter.
 */
export async function findPhrase(text: string, phrase: string, options: PhraseOptions = {}): Promise<Span[]> {
  if (isBeyondEnglish(phrase, options.language)) return findAsWritten(text, phrase, options.language);
  const tokens = tokenise(text);
  const wanted = tokenise(phrase);
  const parts = partsOf(phrase, wanted, options);
  const bySound = !options.exactNames && parts.some(isName);
  const sounds = await pronounce(bySound ? [...wanted, ...tokens].map((token) => token.word) : []);
  const search = { ...options, tokens, sounds, values: new SaidValues(text, tokens, options) };
  const endsInAuxiliary = AUXILIARIES.has(wanted.at(-1)?.word ?? "");
  const found: (Span & Step)[] = [];
  for (const [from, token] of tokens.entries()) {
    const match = matchParts(search, from, parts);
    if (!match || match.to === from) continue;
    // "I can" is not in "I can't".
    if (endsInAuxiliary && /^(?:not|never)$/.test(attachedWord(tokens, match.to))) continue;
    const previous = found.at(-1);
    if (previous && from < previous.to) {
      if (previous.distance <= match.distance) continue;
      found.pop();
    }
    found.push({ ...match, start: token.start, end: tokens[match.to - 1]?.end ?? token.end });
  }
  return found.map(({ start, end }) => ({ start, end }));
}

/** The closest match of all the parts that starts at token `from`. */
function matchParts(search: Search, from: number, parts: Part[]): Step | undefined {
  let reached: Step[] = [{ to: from, distance: 0 }];
  for (const part of parts) {
    reached = reached.flatMap(({ to, distance }) =>
      (to === from ? [to] : resumptions(search, to))
        .flatMap((at) => matchPart(search, at, part))
        .map((step) => ({ to: step.to, distance: distance + step.distance })),
    );
  }
  return reached.sort((a, b) => a.distance - b.distance)[0];
}

/** Where the phrase may go on: at `index`, or after any words there that may intervene. */
function resumptions({ tokens, mayIntervene }: Search, index: number): number[] {
  const places = [index];
  for (let at = index; at < tokens.length && mayIntervene?.(tokens[at]?.word ?? ""); at++) places.push(at + 1);
  return places;
}

function matchPart(search: Search, from: number, part: Part): Step[] {
  const { tokens, sounds, values } = search;
  if (part.kind === "value") {
    const byValue = values.endOfSame(from, part.value);
    if (byValue !== undefined) return [{ to: byValue, distance: 0 }];
    // "Eight dollars" are the first words of another amount in "eight dollars and fifty cents".
    const wordForWord = matchParts(search, from, part.words);
    return wordForWord && !values.holdAnother(from, wordForWord.to, part.value) ? [wordForWord] : [];
  }
  const to = part.kind === "digits" ? matchDigits(tokens, from, part.tokens) : matchWords(search, from, part.tokens);
  if (to !== undefined) return [{ to, distance: 0 }];
  if (!isName(part)) return [];
  const spelled = values.endOfSpelled(from, part.tokens.map(({ word }) => word).join(""));
  return spelled === undefined ? matchName(tokens, from, part, sounds) : [{ to: spelled, distance: 0 }];
}

const isName = ({ kind }: Part) => kind === "name" || kind === "unsure";

function matchWords(search: Search, from: number, wanted: Token[]): number | undefined {
  let next = from;
  for (const word of wanted) {
    const places = next === from ? [from] : resumptions(search, next);
    const at = places.find((place) => isSameWord(word, search.tokens[place]));
    if (at === undefined) return undefined;
    next = at + 1;
  }
  return next;
}

function isSameWord(wanted: Token, heard: Token | undefined): boolean {
  return heard !== undefined && (wanted.word === heard.word || wanted.word === heard.or || wanted.or === heard.word);
}
