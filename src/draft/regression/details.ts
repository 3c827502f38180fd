/** Finds the personal details in a drafted scenario. Taking too much for one does less harm than missing one. */
import { ADDRESS, BIRTH_DATE, KNOWN_KEYS, NAME, PHONE } from "../../caller/facts/known-keys.js";
import { leavesOf } from "../../grade/evidence/tool-values.js";
import {
  type Detail,
  detailsIn,
  kindsNamedBy,
  phrasesIn,
  sentences,
  spelledIn,
  spokenWords,
  valueOfText,
  wordsOfName,
} from "../../language/index.js";
import type { CallRecord } from "../../record/record.js";
import { type Facts, optionsOf } from "../../scenario/script.js";

export interface PersonalDetail {
  text: string;
  /** `reference` is any id, code or string of digits. */
  kind: "name" | "given-name" | "address" | "email" | "birth-date" | "reference" | "secret";
}

const NAMES_A_PERSON =
  /\b(?:mrs?|ms|miss|dr|doctor|wife|husband|partner|son|daughter|child|mother|mum|mom|father|dad|sister|brother|friend|colleague|passenger|patient|guest|named|called|myself|name(?: is| to|['’]s)?)[.,:]?(?: is)? $/i;
/** The number of one of these is the same for every customer. */
const CATALOGUED = /\b(?:flight|train|bus|route|product|model|part|sku|error)(?: (?:number|no|code))?[ .:#]*$/i;
const LEAST_DIGITS = 4;

const knownOf = (words: string) => KNOWN_KEYS.find(({ key }) => key.test(words));
const fieldOf = (path: string) => wordsOfName(path.split(".").at(-1) ?? "");

/** The letters and digits of a detail, however it was said. */
export function charactersOf(text: string): string {
  const value = valueOfText(text);
  if (value?.kind === "code" && /\s/.test(text)) return value.characters.toLowerCase();
  return (value?.kind === "number" ? value.groups.join("") : text).toLowerCase().replace(/[^\p{L}\d]/gu, "");
}

export function isContactField(path: string): boolean {
  const known = knownOf(fieldOf(path));
  return known === ADDRESS || known === PHONE || known?.label === "email";
}

/** `texts` are all that the file will hold. The record knows of people whom they only mention. */
export function personalDetailsIn(facts: Facts, texts: readonly string[], record: CallRecord): PersonalDetail[] {
  const said = record.events.flatMap((event) =>
    event.type === "speech" && event.speaker === "caller" ? (event.text ?? []) : [],
  );
  const labelled = said
    .flatMap(sentences)
    .flatMap(({ text }) => phrasesIn(text))
    .flatMap(({ details }) => details.filter(({ label, form }) => label && form !== "words"));
  const leaves = record.events.flatMap((event) =>
    event.type === "tool" ? leavesOf([event.arguments, event.result]) : [],
  );
  const catalogued = new Set(
    [
      ...leaves.flatMap(({ path, leaf }) => (CATALOGUED.test(fieldOf(path)) ? String(leaf) : [])),
      ...texts.flatMap((text) =>
        detailsIn(text).flatMap((detail) => (CATALOGUED.test(text.slice(0, detail.start)) ? detail.text : [])),
      ),
    ].map(charactersOf),
  );
  return [
    ...Object.entries(facts).flatMap(([key, fact]) =>
      optionsOf(fact).flatMap((text) => byField(wordsOfName(key), text)),
    ),
    ...labelled.flatMap(({ label = "", text }) => byField(wordsOfName(label), text)),
    ...inToolCalls(record),
    ...namesInIds([...said, ...texts], texts),
    ...[...texts.flatMap(byForm), ...texts.flatMap(spelledCodes)].filter(
      ({ text, kind }) => kind !== "reference" || !catalogued.has(charactersOf(text)),
    ),
  ];
}

/** Amid other words, a code that opens with "A" or "I" is not read as a value. */
function spelledCodes(text: string): PersonalDetail[] {
  return spelledIn(text)
    .filter((pieces) => pieces.filter((piece) => /^[A-Z]$/.test(piece)).length > 1 && pieces.length > LEAST_DIGITS)
    .map((pieces) => pieces.join(""))
    .flatMap((code) => (/\d/.test(code) ? { text: code, kind: "reference" as const } : []));
}

/** An id such as `ada_quill_17`, or an email address, shows that "Ada Quill" is a person. */
function namesInIds(sources: readonly string[], texts: readonly string[]): PersonalDetail[] {
  const wordsOf = (text: string): string[] => text.toLowerCase().match(/\p{L}{2,}/gu) ?? [];
  const ids = sources
    .flatMap(detailsIn)
    .filter(({ form }) => form === "id" || form === "email")
    .map(({ text }) => wordsOf(text.replace(/@.*/, "")));
  return texts.flatMap(detailsIn).flatMap(({ form, text }) => {
    const words = wordsOf(text);
    const isInAnId = words.length > 1 && ids.some((id) => words.every((word) => id.includes(word)));
    return form === "name" && isInAnId ? { text, kind: "name" as const } : [];
  });
}

function byField(field: string, text: string): PersonalDetail[] {
  const known = knownOf(field);
  const isName =
    known === NAME ||
    (/^\p{Lu}[\p{L} .'’-]+$/u.test(text) && (/\b(?:sur)?name$/.test(field) || kindsNamedBy(field).at(-1) === "person"));
  if (isName) return [{ text, kind: /\b(?:first|given)\b/.test(field) ? "given-name" : "name" }];
  if (!known) return [];
  if (known === BIRTH_DATE) return [{ text, kind: "birth-date" }];
  if (text.includes("@") || known.label === "email") return [{ text, kind: "email" }];
  // A street is often said without its town.
  if (known === ADDRESS) return [{ text, kind: "address" }, ...byForm(text)];
  return [{ text, kind: /\d/.test(spokenWords(text).join("")) ? "reference" : "secret" }];
}

/** A field called only `name` is a person's where it stands beside another personal detail. */
function inToolCalls({ events }: CallRecord): PersonalDetail[] {
  const parentOf = (path: string) => path.slice(0, path.lastIndexOf("."));
  return events
    .flatMap((event) => (event.type === "tool" ? [leavesOf(event.arguments), leavesOf(event.result)] : []))
    .flatMap((leaves) => {
      const personal = leaves.filter(({ path }) => knownOf(fieldOf(path)));
      const people = new Set(personal.filter(({ path }) => fieldOf(path) !== "name").map(({ path }) => parentOf(path)));
      return personal
        .filter(({ path }) => people.has(parentOf(path)))
        .flatMap(({ path, leaf }) => byField(fieldOf(path), String(leaf)));
    });
}

function byForm(text: string): PersonalDetail[] {
  return detailsIn(text).flatMap((detail): PersonalDetail[] => {
    const { form, start } = detail;
    if (form === "email" || form === "address") return [{ text: detail.text, kind: form }];
    if (form !== "name") return isReference(detail) ? [{ text: detail.text, kind: "reference" }] : [];
    const isPerson = NAMES_A_PERSON.test(text.slice(0, start)) || /^(?:Dr|Mrs?|Ms)\. /.test(detail.text);
    return isPerson ? [{ text: detail.text.replace(/^(?:Dr|Mrs?|Ms)\. |['’]s$/g, ""), kind: "name" }] : [];
  });
}

/** A tool's own words, such as `one_way`, hold no digit. */
function isReference({ form, text }: Detail): boolean {
  if (form === "id") return /\d|^[A-Z]+$/.test(text);
  const value = valueOfText(text);
  if (value?.kind === "code") return value.characters.length >= LEAST_DIGITS;
  return value?.kind === "number" && Number.isInteger(value.amount) && value.groups.join("").length >= LEAST_DIGITS;
}
