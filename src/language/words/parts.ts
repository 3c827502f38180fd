/** Splits a phrase by how each part of it is to be compared. */
import { FUNCTION_WORDS, NEGATIONS } from "./lexicon.js";
import { streetNameLength } from "./runs.js";
import { Gap, isNumber, type Token } from "./token.js";

export interface Part {
  /** `unsure` words may be a name typed in lower case, or ordinary ones: how they were heard decides. */
  kind: "digits" | "word" | "name" | "unsure";
  tokens: Token[];
}

export function partsOf(phrase: string, tokens: Token[]): Part[] {
  const named = namedTokens(phrase, tokens);
  const isSentence = tokens.some((token) => FUNCTION_WORDS.has(token.word));
  const parts: Part[] = [];
  for (const token of tokens) {
    const otherwise = isSentence ? "word" : "unsure";
    const kind = isNumber(token) ? "digits" : named.has(token) ? "name" : otherwise;
    const last = parts.at(-1);
    const joins = kind === "digits" ? token.continues : kind !== "word" && kind === last?.kind;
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
