/** Checks what an agent's turn says against the caller's facts. */
import { compare, type Found, overlaps, type Reading, type Span, type Value, valuesIn } from "../../language/index.js";
import { type Fact, has, isSameDetail } from "../facts/facts.js";
import type { Knowledge } from "../facts/knowledge.js";
import { isWords, kindOf } from "../facts/options.js";
import type { Mistake } from "./mistake.js";
import { misspells } from "./names.js";
import { swappedWords } from "./swapped-words.js";
import { isRightValue, mistakeIn } from "./values.js";
import { spansOf, verdictOnWords } from "./words.js";

export interface ReadBack {
  right: Fact[];
  wrong: Mistake[];
  /** Values that are no fact, but that the caller has said or agreed to. */
  familiar: Found[];
  /** Values that the caller knows nothing of. */
  strange: Found[];
}

export async function checkReadBack(reading: Reading, knowledge: Knowledge): Promise<ReadBack> {
  const facts = knowledge.facts.filter(has);
  const result: ReadBack = { right: [], wrong: [], familiar: [], strange: [] };
  const undecided = () =>
    facts.filter((fact) => !result.right.includes(fact) && !result.wrong.some((wrong) => wrong.fact === fact));
  const isRefused = (span: Span) =>
    reading.clauses.some((clause) => clause.act === "refuses" && overlaps(clause, span));

  let values = reading.values.filter((value) => !isRefused(value));
  for (const fact of facts) {
    const spans = (await spansOf(fact, reading.text)).filter((span) => !isRefused(span));
    values = values.filter((value) => !spans.some((span) => overlaps(span, value)));
    if (spans.length > 0) result.right.push(fact);
  }
  result.right.push(...factsAmong(values, undecided(), knowledge));

  const isSettled = (value: Found) => facts.some(({ unsettled, kinds }) => unsettled && kinds.includes(kindOf(value)));
  const own = [...knowledge.said.flatMap((line) => valuesIn(line, knowledge)), ...knowledge.agreed];
  for (const value of values.filter((each) => !result.right.some((fact) => isRightValue(each, fact, knowledge)))) {
    const isAmong = (list: readonly Value[]) =>
      list.some((each) => ["same", "partial"].includes(compare(value, each, knowledge)));
    // A day that the caller spoke of, such as that of a booking to be moved, is no wrong one. A number may be its slip.
    const isExcused = isAmong(knowledge.agreed) || (isAmong(own) && kindOf(value) !== "reference" && !isSettled(value));
    const mistake = isExcused ? undefined : await mistakeIn(value, reading, undecided(), knowledge);
    if (mistake) result.wrong.push(mistake);
    else (isAmong(own) ? result.familiar : result.strange).push(value);
  }
  for (const fact of facts) await checkWords(fact, reading, knowledge, result);
  result.wrong.push(...(await swappedWords(reading, undecided(), knowledge)));
  return result;
}

/** The facts that these values state. Each value stands for one, so that two dates cannot both be met by one. */
function factsAmong(values: readonly Found[], facts: readonly Fact[], knowledge: Knowledge): Fact[] {
  const used = new Set<Found>();
  return facts.filter((fact) => {
    const kinds = [...new Set(fact.options[0]?.parts.map(kindOf))];
    const fitting = values.filter((value) => !used.has(value) && isRightValue(value, fact, knowledge));
    const found = kinds.map((kind) => fitting.find((value) => kinds.length === 1 || kindOf(value) === kind));
    for (const value of found) if (value) used.add(value);
    // Of "Friday at 3 pm", the day may be right and the time wrong.
    const isContradicted = kinds.some((kind, index) => !found[index] && values.some((value) => kindOf(value) === kind));
    return found.some(Boolean) && !isContradicted;
  });
}

/** A fact that is words may be wrong although some of it was heard: in its spelling, its surname or its town. */
async function checkWords(fact: Fact, reading: Reading, knowledge: Knowledge, result: ReadBack): Promise<void> {
  const [option] = fact.options;
  if (!option || !isWords(option) || result.wrong.some((wrong) => wrong.fact === fact)) return;
  const others = knowledge.facts.flatMap((other) => (other === fact ? [] : other.options.map(({ text }) => text)));
  const spelling = misspells(reading.values, option.text, others, knowledge.justGiven.includes(fact));
  const verdict = spelling ?? (await verdictOnWords(fact, reading, result.right));
  const rest = result.right.filter((other) => other !== fact);
  if (spelling) result.strange = result.strange.filter(({ kind }) => kind !== "code");
  if (verdict === "right") result.right = [...rest, fact];
  // With two addresses among the facts, reading back one of them is no mistake about the other.
  if (verdict !== "wrong" || (!spelling && rest.some((other) => isSameDetail(other, fact)))) return;
  result.right = rest;
  result.wrong.push({ fact, sure: true, spelled: spelling !== undefined });
}
