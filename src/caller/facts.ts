/** A scenario's facts, with what can be told of each from its key, its description and its value. */
import {
  type AnswerKind,
  compare,
  type End,
  endNamedBy,
  kindsNamedBy,
  meets,
  type Range,
  type ReadingOptions,
  rangesIn,
  termsOf,
  type Value,
  valuesIn,
  wordsOfName,
} from "../language/index.js";
import { optionsOf, type Script } from "../scenario/script.js";
import { KNOWN_KEYS, type KnownKey } from "./known-keys.js";

/** One thing that the caller would take: "Thursday", "after 2 pm", "Friday morning", "Delta Dental". */
export interface Option {
  /** As the scenario wrote it. */
  text: string;
  /** Empty for one that is only words. */
  parts: (Value | Range)[];
}

/** A value that the caller said yes to, in the agent's words. */
export type Agreed = Value & { text: string };

export interface Fact {
  key: string;
  label: string;
  /** The scenario's own description. */
  about?: string | undefined;
  /** Its key as words, and then every other way of naming it. */
  descriptions: string[];
  /** Empty when nothing shows what kind of thing it is. */
  kinds: AnswerKind[];
  end: End | undefined;
  /** The entry of the table that describes it. */
  known: KnownKey | undefined;
  /** In order of preference. Empty for a detail that agents ask for and this caller lacks. */
  options: Option[];
  /** Once the caller has agreed to one value, that is the only option, and this is the fact as it was. */
  unsettled?: Fact;
}

/** The kinds that a value's own form settles. */
const MEASURES: readonly AnswerKind[] = ["date", "time", "count", "money"];
export const isMeasure = (kind: AnswerKind) => MEASURES.includes(kind);

/** A count of any of these is a count of the others. */
const PEOPLE =
  "people,persons,guests,adults,party,group,passengers,riders,travelers,travellers,seats,tickets,attendees".split(",");
export const countsPeople = (words: string) => PEOPLE.some((word) => termsOf(words).includes(termsOf(word)[0] ?? ""));

const DURATION = /\b(?:length|duration|nights|days)\b/;
export const isDuration = ({ kinds, label }: Fact) => kinds.includes("count") && DURATION.test(label);
const synonymsOfCount = (words: string) =>
  countsPeople(words) ? PEOPLE : DURATION.test(words) ? ["days", "nights", "how long"] : [];

const LARGEST_COUNT = 999;
/** Words that may stand beside a value without making it a mere part of some name. */
const FILLER =
  /\b(?:on|at|the|in|of|or|and|any|anytime|time|day|later|early|late|about|around|between|from|this|next|is|fine|people|guests|years?|old|nights?|days|weeks?|months?|hours|minutes)\b/gi;

/** The scenario's facts, and then the known details that it lacks. */
export function factsOf({ facts, about = {}, today }: Pick<Script, "facts" | "about" | "today">): Fact[] {
  const own = Object.entries(facts).map(([key, given]): Fact => {
    const words = wordsOfName(key);
    const known = KNOWN_KEYS.find((entry) => entry.key.test(words));
    const options = optionsOf(given).map((text) => optionOf(text, { today }));
    const description = Object.hasOwn(about, key) ? [about[key] ?? ""] : [];
    const kinds = known?.kinds ?? kindsOf(words, description.join(), options);
    const label = known && !/^(?:first|last|sur)\s?name$/.test(words) ? known.label : words;
    const descriptions = [
      words,
      ...description,
      ...(known?.descriptions ?? (kinds.includes("count") ? synonymsOfCount(words) : [])),
    ];
    return {
      key,
      label,
      about: description[0],
      descriptions,
      kinds,
      end: endNamedBy(words.replace(/^from\b|^to\b/, "$& _"), kinds[0]),
      known,
      options,
    };
  });
  const lacking = KNOWN_KEYS.filter((known) => !own.some((fact) => fact.known === known));
  return [...own, ...lacking.map((known) => ({ ...known, key: "", end: undefined, known, options: [] }))];
}

function optionOf(text: string, options: ReadingOptions): Option {
  const ranges = rangesIn(text, options);
  const values = valuesIn(text, options).filter(
    ({ start, end }) => !ranges.some((range) => range.start < end && start < range.end),
  );
  const parts = [...values, ...ranges].sort((a, b) => b.start - a.start);
  const rest = parts.reduce((left, { start, end }) => left.slice(0, start) + left.slice(end), text);
  // "The Big 4" is a name, and an address is one with or without its town.
  const isValue = !/\p{L}/u.test(rest.replace(FILLER, "")) || values.some(({ kind }) => kind === "address");
  return { text, parts: isValue ? parts.reverse() : [] };
}

export function kindOf(part: Value | Range): AnswerKind {
  const kind = "kind" in part ? part.kind : part.of;
  if (kind === "number") {
    const isDigits = "groups" in part && (part.amount > LARGEST_COUNT || /^0\d/.test(part.groups.join("")));
    return isDigits ? "reference" : "count";
  }
  return (
    {
      date: "date",
      weekday: "date",
      time: "time",
      money: "money",
      address: "place",
      code: "reference",
      email: "reference",
    } as const
  )[kind];
}

function kindsOf(words: string, description: string, options: Option[]): AnswerKind[] {
  const byValue = [...new Set(options.flatMap(({ parts }) => parts.map(kindOf)))];
  const byKey = kindsNamedBy(words.replace(/^number of\b/, "how many"));
  const named = (byKey.length > 0 ? byKey : kindsNamedBy(description.replace(/^who\b/, "")).slice(0, 1)).slice(
    0,
    byKey[0] === "count" ? 1 : undefined,
  );
  // `amount: 40` is money, and `room_number: 12` is no count.
  const isBareNumber = options.every(({ parts }) => parts.every((part) => "groups" in part));
  if (byValue.length > 0 && !(isBareNumber && named.length > 0)) return byValue;
  return named.length > 0
    ? named.slice(-1)
    : /\bby\b/.test(words) || /^(?:Dr|Doctor|Mrs?|Ms|Miss)\b/.test(options[0]?.text ?? "")
      ? ["person"]
      : [];
}

/** Whether a value or range that was said suits an option. `undefined` when it says nothing of it. */
export function suits(said: Value | Range, { parts }: Option, options: ReadingOptions): boolean | undefined {
  const verdicts = parts.flatMap((part) => {
    if (!("kind" in said && "kind" in part)) return meets(said, part, options) ?? [];
    const likeness = compare(said, part, options);
    return likeness === "unrelated" ? [] : likeness !== "different";
  });
  return verdicts.length === 0 ? undefined : verdicts.every(Boolean);
}

export const has = ({ options }: Fact) => options.length > 0;

/** A list or a range says all that the caller would take. One value is only what it would like. */
export const isLimited = ({ options }: Fact) =>
  options.length > 1 || options.some(({ parts }) => parts.some((part) => "of" in part));

/**
 * Reorders the facts of one known key, such as `home_phone` and `work_phone`: first the one whose value or
 * distinguishing word was `said` last. With `fresh`, those whose value has been said go to the back.
 */
export function likeliestFirst(facts: readonly Fact[], said: readonly string[], fresh: boolean): Fact[] {
  const lines = said.map((line) => line.toLowerCase());
  const wordsOf = ({ key }: Fact) => wordsOfName(key).split(" ");
  return facts.map((fact) => {
    const alike = fact.known ? facts.filter(({ known }) => known === fact.known) : [fact];
    const rank = (each: Fact) => {
      const value = each.options[0]?.text.toLowerCase() ?? "";
      if (fresh && lines.some((line) => line.includes(value))) return -2;
      const marks = wordsOf(each).filter((word) => !alike.every((other) => wordsOf(other).includes(word)));
      return lines.findLastIndex((line) => [value, ...marks].some((mark) => line.includes(mark)));
    };
    return alike.toSorted((a, b) => rank(b) - rank(a))[alike.indexOf(fact)] ?? fact;
  });
}

/** The facts once the caller has agreed to these days and times, which may not be those that it came for. */
export function settledBy(agreed: readonly Agreed[], facts: readonly Fact[], options: ReadingOptions): Fact[] {
  return facts.map((fact) => {
    const [kind, otherKind] = fact.kinds;
    const isOnlyOne = facts.filter((each) => has(each) && !each.known && each.kinds[0] === kind).length === 1;
    const [value, second] = agreed.filter((each) => each.kind === kind);
    if (fact.known || otherKind || !isOnlyOne || !value || second || (kind !== "date" && kind !== "time")) return fact;
    const own = fact.options.find(
      (option) => option.parts.every((part) => "kind" in part) && suits(value, option, options),
    );
    return { ...fact, options: [own ?? { text: value.text, parts: [value] }], unsettled: fact.unsettled ?? fact };
  });
}
