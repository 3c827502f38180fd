/** What ground the scenario gives for a yes or a no. */
import { type Clause, findPhrase, holdsTerm, read, termsOf } from "../language/index.js";
import { type Fact, has } from "./facts.js";
import type { Knowledge } from "./knowledge.js";

export type Ground =
  | { answer: "yes" | "no"; fact?: Fact }
  /** The question gave alternatives, and the caller has spoken of this one. */
  | { answer: "that-one"; words: string; fact?: undefined }
  /** The question is about this fact, which is neither a yes nor a no. */
  | { answer: "tell"; fact: Fact };

const SAME_MEANING = { key: 0.5, alternative: 0.4, line: 0.5 };
const truthOf = ({ options }: Fact) =>
  /^(?:yes|true)\b/i.test(options[0]?.text ?? "")
    ? "yes"
    : /^(?:no|false|none|never)\b/i.test(options[0]?.text ?? "")
      ? "no"
      : undefined;
export const isYesOrNo = (fact: Fact) => truthOf(fact) !== undefined;

/** For a question that a yes or a no would answer. */
export async function groundFor(question: Clause, knowledge: Knowledge): Promise<Ground | undefined> {
  const facts = knowledge.facts.filter((fact) => has(fact) && !fact.known);
  const terms = termsOf(question.words);
  const hasOr = /\bor\b/.test(question.words);
  const isNamed = ({ descriptions }: Fact) =>
    descriptions.map(termsOf).some((words) => words.filter((term) => holdsTerm(terms, term)).length > words.length / 2);
  const settled = facts.filter(isYesOrNo);
  const about = settled.find(isNamed);
  if (about) return { answer: truthOf(about) ?? "no", fact: about };
  for (const fact of facts.filter((each) => !isYesOrNo(each))) {
    const found = await Promise.all(fact.options.map(({ text }) => findPhrase(question.text, text)));
    if (found.flat().length > 0) return hasOr ? { answer: "tell", fact } : { answer: "yes", fact };
  }
  const spoken = groundInOwnWords(question, knowledge.said);
  if (spoken) return spoken;
  const named = facts.find(isNamed);
  if (named) return { answer: "tell", fact: named };
  const likeness =
    (await knowledge.meaning?.likeness(
      question.words,
      facts.map(({ label, about, options }) => (hasOr ? `${label}: ${options[0]?.text}` : (about ?? label))),
    )) ?? [];
  const best = Math.max(...likeness);
  const alike =
    best >= (hasOr ? SAME_MEANING.alternative : SAME_MEANING.key) ? facts[likeness.indexOf(best)] : undefined;
  // "Have you been here before?" is like `new_patient`, and wants the opposite answer, so the fact is only told.
  return alike && { answer: "tell", fact: alike };
}

/** The caller has said this itself, or its opposite. */
function groundInOwnWords({ words }: Clause, said: readonly string[]): Ground | undefined {
  const own = said
    .flatMap((line) => read(line).clauses)
    .map((clause) => ({ terms: termsOf(clause.words), denies: /\b(?:not|never)\b/.test(clause.words) }));
  const saying = (text: string) => {
    const terms = termsOf(text);
    return terms.length > 0
      ? own.findLast((clause) => terms.every((term) => holdsTerm(clause.terms, term)))
      : undefined;
  };
  const alternatives = /((?:an? )?\w+) or ((?:an? )?\w+)/.exec(words)?.slice(1) ?? [];
  const chosen = alternatives.find((alternative) => saying(alternative)?.denies === false);
  if (chosen) return { answer: "that-one", words: chosen };
  const clause = saying(words.replace(/\b(?:calling|looking|hoping|trying|still|at all)\b/g, ""));
  return clause && { answer: clause.denies === /\b(?:not|never)\b/.test(words) ? "yes" : "no" };
}

/** Whether what the agent says back is, in other words, something that the caller asked for. */
export async function restatesRequest(text: string, { said, meaning }: Knowledge): Promise<boolean> {
  const terms = termsOf(text.replace(/\b(?:confirm\w*|correct|right|verify|check|calling|make sure)\b/gi, ""));
  if (terms.length === 0) return false;
  const own = said.flatMap(termsOf);
  if (terms.every((term) => holdsTerm(own, term))) return true;
  return ((await meaning?.likeness(text, said)) ?? []).some((likeness) => likeness >= SAME_MEANING.line);
}
