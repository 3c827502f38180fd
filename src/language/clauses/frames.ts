/** The grammar around a word that may report something done: who did it, to what, and in which tense. */
import { isPastForm, stemOf } from "../words/stems.js";
import { Gap, type Token } from "../words/token.js";
import { actionsOf } from "./actions.js";
import { AUXILIARY, any } from "./patterns.js";
import { isAdverb } from "./statement.js";

export interface Frame {
  /** The index of its first word: that of "I", in "I have just booked". */
  from: number;
  /** `bare` has no subject ("Booked!"), and `label` no auxiliary ("Address updated"). */
  voice: "active" | "passive" | "bare" | "label";
  tense: "perfect" | "present" | "past";
  /** The words for what it was done to. */
  thing: string;
}

/** "Okay, Ms Lee, booked." Further in, such a word describes a noun: "the 9:10, scheduled to leave". */
const MAX_LEAD_IN_WORDS = 3;
const MAX_THING_WORDS = 16;
const SUBJECT_BREAK = /^(?:and|but|so|because|since|then|now|which|news|great|okay|yes|done|perfect)$/;
const OBJECT_BREAK = /^(?:for|to|on|at|in|from|with|of|and|but|so|back|as|by|is|are|which|that|i|we)$/;
const JOINS_PHRASE = /^(?:of|for|on|to|from|in|with|under)$/;
/** "I have you booked", "I got that cancelled", "I was able to get it moved" */
const CAUSATIVE =
  /\b(?:i|we) (?:have |was able to |managed to )?(?:now |just )?(?<verb>have|got|get) (?<thing>you|it|that|them|him|her|(?:your|the|that) \w+(?: \w+)?)$/;
const NO_LABEL = any(AUXILIARY, /i|we|you|he|she|they|it|who|not|be|to|with|if|once|when|(?:the|an?|your)$/);
const MANAGED = /\b(?:i|we) (?:(?:was|were|have been) able|(?:have )?managed) to(?: \w+ly)?$/;

/** The words of a sentence, by their places. */
export class Words {
  constructor(readonly tokens: readonly Token[]) {}

  at(index: number): string {
    return this.tokens[index]?.word ?? "";
  }

  between(from: number, to?: number): string {
    return this.tokens
      .slice(Math.max(0, from), to)
      .map(({ word }) => word)
      .join(" ");
  }

  /** No punctuation comes before this word. */
  runsInto(index: number): boolean {
    return this.tokens[index]?.gap === Gap.space;
  }
}

const lengthOf = (phrase: string) => phrase.split(" ").length;

/** For "I was able to move it", whose verb has no past form. */
export function managedFrame(words: Words, index: number): Frame | undefined {
  const [lead] = MANAGED.exec(words.between(index - 6, index)) ?? [];
  return lead
    ? { from: index - lengthOf(lead), voice: "active", tense: "past", thing: objectAfter(words, index) }
    : undefined;
}

/** For "I cancelled it and refunded the fee", whose second verb has the first one's subject. */
export function joinedFrame(words: Words, index: number): Frame | undefined {
  const rest = words.between(index, index + 3);
  const isJoined = /^(?:and|also)$/.test(words.at(index - 1))
    ? !/^\w+ (?:to|for|by|on|at|in)\b|^\w+$/.test(rest)
    : !words.runsInto(index) && /^\w+ (?:you|it|the|your|an?|\d)/.test(rest);
  const hasFirstVerb = [...words.between(0, index).matchAll(/\b(?:i|we) (?:have )?(?:\w+ly |just |also )?(\w+)/g)].some(
    ([, verb = ""]) => isPastForm(verb),
  );
  return isJoined && hasFirstVerb
    ? { from: index, voice: "active", tense: "past", thing: objectAfter(words, index) }
    : undefined;
}

export function frameAt(words: Words, index: number): Frame | undefined {
  const beforeAdverbs = (at: number): number =>
    at >= 0 && words.runsInto(at + 1) && (isAdverb(words.at(at)) || words.at(at) === "went")
      ? beforeAdverbs(at - 1)
      : at;
  const at = beforeAdverbs(index - 1);
  const earlier = beforeAdverbs(at - 1);
  const word = words.at(at);
  const active = (from: number): Frame => ({
    from,
    voice: "active",
    tense: "perfect",
    thing: objectAfter(words, index),
  });
  const passive = (from: number, tense: Frame["tense"]): Frame => ({
    from,
    voice: "passive",
    tense,
    thing: subjectBefore(words, from),
  });

  if (/^(?:went|gone) (?:through|out)\b/.test(words.between(index, index + 2)))
    return passive(/^(?:has|is)$/.test(word) ? at : index, "perfect");
  if (at < 0 || !words.runsInto(at + 1)) {
    // "Given the delay, …" gives nothing.
    return at < MAX_LEAD_IN_WORDS && words.at(index) !== "given"
      ? { from: at + 1, voice: "bare", tense: "perfect", thing: objectAfter(words, index) }
      : undefined;
  }
  if (/^(?:i|we|having)$/.test(word)) return active(at);
  if (/^(?:have|has)$/.test(word) && /^(?:i|we|system)$/.test(words.at(earlier))) return active(earlier);
  if (word === "been") return /^(?:has|have)$/.test(words.at(earlier)) ? passive(earlier, "perfect") : undefined;
  if (/^(?:is|are|'s|stands)$/.test(word)) return passive(at, "present");
  if (/^(?:was|were)$/.test(word)) return passive(at, "past");
  const causative = CAUSATIVE.exec(words.between(at - 7, at + 1));
  if (causative) {
    const { verb, thing = "" } = causative.groups ?? {};
    return {
      from: at + 1 - lengthOf(causative[0]),
      voice: "passive",
      tense: verb === "have" ? "present" : "perfect",
      thing,
    };
  }
  if (/\bthat is you$/.test(words.between(at - 2, at + 1)))
    return { from: at - 2, voice: "passive", tense: "perfect", thing: "you" };
  const thing = words.between(0, at + 1);
  const isLabel =
    (at <= 1 || /^\w+ (?:of|for) (?:\w+ ){0,5}\w+$/.test(thing)) && !NO_LABEL.test(thing) && words.at(index) !== "did";
  return isLabel ? { from: index, voice: "label", tense: "present", thing } : undefined;
}

/** Back to a pronoun, or to the first article that follows no preposition: "the refund for your order". */
function subjectBefore(words: Words, verb: number): string {
  const isPlural = /^(?:have|are|were)$/.test(words.at(verb));
  let from = verb;
  while (from > 0 && verb - from < MAX_THING_WORDS) {
    const [word, previous, isFirst] = [words.at(from - 1), words.at(from - 2), from === verb];
    if (isFirst && /^(?:you|it|we|they|this|that|everything)$/.test(word) && !/[^s']s$/.test(previous)) return word;
    const joinsActions = word === "and" && isPlural && actionsOf(stemOf(previous)).length > 0 && !isPastForm(previous);
    if (!isFirst && !joinsActions && SUBJECT_BREAK.test(word) && !/^\d/.test(words.at(from))) break;
    from--;
    if (!isFirst && /^(?:your|the|an?|that|this)$/.test(word) && !JOINS_PHRASE.test(previous)) break;
  }
  return words.between(from, verb);
}

function objectAfter(words: Words, verb: number): string {
  const goesOn = (at: number) =>
    at === verb + 1 || !OBJECT_BREAK.test(words.at(at)) || /^\d|dollars|hundred/.test(words.at(at - 1));
  let to = verb + 1;
  while (to - verb < MAX_THING_WORDS && words.runsInto(to) && goesOn(to)) to++;
  return words.between(verb + 1, to);
}
