/** The language of a call, as a BCP 47 tag such as `es` or `pt-BR`. */
import { InputError } from "./errors.js";
import { readBy } from "./fields.js";

export const ENGLISH = "en";

/** `pt` of `pt-BR`. */
export const baseLanguage = (tag: string): string => new Intl.Locale(tag).language;

export const isEnglish = (tag: string = ENGLISH): boolean => baseLanguage(tag) === ENGLISH;

const NAMES = new Intl.DisplayNames(ENGLISH, { type: "language", fallback: "none" });

/** Its name in English, for messages and prompts. */
export const languageName = (tag: string): string => NAMES.of(tag) ?? tag;

/** As a file or an option gives it. It is read as its canonical form, so that `pt_br` is `pt-BR`. */
export const languageTag = readBy((typed) => {
  const tag = typed.replaceAll("_", "-");
  const isWellFormed = /^[a-z]{2,3}(?:-[a-z]{4})?(?:-(?:[a-z]{2}|\d{3}))?$/i.test(tag);
  if (isWellFormed && NAMES.of(baseLanguage(tag))) return new Intl.Locale(tag).toString();
  throw new InputError("must be the code of a language, such as es or pt-BR");
});
