/** What the caller has to go on, and how the conversation changes it. */
import { type Meaning, type ReadingOptions, type Value, wordsOfName } from "../../language/index.js";
import { type Fact, isOnly, isOwn, isSameDetail } from "./facts.js";
import { isRange, suits } from "./options.js";

/** A value that the caller said yes to, in the agent's words. */
export type Agreed = Value & { text: string };

export interface Knowledge {
  /** Of those that answer to one description, the likeliest is first. */
  facts: readonly Fact[];
  agrees: boolean;
  today: string | undefined;
  /** The lines of the scenario that it has spoken. */
  said: readonly string[];
  /** The facts in its last line. */
  justGiven: readonly Fact[];
  /** What it has agreed to, which may differ from what it came for. */
  agreed: readonly Agreed[];
  /** For each fact's key, how many of its options the agent has said cannot be had. */
  refused: ReadonlyMap<string, number>;
  meaning: Meaning | undefined;
}

/** The facts once the caller has agreed to this day or time, which may not be the one that it came for. */
export function settledBy(agreed: readonly Agreed[], facts: readonly Fact[], options: ReadingOptions): Fact[] {
  return facts.map((fact) => {
    const kind = (["date", "time"] as const).find((each) => isOwn(fact) && isOnly(fact, each));
    const [value, second] = agreed.filter((each) => each.kind === kind);
    const hasTwin = facts.some((other) => other !== fact && isOwn(other) && other.kinds[0] === kind);
    if (!value || second || hasTwin) return fact;
    const own = fact.options.find((option) => !option.parts.some(isRange) && suits(value, option, options));
    return { ...fact, options: [own ?? { text: value.text, parts: [value] }], unsettled: fact.unsettled ?? fact };
  });
}

/**
 * Reorders the facts of one known key, such as `home_phone` and `work_phone`: first the one whose value or
 * distinguishing word was `said` last. With `fresh`, those whose value has been said go to the back.
 */
export function likeliestFirst(facts: readonly Fact[], said: readonly string[], fresh: boolean): Fact[] {
  const lines = said.map((line) => line.toLowerCase());
  const wordsOf = ({ key }: Fact) => wordsOfName(key).split(" ");
  return facts.map((fact) => {
    const alike = facts.filter((other) => isSameDetail(fact, other));
    const rank = (each: Fact) => {
      const value = each.options[0]?.text.toLowerCase() ?? "";
      if (fresh && lines.some((line) => line.includes(value))) return -2;
      const marks = wordsOf(each).filter((word) => !alike.every((other) => wordsOf(other).includes(word)));
      return lines.findLastIndex((line) => [value, ...marks].some((mark) => line.includes(mark)));
    };
    return alike.toSorted((a, b) => rank(b) - rank(a))[alike.indexOf(fact)] ?? fact;
  });
}
