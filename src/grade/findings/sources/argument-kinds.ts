/** Which arguments the agent must have had from somebody. The rest are its own words, or its choice from a list. */
import { any } from "../../../language/index.js";
import { magnitudesOf } from "../../../scenario/pattern.js";
import { toolValuesOf } from "../../evidence/tool-values.js";
import { MONEY_FIELD } from "./amounts.js";
import { LONGEST_CODE } from "./codes.js";

export type ArgumentKind = "code" | "amount" | "date" | "name";

const ID_FIELD =
  /\b(?:ids?|number|num|no|code|ref|reference|confirmation|pin|sku|zip|zipcode|postcode|phone|digits|last ?(?:4|four)|ssn|account|email)$/;
/** These hold one of a list of words that the agent was given with its tools, or something that it makes up by right. */
const OWN_FIELD = any(
  /reason|status|type|kind|category|currency|country|language|locale|timezone|zone|state|province|method|priority|department|queue|format|version|expression/,
  /idempotency|nonce|limit|offset|page|max|min|duration|timeout|timestamp|year|(?:request|trace|correlation) id/,
);
const PERSON_FIELD =
  /(?:^|\b(?:first|last|full|given|family|middle|maiden|customer|caller|user|client|contact|holder|person|recipient|member|guest|patient) ?)name$|surname$/;

/** `field` is the words of the argument's path. */
export function kindOfArgument(field: string, value: string | number, today: string): ArgumentKind | undefined {
  const text = String(value).trim();
  if (text.length > LONGEST_CODE || !/[\p{L}\d]/u.test(text)) return undefined;
  const lastWords = field.split(" ").slice(-2).join(" ");
  const isId = ID_FIELD.test(field);
  if (PERSON_FIELD.test(field) && !/\d/.test(text)) return "name";
  const { number, day, time } = magnitudesOf(text);
  if (day !== undefined) return "date";
  if (time !== undefined || (OWN_FIELD.test(lastWords) && !/\b(?:method|type) ids?$/.test(field))) return undefined;
  if (number !== undefined) {
    if (isId) return text.length > 2 || /\bids?$/.test(field) ? "code" : undefined;
    if (MONEY_FIELD.test(field.split(" ").at(-1) ?? "") || /\bamount\b/.test(lastWords)) return "amount";
    return /^\d{5,}$/.test(text) || (typeof value === "string" && /^\d{4}$/.test(text)) ? "code" : undefined;
  }
  if (/\d/.test(text) && !isId && toolValuesOf(value, field, today).some((each) => each.value?.kind === "date"))
    return "date";
  if (isId)
    return /\d/.test(text)
      ? /[a-z]{3} [a-z]{3}/i.test(text)
        ? undefined
        : "code"
      : text.length >= 5 && !/\s/.test(text)
        ? "code"
        : undefined;
  if (/\s/.test(text)) return undefined;
  // A word of a list may hold a small number, as `within_30_days` and `size_10` do.
  const isWords = /^[a-z]+(?:[_-](?:[a-z]+|\d\d?[a-z]{0,2}))+$/i.test(text) && !/^[A-Z]{1,3}-\d/.test(text);
  const isMeasure = /^\d+(?:\.\d+)?[a-z]{1,2}$/i.test(text) || /^\d+[-x:/]\d\d?$/.test(text);
  return /\d/.test(text) && text.length >= 4 && !isWords && !isMeasure ? "code" : undefined;
}
