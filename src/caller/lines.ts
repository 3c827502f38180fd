/** The scripted caller's own words. Each is a whole sentence: a recogniser often mishears a lone "Yes." */
import { type Fact, isOnly, isOwn } from "./facts/facts.js";
import type { Knowledge } from "./facts/knowledge.js";
import { isRange } from "./facts/options.js";

export const LINES = {
  confirm: "Yes, that's right.",
  deny: "No, that's not the case.",
  agree: "Yes please, go ahead.",
  decline: "No, please don't do that.",
  unknown: "I'm sorry, I don't have that.",
  anyTime: "I don't mind. What do you have?",
  doubt: "I don't think so.",
  cannotTell: "I'm not sure about that.",
  goOn: "Okay, thank you.",
  notHeard: "Sorry, could you say that again?",
  stillThere: "Hello, are you still there?",
  nothingElse: "No, that's all. Thank you, goodbye.",
  goodbye: "Thank you, goodbye.",
} as const;

/** A fact, with the words in which the caller gives it now. */
export interface FactValue {
  fact: Fact;
  value: string;
}

/** For each fact, the caller's best option that has not been refused. */
export function currentValuesOf(facts: readonly Fact[], { refused }: Knowledge): FactValue[] {
  return facts.map((fact) => {
    const option = fact.options[fact.unsettled ? 0 : (refused.get(fact.key) ?? 0)] ?? fact.options[0];
    return { fact, value: option?.text.replace(/(?<!\.\p{L})[.!?]$/u, "") ?? "" };
  });
}

/** A question with these words asks what the caller wants, and not what is so. */
export const WISH = /\b(?:like|want|wish|prefer\w*|works?|suits?|looking|hoping|best|mind)\b/;
const SOMEBODY_ELSES = /\b(?:patient|child|son|daughter|spouse|partner|pet|recipient|guest)\b/;
/** Keys that say who the caller is. */
const ROLE = /\b(?:relation\w*|role)\b/;

const asObject = (value: string) =>
  /^(?:after|before|between|under|over|by|from)\b/i.test(value) ? `something ${value}` : value;
const isPlural = (label: string) => /digits$/.test(label);
const stated = (subject: string, { fact, value }: FactValue) =>
  `${subject} ${fact.label} ${isPlural(fact.label) ? "are" : "is"} ${value}.`;

/** "Thursday at 3 pm", if the facts are a day and a time. */
function slotOf(told: readonly FactValue[]): string | undefined {
  const [day, time] = (["date", "time"] as const).map((kind) =>
    told.find(({ fact }) => isOwn(fact) && isOnly(fact, kind)),
  );
  if (!day || !time || told.length > 2) return undefined;
  const needsAt = !time.fact.options[0]?.parts.some(isRange) && !/^at /.test(time.value);
  return `${day.value} ${needsAt ? "at " : ""}${time.value}`;
}

/** `question` is in normal form. One fact is given as people answer, and several each with its name. */
export function tell(told: readonly FactValue[], question: string): string {
  const lead = WISH.test(question) ? "I'd like" : "That would be";
  const slot = slotOf(told);
  if (slot) return `${lead} ${slot}.`;
  return told.map((each) => sentenceFor(each, question, told.length === 1 ? lead : undefined)).join(" ");
}

function sentenceFor(told: FactValue, question: string, lead: string | undefined): string {
  const { fact, value } = told;
  if (fact.known)
    return stated(isPlural(fact.label) || SOMEBODY_ELSES.test(fact.descriptions[0] ?? "") ? "The" : "My", told);
  if (ROLE.test(fact.label)) return `I'm ${/^(?:my|the|an?|his|her|their|self)\b/i.test(value) ? "" : "the "}${value}.`;
  if (/^I\b/.test(value)) return `${value}.`;
  if (question.includes(`your ${fact.label}`)) return stated("My", told);
  if (lead)
    return `${fact.kinds.includes("place") || fact.kinds.includes("person") ? "That would be" : lead} ${asObject(value)}.`;
  const way = /^(from|to) /.exec(fact.label)?.[1];
  return way ? `It's ${way} ${value}.` : stated("The", told);
}

export function correct(told: readonly FactValue[], opening: "No" | "Sorry" = "No"): string {
  const [only, second] = told;
  const value = slotOf(told) ?? (only && !second && isOwn(only.fact) ? only.value : undefined);
  return value ? `${opening}, it should be ${value}.` : `${opening}, that's not right. ${tell(told, "")}`;
}

/** For an offer that is not what the caller came for. */
export const prefer = (told: readonly FactValue[]) =>
  `Actually, I'd like ${slotOf(told) ?? told.map(({ value }) => asObject(value)).join(" and ")}.`;

/** For a list of which every item has been refused. */
export const insist = ({ options }: Fact) =>
  `No, I'm sorry, it has to be ${options.map(({ text }) => text).join(" or ")}.`;

export const choose = (words: string) => `I'd like ${words}, please.`;

export const lack = (label: string) => `I don't have the ${label}.`;

export function spell(text: string): string {
  const words = text.toUpperCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  return `That's ${words.map((word) => `${[...word].join(", ")}.`).join(" ")}`;
}
