/** What the caller does when it cannot have what it came for. */
import type { Reading } from "../../language/index.js";
import { type Fact, isLimited, isMeasure, isOwn } from "../facts/facts.js";
import type { Knowledge } from "../facts/knowledge.js";
import { suits } from "../facts/options.js";
import { currentValuesOf, insist, prefer } from "../lines.js";
import { does } from "./turn.js";

/** An offer with these words is all that there is. */
const LIMITED_OFFER =
  /\b(?:only|earliest|soonest|nearest|closest|next (?:available|opening|free)|unfortunately|afraid)\b/;

/** Counts the options that the agent says cannot be had, by name or by offering something else. */
export function refusalsAfter({ clauses, values }: Reading, knowledge: Knowledge): Knowledge["refused"] {
  const refusals = clauses.filter(does("refuses"));
  const named = refusals.flatMap((clause) => clause.values);
  const limits = refusals.length > 0 || clauses.some(({ act, words }) => act !== "checks" && LIMITED_OFFER.test(words));
  const refused = new Map(knowledge.refused);
  for (const fact of limits ? knowledge.facts.filter(isOwn) : []) {
    const count = refused.get(fact.key) ?? 0;
    const option = fact.options[count];
    // One value is given up as soon as anything is refused. A list moves on only when its own item is.
    const isMeant = !isLimited(fact) || (named.length === 0 && knowledge.justGiven.includes(fact));
    const isImplied = isMeant && fact.kinds.some(isMeasure) && values.length > 0;
    if (option && (isImplied || named.some((value) => suits(value, option, knowledge))))
      refused.set(fact.key, count + 1);
  }
  return refused;
}

/** Whether the caller, told that it cannot have what it wanted, takes something else. */
export const takesAnother = (fact: Fact, { agrees, refused }: Knowledge) =>
  agrees && isOwn(fact) && !fact.unsettled && !isLimited(fact) && refused.has(fact.key);

/** Its answer to an offer that goes against these facts. */
export function repeatPreference(facts: readonly Fact[], knowledge: Knowledge): string {
  const spent = facts.find(
    ({ key, options }) => options.length > 1 && (knowledge.refused.get(key) ?? 0) >= options.length,
  );
  return spent ? insist(spent) : prefer(currentValuesOf(facts, knowledge));
}
