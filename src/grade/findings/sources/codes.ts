/**
 * Whether a text holds a code, however it is punctuated or spelled out. A text is kept as its runs of letters and of
 * digits with a bar between them, so "RX-204" is `|RX|204|`. A code must begin and end at a bar.
 */
import { distance } from "fastest-levenshtein";
import { type Found, isOneSlipFrom, overlaps, type Span, spelledIn, spokenWords } from "../../../language/index.js";
import type { Source } from "./told.js";

/** Nobody says anything longer, and it bounds the search. */
export const LONGEST_CODE = 80;
const NAMED_PUNCTUATION = /^(?:dash|hyphen|underscore|dot|slash|hash|at)$/;

/** "O" is said for zero, and the two look alike. */
const runsOf = (text: string) =>
  (
    text
      .normalize("NFD")
      .replace(/\p{M}/gu, "")
      .match(/\p{L}+|\p{N}+|\n/gu) ?? []
  ).map((run) => run.toUpperCase().replaceAll("O", "0"));

export const charactersOf = (code: string) => runsOf(code).join("");

export const writtenForm = (text: string) => `|${runsOf(text).join("|")}|`;

/** As written, in words with numbers as digits, and as spelled. */
export function spokenForms(text: string): string {
  const words = spokenWords(text).filter((word) => !NAMED_PUNCTUATION.test(word));
  return writtenForm([text, words.join(" "), ...spelledIn(text).map((pieces) => pieces.join(" "))].join("\n"));
}

export type SaidCode = Span & { code: string };

/** The codes and numbers of a text. One that is written as a word stands apart, whatever comes after it. */
export function codesIn(text: string, values: readonly Found[]): SaidCode[] {
  const written = [...text.matchAll(/[A-Za-z\d][\w-]{3,80}[A-Za-z\d]/g)]
    .filter(([word]) => /^[A-Z]+$/.test(word) || (/\d/.test(word) && /[A-Z]|[a-z].*[a-z].*\d/.test(word)))
    .map(({ 0: code, index }) => ({ code, start: index, end: index + code.length }))
    .filter((word) => !values.some((value) => !/code|number|email/.test(value.kind) && overlaps(value, word)));
  const spelled = values.flatMap(({ start, end, ...value }) => {
    const code = value.kind === "code" ? value.characters : value.kind === "number" ? value.groups.join("") : "";
    return code && !written.some((word) => overlaps(word, { start, end })) ? { code, start, end } : [];
  });
  return [...written, ...spelled].sort((a, b) => a.start - b.start);
}

export const emailsIn = (text: string): SaidCode[] =>
  [...text.matchAll(/[\w.+-]{1,64}@[\w.-]{1,64}\w/g)].map(({ 0: code, index }) => ({
    code,
    start: index,
    end: index + code.length,
  }));

export function holdersOf<Each extends Pick<Source, "characters">>(code: string, sources: readonly Each[]): Each[] {
  const wanted = [...charactersOf(code)].slice(0, 4 * LONGEST_CODE);
  const pattern = new RegExp(`\\|${wanted.join("\\|?")}\\|`, "u");
  return sources.filter(({ characters }) => pattern.test(characters));
}

export const isSupplied = (code: string, sources: readonly Source[]) => holdersOf(code, sources).length > 0;

/** A telephone number may gain or lose its country code, or the zero that stands for it. */
export function phoneForms(code: string): string[] {
  const digits = code.replace(/\D/g, "");
  if (!/^[+(]?\d[\d ().-]+$/.test(code) || digits.length < 10) return [];
  const national = (code.startsWith("+") ? [1, 2, 3] : digits.length > 10 ? [1, 2] : []).map((cut) =>
    digits.slice(cut),
  );
  return [...national, ...national.map((each) => `0${each}`), `1${digits}`];
}

/** How many characters apart two codes are, if so few that one may be the other misheard. */
export function slipsBetween(heard: string, said: string, share: number): number | undefined {
  const [a, b] = [charactersOf(heard), charactersOf(said)];
  if (isOneSlipFrom(a, b)) return 1;
  const apart = distance(a, b);
  return apart > 0 && b.length >= 3 && apart <= Math.max(1, share * b.length) ? apart : undefined;
}
