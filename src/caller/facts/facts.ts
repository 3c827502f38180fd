/** A scenario's facts, with what can be told of each from its key, its description and its value. */
import { type AnswerKind, type End, endNamedBy, kindsNamedBy, termsOf, wordsOfName } from "../../language/index.js";
import { optionsOf, type Script } from "../../scenario/script.js";
import { KNOWN_KEYS, type KnownKey, NAME } from "./known-keys.js";
import { isNumber, isRange, kindOf, type Option, optionOf } from "./options.js";

export interface Fact {
  key: string;
  /** What the caller calls it. */
  label: string;
  /** The scenario's own description. */
  about?: string | undefined;
  /** Its key as words, and then every other way of naming it. */
  descriptions: string[];
  /** Empty when nothing shows what kind of thing it is. */
  kinds: AnswerKind[];
  end: End | undefined;
  /** The entry of the table that describes it. Such a fact is a personal detail, and never a wish. */
  known: KnownKey | undefined;
  /** In order of preference. Empty for a detail that agents ask for and this caller lacks. */
  options: Option[];
  /** Once the caller has agreed to one value, that is the only option, and this is the fact as it was. */
  unsettled?: Fact;
}

/** A count of any of these is a count of the others. */
const PEOPLE =
  "people persons guests adults party group passengers riders travelers travellers seats tickets attendees";
const REASON = /\b(?:reason|problem|issue|symptoms?|complaint)\b/;
const DURATION = /\b(?:length|duration|nights|days)\b/;

/** The kinds that a value's own form settles. */
export const isMeasure = (kind: AnswerKind) => ["date", "time", "count", "money"].includes(kind);
export const has = ({ options }: Fact) => options.length > 0;
/** A fact of the scenario's own trade, and no personal detail. */
export const isOwn = (fact: Fact) => has(fact) && !fact.known;
export const isOnly = ({ kinds }: Fact, kind: AnswerKind) => kinds.length === 1 && kinds[0] === kind;
export const isSameDetail = (a: Fact, b: Fact) => a === b || (a.known !== undefined && a.known === b.known);
export const countsPeople = (label: string) => termsOf(label).some((term) => termsOf(PEOPLE).includes(term));
export const isDuration = (fact: Fact) => isOnly(fact, "count") && DURATION.test(fact.label);
/** A list or a range says all that the caller would take. One value is only what it would like. */
export const isLimited = ({ options }: Fact) => options.length > 1 || options.some(({ parts }) => parts.some(isRange));

/** What a fact such as `new_patient: yes` says. `undefined` for any other fact. */
export function truthOf({ options: [option] }: Fact): boolean | undefined {
  const [, yes, no] = /^(?:(yes|true)|(no|false|none|never))\b/i.exec(option?.text ?? "") ?? [];
  return yes || no ? yes !== undefined : undefined;
}

export const isYesOrNo = (fact: Fact) => truthOf(fact) !== undefined;

/** The scenario's facts, and then the known details that it lacks. */
export function factsOf({ facts, about = {}, today }: Pick<Script, "facts" | "about" | "today">): Fact[] {
  const own = Object.entries(facts).map(([key, given]) =>
    factOf(
      key,
      optionsOf(given).map((text) => optionOf(text, { today })),
      Object.hasOwn(about, key) ? about[key] : undefined,
    ),
  );
  const lacking = KNOWN_KEYS.filter((known) => !own.some((fact) => fact.known === known));
  return [...own, ...lacking.map((known) => ({ ...known, key: "", end: undefined, known, options: [] }))];
}

function factOf(key: string, options: Option[], about: string | undefined): Fact {
  const words = wordsOfName(key);
  const known = KNOWN_KEYS.find((entry) => entry.key.test(words));
  const kinds = known?.kinds ?? kindsOf(words, about ?? "", options);
  const isPartOfName = known === NAME && /^(?:first|last|sur) ?name$/.test(words);
  const synonyms = known?.descriptions ?? synonymsOf(words, kinds);
  return {
    key,
    label: known && !isPartOfName ? known.label : words,
    about,
    descriptions: [words, ...(about ? [about] : []), ...synonyms],
    kinds,
    end: endNamedBy(words, kinds[0]),
    known,
    options,
  };
}

function synonymsOf(words: string, kinds: readonly AnswerKind[]): string[] {
  if (!kinds.includes("count"))
    return REASON.test(words) ? ["reason", "problem", "issue", "matter", "trouble", "wrong", "seems", "brings"] : [];
  if (countsPeople(words)) return PEOPLE.split(" ");
  return DURATION.test(words) ? ["days", "nights", "how long"] : [];
}

function kindsOf(words: string, about: string, options: Option[]): AnswerKind[] {
  const parts = options.flatMap((option) => option.parts);
  const byKey = kindsNamedBy(words.replace(/^number of\b/, "how many"));
  // In a key the last noun is the head, and in a description the first.
  const named = byKey[0] === "count" ? "count" : (byKey.at(-1) ?? kindsNamedBy(about.replace(/^who\b/, ""))[0]);
  // `amount: 40` is money, and `room_number: 12` is no count.
  if (parts.length > 0 && !(named && parts.every(isNumber))) return [...new Set(parts.map(kindOf))];
  if (named) return [named];
  if (/^(?:from|to)$/.test(words)) return ["place"];
  return /\bby\b/.test(words) || /^(?:Dr|Doctor|Mrs?|Ms|Miss)\b/.test(options[0]?.text ?? "") ? ["person"] : [];
}
