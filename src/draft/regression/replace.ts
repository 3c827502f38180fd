/** Puts stand-ins in place of details, wherever a drafted scenario holds them and however they were said. */
import { InputError } from "../../input/errors.js";
import { isObject } from "../../input/json.js";
import { detailsIn, findPhrase, overlaps, type Span, sentences, valueOfText, valuesIn } from "../../language/index.js";
import type { CallRecord } from "../../record/record.js";
import { optionsOf } from "../../scenario/script.js";
import type { Drafted } from "../drafted.js";
import { charactersOf, personalDetailsIn } from "./details.js";
import { type Replacement, replacementsFor, shapedLike } from "./stand-ins.js";

export interface Replacing {
  /** Every personal detail that can be found is replaced. */
  anonymise?: boolean | undefined;
  /** The user's own stand-ins, each for a fact's key or for any text. */
  replace?: readonly (readonly [old: string, standIn: string])[] | undefined;
}

export interface Replaced {
  drafted: Drafted;
  /** Capitalised words that were left, any of which may be a name. */
  leftAlone: string[];
}

/** These hold the scenario's own vocabulary, and nothing from the call. */
const OWN_FIELDS = ["id", "group", "tool", "never", "metric", "why", "play", "conditions", "today", "hungUpBy"];
/** In these, words are not speech, so only the very same characters are replaced. */
const CODE_FIELDS = ["sql", "seed"];
/** The keys of these are the user's or the call's. */
const OPEN_FIELDS = ["facts", "about", "with", "where", "equals", "seed"];

export async function replaceDetails(
  drafted: Drafted,
  record: CallRecord,
  { anonymise, replace = [] }: Replacing,
): Promise<Replaced> {
  const { facts } = drafted.caller;
  const texts: string[] = [];
  await mapTexts(drafted, async (text, field) => {
    if (!CODE_FIELDS.includes(field) && field !== "key") texts.push(text);
    return text;
  });
  const details = personalDetailsIn(facts, texts, record);
  const chosen = replace.map(([old, standIn]): Replacement => {
    const [text = old] = Object.hasOwn(facts, old) ? optionsOf(facts[old] ?? []) : [];
    return { kind: details.find((detail) => detail.text === text)?.kind ?? "secret", text, standIn };
  });
  const replacements = replacementsFor(anonymise ? details : [], chosen).sort((a, b) => b.text.length - a.text.length);

  const used = new Set<Replacement>();
  const leftAlone = new Set<string>();
  const result = await mapTexts(drafted, async (text, field) => {
    const places = await placesIn(
      text,
      field === "key" ? replacements.filter(isName) : replacements,
      field === "key" || CODE_FIELDS.includes(field),
    );
    for (const { replacement } of places) used.add(replacement);
    if (["say", "answers", "words", "facts"].includes(field))
      for (const name of namesIn(text, places, field !== "facts")) leftAlone.add(name);
    return places.reduceRight(
      (rest, { start, end, replacement }) =>
        rest.slice(0, start) + writtenFor(text.slice(start, end), replacement, field) + rest.slice(end),
      text,
    );
  });
  const missed = replace.find((_, index) => !used.has(chosen[index] as Replacement));
  if (missed)
    throw new InputError(
      `--replace ${missed[0]}: is no fact's key, and the scenario does not hold it; its facts are ${Object.keys(facts).join(", ") || "none"}`,
    );
  return { drafted: result, leftAlone: [...leftAlone] };
}

/** Gives `change` each text and number, with the name of the scenario's field that holds it, and each fact's key as `key`. */
async function mapTexts<Value>(
  value: Value,
  change: (text: string, field: string) => Promise<string>,
  field = "",
): Promise<Value> {
  const isOpen = OPEN_FIELDS.includes(field);
  if (typeof value === "string") return (await change(value, field === "callerGave" ? "key" : field)) as Value;
  if (typeof value === "number" && isOpen) {
    const changed = await change(String(value), field);
    return (String(Number(changed)) === changed ? Number(changed) : changed) as Value;
  }
  if (Array.isArray(value)) return (await Promise.all(value.map((item) => mapTexts(item, change, field)))) as Value;
  if (!isObject(value)) return value;
  const entries = Object.entries(value).map(async ([key, item]) => [
    field === "facts" || field === "about" ? await change(key, "key") : key,
    !isOpen && OWN_FIELDS.includes(key) ? item : await mapTexts(item, change, isOpen ? field : key),
  ]);
  return Object.fromEntries(await Promise.all(entries));
}

type Place = Span & { replacement: Replacement };

const isName = ({ kind }: Replacement) => kind === "name" || kind === "given-name";

/** In order, and with none overlapping. The longest details go first. */
async function placesIn(text: string, replacements: readonly Replacement[], onlyAsWritten: boolean): Promise<Place[]> {
  const dates = onlyAsWritten ? [] : valuesIn(text).filter(({ kind }) => kind === "date");
  const places: Place[] = [];
  for (const replacement of replacements) {
    // "Will" and "May" are also ordinary words.
    const isOrdinary = (span: Span) =>
      isName(replacement) &&
      !replacement.text.includes(" ") &&
      (dates.some((date) => overlaps(date, span) && /\d|\s/.test(text.slice(date.start, date.end))) ||
        (/^\p{Ll}+$/u.test(text.slice(span.start, span.end)) &&
          /^\p{Lu}/u.test(replacement.text) &&
          /\p{Lu}/u.test(text) &&
          /(?:^|\s)$/.test(text.slice(0, span.start)) &&
          !/^[\d_.@]\w/.test(text.slice(span.end))));
    const spans = [
      ...asWritten(text, replacement.text),
      ...(onlyAsWritten ? [] : await findPhrase(text, replacement.text)),
    ];
    for (const span of spans) {
      if (!isOrdinary(span) && !places.some((place) => overlaps(place, span))) places.push({ ...span, replacement });
    }
  }
  return places.sort((a, b) => a.start - b.start);
}

/** Also inside an id, where only a letter beside a letter, or a digit beside a digit, makes it another word. */
function asWritten(text: string, detail: string): Span[] {
  const kindOf = (character = "") => (/\d/.test(character) ? "\\d" : "\\p{L}");
  const escaped = detail.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
  const pattern = new RegExp(`(?<!${kindOf(detail.at(0))})${escaped}(?!${kindOf(detail.at(-1))})`, "giu");
  return [...text.matchAll(pattern)].map(({ index, 0: found }) => ({ start: index, end: index + found.length }));
}

/** The stand-in in the form that the detail had in this place, since a tool's argument must match to the letter. */
function writtenFor(old: string, replacement: Replacement, field: string): string {
  const { kind, standIn } = replacement;
  if (field === "key") return standIn.toLowerCase().replace(/[^\p{L}\d]+/gu, "_");
  if (CODE_FIELDS.includes(field)) return standIn.replaceAll("'", "''");
  const date = /^\d{4}-\d\d-\d\d$/.test(old) ? valueOfText(standIn) : undefined;
  const [{ year, month, day } = {}] = date?.kind === "date" ? date.readings : [];
  if (year && month && day) return new Date(Date.UTC(year, month - 1, day)).toISOString().slice(0, 10);
  const characters = charactersOf(standIn);
  const [, gap] = /^\p{L}([\s,.-]+)\p{L}(?:\1\p{L})+$/u.exec(old) ?? [];
  if (gap) return [...characters.toUpperCase()].join(gap);
  const extra = old.replace(/[^\p{L}\d]/gu, "").length - characters.length;
  const isRetyped = kind === "reference" && old !== replacement.text && !/\p{L}/u.test(old) && Math.abs(extra) <= 1;
  if (isRetyped) return shapedLike(old, characters);
  return isName(replacement) && old === old.toLowerCase() && old !== replacement.text ? standIn.toLowerCase() : standIn;
}

/** A sentence's first word is capitalised whatever it is. */
function namesIn(text: string, places: readonly Span[], isProse: boolean): string[] {
  const starts = isProse ? sentences(text).map(({ start }) => start) : [];
  return detailsIn(text)
    .filter((detail) => detail.form === "name" && !places.some((place) => overlaps(place, detail)))
    .flatMap(({ text, start }) => (starts.includes(start) ? text.split(" ").slice(1).join(" ") || [] : text));
}
