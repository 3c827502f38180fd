/** Splits a phrase by how each part of it is to be compared. */
import type { ReadingOptions, Value } from "../values/value.js";
import { valuesIn } from "../values/values.js";
import { FUNCTION_WORDS, NEGATIONS } from "../words/lexicon.js";
import { streetNameLength } from "../words/runs.js";
import { Gap, isNumber, type Token } from "../words/token.js";

export type Part = WordPart | { kind: "value"; value: Value; words: WordPart[] };

export interface WordPart {
  /** `unsure` words may be a name typed in lower case, or ordinary ones: how they were heard decides. */
  kind: "digits" | "word" | "name" | "unsure";
  tokens: Token[];
}

export function partsOf(phrase: string, tokens: Token[], options: ReadingOptions): Part[] {
  const named = namedTokens(phrase, tokens);
  const isSentence = tokens.some((token) => FUNCTION_WORDS.has(token.word));
  const between = (start: number, end: number, isSentence: boolean) =>
    wordParts(
      tokens.filter((token) => token.start >= start && token.start < end),
      named,
      isSentence,
    );
  const parts: Part[] = [];
  let from = 0;
  for (const value of valuesIn(phrase, options).filter(comparesByValue)) {
    parts.push(...between(from, value.start, isSentence), {
      kind: "value",
      value,
      words: between(value.start, value.end, true),
    });
    from = value.end;
  }
  return [...parts, ...between(from, Infinity, isSentence)];
}

/** A day of the week alone is a word, and a plain number is its digits. */
function comparesByValue(value: Value): boolean {
  if (value.kind === "date") return value.readings.some(({ day, year }) => day !== undefined || year !== undefined);
  return value.kind === "time" || value.kind === "money" || value.kind === "code";
}

function wordParts(tokens: Token[], named: Set<Token>, isSentence: boolean): WordPart[] {
  const parts: WordPart[] = [];
  for (const token of tokens) {
    const otherwise = isSentence ? "word" : "unsure";
    const kind = isNumber(token) ? "digits" : named.has(token) ? "name" : otherwise;
    const last = parts.at(-1);
    const joins = kind === "digits" ? token.continues && last?.kind === kind : kind !== "word" && kind === last?.kind;
    if (joins) last?.tokens.push(token);
    else parts.push({ kind, tokens: [token] });
  }
  return parts;
}

function namedTokens(phrase: string, tokens: Token[]): Set<Token> {
  const emails = phrase.includes("@") ? [...phrase.matchAll(/(?<!\S)[^\s@]+@\S+/g)] : [];
  // Capitals mark nothing in a phrase that is all capitals.
  const hasLowerCase = /\p{Ll}/u.test(phrase);
  const looksProper = (token?: Token) => hasLowerCase && token?.capitalised && !FUNCTION_WORDS.has(token.word);
  const named = new Set<Token>();
  for (const [index, token] of tokens.entries()) {
    const inEmail = emails.some((email) => token.start >= email.index && token.end <= email.index + email[0].length);
    const isProper = looksProper(token) && (token.gap !== Gap.stop || looksProper(tokens[index + 1]));
    const previous = tokens[index - 1];
    if (inEmail || isProper || (token.word === "'s" && previous && named.has(previous))) named.add(token);
    if (!isNumber(token)) continue;
    for (const word of tokens.slice(index + 1, index + 1 + streetNameLength(tokens, index + 1))) named.add(word);
  }
  return new Set([...named].filter((token) => !NEGATIONS.has(token.word)));
}
