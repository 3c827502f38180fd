/** What the caller of a call knew, as a scenario's facts. */
import { KNOWN_KEYS, type KnownKey } from "../../caller/facts/known-keys.js";
import {
  type AnswerKind,
  type Detail,
  isContentWord,
  kindsNamedBy,
  type Reading,
  type Request,
  spokenWords,
  termsOf,
  valueOfText,
  wordsOfName,
} from "../../language/index.js";

export interface DrawnFact {
  key: string;
  value: string;
  form: Detail["form"];
  /** The agent's words for it, where they say more than the key. */
  about?: string | undefined;
}

const MAX_KEY_WORDS = 4;
const ORDINALS = ["other", "third", "fourth"];

/** The kinds of question that a detail of each form can answer, the likeliest first. */
const ANSWERS: Record<Detail["form"], AnswerKind[]> = {
  date: ["date"],
  time: ["time"],
  money: ["money"],
  number: ["reference", "count", "money", "time"],
  code: ["reference", "person"],
  id: ["reference"],
  email: ["reference"],
  address: ["place"],
  name: ["person", "place", "sort"],
  words: ["sort", "person", "place", "date", "time"],
};

/** The forms in which each known detail is said. Those that are not listed are numbers or codes. */
const FORMS_OF_KNOWN: Record<string, Detail["form"][]> = {
  name: ["name", "words", "code"],
  "mother's maiden name": ["name", "words"],
  password: ["name", "words", "code", "id", "number"],
  address: ["address", "words"],
  email: ["email"],
  "date of birth": ["date"],
};

const knownOf = (label: string) => KNOWN_KEYS.find(({ key }) => key.test(label));
const takes = ({ label }: KnownKey, { form }: Detail) =>
  (FORMS_OF_KNOWN[label] ?? ["number", "code", "id"]).includes(form);

/** The known detail that a request names. */
function knownAskedBy({ words }: Request): KnownKey | undefined {
  const terms = termsOf(words);
  const isNamed = (description: string) =>
    termsOf(description).length > 0 && termsOf(description).every((term) => terms.includes(term));
  return KNOWN_KEYS.find(({ descriptions }) => descriptions.some(isNamed));
}

export function keyOf(label: string): string {
  const words = wordsOfName(label.replace(/['’]s\b/g, ""));
  if (knownOf(words)?.label === "last four digits") return "last4";
  const [head = ""] = words.replace(/^how many\b/, "number of").split(/ (?:on|in|at|to|with|that|you)\b/);
  const kept = head.split(" ").filter((word, index) => isContentWord(word) || (word === "of" && index > 0));
  const key = kept
    .filter((word) => /^[\p{L}\d]+$/u.test(word))
    .slice(-MAX_KEY_WORDS)
    .join("_");
  return key.replace(/^(?:full|\d+_(?:digit|character))_|^of_|_of$/g, "");
}

export const requestsOf = ({ clauses }: Reading): Request[] =>
  clauses.flatMap(({ act, endsQuestion, requests }) =>
    act === "asks-for" || (act === "states" && endsQuestion) ? requests : [],
  );

/** The fact that a detail gives, if its own label or one of the open requests says what it is. That request is closed. */
export function factOf(detail: Detail, open: Request[]): DrawnFact | undefined {
  const { label, form } = detail;
  const value = written(detail);
  if (label) {
    const key = keyOf(label);
    const known = knownOf(wordsOfName(key));
    const at = open.findIndex((request) =>
      known ? knownAskedBy(request) === known : termsOf(label).some((term) => termsOf(request.focus).includes(term)),
    );
    const isPlain = known
      ? takes(known, detail)
      : form === "words"
        ? at >= 0 && kindsNamedBy(wordsOfName(key))[0] !== "reference"
        : true;
    if (!key || !isPlain) return undefined;
    const [request] = at >= 0 ? open.splice(at, 1) : [];
    return { key, value, form, about: request && aboutFor(key, request) };
  }

  const fitOf = (request: Request) => {
    const known = knownAskedBy(request);
    if (known) return takes(known, detail) ? 3 - Number(form === "words") : 0;
    if (request.kinds.some((kind) => ANSWERS[form].includes(kind))) return 2;
    return Number(request.kinds.length === 0 && open.length === 1);
  };
  const [request] = open.filter(fitOf).sort((a, b) => fitOf(b) - fitOf(a));
  if (!request) return undefined;
  const known = knownAskedBy(request);
  const isMoment = !known && (form === "date" || form === "time");
  // "When?" is answered by a day and a time together.
  if (!isMoment) open.splice(open.indexOf(request), 1);
  const part = /\b(?:first|last) name\b/.exec(request.words)?.[0];
  if (known) return { key: keyOf(part ?? known.label), value, form };
  const named = keyOf(request.focus);
  const key =
    isMoment && kindsNamedBy(wordsOfName(named)).join() !== form
      ? form
      : named || request.kinds[0] || keyOf(request.words);
  return key ? { key, value, form, about: isMoment ? undefined : aboutFor(key, request) } : undefined;
}

/** The agent's own words for a fact, where they say more than its key. */
function aboutFor(key: string, { words }: Request): string | undefined {
  const own = termsOf(wordsOfName(key));
  return termsOf(words).every((term) => own.includes(term)) ? undefined : words;
}

/** A code that was spelled and digits that were said one by one are written as a person would type them. */
function written({ text, form }: Detail): string {
  const value = /[\s,]/.test(text) ? valueOfText(text) : undefined;
  if (form === "code" && value?.kind === "code") return value.characters;
  const isDictated =
    value?.kind === "number" && value.groups.length > 1 && Number.isInteger(value.amount) && !/^[+(]/.test(text);
  return isDictated ? value.groups.join("") : text;
}

export const isSameValue = (a: string, b: string) => spokenWords(a).join("") === spokenWords(b).join("");

/** A second value for a key corrects the first, or else is one more fact. */
export function learn(facts: DrawnFact[], fact: DrawnFact, isCorrection: boolean): void {
  if (facts.some(({ value, key }) => isSameValue(value, fact.value) && (key === fact.key || value.length >= 4))) return;
  const at = facts.findIndex(({ key }) => key === fact.key);
  const earlier = facts[at];
  if (!earlier) facts.push(fact);
  // A name that is then spelled stays as it was said.
  else if (earlier.form === "name" && fact.form === "code") return;
  else if (isCorrection) facts[at] = fact;
  else {
    const key = ORDINALS.map((ordinal) => `${ordinal}_${fact.key}`).find(
      (each) => !facts.some((other) => other.key === each),
    );
    if (key) facts.push({ ...fact, key });
  }
}
