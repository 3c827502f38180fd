/** Whether a day, time, amount or number that the agent said is one of the caller's, or a wrong form of one. */
import {
  type Clause,
  digitRuns,
  type Found,
  holdsTerm,
  overlaps,
  type Reading,
  termsOf,
} from "../../language/index.js";
import { countsPeople, type Fact } from "../facts/facts.js";
import type { Knowledge } from "../facts/knowledge.js";
import { BIRTH_DATE } from "../facts/known-keys.js";
import { isNumber, isRange, kindOf, type Option, suits } from "../facts/options.js";
import type { Mistake } from "./mistake.js";

/** Before a value, these make it the agent's own news, and no detail of the caller's. */
const NEWS = {
  amountOrCode:
    /\b(?:new|replacement|reference|confirmation|case|ticket|extension|fee|charge|total|balance)\b(?:\W+\w+){0,3}\W*$/i,
  moment:
    /\b(?:(?:are|is|we|'re) open|opens|closes?|closed|call (?:us|back)|within|expires?|currently|existing)\b(?:\W+\w+){0,3}\W*$/i,
};
const COUNTED_NOUN = /^[ -]((?:(?!(?:at|on|in|to|for|from|and|or|with|is|of)\b)\p{L}+ ?){1,2})/u;
const UNITS = termsOf("minutes hours days weeks months years percent miles business working stars");
const COUNTS_ALIKE = 0.4;
const DIGITS = { fewest: 3, long: 7, national: 10, countryCode: 3 };

const digitsOf = ({ text }: Option) => digitRuns(text).join("");

export function isRightValue(value: Found, { options }: Fact, knowledge: Knowledge): boolean {
  return options.some((option) => {
    if (value.kind !== "number") return suits(value, option, knowledge) === true;
    const [said, own] = [value.groups.join(""), digitsOf(option)];
    // A long number is often read back by its end, or with its country code.
    const isEnding = own.endsWith(said) || (said.endsWith(own) && said.length - own.length <= DIGITS.countryCode);
    if (own.length >= DIGITS.long && said.length >= DIGITS.fewest && option.parts.every(isNumber) && isEnding)
      return true;
    // A lone "three" counts something, and is no three o'clock.
    const isTime = option.parts.some((part) => !isRange(part) && part.kind === "time");
    return suits(value, option, knowledge) === true && !(isTime && value.groups.length === 1);
  });
}

/** The fact of which this value is a wrong form, if any. */
export async function mistakeIn(
  value: Found,
  { text, clauses }: Reading,
  facts: readonly Fact[],
  knowledge: Knowledge,
): Promise<Mistake | undefined> {
  const clause = clauses.find((each) => overlaps(each, value));
  const [before, after] = [text.slice(clause?.start, value.start), text.slice(value.end, clause?.end)];
  const nearby = termsOf(before).slice(-5);
  const isExpected = (fact: Fact) =>
    knowledge.justGiven.includes(fact) || fact.descriptions.flatMap(termsOf).some((term) => holdsTerm(nearby, term));
  const candidates = facts
    .filter((fact) => fact.options.some((option) => isRivalOf(value, option, isExpected(fact), knowledge)))
    .filter((fact) => fact.known !== BIRTH_DATE || isBirthDate(value, clause, knowledge.justGiven.includes(fact)))
    .sort((a, b) => Number(isExpected(b)) - Number(isExpected(a)) || Number(!!b.known) - Number(!!a.known));
  const counts = value.kind === "number" ? candidates.filter(({ kinds }) => kinds.includes("count")) : [];
  const miscount = kindOf(value) === "count" ? await miscountIn(before, after, counts, knowledge) : undefined;
  const fact = candidates.find((each) => !counts.includes(each));
  if (miscount || !fact) return miscount;
  const news = value.kind === "date" || value.kind === "time" ? NEWS.moment : NEWS.amountOrCode;
  return news.test(before) && !isExpected(fact) ? undefined : { fact, sure: true };
}

/** The value is of the option's own shape, and another. */
function isRivalOf(value: Found, option: Option, isExpected: boolean, knowledge: Knowledge): boolean {
  const [part] = option.parts;
  if (!part) return false;
  if (isRange(part)) return suits(value, option, knowledge) === false;
  if (value.kind === "address" || value.kind === "email") return part.kind === value.kind;
  if (value.kind === "money" && part.kind === "number") return isExpected;
  if (value.kind === "code" && part.kind === "code")
    return Math.abs(value.characters.length - part.characters.length) <= 1;
  if (value.kind !== "number" || part.kind !== "number") return suits(value, option, knowledge) === false;
  if (kindOf(value) === "count" && kindOf(part) === "count") return true;
  const lengthOf = (digits: string) => Math.min(digits.length, DIGITS.national);
  const said = lengthOf(value.groups.join(""));
  return said >= DIGITS.fewest && Math.abs(said - lengthOf(digitsOf(option))) <= Number(isExpected);
}

/** A date with no year is more likely an appointment than a birthday. */
function isBirthDate(value: Found, clause: Clause | undefined, wasJustGiven: boolean): boolean {
  const { year, day, weekday } = (value.kind === "date" && value.readings[0]) || {};
  const words = clause?.words ?? "";
  const isRepeated =
    wasJustGiven && day !== undefined && weekday === undefined && /^(?:\w+ ){0,3}(?:that is|heard|said)/.test(words);
  return (year !== undefined && year < new Date().getFullYear()) || /\b(?:birth|born|dob)/.test(words) || isRepeated;
}

/** A count is a fact's only if it counts the same thing: "2 tickets" is a party's size, and "2 openings" is not. */
async function miscountIn(
  before: string,
  after: string,
  facts: readonly Fact[],
  { meaning, justGiven }: Knowledge,
): Promise<Mistake | undefined> {
  const noun = COUNTED_NOUN.exec(after)?.[1]?.trim() ?? "";
  const terms = (noun ? termsOf(noun) : termsOf(before).slice(-3)).filter((term) => term !== "number");
  const isUnit = noun !== "" && terms.some((term) => holdsTerm(UNITS, term));
  const isNamed = ({ descriptions, options }: Fact) =>
    terms.some((term) => holdsTerm([...descriptions, options[0]?.text ?? ""].flatMap(termsOf), term));
  const named =
    facts.find(isNamed) ??
    facts.find(({ label }) => !isUnit && /\b(?:for|of) $/i.test(before) && countsPeople(label)) ??
    facts.find((fact) => !noun && justGiven.includes(fact));
  if (named) return { fact: named, sure: true };
  const labels = facts.map(({ label }) => label);
  const likeness = noun && meaning && facts.length > 0 ? await meaning.likeness(noun, labels) : [];
  const alike = facts.find((_, index) => (likeness[index] ?? 0) >= COUNTS_ALIKE);
  if (alike) return { fact: alike, sure: true };
  return facts[0] && !isUnit ? { fact: facts[0], sure: false } : undefined;
}
