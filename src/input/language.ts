/** The language of a call, as a BCP 47 tag such as `es` or `pt-BR`. */

export const ENGLISH = "en";

/** `pt` of `pt-BR`. */
export const baseLanguage = (tag: string): string => new Intl.Locale(tag).language;

export const isEnglish = (tag: string = ENGLISH): boolean => baseLanguage(tag) === ENGLISH;

const NAMES = new Intl.DisplayNames(ENGLISH, { type: "language", fallback: "none" });

/** Its name in English, for messages and prompts. */
export const languageName = (tag: string): string => NAMES.of(tag) ?? tag;
