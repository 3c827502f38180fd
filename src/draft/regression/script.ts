/** A caller drawn from what was said on a call: its details become facts, and whatever else it said becomes steps. */
import { BIRTH_DATE } from "../../caller/facts/known-keys.js";
import { todayOf } from "../../grade/evidence/transcript.js";
import {
  type Act,
  courtesyOf,
  type Detail,
  type Phrase,
  phrasesIn,
  type Reading,
  read,
  sentences,
  spokenWords,
  termsOf,
  valuesIn,
} from "../../language/index.js";
import type { CallRecord } from "../../record/record.js";
import { failureOf } from "../../record/tool-failure.js";
import type { Action } from "../../scenario/script.js";
import { type SaidArgument, saidArguments } from "./arguments.js";
import { type DrawnFact, factOf, isSameValue, keyOf, learn, requestsOf } from "./facts.js";
import { keysOf, linesOf, speakable } from "./lines.js";
import type { CallerTurn } from "./turns.js";

export interface DrawnCaller {
  facts: DrawnFact[];
  steps: Action[];
}

/**
 * `own`: only a step can say it. `facts`: it gives details that were asked for, and no more.
 * `routine`: a greeting, thanks or a plain yes. A sentence has the first of these that any part of it has.
 */
const ROLES = ["own", "facts", "routine"] as const;

interface Sentence {
  text: string;
  role: (typeof ROLES)[number];
}

const INVITATIONS: Act[] = ["asks-anything-else", "asks-how-to-help", "asks-to-repeat"];
const ANOTHER = /\b(?:other|another|second|next|new)\b/i;
const MAX_QUESTION_LENGTH = 300;
const OPENS_WITH_YES = /^(?:yes|yeah|yep|sure|okay|go ahead)\b/;
/** With one of these, a yes goes on to say something of its own. */
const ADDS_TO_A_YES = /\b(?:but|also|and|instead|only|first|if|as long as|can|could|would you|just)\b/;

const isBirth = (path: string) => BIRTH_DATE.key.test(keyOf(path)) || /\bborn$/.test(path);
const wordsOf = (text: string) => spokenWords(text).join(" ");

export async function drawCaller(record: CallRecord, turns: readonly CallerTurn[]): Promise<DrawnCaller> {
  const [facts, steps]: [DrawnFact[], Action[]] = [[], []];
  for (const turn of turns) {
    const prompt = read(turn.prompt);
    const said = sentencesOf(speakable(turn.text ?? ""), prompt, facts);
    const gaveFacts = said.some(({ role }) => role === "facts");
    const line = lineOf(said, steps.length === 0);
    const [first, ...more] = turn.keys ? keysOf(turn.keys) : linesOf(line, turn.interrupt);
    if (!first) continue;
    // What follows the facts that were asked for is a new matter.
    const answers = (steps.length > 0 || turn.keys) && !gaveFacts && questionIn(prompt, line);
    steps.push({ ...first, ...(answers && { answers }) }, ...more);
  }
  await addArguments(record, turns, facts);
  return { facts, steps };
}

/** Learns the facts in a turn, and says of each sentence whether a caller with those facts would come to it by itself. */
function sentencesOf(text: string, prompt: Reading, facts: DrawnFact[]): Sentence[] {
  const open = requestsOf(prompt);
  const does = (...acts: Act[]) => prompt.clauses.some(({ act }) => acts.includes(act));
  const isCheck = does("checks", "asks-to-repeat");
  const isAsked = open.length > 0 || isCheck;
  const wantsAYes = does("offers", "checks", "asks-yes-or-no") && !does("asks-anything-else", "closes");
  const parts = sentences(text).map(({ text }) => ({ text, phrases: phrasesIn(text) }));
  const phrases = parts.flatMap((part) => part.phrases);
  const isAllAnswer = phrases.every(({ text, isBare }) => isBare || courtesyOf(text));

  const learnFrom = (detail: Detail) => {
    // Amid other talk, a few words with no label are seldom the answer.
    if (!detail.label && !isAllAnswer && (detail.form === "words" || detail.form === "name")) return false;
    // A bare value after a read-back corrects the last fact of its form.
    const corrected =
      isCheck && !detail.label && detail.form !== "words"
        ? facts.findLast(({ form }) => form === detail.form)
        : undefined;
    const fact = factOf(corrected ? { ...detail, label: corrected.key } : detail, open);
    if (fact) learn(facts, fact, isAsked && isAllAnswer && !ANOTHER.test(prompt.text));
    return fact !== undefined;
  };
  const roleOf = ({ text, details, isBare }: Phrase): Sentence["role"] => {
    const learnt = details.map(learnFrom);
    if (isAsked && isBare && learnt.length > 0 && learnt.every(Boolean)) return "facts";
    const courtesy = courtesyOf(text);
    const isDeclining = wantsAYes && !(isCheck && phrases.some(({ details }) => details.length > 0));
    if (courtesy === "no" ? isDeclining : courtesy === "lack" ? !isAsked : !courtesy) return "own";
    return "routine";
  };
  return parts.map(({ text, phrases }) => {
    const roles = phrases.map(roleOf);
    const words = wordsOf(text);
    const isPlainYes = OPENS_WITH_YES.test(words) && !ADDS_TO_A_YES.test(words) && valuesIn(text).length === 0;
    if (wantsAYes && open.length === 0 && isPlainYes) return { text, role: "routine" };
    return { text, role: ROLES.find((role) => roles.includes(role)) ?? "routine" };
  });
}

/** A turn with something of its own is said as it was, less the facts that it gave and any goodbye. */
function lineOf(said: readonly Sentence[], isOpening: boolean): string {
  const last = said.findLastIndex(({ role }) => role === "own" || (isOpening && role === "facts"));
  if (!said.some(({ role }) => role === "own")) return "";
  const gaveFacts = !isOpening && said.some(({ role }) => role === "facts");
  const kept = said.slice(0, last + 1).filter(({ role }) => !gaveFacts || role === "own");
  return kept.map(({ text }) => text).join(" ");
}

/** The agent's last question, unless it only invites the caller to speak. "Shall I?" comes with the sentence before it. */
function questionIn({ text, clauses }: Reading, line: string): string | undefined {
  const last = clauses.findLast(({ act, endsQuestion }) => endsQuestion || /^asks|^offers$|^checks$/.test(act));
  const invites = clauses.some(({ act, sentence }) => sentence === last?.sentence && INVITATIONS.includes(act));
  if (!last || (invites && !/^(?:yes|no)\b/.test(wordsOf(line)))) return undefined;
  const all = sentences(text).map((sentence) => speakable(sentence.text.replace(/[*#`]+/g, "")));
  const from = termsOf(all[last.sentence] ?? "").length < 2 ? Math.max(0, last.sentence - 1) : last.sentence;
  return [...all.slice(from, last.sentence + 1).join(" ")].slice(0, MAX_QUESTION_LENGTH).join("").trim();
}

/** A tool's argument names a detail that the caller gave in passing, and knows how it is spelled. */
async function addArguments(record: CallRecord, turns: readonly CallerTurn[], facts: DrawnFact[]): Promise<void> {
  const said: SaidArgument[] = [];
  for (const event of record.events) {
    if (event.type === "tool" && failureOf(event) === undefined)
      said.push(...(await saidArguments(event, turns, todayOf(record))));
  }
  for (const { path, leaf, said: words, form } of said) {
    const isMoment = form === "date" || form === "time";
    const value = isMoment ? words : String(leaf);
    const same = facts.find((fact) => isSameValue(fact.value, words) || isSameValue(fact.value, value));
    // What dialbench's own caller said is known exactly. Anything else went through a recogniser.
    if (same && record.source && form === "name") same.value = value;
    // The caller would correct the agent's every mention of the other one.
    const hasRival =
      isMoment &&
      !isBirth(path) &&
      said.some((other) => other.form === form && other.leaf !== leaf && !isBirth(other.path));
    const isPart = facts.some((fact) => ` ${wordsOf(fact.value)} `.includes(` ${wordsOf(words)} `));
    // What lies deeper is one item of several, such as a fellow traveller.
    const key = path.lastIndexOf(".") === 0 && keyOf(path);
    if (same || isPart || hasRival || form === "words" || !key || facts.some((fact) => fact.key === key)) continue;
    facts.push({ key, value, form });
  }
}
