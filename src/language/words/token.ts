/** How strongly the punctuation before a word sets it apart. */
export const Gap = { space: 0, comma: 1, stop: 2 } as const;

/** Character offsets in a text; `end` is exclusive. */
export interface Span {
  start: number;
  end: number;
}

export const overlaps = (a: Span, b: Span): boolean => a.start < b.end && b.start < a.end;

/** A word in normal form, or one number as it was said: "forty-eight" is the single token `48`. */
export interface Token {
  word: string;
  /** The other reading of an ambiguous form: "it's" may be "it has", and "St" may be "saint". */
  or?: string;
  /** Character offsets in the text. The words of a contraction share theirs. */
  start: number;
  end: number;
  gap: number;
  capitalised: boolean;
  /** This number carries on the run of digits before it. */
  continues?: boolean;
  /** This number came after "plus", so it begins with a country code. */
  international?: boolean;
}

export function isNumber(token: Token | undefined): boolean {
  return token !== undefined && /^\d/.test(token.word);
}

/** The word at `index`, or "" when punctuation comes before it. */
export function attachedWord(tokens: Token[], index: number): string {
  const token = tokens[index];
  return token?.gap === Gap.space ? token.word : "";
}

export function digitsOf(tokens: Token[]): string {
  return tokens.map((token) => token.word).join("");
}

export function wordSet(words: string): ReadonlySet<string> {
  return new Set(words.trim().split(/\s+/));
}
