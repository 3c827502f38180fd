import { actionsOf, holdsTerm, type Meaning, sentences, termsOf } from "../../language/index.js";

const LEAST_SHARE = 0.5;
const LEAST_LIKENESS = 0.55;

/** Whether the agent's turn asks this question: it holds half of its words, or ones for the same actions, or means the same. */
export async function isLikeQuestion(heard: string, question: string, meaning: Meaning | undefined): Promise<boolean> {
  const [wanted, said] = [termsOf(question), termsOf(heard)];
  const actions = said.flatMap(actionsOf);
  const shared = wanted.filter(
    (term) => holdsTerm(said, term) || actionsOf(term).some((action) => actions.includes(action)),
  );
  if (shared.length >= wanted.length * LEAST_SHARE) return true;
  const last = sentences(heard)
    .slice(-2)
    .map(({ text }) => text);
  return Math.max(0, ...((await meaning?.likeness(question, last)) ?? [])) >= LEAST_LIKENESS;
}
