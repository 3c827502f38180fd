import { AUXILIARIES } from "./lexicon.js";
import { matchName, type Step } from "./names.js";
import { type Part, partsOf } from "./parts.js";
import { type Phonemes, pronounce } from "./pronounce.js";
import { matchDigits } from "./runs.js";
import { attachedWord, type Token } from "./token.js";
import { tokenise } from "./tokenise.js";

/** Character offsets in a text; `end` is exclusive. */
export interface Span {
  start: number;
  end: number;
}

export interface PhraseOptions {
  /** Whether a word, in normal form, may come between the words of the phrase. */
  mayIntervene?: (word: string) => boolean;
  /** The text was typed, not recognised, so its names must be spelled as in the phrase. */
  exactNames?: boolean;
}

interface Search extends PhraseOptions {
  tokens: Token[];
  sounds: Map<string, Phonemes>;
}

/**
 * Each place where the text holds the phrase, in order: digits and negations exactly, ordinary words by their
 * normal form, and names, streets and emails by sound. Punctuation between the words does not matter.
 */
export async function findPhrase(text: string, phrase: string, options: PhraseOptions = {}): Promise<Span[]> {
  const tokens = tokenise(text);
  const wanted = tokenise(phrase);
  const parts = partsOf(phrase, wanted);
  const bySound = !options.exactNames && parts.some((part) => part.kind === "name" || part.kind === "unsure");
  const sounds = await pronounce(bySound ? [...wanted, ...tokens].map((token) => token.word) : []);
  const search = { ...options, tokens, sounds };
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
  const { tokens, sounds } = search;
  const to = part.kind === "digits" ? matchDigits(tokens, from, part.tokens) : matchWords(search, from, part.tokens);
  if (to !== undefined) return [{ to, distance: 0 }];
  return part.kind === "name" || part.kind === "unsure" ? matchName(tokens, from, part, sounds) : [];
}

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
