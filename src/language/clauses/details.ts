/** The details that a caller gives: "my member number is 4471", "this is Ada Quill", or just "4471". */
import type { Value } from "../values/value.js";
import { valuesIn } from "../values/values.js";
import { spokenWords } from "../words/tokenise.js";
import { courtesyOf } from "./courtesies.js";

export interface Detail {
  /** What the speaker calls it, if anything. */
  label?: string | undefined;
  /** As it was said. */
  text: string;
  /** `name` is any capitalised words, `id` a typed one such as `ada_q_17`, and `words` anything else. */
  form: Value["kind"] | "name" | "id" | "words";
}

/** A part of a sentence, which gives at most one labelled detail. */
export interface Phrase {
  text: string;
  details: Detail[];
  /** It says nothing but its details. */
  isBare: boolean;
}

const BREAK =
  /\s*(?:[;—]|\s[-–]\s|,?\s(?:and|but)\s(?=(?:my|the|our|his|her|i|it|last|first)\b)|,\s(?=(?:my|the|our|i|it|and|but|so|can|could|please|thanks?|that)\b))\s*/i;
const LEAD_IN =
  /^(?:(?:yes|yeah|yep|no|sure|okay|ok|oh|um|uh|well|so|and|also|sorry|actually|certainly|of course|hi|hello|thanks|thank you|i think|i said|i meant?)[\s,.!:]+)*/i;
const LABELLED =
  /^(?:(?:my|the|our|his|her|their) )?((?:[\p{L}\d'’-]+ ){0,6}?[\p{L}\d-]+)(?:,? (?:is|are|was|would be|will be)|(?<=name|number|address|code)['’]s|:),? (.+)$/iu;
const NO_LABEL = /^(?:it|that|this|there|here|they|he|she|what|which|who|how|where|when)\b|\b(?:i|you|we|if|that)\b/i;
const ANSWER_OPENING =
  /^(?:(?:it|that|this|they)(?:['’]s|['’]re| is| are| would be| should be| will be|['’]d be)|i(?:['’]m| am)(?: with)?|i(?:['’]d| would) (?:like|prefer)|i live (?:at|in|on))\s+/i;
const WORD = String.raw`\p{Lu}[\p{L}'’-]*\p{Ll}`;
const NAME = String.raw`(?:(?:Dr|Mrs?|Ms)\. )?${WORD}(?: (?:(?:\p{Lu}\.?|van|von|de[rnl]?|da|di|la|al|bin) )*${WORD}){0,3}`;
const TYPED = /[\w.+-]+@[\w-]+(?:\.[\w-]+)+|\b[A-Za-z\d]+(?:_[A-Za-z\d]+)+\b|\b(?=[A-Z]*\d)(?=\d*[A-Z])[A-Z\d]{5,}\b/g;
const MAX_WORDS = 6;

/** Words before a detail that say what it is, wherever in a sentence they come. */
const CUES: [label: string, forms: Detail["form"][], before: RegExp][] = [
  ["name", ["name"], /(?:^|[,.] |\b(?:hi|hello) )(?:this is|i am|i['’]m) $|\bmy name(?: is|['’]s) $/i],
  ["last four", ["number"], /\bend(?:s|ing)(?: in| with)?,? $/i],
  ["address", ["address"], /\b(?:i|we) live (?:at|on) $/i],
  ["date of birth", ["date"], /\bborn(?: on)?(?: the)? $/i],
  ["email", ["email"], /(?:)/],
];

type Placed = Detail & { start: number; end: number };

export function phrasesIn(sentence: string): Phrase[] {
  return sentence
    .split(BREAK)
    .filter(Boolean)
    .map((text) => ({ text, ...detailsOf(text.replace(LEAD_IN, "").replace(/(?:,? please)?[\s.!,]*$/i, "")) }));
}

function detailsOf(words: string): Omit<Phrase, "text"> {
  const [, label, rest] = LABELLED.exec(words) ?? [];
  if (label && rest && !NO_LABEL.test(label)) {
    const [first] = detailsIn(rest);
    // Elsewhere an "A" or an "I" at either end of a code is taken for a word.
    const characters = spokenWords(rest);
    if (first?.form === "code" && first.text !== rest && characters.every((word) => /^(?:\w|\d+)$/.test(word))) {
      return { details: [{ label, text: characters.join("").toUpperCase(), form: "code" }], isBare: true };
    }
    if (first && /^(?:on |the |at )*$/i.test(rest.slice(0, first.start))) {
      // An address goes on to its town, and a name may be spelled after it is said.
      const isWhole =
        first.form === "address" &&
        /^(?:,? (?:in |apartment |suite |unit )?[\p{Lu}\d#][\w.]*)*$/u.test(rest.slice(first.end));
      const after = isWhole ? "" : rest.slice(first.end);
      const detail = { label, text: isWhole ? rest : first.text, form: first.form };
      return { details: [detail, ...cuedIn(after)], isBare: courtesyOf(after) !== undefined || isSpelling(after) };
    }
    if (isShort(rest) && cuedIn(words).length === 0)
      return { details: [{ label, text: rest, form: "words" }], isBare: true };
  }

  const answer = words.replace(ANSWER_OPENING, "");
  const cued = cuedIn(words);
  const found = detailsIn(answer);
  const left = found.reduceRight((text, { start, end }) => text.slice(0, start) + text.slice(end), answer);
  // "Platform four" is one thing, and no name beside a number.
  const isOneThing = found.some(
    ({ form, end }, at) => form === "name" && found[at + 1]?.form === "number" && found[at + 1]?.start === end + 1,
  );
  if (
    found.length > 0 &&
    !isOneThing &&
    /^(?:[^\p{L}\p{N}]|\b(?:and|at|on|the|in)\b)*$/iu.test(left) &&
    courtesyOf(words) === undefined
  ) {
    const [first] = found;
    const given = first?.form === "address" ? [{ text: answer.slice(first.start), form: first.form }] : found;
    return {
      details: given.map(({ text, form }) => cued.find((each) => each.text === text) ?? { text, form }),
      isBare: true,
    };
  }
  if (cued.length > 0)
    return { details: cued, isBare: /^(?:it|(?:the|my) \w+)(?: that)? end\w+ (?:in |with )?\S+$/i.test(words) };
  const isAnswer =
    isShort(answer) && courtesyOf(words) === undefined && !/\b(?:i|you|we|me|do|not|is)\b|n['’]t|\?/i.test(answer);
  return isAnswer ? { details: [{ text: answer, form: "words" }], isBare: true } : { details: [], isBare: false };
}

const isShort = (text: string) => text.split(" ").length <= MAX_WORDS && !text.endsWith("?");
const isSpelling = (text: string) => /^[\s,]*(?:spelled |that['’]s )?(?:\p{L}[\s,.-]+){2,}\p{L}$/iu.test(text);

function cuedIn(text: string): Detail[] {
  return detailsIn(text).flatMap(({ start, text: said, form }) => {
    const [label] = CUES.find(([, forms, before]) => forms.includes(form) && before.test(text.slice(0, start))) ?? [];
    return label ? { label, text: said, form } : [];
  });
}

/** Every value, typed id and run of capitalised words in a text, in order. No two overlap. */
export function detailsIn(text: string): Placed[] {
  const found: Placed[] = [];
  const add = (start: number, end: number, form: Detail["form"]) => {
    if (!found.some((other) => other.start < end && start < other.end))
      found.push({ start, end, form, text: text.slice(start, end) });
  };
  for (const { 0: typed, index } of text.matchAll(TYPED))
    add(index, index + typed.length, typed.includes("@") ? "email" : "id");
  for (const { start, end, kind } of valuesIn(text)) {
    // A value's span begins at its first digit.
    const sign = text[start - 1] === "+" || (text[start - 1] === "(" && /^\d+\)/.test(text.slice(start)));
    add(start - Number(sign), end, kind);
  }
  for (const { 0: name, index } of text.matchAll(new RegExp(String.raw`(?<![\p{L}\d])${NAME}`, "gu"))) {
    if (!/^I['’]/.test(name)) add(index, index + name.length, "name");
  }
  for (const { 0: capitals, index } of text.matchAll(/\b[A-Z]{5,}\b/g)) add(index, index + capitals.length, "id");
  return found.sort((a, b) => a.start - b.start);
}
