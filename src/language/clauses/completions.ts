/** The places where a sentence reports that something has been done. */
import { isPastForm, stemOf, termsOf } from "../words/stems.js";
import type { Span } from "../words/token.js";
import { spokenWords } from "../words/tokenise.js";
import { readWords } from "../words/words.js";
import {
  type Action,
  actionsOf,
  changesNothing,
  isBroad,
  LIGHT_VERBS,
  NEEDS_NOUN,
  PHRASAL_VERBS,
  RESULTS,
} from "./actions.js";
import { type Frame, frameAt, joinedFrame, managedFrame, Words } from "./frames.js";
import { any } from "./patterns.js";
import { isStatement } from "./statement.js";

export interface Completion extends Span {
  /** The stem of the word that says what was done. Absent from "done" and "you're all set". */
  verb: string | undefined;
  actions: Action[];
  /** The verb only carries its noun, as in "your renewal has been submitted". */
  isLight: boolean;
  /** The terms of what it was done to. */
  things: readonly string[];
  /** The one of them that says what it is: "fee", in "the change fee for your flight". */
  head: string | undefined;
  /** It was done to "it", to somebody, or to a piece of business such as "your request", which may be anything. */
  isOfAnything: boolean;
  /** The terms of the rest of its clause. */
  details: readonly string[];
  /**
   * `deed`: the speaker did it, or it has just been done. `perfect`: it has been done. `state`: it is so, and may
   * long have been. `past`: it was done at some time. `label`: a heading such as "Address updated". `hint`: the words would be odd unless something
   * had been done, as "see you on Friday" would.
   */
  form: "deed" | "perfect" | "state" | "past" | "label" | "hint";
  /** It is said to be somebody else's doing. */
  isOthers: boolean;
  /** It is told as something already known: "currently", "I can see that". */
  soundsOld: boolean;
}

const SUCCEEDED =
  /^(?:all set|set|done|all done|complete|successful|a success|sorted|good to go|taken care of|in place|in effect|(?:in|out)(?=$| (?:and|for)\b)|in (?:the|our) system|squared away|all good|official|yours)\b/;
const HINT = new RegExp(
  `^${
    any(
      /(?:(?:i|we) (?:will|look forward to) )?(?:see|expect|expecting|seeing) you (?:on|at|then|this|next|tomorrow|\w+day)/,
      /your (?:\w+ ){0,2}(?:confirmation|booking|reference|cancellation|refund|case|claim|ticket) (?:number|code|reference|id) (?:is|will be)/,
      /you (?:will|should) (?:\w+ )?(?:receive|get|see) (?:an?|the|your) (?:\w+ ){0,3}(?:confirmation|refund|credit)/,
      /your (?:new|updated) (?:\w+ ){1,3}(?:is|are|starts)/,
      /(?:is|are) (?:now|no longer) (?!\w+(?:ed|ble)\b|time|ready)\w+|consider (?:it|that|this)|no longer (?:owe|have)|now (?:shows?|ha(?:s|ve)|reads|includes?)/,
    ).source
  }`,
);
const FRESH = any(/now|just|successfully|officially|hereby|all|gone ahead|went ahead|newly/);
const OLD_NEWS = {
  before: any(
    /currently|still|already|originally|previously|initially|existing|current|original|since|because|sorry|as the|unfortunately/,
    /(?:i|we) (?:can )?see|(?:looks|seems|appears) (?:like|that)|(?:records?|system) shows?|am showing/,
  ),
  after: any(
    /already|earlier|ago|yesterday|last \w+|(?:once|twice|times) before|back in|in (?:january|february|march|april|may|june|july|august|september|october|november|december)/,
  ),
};
const BY_OTHERS =
  /^(?:\w+ ){0,3}(?:by (?!me\b|us\b|\d|\w+day\b|(?:e?mail|text|post|phone|card)\b)|due to |because of )|^(?:up|solid|out)$/;
/** "Tables are held for an hour", "nothing is booked" and "I did not book it" report nothing. */
const NO_THING = {
  ever: /^(?:no|not|nothing|nobody|none|neither)\b/,
  inPresent: /^(?!(?:this|these|those|the|your|both|all|\d+|two|three)\b)(?:\w+ )?\w+[^s']s(?: (?:that|which))?$/,
};
/** What may follow a verb with no subject. "Cancelled orders are refunded" begins with an adjective. */
const AFTER_BARE_VERB =
  /^(?:for|to|you|it|and|that|your|the|an?|set|done|i|on|is|anything|would|can|successfully|\d+)\b/;
const PHRASE_END = / (?:of|for|on|to|from|in|with|worth) /;
/** Nouns for any piece of business, which say no more than "it" does. */
const ANY_BUSINESS = termsOf("request booking reservation details change everything transaction new current original");

export function completionsIn(sentence: string): Completion[] {
  const words = new Words(readWords(sentence));
  const found = [...words.tokens.keys()].flatMap((index) => reportedAt(sentence, words, index));
  const hints = [...words.tokens.keys()].flatMap((index) => hintedAt(sentence, words, index));
  return found.length > 0 ? found : hints.slice(0, 1);
}

function reportedAt(sentence: string, words: Words, index: number): Completion[] {
  const managed = managedFrame(words, index);
  const frame =
    managed ?? (isPastForm(words.at(index)) ? joinedFrame(words, index) : undefined) ?? frameAt(words, index);
  const own = frame && ownVerbAt(words, index, frame, managed !== undefined);
  if (!frame || !own || !isAboutSomething(frame, words, index)) return [];
  const span = { start: words.tokens[frame.from]?.start ?? 0, end: words.tokens[index]?.end ?? 0 };
  if (!isStated(sentence, span, frame.voice === "active" && frame.from === index)) return [];
  const isLight = LIGHT_VERBS.has(own);
  // "The upgrade and the refund have been completed" reports two things.
  const things = frame.thing.split(" and ");
  // "I have placed your line on suspension" names its action last.
  const [, state] = /^(?:\w+ ){0,4}?(?:on|into) (\w+)/.exec(words.between(index + 1, index + 8)) ?? [];
  const isPutInto =
    /^(?:put|placed)$/.test(words.at(index)) && state !== undefined && actionsOf(stemOf(state)).length > 0;
  const verbs = [...new Set((isPutInto ? [state] : things).map((thing) => verbOf(own, isLight, thing)))];
  return verbs
    .filter((verb) => verb !== undefined || !NEEDS_NOUN.has(own))
    .map((verb) => ({
      ...span,
      ...about(frame.thing, words.between(index + 1, index + 12), sentence),
      ...standingOf(words, index, frame, own),
      verb,
      actions: verb ? actionsOf(verb) : [],
      isLight: isLight || onlyCarries(own),
    }));
}

/** The stem of the plain verb for what the words at `index` report, if they report anything. */
function ownVerbAt(words: Words, index: number, { voice }: Frame, isManaged: boolean): string | undefined {
  const [word, rest] = [words.at(index), words.between(index, index + 9)];
  const lookUp = (table: [RegExp, string][]) => table.find(([pattern]) => pattern.test(rest))?.[1];
  const isVerb = isManaged || isPastForm(word);
  const idiom =
    (isVerb || word === "have" ? lookUp(PHRASAL_VERBS) : undefined) ??
    (voice === "passive" ? lookUp(RESULTS) : undefined);
  if (idiom) return stemOf(idiom);
  if (voice !== "active" && SUCCEEDED.test(rest)) return "do";
  // "I have confirmed that it is in stock" tells what was found out.
  const isFinding = voice === "active" && /^\w+ (?:that (?:the|your|it|you|there|we|this)|with)\b/.test(rest);
  return isVerb && !isFinding && !changesNothing(word) ? stemOf(word) : undefined;
}

/** When it was done, and by whom, as far as the words show. */
function standingOf(
  words: Words,
  index: number,
  { from, voice, tense, thing }: Frame,
  own: string,
): Pick<Completion, "form" | "isOthers" | "soundsOld"> {
  const before = words.between(from - thing.split(" ").length - 4, index + 1);
  const after = words.between(index + 1, index + 7);
  const isFresh =
    voice === "active" ||
    voice === "bare" ||
    FRESH.test(words.between(from, index + 2)) ||
    /^(?:done|sorted|complete|taken)$/.test(words.at(index)) ||
    /\b(?:now|successfully)$/.test(after);
  const isSomeOtherBooking = actionsOf(own).includes("book") && /^(?:that|this|the) \w/.test(thing);
  const isTaken =
    /\bfully \w+$/.test(before) || (/\balready \w+$/.test(before) && (voice === "bare" || isSomeOtherBooking));
  const form = voice === "label" ? "label" : tense === "present" ? "state" : tense;
  return {
    form: isFresh || (form === "perfect" && LIGHT_VERBS.has(own)) ? "deed" : form,
    isOthers: BY_OTHERS.test(after) || isTaken,
    soundsOld: !isFresh && (OLD_NEWS.before.test(before) || OLD_NEWS.after.test(after)),
  };
}

function hintedAt(sentence: string, words: Words, index: number): Completion[] {
  const [hint] = HINT.exec(words.between(index, index + 9)) ?? [];
  const span = { start: words.tokens[index]?.start ?? 0, end: words.tokens[index]?.end ?? 0 };
  if (!hint || !isStated(sentence, span, false)) return [];
  const isNowSo = /^you (?:are now (?:on|in)|now have)\b/.test(words.between(index - 1, index + 3));
  const details = about("", words.between(index - 6, index + 12), sentence);
  return [
    {
      ...span,
      ...details,
      verb: undefined,
      actions: [],
      isLight: true,
      form: isNowSo ? "deed" : "hint",
      isOthers: false,
      soundsOld: false,
    },
  ];
}

function isAboutSomething({ voice, tense, thing }: Frame, words: Words, index: number): boolean {
  if (NO_THING.ever.test(thing)) return false;
  if (voice === "passive") return !(tense === "present" && NO_THING.inPresent.test(thing));
  if (voice === "active" || !words.runsInto(index + 1)) return true;
  return voice === "bare"
    ? AFTER_BARE_VERB.test(words.at(index + 1))
    : /^(?:for|to|successfully|anything|is)$/.test(words.at(index + 1));
}

/** A second verb is as much a statement as the first. */
function isStated(sentence: string, { start, end }: Span, isJoined: boolean): boolean {
  const [before, words, after] = [sentence.slice(0, start), sentence.slice(start, end), sentence.slice(end)];
  return isStatement({ before, words: isJoined ? `I ${words}` : words, after, spansSentences: false });
}

function about(
  thing: string,
  rest: string,
  sentence: string,
): Pick<Completion, "things" | "head" | "isOfAnything" | "details"> {
  const isAmount = (term: string) => /^\d|^(?:dollar|cent)$/.test(term);
  const isName = (word: string) => {
    const [capital, small] = [word.charAt(0).toUpperCase(), word.slice(1)];
    return (
      word.length <= 2 ||
      new RegExp(
        `\\w\\W+${capital}(?:${small}|${small.toUpperCase()})|^\\W*${capital}${small}(?: \\p{Lu}\\w+)?\\W*(?: has| is|['’]s)\\b`,
        "u",
      ).test(sentence)
    );
  };
  const nouns = spokenWords(thing.split(PHRASE_END)[0] ?? "").filter((word) => /^[a-z]+$/.test(word) && !isName(word));
  const head = termsOf(nouns.join(" ")).findLast((term) => !isAmount(term));
  return {
    things: termsOf(thing).filter((term) => !isAmount(term)),
    head,
    isOfAnything: head === undefined || ANY_BUSINESS.includes(head),
    details: termsOf(`${thing} ${rest}`),
  };
}

const onlyCarries = (verb: string) =>
  actionsOf(verb).length > 0 && actionsOf(verb).every((action) => /^(?:give|send|open)$/.test(action));

/** In "the refund has been issued" or "processed", the noun says what was done. In "the refund fee", it does not. */
function verbOf(own: string, isLight: boolean, thing: string): string | undefined {
  const nouns = termsOf(thing.split(PHRASE_END)[0] ?? "");
  const head = nouns.findLast((term) => !ANY_BUSINESS.includes(term)) ?? nouns.find((term) => term === "chang");
  const actions = head ? actionsOf(head) : [];
  if (isLight) return actions.length > 0 ? head : actionsOf(own).length > 0 ? own : undefined;
  return onlyCarries(own) && actions.some((action) => !isBroad(action) && action !== "book") ? head : own;
}
