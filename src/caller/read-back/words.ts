/** Whether the agent has said a fact that is words: a name, an address, an insurer. */
import { findPhrase, holdsTerm, type Reading, type Span, termsOf, valuesIn } from "../../language/index.js";
import { type Fact, isYesOrNo } from "../facts/facts.js";
import { ADDRESS, NAME } from "../facts/known-keys.js";
import { isWords } from "../facts/options.js";
import type { Verdict } from "./mistake.js";
import { checkName } from "./names.js";

/** A word, what may link it to a name, and that name's first word. */
const WORD_AND_NAME = /(\p{L}+)\.?(?:['’]s name)?( is| as| with| called| named|:)? (?=(\p{L}+))/gu;

/** Where it was said. An address is known by its street, and a town without its state. */
export async function spansOf(fact: Fact, text: string): Promise<Span[]> {
  const options = isYesOrNo(fact) ? [] : fact.options.filter(isWords);
  const phrases = new Set(options.flatMap((option) => [option.text, option.text.replace(/,.*/, "")]));
  return (await Promise.all([...phrases].map((phrase) => findPhrase(text, phrase)))).flat();
}

/** `right` are the facts that the turn has been found to hold. */
export async function verdictOnWords(fact: Fact, reading: Reading, right: readonly Fact[]): Promise<Verdict> {
  const written = fact.options[0]?.text ?? "";
  if (right.includes(fact))
    return fact.known === ADDRESS && (await hasOtherTown(reading.text, written)) ? "wrong" : "right";
  if (fact.known) return fact.known === NAME ? checkName(reading.text, written) : undefined;
  return namesAnother(fact, reading, right) ? "wrong" : undefined;
}

async function hasOtherTown(text: string, address: string): Promise<boolean> {
  const [street = "", town] = address.split(/\s*,\s*/);
  const [found] = await findPhrase(text, street);
  if (!town || !found || !/^(?:,| in) (?!I\b|Is\b)\p{Lu}/u.test(text.slice(found.end))) return false;
  return (await findPhrase(text, town)).length === 0;
}

/** "Your insurer is Aetna", "with Doctor Patel": the key's word, and then a name that the caller does not know. */
function namesAnother({ label }: Fact, { text, clauses }: Reading, right: readonly Fact[]): boolean {
  const key = termsOf(label).filter((term) => !holdsTerm(["name", "type"], term));
  const known = [...key, ...right.flatMap(({ options }) => options.flatMap((option) => termsOf(option.text)))];
  const hasNoCapitals = text === text.toLowerCase();
  const pairs = clauses.flatMap((clause) => (clause.act === "refuses" ? [] : [...clause.text.matchAll(WORD_AND_NAME)]));
  return pairs.some(([, word = "", link, next = ""]) => {
    const [[term], [name]] = [termsOf(word.replace(/^dr$/i, "doctor")), termsOf(next)];
    if (!term || !name || !holdsTerm(key, term) || holdsTerm(known, name) || valuesIn(next).length > 0) return false;
    return /^\p{Lu}/u.test(next) || (hasNoCapitals && link !== undefined);
  });
}
