/** The words of a phrase that carry its meaning, as stems. */
import { stemmer } from "stemmer";
import { FUNCTION_WORDS } from "./lexicon.js";
import { wordSet } from "./token.js";
import { readWords } from "./words.js";

const LIGHT_WORDS =
  wordSet(`'s what which where when who whom whose how why please kindly just also so then now okay sure
  yes yeah well there here any some all both like want wish need prefer preferred preference would get got let tell give
  say know about as up out over off down through one ones thing something anything else more very really same today thanks thank sorry great
  particular specific desired exactly mind him her his whether etc sir madam`);

/** Each verb, and its forms that no rule gives. */
const IRREGULAR_VERBS = `begin began begun, bring brought, build built, buy bought, choose chose chosen, do did done,
  draw drew drawn, find found, fly flew flown, forget forgot forgotten, freeze froze frozen, get got gotten, give gave given, go went gone,
  hold held, keep kept, leave left, lend lent, lose lost, make made, pay paid, put put, redo redid redone, resend resent,
  reset reset, sell sold, send sent, set set, shut shut, speak spoke spoken, split split, steal stole stolen,
  take took taken, tell told, undo undid undone, unfreeze unfroze unfrozen, withdraw withdrew withdrawn, write wrote written`;
const VERB_OF_PAST = new Map(
  IRREGULAR_VERBS.split(",").flatMap((verb) => {
    const [root = "", ...past] = verb.trim().split(" ");
    return past.map((form) => [form, root]);
  }),
);

/** Porter's rules part "added" from "add" and "tried" from "try", so those are mended first. */
export const stemOf = (word: string) =>
  stemmer(VERB_OF_PAST.get(word) ?? word.replace(/^add(?:ed|ing)$/, "add").replace(/(?<=\w\w)ie[ds]$/, "y"));

/** Whether a word is a verb's past tense or participle. */
export const isPastForm = (word: string) =>
  VERB_OF_PAST.has(word) || /^\w{2,}[^e]ed$|^(?:agreed|freed|guaranteed)$/.test(word);

/** "book" is "booked", and "freeze" is "frozen". */
export function participleOf(verb: string): string {
  const irregular = [...VERB_OF_PAST].findLast(([, root]) => root === verb)?.[0];
  const doubles = /^[^aeiou]*[aeiou][^aeiouwxy]$|(?:cel|fer|mit|rol)$/.test(verb);
  return irregular ?? `${verb.replace(/e$/, "").replace(/(?<=[^aeiou])y$/, "i")}${doubles ? verb.at(-1) : ""}ed`;
}

export const isContentWord = (word: string) => /\w/.test(word) && !FUNCTION_WORDS.has(word) && !LIGHT_WORDS.has(word);

/** `dateOfBirth` and `date_of_birth` are "date of birth". */
export function wordsOfName(name: string): string {
  return name
    .replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2")
    .replace(/[\s_.-]+/g, " ")
    .trim()
    .toLowerCase();
}

/** The same descriptions and clauses are asked about many times in a turn. */
const remembered = new Map<string, readonly string[]>();
const REMEMBERED_TEXTS = 5000;

export function termsOf(text: string): readonly string[] {
  if (remembered.size >= REMEMBERED_TEXTS) remembered.clear();
  const terms = remembered.get(text) ?? readTerms(text);
  remembered.set(text, terms);
  return terms;
}

function readTerms(text: string): string[] {
  return [
    ...new Set(
      readWords(text)
        .map(({ word }) => word)
        .filter(isContentWord)
        .map(stemOf),
    ),
  ];
}

/** One stem may begin another, as in "depart" and "departure", or "bed" and "bedroom". */
export function isSameTerm(a: string, b: string): boolean {
  const [short, long] = a.length <= b.length ? [a, b] : [b, a];
  return (
    a === b || (long.startsWith(short) && (short.length >= 5 || (short.length >= 3 && long.length - short.length >= 3)))
  );
}

export const holdsTerm = (terms: readonly string[], wanted: string) => terms.some((term) => isSameTerm(term, wanted));
