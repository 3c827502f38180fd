/** Finds a word that stands where one of the caller's should: another town, another size, another stylist. */
import { overlaps, type Reading, termsOf } from "../../language/index.js";
import { type Fact, isYesOrNo } from "../facts/facts.js";
import type { Knowledge } from "../facts/knowledge.js";
import type { Mistake } from "./mistake.js";

/** Words of one kind are close in meaning. Names are less so than ordinary words, and a name is rarer by chance. */
const LIKENESS = { name: 0.38, word: 0.48, besideKey: 0.22, sure: 0.1 };
const MAX_FACT_WORDS = 3;
const MAX_STRAY_WORDS = 8;

/** `unsaid` are the facts that the turn does not hold. It costs an embedding a word, so only a check is searched. */
export async function swappedWords(
  { text, clauses, values }: Reading,
  unsaid: readonly Fact[],
  knowledge: Knowledge,
): Promise<Mistake[]> {
  const { meaning, facts, said } = knowledge;
  const suspects = unsaid.filter((fact) => {
    const [option] = fact.options;
    return (
      !fact.known && !isYesOrNo(fact) && option?.parts.length === 0 && option.text.split(" ").length <= MAX_FACT_WORDS
    );
  });
  if (
    !clauses.some(
      ({ act, words, endsQuestion }) =>
        act === "checks" || (endsQuestion && act === "states") || /\bconfirm\b/.test(words),
    )
  )
    return [];
  const begun = suspects.filter((fact) => endsOtherwise(text, fact.options[0]?.text ?? ""));
  if (begun.length > 0 || !meaning) return begun.map((fact) => ({ fact, sure: true }));
  const own = [
    ...said,
    ...facts.flatMap(({ label, options }) => [label, ...options.map((option) => option.text)]),
  ].flatMap(termsOf);
  const strays = [...text.matchAll(/\p{L}{3,}/gu)]
    .filter(
      ({ 0: word, index }) =>
        termsOf(word).some((term) => !own.includes(term)) &&
        !values.some((value) => overlaps(value, { start: index, end: index + 1 })),
    )
    .map(({ 0: word, index }) => ({
      word,
      lead: /(\p{L}+) $/u.exec(text.slice(0, index))?.[1] ?? "",
      next: termsOf(/^ (\p{L}+)/u.exec(text.slice(index + word.length))?.[1] ?? "")[0] ?? "",
      isName: /^\p{Lu}/u.test(word) && !/(?:^|[.?!:\n]\W*)$/.test(text.slice(0, index)),
    }))
    .sort((a, b) => Number(b.isName) - Number(a.isName))
    .slice(0, MAX_STRAY_WORDS);
  const margins = await Promise.all(
    suspects.map(async (fact) => {
      const value = fact.options[0]?.text ?? "";
      const likeness = await meaning.likeness(
        value,
        strays.map(({ word }) => word),
      );
      const needed = strays.map(({ isName, next }) => {
        if (termsOf(fact.label).includes(next)) return LIKENESS.besideKey;
        return isName && /^\p{Lu}/u.test(value) ? LIKENESS.name : LIKENESS.word;
      });
      return Math.max(...likeness.map((each, index) => each - (needed[index] ?? 1)));
    }),
  );
  const best = Math.max(...margins);
  const fact = suspects[margins.indexOf(best)];
  if (fact && best >= 0) return [{ fact, sure: best >= LIKENESS.sure }];
  // Two names may have nothing in common but their place, as in "a payment to Nadia".
  const leads = strays.flatMap(({ isName, lead }) => (isName ? lead : []));
  const misnamed = suspects.find(
    (each) =>
      /^\p{Lu}/u.test(each.options[0]?.text ?? "") && leads.some((lead) => lead !== "" && leadsTo(each).test(lead)),
  );
  return misnamed ? [{ fact: misnamed, sure: false }] : [];
}

/** "Skoda Fabia" for "Skoda Octavia": a name's first words, and then another. */
function endsOtherwise(text: string, name: string): boolean {
  const start = name.slice(0, name.lastIndexOf(" ") + 1);
  const at = /^\p{Lu}\S{2}/u.test(start) ? text.indexOf(start) : -1;
  return at >= 0 && /^\p{Lu}/u.test(text.slice(at + start.length));
}

/** The words after which a name would be this fact. */
function leadsTo({ kinds, label }: Fact): RegExp {
  if (kinds.includes("place")) return /^(?:to|from|in)$/;
  if (kinds.includes("person")) return /^(?:to|from|with)$/;
  return label.endsWith(" name") ? /^(?:to|at|is|called)$/ : /^$/;
}
