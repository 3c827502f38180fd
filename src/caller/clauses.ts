import { sentences } from "../language/index.js";

const SPELT_OUT = /(?<![\w'’])(?:d\W+o\W+b|c\W+v\W+[vc]|i[ .]+d|s\W+s\W+n|p\W+i\W+n|o\W+t\W+p)\b/g;

/** Lower case with no punctuation but clause marks: "I'll" is "i ll", "e-mail" is "email", "d o b" is "dob". */
export function plain(text: string): string {
  return text
    .toLowerCase()
    .replace(SPELT_OUT, (letters) => letters.replace(/\W/g, ""))
    .replace(/\be[ -]mail/g, "email")
    .replace(/\s[-–—]+\s|[—–]/g, ", ")
    .replace(/\bcan(?:['’]t|not)\b/g, "can not")
    .replace(/\bwon['’]t\b/g, "will not")
    .replace(/n['’]t\b/g, " not")
    .replace(/[^\p{L}\p{N}#,;:?.!]+/gu, " ")
    .trim();
}

/** Where a new clause starts although a recogniser put no comma. */
const CLAUSE_START =
  /[;:] |(?<!\b(?:what|which|where|whereabouts|who|how|when)(?: \w+){0,2}),? (?=(?:but|so|because|now|just the|only the|only your|just your|just need|i just|what|which|where|when were|who|can (?:i|you)|could (?:i|you)|may i|would you)\b)|, (?=(?:and )?(?:i|we|let|it|that|there|you|please|just|first|then)\b)/;

export interface Clause {
  text: string;
  /** Which of the turn's sentences it belongs to. */
  sentence: number;
  /** Its sentence ends with a question mark. */
  inQuestion: boolean;
}

export function clausesOf(turn: string): Clause[] {
  return sentences(turn).flatMap(({ text }, sentence) =>
    plain(text)
      .split(CLAUSE_START)
      .map((clause) => ({
        text: clause.replace(/[,?.!]/g, "").trim(),
        sentence,
        inQuestion: text.trimEnd().endsWith("?"),
      }))
      .filter((clause) => clause.text),
  );
}
