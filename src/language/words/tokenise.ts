import { readNumbers } from "./numbers.js";
import { groupRuns, markRuns } from "./runs.js";
import { digitsOf, type Token } from "./token.js";
import { readWords } from "./words.js";

export function tokenise(text: string): Token[] {
  return markRuns(readNumbers(readWords(text)));
}

/** The normal form: lower case, contractions and abbreviations spelled out, digits in runs, emails as spoken. */
export function spokenWords(text: string): string[] {
  return groupRuns(tokenise(text)).map(digitsOf);
}

/** Each run of digits that was said, in words or numerals, with its leading zeros. */
export function digitRuns(text: string): string[] {
  return spokenWords(text).filter((word) => /^\d/.test(word));
}
