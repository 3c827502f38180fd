/** Outside English, a phrase is found only as it is written, so a value that was not found may still have been said. */
import { isEnglish, languageName } from "../../input/language.js";
import { holdsValue } from "../../language/index.js";
import type { Transcript } from "../evidence/transcript.js";
import { type Finding, ungraded } from "../rule.js";
import { anyOf } from "../wording.js";

export function doubtAboutWording(phrases: string[], { turns, language }: Transcript): Finding | undefined {
  if (!language || isEnglish(language) || turns.length === 0) return undefined;
  const values = phrases.filter((phrase) => holdsValue(phrase, language));
  if (values.length === 0) return undefined;
  return ungraded(
    `The agent may have said ${anyOf(values)} in other words: numbers and dates are not read in ${languageName(language)}.`,
    turns.flatMap((turn) => turn.stretches),
  );
}
