/** Text to words in normal form. Numbers are still as they were written. */
import {
  ABBREVIATIONS,
  CONTRACTIONS,
  HESITATIONS,
  ORDINALS,
  RESPELLINGS,
  SYMBOLS,
  TENS,
  TITLES,
  UNITS,
} from "./lexicon.js";
import { attachedWord, Gap, type Token, wordSet } from "./token.js";

const LEXEME = new RegExp(
  [
    /\$\d+(?:,\d{3})*(?:\.\d\d)?/,
    /\d+(?:st|nd|rd|th)\b/,
    /\d+(?:\.\d+){2,}|\d+(?:[,:]\d+)*(?:\.\d+)?/,
    // Initials, as in "a.m."
    /\p{L}(?:\.\p{L}(?!\p{L}))+(?![.\w]*@)/u,
    // A hyphenated prefix stays on its word, so that "un-frozen" does not hold "frozen".
    /(?:(?:un|non|in|de|dis|re|e)-(?=\p{L}{3}))?\p{L}[\p{L}\p{M}]*(?:['’]\p{L}+)*/u,
    /[@&%+_]/,
    // The dots and dashes of an email address or a host name.
    /(?<=[\p{L}\d])(?:\.(?=\p{L})|[.-](?=[\w.-]{1,64}@))|(?<=@[\w.-]{1,64})-/u,
    new RegExp(`(?<=\\b\\d{1,2})[-–](?=\\d{1,2} (?:${[...UNITS].join("|")})\\b)(?<!-\\d+.)`),
  ]
    .map((pattern) => pattern.source)
    .join("|"),
  "giu",
);

const PRONOUNS = wordSet("it that he she there here what who where when how why everything nothing");
/** After a noun, "'s" is a verb before these, and otherwise a possessive. */
const PREDICATE =
  /^(?:\d.*|.{2,}(?:ed|en|ing|ly)|not|now|still|already|just|also|all|(?:in)?active|on|in|an?|the|got)$/;

export function readWords(text: string): Token[] {
  const tokens: Token[] = [];
  let previousEnd = 0;
  let gap: number = Gap.stop;
  for (const { 0: written, index: start } of text.matchAll(LEXEME)) {
    const end = start + written.length;
    gap = Math.max(gap, gapOf(text.slice(previousEnd, start)));
    previousEnd = end;
    const plain = written.toLowerCase().normalize("NFD").replace(/\p{M}/gu, "").replaceAll("’", "'");
    if (HESITATIONS.has(plain)) continue;
    const isRange = /^[-–]$/.test(plain) && /^\d+ /.test(text.slice(end, end + 3));
    for (const [index, word] of (isRange ? ["to"] : expand(plain)).entries()) {
      tokens.push({ word, start, end, gap, capitalised: index === 0 && /^\p{Lu}/u.test(written) });
      gap = Gap.space;
    }
  }
  for (const [index, token] of tokens.entries()) {
    if (CONTRACTIONS.has(token.word)) resolveContraction(token, tokens[index - 1], attachedWord(tokens, index + 1));
    else if (ABBREVIATIONS.has(token.word)) resolveAbbreviation(token, tokens[index - 1], tokens[index + 1]);
  }
  return tokens;
}

function gapOf(between: string): number {
  if (/[.?!…\n]/.test(between)) return Gap.stop;
  return /[,;:—]|\s[-–]\s/.test(between) ? Gap.comma : Gap.space;
}

function expand(written: string): string[] {
  const known = RESPELLINGS.get(written) ?? SYMBOLS.get(written);
  if (known) return known.split(" ");
  if (/^[$\d]/.test(written)) return expandNumeral(written);
  const [, stem, ending] = /^(.+?)(n't|'(?:re|ve|ll|m|d|s))$/.exec(written) ?? [];
  return stem && ending ? [...expand(stem), ending] : [written.replace(/['.-]/g, "")];
}

function expandNumeral(written: string): string[] {
  if (/[a-z]$/.test(written)) return ordinalWords(Number.parseInt(written, 10));
  const groups = written.split(".").map((group) => group.replace(/\D/g, ""));
  const [whole = "", fraction] = groups;
  if (written.startsWith("$")) {
    return Number(fraction) ? [whole, "dollars", "and", String(Number(fraction)), "cents"] : [whole, "dollars"];
  }
  return fraction && groups.length === 2 ? [whole, "point", fraction] : groups;
}

/** Ordinals stay words, so that "21st" does not run into the house number before it. */
function ordinalWords(value: number): string[] {
  const belowHundred = value % 100;
  if (belowHundred === 0) return [String(value), "th"];
  const hundreds = value > 100 ? [String(value - belowHundred)] : [];
  const tens = [...TENS.keys()][Math.floor(belowHundred / 10) - 2];
  const last = ORDINALS[(tens ? belowHundred % 10 : belowHundred) - 1];
  return [...hundreds, last ? tens : tens?.replace(/y$/, "ieth"), last].filter((word) => word !== undefined);
}

function resolveContraction(token: Token, stem: Token | undefined, next: string): void {
  if (token.word === "'s") {
    if (!PRONOUNS.has(stem?.word ?? "") && !PREDICATE.test(next)) return;
    [token.word, token.or] = next === "been" || next === "got" ? ["has", "is"] : ["is", "has"];
    return;
  }
  if (token.word === "'d") token.or = "had";
  token.word = CONTRACTIONS.get(token.word) ?? token.word;
}

function resolveAbbreviation(token: Token, previous: Token | undefined, next: Token | undefined): void {
  const title = TITLES.get(token.word);
  token.word = ABBREVIATIONS.get(token.word) ?? token.word;
  const followsName = (previous?.capitalised && previous.gap !== Gap.stop) || ORDINALS.includes(previous?.word ?? "");
  const isTitle = title !== undefined && next?.capitalised && next.gap !== Gap.comma && !followsName;
  if (isTitle) [token.word, token.or] = [title, token.word];
  else if (title) token.or = title;
  // The abbreviation's own full stop ends no sentence.
  if (next?.gap === Gap.stop && (isTitle || !next.capitalised)) next.gap = Gap.space;
}
