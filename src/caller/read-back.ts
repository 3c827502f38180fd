/** Checks what an agent's turn says against the caller's facts. */
import {
  type Clause,
  compare,
  digitRuns,
  type Found,
  findPhrase,
  holdsTerm,
  overlaps,
  type Reading,
  type Span,
  termsOf,
  type Value,
  valuesIn,
} from "../language/index.js";
import { countsPeople, type Fact, has, kindOf, type Option, suits } from "./facts.js";
import type { Knowledge } from "./knowledge.js";
import { checkName, misspells } from "./name-check.js";
import { swappedWords } from "./swapped-words.js";

export interface Mistake {
  fact: Fact;
  /** False where what was said may be about something else. */
  sure: boolean;
  spelled?: boolean;
}

export interface ReadBack {
  right: Fact[];
  wrong: Mistake[];
  /** Values that are no fact, but that the caller has said or agreed to. */
  familiar: Found[];
  /** Values that the caller knows nothing of. */
  strange: Found[];
}

/** Before a value, these make it the agent's own news, and no detail of the caller's. */
const NEWS = {
  amountOrCode:
    /\b(?:new|replacement|reference|confirmation|case|ticket|extension|fee|charge|total|balance)\b(?:\W+\w+){0,3}\W*$/i,
  moment:
    /\b(?:(?:are|is|we|'re) open|opens|closes?|closed|call (?:us|back)|within|expires?|currently|existing)\b(?:\W+\w+){0,3}\W*$/i,
};
const UNITS = termsOf("minutes hours days weeks months years percent miles business working stars");
const COUNTS_ALIKE = 0.4;

export async function checkReadBack(reading: Reading, knowledge: Knowledge): Promise<ReadBack> {
  const { text, clauses } = reading;
  const facts = knowledge.facts.filter(has);
  const isRefused = (span: Span) => clauses.some((clause) => clause.act === "refuses" && overlaps(clause, span));
  const result: ReadBack = { right: [], wrong: [], familiar: [], strange: [] };
  let values = reading.values.filter((value) => !isRefused(value));

  for (const fact of facts) {
    const spans = (await spansOf(fact, text)).filter((span) => !isRefused(span));
    values = values.filter((value) => !spans.some((span) => overlaps(span, value)));
    if (spans.length > 0) result.right.push(fact);
  }
  // Each value stands for one fact, so that two dates that should differ cannot both be matched by one.
  const matched = new Set<Found>();
  for (const fact of facts.filter((each) => !result.right.includes(each))) {
    const fitting = values.filter((value) => isRight(value, fact, knowledge));
    const kinds = new Set(fact.options[0]?.parts.map(kindOf));
    const unused = [...kinds].flatMap(
      (kind) => fitting.find((value) => !matched.has(value) && (kinds.size === 1 || kindOf(value) === kind)) ?? [],
    );
    const unsaid = [...kinds].filter((kind) => !unused.some((value) => kindOf(value) === kind));
    const isContradicted = kinds.size > 1 && values.some((value) => unsaid.includes(kindOf(value)));
    for (const value of unused) matched.add(value);
    if (unused.length > 0 && !isContradicted) result.right.push(fact);
  }

  const own = [...knowledge.said.flatMap((line) => valuesIn(line, knowledge)), ...knowledge.agreed];
  for (const value of values.filter(
    (each) => !matched.has(each) && !result.right.some((fact) => isRight(each, fact, knowledge)),
  )) {
    const isAmong = (list: readonly Value[]) =>
      list.some((each) => /same|partial/.test(compare(value, each, knowledge)));
    const open = facts.filter(
      (fact) => !result.right.includes(fact) && !result.wrong.some((wrong) => wrong.fact === fact),
    );
    const mistake = isAmong(knowledge.agreed) ? undefined : await mistakeIn(value, reading, open, knowledge);
    // A day that the caller spoke of, such as that of a booking to be moved, is not a wrong one.
    if (mistake && !(isAmong(own) && kindOf(value) !== "reference")) result.wrong.push(mistake);
    else (isAmong(own) ? result.familiar : result.strange).push(value);
  }
  await checkWords(reading, facts, knowledge, result);
  const unsaid = facts.filter(
    (fact) => !result.right.includes(fact) && !result.wrong.some((wrong) => wrong.fact === fact),
  );
  result.wrong.push(...(await swappedWords(reading, unsaid, knowledge)));
  return result;
}

const isWords = ({ parts }: Option) =>
  parts.length === 0 || parts.some((part) => "kind" in part && (part.kind === "address" || part.kind === "email"));

/** Where a fact that is words was said. An address is known by its street. */
async function spansOf({ options }: Fact, text: string): Promise<Span[]> {
  const phrases = options
    .filter(isWords)
    .flatMap(({ text: written }) =>
      /^(?:yes|no|true|false)$/i.test(written) ? [] : [written, written.split(",")[0] ?? written],
    );
  return (await Promise.all([...new Set(phrases)].map((phrase) => findPhrase(text, phrase)))).flat();
}

function isRight(value: Found, { options }: Fact, knowledge: Knowledge): boolean {
  const digits = value.kind === "number" ? value.groups.join("") : "";
  return options.some((option) => {
    const own = digitRuns(option.text).join("");
    const isLong = own.length >= 7 && option.parts.every((part) => "groups" in part);
    // A long number is often read back by its end, or with its country code.
    if (
      isLong &&
      digits.length >= 3 &&
      (own.endsWith(digits) || (digits.endsWith(own) && digits.length - own.length <= 3))
    )
      return true;
    const isBare = value.kind === "number" && !option.parts.some((part) => "groups" in part || "of" in part);
    return (
      suits(value, option, knowledge) === true &&
      !(isBare && value.groups.length === 1 && kindOf(option.parts[0] ?? value) === "time")
    );
  });
}

/** The fact of which this value is a wrong form, if any. */
async function mistakeIn(
  value: Found,
  reading: Reading,
  facts: readonly Fact[],
  knowledge: Knowledge,
): Promise<Mistake | undefined> {
  const clause = reading.clauses.find((each) => overlaps(each, value));
  const before = reading.text.slice(clause?.start ?? 0, value.start);
  const nearby = termsOf(before).slice(-5);
  const isNamed = ({ descriptions }: Fact) =>
    descriptions.some((each) => termsOf(each).some((term) => holdsTerm(nearby, term)));
  const isExpected = (fact: Fact) => knowledge.justGiven.includes(fact) || isNamed(fact);
  const candidates = facts
    .filter((fact) => fact.options.some((option) => couldBeMistaken(value, option, isExpected(fact), knowledge)))
    .filter(
      (fact) => fact.known?.label !== "date of birth" || isBirthDate(value, clause, knowledge.justGiven.includes(fact)),
    )
    .sort((a, b) => Number(isExpected(b)) - Number(isExpected(a)) || Number(!!b.known) - Number(!!a.known));
  if (value.kind === "number" && kindOf(value) === "count") {
    const counted = await countedFact(
      reading.text.slice(value.end, clause?.end),
      before,
      candidates.filter(({ kinds }) => kinds.includes("count")),
      knowledge,
    );
    if (counted) return counted;
  }
  const fact = candidates.find(({ kinds }) => value.kind !== "number" || !kinds.includes("count"));
  const isNews =
    (value.kind === "date" || value.kind === "time" ? NEWS.moment : NEWS.amountOrCode).test(before) &&
    !(fact && isExpected(fact));
  return fact && !isNews ? { fact, sure: true } : undefined;
}

function couldBeMistaken(value: Found, option: Option, isExpected: boolean, knowledge: Knowledge): boolean {
  const [part] = option.parts;
  if (!part) return false;
  if (value.kind === "address" || value.kind === "email") return "kind" in part && part.kind === value.kind;
  if (value.kind === "money" && "groups" in part) return isExpected;
  if (value.kind === "code" && "characters" in part)
    return Math.abs(value.characters.length - part.characters.length) <= 1;
  if (value.kind !== "number" || !("groups" in part)) return suits(value, option, knowledge) === false;
  if (kindOf(value) === "count" && kindOf(part) === "count") return true;
  const [said, own] = [value.groups.join(""), digitRuns(option.text).join("")].map(
    (digits) => digits.slice(-10).length,
  );
  return (said ?? 0) >= 3 && Math.abs((said ?? 0) - (own ?? 0)) <= Number(isExpected);
}

/** A date with no year is more likely an appointment than a birthday. */
function isBirthDate(value: Found, clause: Clause | undefined, wasJustGiven: boolean): boolean {
  const parts = value.kind === "date" ? value.readings[0] : undefined;
  const isPast = parts?.year !== undefined && parts.year < new Date().getFullYear();
  return (
    isPast ||
    /\b(?:birth|born|dob)/.test(clause?.words ?? "") ||
    (wasJustGiven &&
      parts?.day !== undefined &&
      parts.weekday === undefined &&
      /^(?:\w+ ){0,3}(?:that is|heard|said)/.test(clause?.words ?? ""))
  );
}

/** A count is a fact's only if it counts the same thing: "2 tickets" is a party's size, and "2 openings" is not. */
async function countedFact(
  after: string,
  before: string,
  facts: readonly Fact[],
  { meaning, justGiven }: Knowledge,
): Promise<Mistake | undefined> {
  const noun =
    /^[ -]((?:(?!(?:at|on|in|to|for|from|and|or|with|is|of)\b)\p{L}+ ?){1,2})/u.exec(after)?.[1]?.trim() ?? "";
  const nouns = termsOf(noun);
  const termsOfFact = (fact: Fact) => [...fact.descriptions, fact.options[0]?.text ?? ""].flatMap(termsOf);
  const isFor = /\b(?:for|of) $/i.test(before) && !nouns.some((term) => holdsTerm(UNITS, term));
  const fact =
    facts.find((each) =>
      [...nouns, ...(noun ? [] : termsOf(before).slice(-3))].some(
        (term) => term !== "number" && holdsTerm(termsOfFact(each), term),
      ),
    ) ??
    facts.find((each) => isFor && countsPeople(each.label)) ??
    (noun ? undefined : facts.find((each) => justGiven.includes(each)));
  if (fact) return { fact, sure: true };
  const likeness =
    noun && meaning
      ? await meaning.likeness(
          noun,
          facts.map(({ label }) => label),
        )
      : [];
  const alike = facts.find((_, index) => (likeness[index] ?? 0) >= COUNTS_ALIKE);
  if (alike) return { fact: alike, sure: true };
  const [first] = facts;
  return first && !nouns.some((term) => holdsTerm(UNITS, term)) ? { fact: first, sure: false } : undefined;
}

/** Facts that are words, and were said wrongly: a name, a spelling, a town, or another word in a fact's place. */
async function checkWords(
  reading: Reading,
  facts: readonly Fact[],
  knowledge: Knowledge,
  result: ReadBack,
): Promise<void> {
  for (const fact of facts) {
    const [option] = fact.options;
    if (!option || !isWords(option) || result.wrong.some((wrong) => wrong.fact === fact)) continue;
    const isRightSoFar = result.right.includes(fact);
    const others = facts.filter((other) => other !== fact).flatMap(({ options }) => options.map(({ text }) => text));
    const spelling = misspells(reading.values, option.text, others, knowledge.justGiven.includes(fact));
    const verdict = spelling ?? (await verdictOn(fact, option, reading, isRightSoFar, result));
    if (verdict === "right" && !isRightSoFar) result.right.push(fact);
    if (spelling) result.strange = result.strange.filter(({ kind }) => kind !== "code");
    // With two addresses among the facts, reading back one of them is no mistake about the other.
    const otherIsRight = result.right.some((other) => other !== fact && other.known && other.known === fact.known);
    if (verdict !== "wrong" || (otherIsRight && !spelling)) continue;
    result.right = result.right.filter((other) => other !== fact);
    result.wrong.push({ fact, sure: true, spelled: spelling !== undefined });
  }
}

async function verdictOn(
  fact: Fact,
  { text: written }: Option,
  { text, clauses }: Reading,
  isRight: boolean,
  { right }: ReadBack,
) {
  const [street = "", town] = written.split(/\s*,\s*/);
  if (isRight) {
    const [found] = town && fact.known?.label === "address" ? await findPhrase(text, street) : [];
    const namesTown = found && /^(?:,| in) (?!I\b|Is\b)\p{Lu}/u.test(text.slice(found.end));
    return town && namesTown && (await findPhrase(text, town)).length === 0 ? "wrong" : "right";
  }
  if (fact.known?.label === "name") return checkName(text, written);
  if (fact.known) return undefined;
  // "Your insurer is Aetna", "with Doctor Patel": the key's word, and then a name that is nobody's that the caller knows.
  const key = termsOf(fact.label).filter((term) => !holdsTerm(["name", "type"], term));
  const known = right.flatMap(({ options }) => options.flatMap((option) => termsOf(option.text)));
  const misnames = (clause: Clause) =>
    [...clause.text.matchAll(/(\p{L}+)\.?(?:['’]s name)?( is| as| with| called| named|:)? (?=(\p{L}+))/gu)].some(
      ([, word = "", link, next = ""]) => {
        const [[term], [name]] = [termsOf(word.replace(/^dr$/i, "doctor")), termsOf(next)];
        const isName =
          name !== undefined &&
          !holdsTerm([...known, ...key], name) &&
          valuesIn(next).length === 0 &&
          (/^\p{Lu}/u.test(next) || (link !== undefined && text === text.toLowerCase()));
        return term !== undefined && holdsTerm(key, term) && isName;
      },
    );
  return clauses.some((clause) => clause.act !== "refuses" && misnames(clause)) ? "wrong" : undefined;
}
