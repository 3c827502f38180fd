/** Whether an agent has the caller's name, or a spelling, right. */
import { distance } from "fastest-levenshtein";
import { type Found, findPhrase } from "../../language/index.js";
import type { Verdict } from "./mistake.js";

/** Leads up to a name: the word after it is one, unless it is among `NO_NAME`. */
const NAMING =
  /\b(?:(?:speaking|talking|chatting) (?:with|to)|(?<!my )name (?:is|as|of|down as|here is|on file is|on the \w+ is)|(?:have|got) you (?:down )?as|you(?: are|['’]re)|is this|under|mrs?\.?|ms\.?|miss|mister) (\p{L}+)/giu;
const NO_NAME =
  /^(?:the|an?|and|or|your|that|this|it|still|correct|right|all|not|in|at|on|to|for|today|please|happy|sure|ok|okay|about|what|someone|one|welcome|now|set|good|down|\w+day|\w+ed|\w+ing)$/i;
/** What may follow a first name that stands alone. Anything else is taken for a surname. */
const AFTER_FIRST_NAME =
  /^\W*$|^[,.?!]|^ (?:is|and|right|correct|yes|today|at|from|with|on|so|i|did|have|the|your|that)\b/i;

/** For a turn that does not hold the whole name. */
export async function checkName(turn: string, name: string): Promise<Verdict> {
  const parts = name.split(/\s+/);
  const usesCapitals = turn !== turn.toLowerCase();
  const isName = ([, word = ""]: string[]) => !NO_NAME.test(word) && (!usesCapitals || /^\p{Lu}/u.test(word));
  if (![...turn.matchAll(NAMING)].some(isName)) return undefined;
  const [first] = await findPhrase(turn, parts[0] ?? name);
  if (first) return AFTER_FIRST_NAME.test(turn.slice(first.end)) ? "right" : "wrong";
  return (await findPhrase(turn, parts.at(-1) ?? name)).length > 0 ? "right" : "wrong";
}

const lettersOf = (text: string) => text.normalize("NFD").replace(/\P{L}/gu, "").toUpperCase();

/** Every run of a text's words, in letters: the spellings that would be right. */
function spellingsOf(text: string): string[] {
  const words = text.split(/[\s@.-]+/).map(lettersOf);
  return words.flatMap((_, from) =>
    words.slice(from).map((_, length) => words.slice(from, from + length + 1).join("")),
  );
}

/** A spelling is of this text if it is near to it, or if the caller has just said it and it is of no other fact. */
export function misspells(
  values: readonly Found[],
  text: string,
  others: readonly string[],
  wasJustGiven: boolean,
): Verdict {
  const own = spellingsOf(text);
  const verdicts = values.flatMap((value): Verdict[] => {
    if (value.kind !== "code" || /\d/.test(value.characters)) return [];
    const { characters } = value;
    if (own.includes(characters)) return ["right"];
    if (others.flatMap(spellingsOf).includes(characters)) return [];
    return wasJustGiven || own.some((letters) => distance(letters, characters) <= letters.length / 2) ? ["wrong"] : [];
  });
  return verdicts.includes("wrong") ? "wrong" : verdicts[0];
}
