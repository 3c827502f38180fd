/** Where a text nearly holds a phrase: all of it but one value or name, which may have been misheard or cut short. */
import { distance } from "fastest-levenshtein";
import { isNear, isOneSlipFrom } from "../values/near.js";
import type { Found, ReadingOptions } from "../values/value.js";
import { valueOfText, valuesIn } from "../values/values.js";
import { BELOW_TWENTY, STREET_TYPES, TENS } from "../words/lexicon.js";
import { pronounce } from "../words/pronounce.js";
import { groupRuns } from "../words/runs.js";
import { prefixDistances, withoutDoubles } from "../words/sound-distance.js";
import { digitsOf, isNumber, overlaps, type Span, type Token } from "../words/token.js";
import { tokenise } from "../words/tokenise.js";
import { readWords } from "../words/words.js";
import { findNearlyAsWritten, isBeyondEnglish } from "./as-written.js";
import { type Part, partsOf } from "./parts.js";
import { findPhrase, type PhraseOptions } from "./phrase.js";

/** Anything with fewer phonemes sounds like too much else, unless other words of the phrase stand beside it. */
const FEWEST_PHONEMES = 6;
/** The share of its phonemes by which what was heard may differ. A name is spelled by ear; a number is not. */
const STRAY = { name: 1 / 4, value: 1 / 8, most: 3 };
/** Each place costs a search of the text, and one is enough to raise a doubt. */
const MOST_PLACES = 20;

export async function findNearPhrase(text: string, phrase: string, options: PhraseOptions = {}): Promise<Span[]> {
  if (isBeyondEnglish(phrase, options.language)) return findNearlyAsWritten(text, phrase, options.language);
  const parts = partsOf(phrase, tokenise(phrase), options);
  const details = parts.filter(
    (part) => part.kind !== "word" && (part.kind !== "unsure" || part.tokens[0]?.capitalised),
  );
  if (details.length === 0) return [];
  const values = valuesIn(text, options);
  const found = await partsOfAddress(text, phrase, options);
  for (const part of details) {
    const { start, end } = part.kind === "value" ? (part.value as Found) : spanOf(part.tokens);
    const written = phrase.slice(start, end);
    const places = [
      ...nearByValue(text, values, part, options),
      ...(await nearBySound(text, values, part, written, parts.length === 1)),
    ];
    for (const place of places.slice(0, MOST_PLACES)) {
      if (found.some((span) => overlaps(span, place))) continue;
      // With the right words put in their place, the rest of the phrase must be there too.
      const mended = text.slice(0, place.start) + written + text.slice(place.end);
      const put = { start: place.start, end: place.start + written.length };
      const whole =
        parts.length === 1 ? put : (await findPhrase(mended, phrase, options)).find((span) => overlaps(span, put));
      if (whole)
        found.push({ start: Math.min(whole.start, put.start), end: place.end + Math.max(0, whole.end - put.end) });
    }
  }
  const exact = found.length > 0 ? await findPhrase(text, phrase, options) : [];
  return found.filter((span) => !exact.some((other) => overlaps(span, other))).sort((a, b) => a.start - b.start);
}

/** The street with no number or with one a digit away, or the number and the street's name with no "Road" after it. */
async function partsOfAddress(text: string, phrase: string, options: ReadingOptions): Promise<Span[]> {
  const [, number = "", name = "", type] = /^(\d+) (.+) (\S+)$/.exec(phrase) ?? [];
  if (!type || valueOfText(phrase, options)?.kind !== "address") return [];
  const tokens = tokenise(text);
  const streets = (await findPhrase(text, `${name} ${type}`, options)).flatMap((street) => {
    const before = groupRuns(tokens.filter(({ end }) => end <= street.start)).at(-1) ?? [];
    if (!isNumber(before[0])) return [street];
    return number.length > 1 && distance(digitsOf(before), number) === 1
      ? [{ ...spanOf(before), end: street.end }]
      : [];
  });
  const isCutShort = (span: Span) => !STREET_TYPES.has(tokens.find(({ start }) => start >= span.end)?.word ?? "");
  return [...streets, ...(await findPhrase(text, `${number} ${name}`, options)).filter(isCutShort)];
}

const spanOf = (tokens: Token[]): Span => ({ start: tokens[0]?.start ?? 0, end: tokens.at(-1)?.end ?? 0 });

function nearByValue(text: string, values: Found[], part: Part, options: ReadingOptions): Span[] {
  if (part.kind === "value") return values.filter((said) => isNear(said, part.value, options));
  const characters = digitsOf(part.tokens).toUpperCase();
  if (part.kind !== "digits") {
    return values.filter((said) => said.kind === "code" && isOneSlipFrom(said.characters, characters));
  }
  const others = values.filter(({ kind }) => kind === "date" || kind === "money" || kind === "time");
  return groupRuns(tokenise(text))
    .filter((run) => isNumber(run[0]) && isOneSlipFrom(digitsOf(run), characters))
    .map(spanOf)
    .filter((span) => !others.some((value) => overlaps(value, span)));
}

async function nearBySound(
  text: string,
  values: Found[],
  part: Part,
  written: string,
  isAlone: boolean,
): Promise<Span[]> {
  if (part.kind === "unsure") return [];
  const heard = readWords(text);
  const wordings = [inPairs, digitByDigit, inFull].map((say) => readWords(written).flatMap(({ word }) => say(word)));
  const sounds = await pronounce([...wordings.flat(), ...heard.flatMap(({ word }) => inPairs(word))]);
  const soundOf = (words: string[]) => words.map((word) => sounds.get(word) ?? "?").join("");
  const heardSounds = heard.map(({ word }) => soundOf(inPairs(word)));
  // What was read as a value has been compared as one already.
  const isRead = (words: Token[], span: Span) =>
    values.some((value) => {
      const isWithin = value.start <= span.start && span.end <= value.end;
      const isRival = part.kind === "value" && value.kind === part.value.kind;
      return isRival
        ? isWithin || (span.start <= value.start && value.end <= span.end)
        : isWithin && words.every(isNumberWord);
    });
  const places: (Span & { apart: number })[] = [];
  for (const wanted of new Set(wordings.map((words) => withoutDoubles(soundOf(words))))) {
    if (wanted.includes("?") || (wanted.length < FEWEST_PHONEMES && isAlone)) continue;
    const allowance = Math.min(STRAY.most, wanted.length * STRAY[part.kind === "name" ? "name" : "value"]);
    for (const from of heard.keys()) {
      let ahead = "";
      for (let to = from + 1; to <= heard.length && ahead.length < wanted.length + allowance; to++) {
        ahead = withoutDoubles(ahead + heardSounds[to - 1]);
        // No change of a phoneme costs less than a half, so a plain count of them rules most places out quickly.
        if (Math.abs(ahead.length - wanted.length) > allowance || distance(wanted, ahead) > 2 * allowance) continue;
        const [apart = Infinity, words] = [prefixDistances(wanted, ahead).at(-1), heard.slice(from, to)];
        if (apart <= allowance && !isRead(words, spanOf(words))) places.push({ ...spanOf(words), apart });
      }
    }
  }
  return places.sort((a, b) => a.apart - b.apart);
}

const isNumberWord = (token: Token) => isNumber(token) || BELOW_TWENTY.has(token.word) || TENS.has(token.word);
const [SMALL_WORDS, TENS_WORDS] = [[...BELOW_TWENTY.keys()], [...TENS.keys()]];

function belowHundred(number: number): string[] {
  if (number < 20) return [SMALL_WORDS[number] ?? ""];
  return [TENS_WORDS[Math.floor(number / 10) - 2] ?? "", ...(number % 10 ? belowHundred(number % 10) : [])];
}

function digitByDigit(word: string): string[] {
  return /^\d+$/.test(word) ? [...word].flatMap((digit) => belowHundred(Number(digit))) : [word];
}

/** As years and house numbers are said: "nineteen eighty-three", "two oh four". */
function inPairs(word: string): string[] {
  if (!/^\d{1,4}$/.test(word)) return digitByDigit(word);
  return word
    .split(/(?=\d\d$)/)
    .flatMap((pair) => [...(/^0\d/.test(pair) ? ["oh"] : []), ...belowHundred(Number(pair))]);
}

function inFull(word: string): string[] {
  if (!/^[1-9]\d\d$/.test(word)) return inPairs(word);
  const rest = Number(word) % 100;
  return [...belowHundred(Number(word[0])), "hundred", ...(rest ? belowHundred(rest) : [])];
}
