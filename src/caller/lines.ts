/** The scripted caller's own words. Each is a whole sentence: a recogniser often mishears a lone "Yes." */
import { dictated } from "../language/index.js";
import type { Topic } from "./topics.js";

export const LINES = {
  confirm: "Yes, that's right.",
  agree: "Yes please, go ahead.",
  decline: "No, please don't do that.",
  unknown: "I'm sorry, I don't have that.",
  unsure: "I'm sorry, I'm not sure.",
  notHeard: "Sorry, could you say that again?",
  stillThere: "Hello, are you still there?",
  nothingElse: "No, that's all. Thank you, goodbye.",
  goodbye: "Thank you, goodbye.",
} as const;

export function tell(topics: readonly Topic[], spelt = false): string {
  return topics
    .map(({ label, kind, fact }) => {
      const written = fact?.value.replace(/[.!?]$/, "") ?? "";
      const value = kind === "address" ? dictated(written) : written;
      const line = label.endsWith("digits") ? `The ${label} are ${value}.` : `My ${label} is ${value}.`;
      return spelt && kind === "name" ? `${line} That's ${spell(value)}` : line;
    })
    .join(" ");
}

export function correct(topics: readonly Topic[]): string {
  return `No, that's not right. ${tell(topics)}`;
}

function spell(name: string): string {
  return (name.toUpperCase().match(/\p{L}+/gu) ?? []).map((word) => `${[...word].join(", ")}.`).join(" ");
}
