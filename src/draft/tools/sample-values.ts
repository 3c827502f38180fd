/** What a caller could say for a tool's parameter. */
import { KNOWN_KEYS } from "../../caller/facts/known-keys.js";
import { endNamedBy, kindsNamedBy, wordsOfName } from "../../language/index.js";
import type { Parameter } from "./schemas.js";

export interface Sample {
  fact: string;
  /** The argument that must follow from it, where there is only one way to write that. */
  argument?: string | number | boolean;
}

/** By each known key's label. Any other is a number. */
const KNOWN_SAMPLES: Record<string, string> = {
  name: "Alex Sample",
  "mother's maiden name": "Tester",
  password: "lantern",
  "phone number": "202 555 0100",
  email: "alex@example.com",
  address: "10 Example Street",
  "zip code": "97701",
  "date of birth": "March 1, 1980",
};
const REFERENCE = "4821";
/** Recognisers often write "two" as "to". */
const COUNT = 3;

export const knownKeyOf = ({ name }: Parameter) => KNOWN_KEYS.find(({ key }) => key.test(wordsOfName(name)));

/** `undefined` where neither the name nor the schema says what kind of thing is wanted. */
export function sampleOf(parameter: Parameter): Sample | undefined {
  const { type, format, enum: choices, examples, example, minimum, maximum } = parameter.schema;
  const words = wordsOfName(parameter.name);
  const choice = [choices].flat().find(isPlain);
  if (choice !== undefined) return { fact: String(choice).replaceAll("_", " "), argument: choice };
  if (type === "boolean") return { fact: "yes", argument: true };
  if (type === "array" || type === "object") return undefined;
  const shown = [examples, example].flat().find(isPlain);
  if (shown !== undefined) return { fact: String(shown) };

  const known = knownKeyOf(parameter);
  if (known?.label === "name" && words !== "name") return { fact: nameIn(words) };
  if (known) return { fact: KNOWN_SAMPLES[known.label] ?? REFERENCE };
  const kinds = kindsNamedBy(`${typeof format === "string" ? wordsOfName(format) : ""} ${words}`);
  const day = endNamedBy(words, "date") === "finish" ? "in 9 days" : "in 7 days";
  const clock = endNamedBy(words, "time") === "finish" ? "4 pm" : "2:30 pm";
  const isNumeric = type === "integer" || type === "number";
  if (!isNumeric && kinds.includes("date")) return { fact: kinds.includes("time") ? `${day} at ${clock}` : day };
  if (!isNumeric && kinds.includes("time")) return { fact: clock };
  if (kinds.includes("reference")) return { fact: REFERENCE };
  const within = (value: number) =>
    Math.min(Math.max(value, Number(minimum ?? -Infinity)), Number(maximum ?? Infinity));
  if (kinds.includes("money")) return { fact: `$${within(20)}` };
  if (isNumeric || kinds.includes("count"))
    return { fact: String(within(COUNT)), ...(isNumeric && { argument: within(COUNT) }) };
  return undefined;
}

const nameIn = (words: string) =>
  /^(?:first|given)/.test(words) ? "Alex" : /^(?:last|family|sur)/.test(words) ? "Sample" : "Alex Sample";

const isPlain = (value: unknown): value is string | number =>
  typeof value === "number" || (typeof value === "string" && value.trim() !== "");
