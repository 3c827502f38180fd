/** Finds a phrase in any language and script. It knows how words are written, and nothing of what they mean. */
import { distance } from "fastest-levenshtein";
import { baseLanguage, ENGLISH } from "../../input/language.js";
import { overlaps, type Span } from "../words/token.js";

/** Scripts in which a word need not stand between spaces, so that a phrase may begin and end at any letter. */
const UNSPACED = String.raw`[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{sc=Hang}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Mymr}\p{sc=Tibt}]`;
/** A Korean syllable may be stored as its parts, of which all but the first lie from U+1160. */
const UNIT = new RegExp(
  String.raw`(?=\p{L})${UNSPACED}[\p{M}\u1160-\u11ff]*|(?:(?!${UNSPACED})\p{L}[\p{M}\u200c\u200d]*)+|\p{Nd}|[\p{Sc}%@]`,
  "gu",
);
const IS_UNSPACED = new RegExp(UNSPACED, "u");
const IS_DIGIT = /^\p{Nd}$/u;
/** Between two digits, these leave them in one number: 8.50, 1,000, 10:30. */
const WITHIN_NUMBER = /^[.,:٫٬]?$/;
/** In these languages, the marks that sorting passes over tell words apart. */
const TONES_ARE_MARKED = ["vi", "yo"];
/** A near miss has one letter in this many wrong. */
const LETTERS_PER_SLIP = 6;

/** A word, a digit, a currency's sign, or a letter of an unspaced script. */
interface Unit extends Span {
  text: string;
}

const unitsOf = (text: string, language: string): Unit[] =>
  Array.from(text.matchAll(UNIT), ({ 0: written, index: start }) => ({
    text: written.normalize("NFKC").toLocaleLowerCase(language),
    start,
    end: start + written.length,
  }));

/** Case, punctuation and the script of digits do not count. Nor do accents, unless they make another letter, as in ñ. */
export function findAsWritten(text: string, phrase: string, language = ENGLISH): Span[] {
  const [units, wanted] = [unitsOf(text, language), unitsOf(phrase, language)];
  const sensitivity = TONES_ARE_MARKED.includes(baseLanguage(language)) ? "accent" : "base";
  const { compare } = new Intl.Collator(language, { sensitivity });
  const isSame = ({ text }: Unit, other: Unit | undefined) =>
    other !== undefined && (text === other.text || (!IS_UNSPACED.test(text) && compare(text, other.text) === 0));
  const splitsNumber = (at: number) => {
    const [before, after] = [units[at - 1], units[at]];
    if (!before || !after || !IS_DIGIT.test(before.text) || !IS_DIGIT.test(after.text)) return false;
    return WITHIN_NUMBER.test(text.slice(before.end, after.start));
  };
  return spansOf(units, wanted.length, (at) => {
    const matches = wanted.every((unit, offset) => isSame(unit, units[at + offset]));
    return matches && !splitsNumber(at) && !splitsNumber(at + wanted.length);
  });
}

/** Where the phrase stands with a few other letters, as when it is inflected or misheard. */
export function findNearlyAsWritten(text: string, phrase: string, language = ENGLISH): Span[] {
  const [units, wanted] = [unitsOf(text, language), unitsOf(phrase, language)];
  const joined = (some: Unit[]) => some.map((unit) => unit.text).join("");
  const letters = joined(wanted);
  const slips = Math.floor(letters.length / LETTERS_PER_SLIP);
  const exact = findAsWritten(text, phrase, language);
  return spansOf(units, slips > 0 ? wanted.length : 0, (at) => {
    const said = joined(units.slice(at, at + wanted.length));
    return said.includes(letters) || distance(said, letters) <= slips;
  }).filter((near) => !exact.some((span) => overlaps(span, near)));
}

/** The runs of `length` units that pass, earliest first and without overlap. */
function spansOf(units: Unit[], length: number, passesAt: (at: number) => boolean): Span[] {
  const spans: Span[] = [];
  for (let at = 0; length > 0 && at + length <= units.length; at++) {
    if (!passesAt(at)) continue;
    spans.push({ start: units[at]?.start ?? 0, end: units[at + length - 1]?.end ?? 0 });
    at += length - 1;
  }
  return spans;
}

/** Whether English has nothing to say about a phrase: the call is in another language, or the phrase in another script. */
export const isBeyondEnglish = (phrase: string, language = ENGLISH): boolean =>
  baseLanguage(language) !== ENGLISH || /(?![\p{sc=Latin}\p{sc=Common}])\p{L}/u.test(phrase);

/** A number or a date can be said in many ways, which are known only in English. */
export function holdsValue(phrase: string, language: string): boolean {
  const { format } = new Intl.DateTimeFormat(language, { day: "numeric", month: "long", timeZone: "UTC" });
  const months = Array.from({ length: 12 }, (_, month) =>
    format(Date.UTC(2001, month, 15)).match(/[\p{L}\p{M}]{3,}/gu),
  );
  return (
    /\p{Nd}/u.test(phrase) || months.flat().some((name) => name && findAsWritten(phrase, name, language).length > 0)
  );
}
