/** Number words to digits, and the words that are digits only in the right company: "one", "oh" and "for". */
import { BELOW_TWENTY, HOMOPHONES, ORDINALS, TENS, UNITS } from "./lexicon.js";
import { attachedWord, digitsOf, Gap, isNumber, type Token, wordSet } from "./token.js";

const SCALES = [
  { name: "million", factor: 1e6 },
  { name: "thousand", factor: 1e3 },
  { name: "hundred", factor: 100 },
];
const REPEATS = new Map([
  ["double", 2],
  ["triple", 3],
  ["treble", 3],
]);
const ZEROS = wordSet("oh o");
const AFTER_PRONOUN_ONE = wordSet("moment second sec minute more");
const BEFORE_PRONOUN_ONE = wordSet("which no any every each new old other another right wrong same good");
const DEMONSTRATIVES = wordSet("this that the");
const AFTER_EXCLAMATION = wordSet("i no wait sorry okay yes yeah right my dear well actually");
/** No number that people say has more digits, and looking no further keeps reading linear. */
const LONGEST_RUN = 20;

interface Reading {
  value: number;
  /** The index of the first token after the number. */
  next: number;
}

export function readNumbers(words: Token[]): Token[] {
  const tokens: Token[] = [];
  for (let index = 0, token = words[0]; token; token = words[index]) {
    const number = readRepeat(words, index) ?? readCardinal(words, index, 0);
    const next = number?.next ?? index + 1;
    const word = number ? String(number.value) : token.word;
    tokens.push({ ...token, word, end: words[next - 1]?.end ?? token.end });
    index = next;
  }
  for (const [index, token] of tokens.entries()) {
    if (token.word === "1" && isPronounOne(tokens, index, token)) token.word = "one";
  }
  for (const [index, token] of tokens.entries()) {
    if (ZEROS.has(token.word) && isZero(tokens, index, token)) token.word = "0";
  }
  for (const [index, token] of tokens.entries()) {
    const digit = HOMOPHONES.get(token.word);
    if (digit && isAmongDigits(tokens, index)) token.word = digit;
  }
  return tokens;
}

/** "double five" */
function readRepeat(words: Token[], index: number): { value: string; next: number } | undefined {
  const times = REPEATS.get(words[index]?.word ?? "");
  const word = attachedWord(words, index + 1);
  const digit = ZEROS.has(word) ? "0" : String(BELOW_TWENTY.get(word) ?? word);
  // The recogniser may have joined the digits that follow: "double 501".
  return times && /^\d+$/.test(digit)
    ? { value: digit.charAt(0).repeat(times - 1) + digit, next: index + 2 }
    : undefined;
}

/** A number that uses no scale above `SCALES[level]`. */
function readCardinal(words: Token[], index: number, level: number): Reading | undefined {
  const scale = SCALES[level];
  if (!scale) return readBelowHundred(words, index);
  const word = words[index]?.word ?? "";
  const isMultiplier = /^(?:a|[1-9]\d{0,2})$/.test(word) && attachedWord(words, index + 1) === scale.name;
  const head = isMultiplier ? { value: Number(word) || 1, next: index + 1 } : readCardinal(words, index, level + 1);
  if (!head || attachedWord(words, head.next) !== scale.name) return head;
  const round = { value: head.value * scale.factor, next: head.next + 1 };
  const restAt = round.next + (attachedWord(words, round.next) === "and" ? 1 : 0);
  const rest = readCardinal(words, restAt, level + 1);
  if (!rest || rest.value === 0 || rest.value >= scale.factor) return round;
  // "four thousand, eight hundred" is one number; "eight hundred, five" and "eight hundred five five five" are not.
  const setApart = !attachedWord(words, restAt) && rest.value < 100;
  const startsDigits = rest.value < 10 && readBelowHundred(words, rest.next) && attachedWord(words, rest.next);
  return setApart || startsDigits ? round : { value: round.value + rest.value, next: rest.next };
}

function readBelowHundred(words: Token[], index: number): Reading | undefined {
  const word = words[index]?.word ?? "";
  const small = BELOW_TWENTY.get(word);
  if (small !== undefined) return { value: small, next: index + 1 };
  const tens = TENS.get(word);
  const following = attachedWord(words, index + 1);
  if (tens === undefined || ORDINALS.slice(0, 9).includes(following)) return undefined;
  const ones = BELOW_TWENTY.get(following) ?? 0;
  return ones > 0 && ones < 10 ? { value: tens + ones, next: index + 2 } : { value: tens, next: index + 1 };
}

function isPronounOne(tokens: Token[], index: number, token: Token): boolean {
  if (AFTER_PRONOUN_ONE.has(attachedWord(tokens, index + 1))) return true;
  const before = token.gap === Gap.space ? (tokens[index - 1]?.word ?? "") : "";
  const isNumeral = token.end - token.start === 1;
  if (isNumeral || !(BEFORE_PRONOUN_ONE.has(before) || DEMONSTRATIVES.has(before))) return false;
  return before === "which" || !leadsDigits(tokens, index);
}

/** Whether the token is spaced like a first digit: "oh, one, eight" is, and "oh, one eight" and "oh 4821" are not. */
function leadsDigits(tokens: Token[], index: number): boolean {
  const [next, afterNext] = [tokens[index + 1], tokens[index + 2]];
  if (!next || !isDigitLike(next) || next.word.length > 3) return false;
  if (ZEROS.has(next.word) && !isDigitLike(afterNext)) return false;
  if (next.gap === Gap.space) return !UNITS.has(attachedWord(tokens, index + 2));
  return next.gap === Gap.comma && next.gap === afterNext?.gap && isDigitLike(afterNext) && !/\d\d/.test(next.word);
}

function isDigitLike(token: Token | undefined): boolean {
  return isNumber(token) || ZEROS.has(token?.word ?? "");
}

function isZero(tokens: Token[], index: number, token: Token): boolean {
  if (leadsDigits(tokens, index)) return true;
  const [previous, next] = [tokens[index - 1], tokens[index + 1]];
  if (!previous || !isNumber(previous) || previous.word.length > 3) return false;
  if (next && isNumber(next) && token.gap !== Gap.stop) return true;
  if (next && next.gap <= token.gap && AFTER_EXCLAMATION.has(next.word)) return false;
  const spacedAlike = token.gap === Gap.comma && previous.gap === Gap.comma && isNumber(tokens[index - 2]);
  return token.gap === Gap.space || spacedAlike;
}

/** "five for six one" is four digits. "Three to five days" and "4821 for 7733" are what they seem. */
function isAmongDigits(tokens: Token[], index: number): boolean {
  const before = numbersFrom(tokens, index, -1);
  const after = numbersFrom(tokens, index, 1);
  const neighbours = [before[0]?.word.length ?? 0, after[0]?.word.length ?? 0];
  // "My number's for zero eight …" has lost the first of its ten digits.
  if (before.length === 0 && after.length === 9 && digitsOf(after).length === 9) return true;
  if (Math.min(...neighbours) !== 1 || Math.max(...neighbours) > 2) return false;
  if (tokens[index]?.gap === Gap.stop || UNITS.has(attachedWord(tokens, index + after.length + 1))) return false;
  const [left, right] = [digitsOf(before).length, digitsOf(after).length];
  const completesPhoneNumber = left + right === 9;
  return left + right >= 3 && (left < 4 || right < 4 || completesPhoneNumber);
}

function numbersFrom(tokens: Token[], index: number, step: 1 | -1): Token[] {
  const numbers: Token[] = [];
  for (let at = index + step; numbers.length < LONGEST_RUN; at += step) {
    const token = tokens[at];
    if (!token || !isNumber(token)) break;
    numbers.push(token);
  }
  return numbers;
}
