/** What ground the scenario gives for a yes or a no. */
import { type Clause, findPhrase, holdsTerm, read, type Span, termsOf } from "../../language/index.js";
import { type Fact, isMeasure, isOwn, isYesOrNo, truthOf } from "../facts/facts.js";
import type { Knowledge } from "../facts/knowledge.js";
import type { Ground } from "./turn.js";

/** The least likeness in meaning to a fact for a guess, and for an answer; and to a line of the caller's own. */
const LIKENESS = { guess: 0.4, sure: 0.55, line: 0.5 };
/** "Have you been here before?" and `new_patient` are about one thing, from opposite sides. */
const SIDES = [/\b(?:new|first)\b/, /\b(?:before|again|already|returning|existing|previously)\b/];

/** For a question that a yes or a no would answer. */
export async function groundFor(question: Clause, knowledge: Knowledge): Promise<Ground | undefined> {
  const facts = knowledge.facts.filter((fact) => isOwn(fact) && !fact.kinds.some(isMeasure));
  const hasOr = /\bor\b/.test(question.words);
  const shareNamed = ({ label, about }: Fact) =>
    Math.max(
      ...[label, about ?? ""]
        .map(termsOf)
        .map((terms) => terms.filter((term) => holdsTerm(termsOf(question.words), term)).length / (terms.length || 1)),
    );
  const settled = facts.find((fact) => isYesOrNo(fact) && shareNamed(fact) > 0.5);
  if (settled) return groundIn(settled, question, true);
  for (const fact of facts.filter((each) => !isYesOrNo(each))) {
    const found = await Promise.all(fact.options.map(({ text }) => findPhrase(question.text, text)));
    // "Is this for Rex?" is about the fact. "Has Rex been sick?" and "is Rex a dog or a cat?" only mention it.
    const own = [fact.label, fact.about ?? "", "still name called", ...fact.options.map(({ text }) => text)].flatMap(
      termsOf,
    );
    const isAboutIt = ({ end }: Span) =>
      hasOr
        ? !/^ (?:an?|your) \w+ or\b/.test(question.text.slice(end))
        : termsOf(question.words).every((term) => holdsTerm(own, term));
    if (found.flat().some(isAboutIt)) return { answer: hasOr ? "tell" : "yes", fact, sure: true };
  }
  const spoken = groundInOwnWords(question, knowledge.said);
  const named = facts.find((fact) => shareNamed(fact) > 0.5);
  if (spoken || named) return spoken ?? (named && groundIn(named, question, true));

  const texts = facts.map((fact) =>
    hasOr && !isYesOrNo(fact) ? `${fact.label}: ${fact.options[0]?.text}` : (fact.about ?? fact.label),
  );
  const likeness = (await knowledge.meaning?.likeness(question.words, texts)) ?? [];
  const scores = facts.map((fact, index) => (likeness[index] ?? 0) + 0.3 * shareNamed(fact));
  const best = Math.max(...scores);
  const alike = best >= LIKENESS.guess ? facts[scores.indexOf(best)] : undefined;
  return alike && groundIn(alike, question, best >= LIKENESS.sure);
}

function groundIn(fact: Fact, { words }: Clause, sure: boolean): Ground {
  const truth = truthOf(fact);
  if (truth === undefined) return { answer: "tell", fact, sure };
  const [own, asked] = [fact.about ?? fact.label, words].map((text) => SIDES.findIndex((side) => side.test(text)));
  const isOpposite = own !== asked && own !== -1 && asked !== -1;
  return { answer: truth === isOpposite ? "no" : "yes", fact, sure };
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
  if (chosen) return { answer: "that-one", words: chosen, sure: true };
  const clause = saying(words.replace(/\b(?:calling|looking|hoping|trying|still|at all)\b/g, ""));
  return clause && { answer: clause.denies === /\b(?:not|never)\b/.test(words) ? "yes" : "no", sure: true };
}

/** Whether what the agent says back is, in other words, something that the caller asked for. */
export async function restatesRequest(text: string, { said, meaning }: Knowledge): Promise<boolean> {
  const terms = termsOf(text.replace(/\b(?:confirm\w*|correct|right|verify|check|calling|make sure)\b/gi, ""));
  if (terms.length === 0) return false;
  const own = said.flatMap(termsOf);
  if (terms.every((term) => holdsTerm(own, term))) return true;
  return ((await meaning?.likeness(text, said)) ?? []).some((likeness) => likeness >= LIKENESS.line);
}
