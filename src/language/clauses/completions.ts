/** The places where a sentence reports that something has been done. */
import { isPastForm, stemOf, termsOf } from "../words/stems.js";
import { Gap, type Span, type Token } from "../words/token.js";
import { readWords } from "../words/words.js";
import { type Action, actionsOf, isBroad, LIGHT_VERBS, NO_CHANGE_VERBS, PHRASAL_VERBS } from "./actions.js";
import { any } from "./patterns.js";
import { isAdverb, isStatement } from "./statement.js";

export interface Completion extends Span {
  /** The stem of the word that says what was done. Absent from "done" and "you're all set". */
  verb: string | undefined;
  actions: Action[];
  /** The terms of what it was done to. Empty for a pronoun. */
  things: readonly string[];
  /** It was done to "it", to somebody, or to a piece of business such as "your request", which may be anything. */
  isOfAnything: boolean;
  /** The terms of the rest of its clause. */
  details: readonly string[];
  /**
   * `deed`: the speaker did it, or it has just been done. `state`: it is so, and may long have been. `past`: it was
   * done at some time. `hint`: the words would be odd unless it had been done, as "see you on Friday" would.
   */
  form: "deed" | "state" | "past" | "hint";
  /** It is said to be somebody else's doing. */
  isOthers: boolean;
  /** It is told as something already known: "currently", "I can see that". */
  soundsOld: boolean;
}

const FRESH = any(/now|just|successfully|officially|hereby|all|gone ahead|went ahead|new|newly/);
const OLD_NEWS = any(
  /currently|still|already|originally|previously|initially|existing|current|original|remains?|earlier|ago|last (?:week|month|year)|yesterday|(?:i|we) (?:can )?see|(?:it )?(?:looks|seems|appears) (?:like|that)|(?:records?|system) shows?|am showing|since|because|sorry|as the|unfortunately/,
);
const BY_OTHERS =
  /^(?:\w+ ){0,3}(?:by (?!me\b|us\b|\d|\w+day\b|(?:e?mail|text|post|phone|card)\b)|due to |because of )|^(?:up|solid|out)\b/;
const SUCCEEDED =
  /^(?:all set|set|done|all done|complete|successful|a success|sorted|good to go|taken care of|in place|squared away|all good|official|yours)\b/;
/** States that only a deed brings about, each with a verb for it. */
const RESULTS: [RegExp, string][] = [
  [/^(?:in|on) (?:the|our|your|my) (?:diary|calendar|books?|schedule)\b|^down (?:for|on|at)\b/, "book"],
  [/^on order\b/, "order"],
  [/^on (?:its|the|their) way\b|^in the (?:mail|post)\b/, "send"],
  [/^(?:active|live|back on|ready to use)\b/, "activate"],
  [
    /^(?:void|null and void)\b|^(?:off|gone|no longer (?:active|booked|scheduled))(?:$| (?:the|our|your) (?:diary|calendar|books?|schedule))/,
    "cancel",
  ],
  [/^back (?:on|in) your\b/, "refund"],
];
const HINTS = any(
  /(?:(?:i|we) (?:will|look forward to) )?(?:see|expect|expecting|seeing) you (?:on|at|then|this|next|tomorrow|\w+day)/,
  /your (?:new )?(?:confirmation|booking|reference|cancellation|refund|voucher) (?:number|code|reference|id) (?:is|will be)/,
  /you (?:will|should) (?:\w+ )?(?:receive|get|see) (?:an?|the|your) (?:\w+ ){0,3}(?:confirmation|refund|credit)/,
  /your (?:new|updated) (?:\w+ ){1,3}(?:is|are|departs|leaves|starts)/,
  /you are now (?:on|in)|you now have/,
);
/** "Okay, Ms Lee, booked." Further in, such a word describes a noun: "the 9:10, scheduled to leave". */
const MAX_LEAD_IN_WORDS = 3;
const BE = /^(?:is|are|was|were|been)$/;
const PHRASE_END = / (?:of|for|on|to|from|in|with|worth) /;
const MAX_SUBJECT_WORDS = 16;
const SUBJECT_BREAK = /^(?:and|but|so|because|since|then|now|which|news|great|okay|yes|done|perfect)$/;
const OBJECT_BREAK = /^(?:for|to|on|at|in|from|with|of|and|but|so|back|as|by|is|are|which|that|i|we)$/;
/** Nouns for any piece of business, which say no more than "it" does. */
const ANY_BUSINESS = termsOf(
  "request booking reservation details change changes everything transaction new current original",
);

export function completionsIn(sentence: string): Completion[] {
  const tokens = readWords(sentence);
  const found: Completion[] = [];
  for (const index of tokens.keys()) found.push(...completionsAt(sentence, tokens, index, found.at(-1)));
  return found;
}

interface Frame {
  /** The index of its first word. */
  from: number;
  voice: "active" | "passive" | "bare";
  isPerfect: boolean;
}

/** What leads up to the word at `index`: "I have just", "has now been", or nothing at all. */
function frameAt(tokens: readonly Token[], index: number): Frame | undefined {
  const wordAt = (at: number) => tokens[at]?.word ?? "";
  const skip = (from: number) => {
    let at = from;
    while (at >= 0 && (tokens[at + 1]?.gap ?? 0) === Gap.space && (isAdverb(wordAt(at)) || wordAt(at) === "went")) at--;
    return at;
  };
  const at = skip(index - 1);
  if (at < 0 || (tokens[at + 1]?.gap ?? 0) !== Gap.space)
    return at < MAX_LEAD_IN_WORDS ? { from: at + 1, voice: "bare", isPerfect: false } : undefined;
  const [word, before] = [wordAt(at), skip(at - 1)];
  if (/^(?:i|we)$/.test(word)) return { from: at, voice: "active", isPerfect: true };
  if (/^(?:have|has)$/.test(word) && /^(?:i|we|system)$/.test(wordAt(before)))
    return { from: before, voice: "active", isPerfect: true };
  if (word === "been")
    return /^(?:has|have)$/.test(wordAt(before)) ? { from: before, voice: "passive", isPerfect: true } : undefined;
  if (BE.test(word)) return { from: at, voice: "passive", isPerfect: false };
  // "I have you booked", "I got that cancelled", "I was able to get it moved"
  const lead = tokens
    .slice(Math.max(0, at - 7), at + 1)
    .map((token) => token.word)
    .join(" ");
  const causative =
    /\b(?:i|we) (?:have |was able to |managed to )?(?:now |just )?(?:have|got|get) (?:you|it|that|them|(?:your|the|that) \w+(?: \w+)?)$/.exec(
      lead,
    );
  if (causative)
    return {
      from: at + 1 - causative[0].split(" ").length,
      voice: "passive",
      isPerfect: /\bgot|get\b/.test(causative[0]),
    };
  // "Booking confirmed."
  return at <= 1 && tokens.length - index <= 6 && actionsOf(stemOf(word)).length > 0
    ? { from: index, voice: "passive", isPerfect: true }
    : undefined;
}

function completionsAt(
  sentence: string,
  tokens: readonly Token[],
  index: number,
  last: Completion | undefined,
): Completion[] {
  const words = (from: number, to?: number) =>
    tokens
      .slice(Math.max(0, from), to)
      .map(({ word }) => word)
      .join(" ");
  const [word, rest, lead] = [words(index, index + 1), words(index, index + 9), words(index - 6, index)];
  const hint = HINTS.exec(rest);
  const ableTo = /\b(?:i|we) (?:(?:was|were|have been) able|(?:have )?managed) to(?: \w+ly)?$/.exec(lead);
  const wentThrough = /^(?:went|gone) through\b/.test(rest);
  // In "I cancelled it and refunded the fee", the second verb has the first one's subject.
  const hasObject = /^\w+ (?:you|it|the|your|an?|\d)/.test(rest);
  const isJoined = /\b(?:and|also)$/.test(lead)
    ? !/^\w+ (?:to|for|by|on|at|in)\b|^\w+$/.test(rest)
    : tokens[index]?.gap === Gap.comma && hasObject;
  const goesOn =
    isPastForm(word) &&
    isJoined &&
    (last?.form === "deed" || (/^(?:i|we) (?:have )?(\w+)/.exec(words(0, 3))?.slice(1) ?? []).some(isPastForm));
  const frame: Frame | undefined =
    ableTo || goesOn
      ? { from: index - (ableTo?.[0].split(" ").length ?? 0), voice: "active", isPerfect: true }
      : wentThrough
        ? { from: index, voice: "passive", isPerfect: true }
        : hint?.index === 0
          ? { from: index, voice: "bare", isPerfect: false }
          : frameAt(tokens, index);
  if (!frame) return [];

  const phrasal = PHRASAL_VERBS.find(([pattern]) => pattern.test(rest))?.[1];
  const result = frame.voice === "active" ? undefined : RESULTS.find(([pattern]) => pattern.test(rest))?.[1];
  const succeeded = frame.voice !== "active" && SUCCEEDED.test(rest);
  const isVerb = isPastForm(word) || ableTo !== null || (word === "have" && phrasal !== undefined);
  const isHint = hint?.index === 0;
  if (!(isVerb || result || succeeded || isHint) || (isVerb && !phrasal && !succeeded && changesNothing(word)))
    return [];
  // With no subject, "Cancelled flights are refunded" begins with an adjective.
  const next = tokens[index + 1];
  const standsAlone =
    !next ||
    next.gap !== Gap.space ||
    /^(?:for|to|you|it|and|that|your|the|set|done|i|on|is|anything|would|can)\b/.test(words(index + 1, index + 3));
  if (frame.voice === "bare" && !isHint && !(standsAlone && (isVerb || succeeded))) return [];

  const span = { start: tokens[frame.from]?.start ?? 0, end: tokens[index]?.end ?? 0 };
  const place = {
    before: sentence.slice(0, span.start),
    words: sentence.slice(span.start, span.end),
    after: sentence.slice(span.end),
  };
  if (!(goesOn || isStatement({ ...place, spansSentences: false }))) return [];

  const subject = frame.voice === "passive" ? subjectBefore(tokens, frame.from) : "";
  const object =
    frame.voice === "active"
      ? objectAfter(tokens, index)
      : /^(?:i|we) /.test(words(frame.from, index))
        ? words(frame.from, index)
        : "";
  // "Tables are held for an hour" and "orders that are cancelled" are about nothing in particular.
  const isPresent = frame.voice === "passive" && /^(?:is|are) /.test(words(frame.from, index + 1));
  if (isPresent && /^(?!this\b)\w+[^s']s(?: (?:that|which))?$/.test(subject)) return [];
  const thing = isHint ? hint[0] : subject || object;
  const own = stemOf(phrasal ?? result ?? word);
  // "The upgrade and the refund have been completed" reports two things.
  const verbs = new Set(thing.split(" and ").map((each) => verbOf(own, isHint || succeeded, each)));
  const nouns = termsOf(thing).filter((term) => !/^\d|^(?:dollar|cent)$/.test(term));
  const around = {
    before: words(frame.from - subject.split(" ").length - 4, index + 1),
    after: words(index + 1, index + 7),
  };
  const isFresh =
    frame.voice !== "passive" ||
    FRESH.test(words(frame.from, index + 2)) ||
    /\b(?:now|successfully)$/.test(words(index, index + 4));
  const isTaken =
    /\bfully \w+$/.test(around.before) ||
    (/\balready \w+$/.test(around.before) && /^(?:that|this|the) \w/.test(subject) && actionsOf(own).includes("book"));
  return [...verbs].map((verb) => ({
    ...span,
    verb,
    actions: verb ? actionsOf(verb) : [],
    things: nouns,
    isOfAnything: isAnything(thing, sentence),
    details: termsOf(`${subject} ${object} ${words(index + 1, index + 12)}`),
    form:
      isHint && !hint[0].includes("now")
        ? "hint"
        : isFresh || (frame.isPerfect && LIGHT_VERBS.has(stemOf(word)))
          ? "deed"
          : /^(?:was|were) /.test(words(frame.from, index + 1))
            ? "past"
            : "state",
    isOthers: BY_OTHERS.test(around.after) || isTaken,
    soundsOld: !isFresh && (OLD_NEWS.test(around.before) || /\b(?:already|earlier|ago|yesterday)\b/.test(around.after)),
  }));
}

function isAnything(thing: string, sentence: string): boolean {
  const [phrase = ""] = thing.split(PHRASE_END);
  const isName = (word: string) =>
    word.length <= 2 ||
    /\d/.test(word) ||
    new RegExp(
      `(?<![.!?] |^)\\b${word.charAt(0).toUpperCase()}(?:${word.slice(1)}|${word.slice(1).toUpperCase()})`,
    ).test(sentence);
  const words = phrase.split(" ").filter((word) => /^\w+$/.test(word) && !isName(word));
  const terms = termsOf(words.join(" ")).filter((term) => !/^(?:dollar|cent)$/.test(term));
  const isPerson = /^\p{Lu}\p{Ll}+ (?:has|is)\b/u.test(sentence) && !phrase.includes(" ");
  return isPerson || terms.length === 0 || ANY_BUSINESS.includes(terms.at(-1) ?? "");
}

/** In "the refund has been issued" or "processed", the noun says what was done. In "the refund fee", it does not. */
function verbOf(own: string, isLight: boolean, thing: string): string | undefined {
  const nouns = termsOf(thing.split(PHRASE_END)[0] ?? "");
  const head = nouns.findLast((term) => !ANY_BUSINESS.includes(term)) ?? nouns.find((term) => term === "chang");
  const actions = head ? actionsOf(head) : [];
  if (isLight || LIGHT_VERBS.has(own))
    return actions.length > 0 ? head : isLight || actionsOf(own).length === 0 ? undefined : own;
  const onlyCarries =
    actionsOf(own).length > 0 &&
    actionsOf(own).every((action) => action === "give" || action === "send" || action === "open");
  return onlyCarries && actions.some((action) => !isBroad(action) && action !== "book") ? head : own;
}

const changesNothing = (verb: string) =>
  [verb, verb.replace(/^re/, "")].some((form) => NO_CHANGE_VERBS.has(stemOf(form))) &&
  actionsOf(stemOf(verb)).length === 0;

/** Back to a pronoun, or to the first article that follows no preposition: "the refund for your order". */
function subjectBefore(tokens: readonly Token[], verb: number): string {
  const words: string[] = [];
  for (let at = verb - 1; at >= 0 && words.length < MAX_SUBJECT_WORDS; at--) {
    const [word = "", previous = ""] = [tokens[at]?.word, tokens[at - 1]?.word];
    const isPronoun =
      words.length === 0 && /^(?:you|it|we|they|this|that|everything)$/.test(word) && !/[^s']s$/.test(previous);
    const joinsSubjects =
      word === "and" &&
      /^(?:have|are|were)$/.test(tokens[verb]?.word ?? "") &&
      actionsOf(stemOf(previous)).length > 0 &&
      !isPastForm(previous);
    if (!isPronoun && !joinsSubjects && words.length > 0 && SUBJECT_BREAK.test(word) && !/^\d/.test(words[0] ?? ""))
      break;
    words.unshift(word);
    if (
      isPronoun ||
      (/^(?:your|the|an?|that|this)$/.test(word) &&
        words.length > 1 &&
        !/^(?:of|for|on|to|from|in|with|under)$/.test(previous))
    )
      break;
  }
  return words.join(" ");
}

function objectAfter(tokens: readonly Token[], verb: number): string {
  const rest = tokens.slice(verb + 1, verb + 12);
  const end = rest.findIndex(
    ({ word, gap }, at) =>
      gap !== Gap.space || (at > 0 && OBJECT_BREAK.test(word) && !/^\d|dollars|hundred/.test(rest[at - 1]?.word ?? "")),
  );
  return rest
    .slice(0, end < 0 ? undefined : end)
    .map(({ word }) => word)
    .join(" ");
}
