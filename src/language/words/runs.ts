/** Which neighbouring numbers are one run of digits ("48, 21") and which are two ("4821, 14 business days"). */
import { FUNCTION_WORDS, STREET_TYPES, UNITS } from "./lexicon.js";
import { attachedWord, digitsOf, Gap, isNumber, type Token } from "./token.js";

const NORTH_AMERICAN_NUMBER = /^1?\d{10}$/;
/** E.164 codes have one digit or two where listed, and otherwise three. */
const COUNTRY_CODE = /^(?:[17]|2[07]|3[0-469]|4[013-9]|5[1-8]|6[0-6]|8[1246]|9[0-58]|\d{3})/;
const SHORTEST_PHONE_NUMBER = 8;

/** Sets `continues` and `international`, and drops the "plus" of a phone number. */
export function markRuns(tokens: Token[]): Token[] {
  let run: Token[] = [];
  const pluses = new Set<Token>();
  for (const [index, token] of tokens.entries()) {
    if (!isNumber(token)) continue;
    token.continues = run.length > 0;
    run.push(token);
    const next = tokens[index + 1];
    if (isNumber(next) && (token.word.length < 4 || next?.gap === Gap.space)) continue;
    const [first, before] = [run[0], tokens[index - run.length]];
    if (first && before?.word === "plus" && digitsOf(run).length >= SHORTEST_PHONE_NUMBER) {
      Object.assign(first, { international: true, start: before.start, gap: before.gap });
      pluses.add(before);
    } else if (beginsSomethingElse(run, tokens, index + 1)) token.continues = false;
    run = [];
  }
  return tokens.filter((token) => !pluses.has(token));
}

/** Whether the last number of a run belongs with the words after it, which start at `next`. */
function beginsSomethingElse(run: Token[], tokens: Token[], next: number): boolean {
  const [previous, last] = [run.at(-2), run.at(-1)];
  const following = attachedWord(tokens, next);
  if (!previous || !last || !following) return false;
  if (UNITS.has(following)) return last.word.length > 1 || last.start === tokens[next]?.start || last.gap > Gap.space;
  const digits = digitsOf(run);
  if (NORTH_AMERICAN_NUMBER.test(digits) || digits.length - last.word.length < 4) return false;
  if (previous.word.length >= 4 && streetNameLength(tokens, next) > 0) return true;
  const spacedBy = (gap: number) => run.slice(1, -1).every((token) => token.gap === gap);
  const unlikeTheRest = spacedBy(Gap.space) || (spacedBy(Gap.comma) && last.word.length > previous.word.length);
  return last.gap === Gap.stop || (last.gap === Gap.comma && unlikeTheRest && last.word.length < 4);
}

/** How many words from `index` on name a street ("Alder Row"), or 0. */
export function streetNameLength(tokens: Token[], index: number): number {
  for (const [offset, token] of tokens.slice(index, index + 4).entries()) {
    if (isNumber(token) || FUNCTION_WORDS.has(token.word) || UNITS.has(token.word)) break;
    if (offset > 0 && STREET_TYPES.has(token.word)) return offset + 1;
  }
  return 0;
}

/** The tokens in groups: each run of digits together, and each other word alone. */
export function groupRuns(tokens: Token[]): Token[][] {
  const groups: Token[][] = [];
  for (const token of tokens) {
    if (token.continues) groups.at(-1)?.push(token);
    else groups.push([token]);
  }
  return groups;
}

/** Where the digits of `wanted` end, if they are said from `from` on and are not just part of a longer number. */
export function matchDigits(tokens: Token[], from: number, wanted: Token[]): number | undefined {
  const digits = digitsOf(wanted);
  const forms = phoneForms(wanted);
  const longest = digits.length + 3;
  for (let to = from + 1; isNumber(tokens[to - 1]) && to - from <= longest; to++) {
    const said = tokens.slice(from, to);
    const isSame = forms.includes(digitsOf(said)) || phoneForms(said).includes(digits);
    if (isSame && standsApart(tokens, from, to)) return to;
  }
  return undefined;
}

/** The digits, and for a phone number with a country code also the ways to dial it from inside the country. */
function phoneForms(run: Token[]): string[] {
  const digits = digitsOf(run);
  if (/^1\d{10}$/.test(digits)) return [digits, digits.slice(1)];
  if (!run[0]?.international) return [digits];
  const national = digits.replace(COUNTRY_CODE, "");
  return [digits, national, `0${national}`];
}

/** Part of a run is a number of its own when stronger punctuation sets it off than any inside it. */
function standsApart(tokens: Token[], from: number, to: number): boolean {
  let [first, last] = [from, to];
  while (tokens[first]?.continues) first--;
  while (tokens[last]?.continues) last++;
  if (first === from && last === to) return true;
  if (NORTH_AMERICAN_NUMBER.test(digitsOf(tokens.slice(first, last))) && to - from < 7) return false;
  const innerGap = Math.max(Gap.space, ...tokens.slice(from + 1, to).map((token) => token.gap));
  const setsOff = (gap: number, rest: Token[]) =>
    rest.length === 0 || (gap > innerGap && (gap === Gap.stop || digitsOf(rest).length > 1));
  return (
    setsOff(tokens[from]?.gap ?? Gap.stop, tokens.slice(first, from)) &&
    setsOff(tokens[to]?.gap ?? Gap.stop, tokens.slice(to, last))
  );
}
