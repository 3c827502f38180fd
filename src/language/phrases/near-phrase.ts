/** Where a text nearly holds a phrase: all of it but one value or name, which may have been misheard or cut short. */
import { isNear, isOneSlipFrom } from "../values/near.js";
import type { Found, ReadingOptions } from "../values/value.js";
import { valuesIn } from "../values/values.js";
import { BELOW_TWENTY, TENS } from "../words/lexicon.js";
import { pronounce } from "../words/pronounce.js";
import { groupRuns } from "../words/runs.js";
import { prefixDistances, withoutDoubles } from "../words/sound-distance.js";
import { digitsOf, isNumber, overlaps, type Span, type Token } from "../words/token.js";
import { tokenise } from "../words/tokenise.js";
import { readWords } from "../words/words.js";
import { type Part, partsOf } from "./parts.js";
import { findPhrase } from "./phrase.js";

/** Anything with fewer phonemes sounds like too much else, unless other words of the phrase stand beside it. */
const FEWEST_PHONEMES = 6;
/** The share of its phonemes by which what was heard may differ. A name is spelled by ear; a number is not. */
const STRAY = { name: 1 / 4, value: 1 / 8, most: 3 };
/** Each place costs a search of the text, and one is enough to raise a doubt. */
const MOST_PLACES = 20;

export async function findNearPhrase(text: string, phrase: string, options: ReadingOptions = {}): Promise<Span[]> {
  const parts = partsOf(phrase, tokenise(phrase), options);
  const details = parts.filter(
    (part) => part.kind !== "word" && (part.kind !== "unsure" || part.tokens[0]?.capitalised),
  );
  if (details.length === 0) return [];
  const values = valuesIn(text, options);
  const taken = await findPhrase(text, phrase, options);
  const found: Span[] = [];
  for (const part of details) {
    const { start, end } = part.kind === "value" ? (part.value as Found) : spanOf(part.tokens);
    const written = phrase.slice(start, end);
    const places = [
      ...nearByValue(text, values, part, options),
      ...(await nearBySound(text, values, part, written, parts.length === 1)),
    ];
    for (const place of places.slice(0, MOST_PLACES)) {
      if ([...taken, ...found].some((span) => overlaps(span, place))) continue;
      // With the right words put in their place, the rest of the phrase must be there too.
      const mended = text.slice(0, place.start) + written + text.slice(place.end);
      const put = { start: place.start, end: place.start + written.length };
      const whole =
        parts.length === 1 ? put : (await findPhrase(mended, phrase, options)).find((span) => overlaps(span, put));
      if (whole)
        found.push({ start: Math.min(whole.start, put.start), end: place.end + Math.max(0, whole.end - put.end) });
    }
  }
  return found.sort((a, b) => a.start - b.start);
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
  // What was read as another value of the same kind has been compared as one already.
  const rivals = values.filter(({ kind }) => part.kind === "value" && kind === part.value.kind);
  const places: (Span & { distance: number })[] = [];
  for (const wanted of new Set(wordings.map((words) => withoutDoubles(soundOf(words))))) {
    if (wanted.includes("?") || (wanted.length < FEWEST_PHONEMES && isAlone)) continue;
    const allowance = Math.min(STRAY.most, wanted.length * STRAY[part.kind === "name" ? "name" : "value"]);
    for (const from of heard.keys()) {
      const ahead = heardSounds.slice(from, from + wanted.length);
      const distances = prefixDistances(wanted, withoutDoubles(ahead.join("")).slice(0, wanted.length + STRAY.most));
      for (let length = 1; length <= ahead.length; length++) {
        const distance = distances[withoutDoubles(ahead.slice(0, length).join("")).length];
        if (distance === undefined) break;
        if (distance > allowance) continue;
        const words = heard.slice(from, from + length);
        const span = spanOf(words);
        const isRead =
          rivals.some((value) => value.start >= span.start - 1 && value.end <= span.end) ||
          values.some(
            (value) =>
              value.start <= span.start && value.end >= span.end && part.kind !== "name" && words.every(isNumberWord),
          );
        if (!isRead && !rivals.some((value) => value.start <= span.start && value.end >= span.end))
          places.push({ ...span, distance });
      }
    }
  }
  return places.sort((a, b) => a.distance - b.distance);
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
