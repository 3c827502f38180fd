/** The things that agents ask for, how they ask, and which of a scenario's facts each one is. */
import { any } from "./patterns.js";

export type TopicKind = "name" | "address" | "email" | "date" | "phone" | "digits" | "other";

export interface Topic {
  kind: TopicKind;
  /** How the caller refers to it: "my phone number". */
  label: string;
  /** Wordings that name it, in a plain clause. */
  named: RegExp;
  /** Wordings that ask for it without naming it. They count only in a request. */
  implied?: RegExp;
  /** Sample questions, for wordings that neither pattern knows. */
  questions: string[];
  /** Absent when the caller does not have it. */
  fact?: { key: string; value: string };
}

interface CommonTopic extends Omit<Topic, "fact"> {
  /** Matches a fact's key, written as words. */
  key: RegExp;
}

const FOUR = /(?:4|four|for|fore)/.source;
const LAST_FOUR = `(?:last|final|ending|closing) ${FOUR}(?: (?:digit|number|figure)s?)?`;

const secret = (label: string, key: RegExp, named: RegExp): CommonTopic => ({
  kind: "other",
  label,
  key,
  named: any(new RegExp(`(?:${LAST_FOUR} of (?:your |the )?|\\w+ digit )?(?:${named.source})`)),
  questions: [`What is your ${label}?`],
});

/** A wording goes to the first topic that matches it, so "email address" is no address and "maiden name" no name. */
const COMMON: CommonTopic[] = [
  secret("social security number", /social|ssn/, /social(?: security)?(?: number)?|ssn|national insurance(?: number)?/),
  secret("PIN", /\bpin\b/, /pin(?! ?code)(?: number)?|personal identification number/),
  secret(
    "security code",
    /cv[vc]|security code/,
    /cv[vc]2?|(?:security|verification|one time) code|otp|(?:3|three) digits?(?: \w+)? (?:on|from|next to|by) the \w+/,
  ),
  secret(
    "password",
    /pass ?(?:word|code|phrase)/,
    /(?:telephone |phone )?(?:banking )?pass ?(?:word|code|phrase)|memorable \w+|secret word/,
  ),
  secret("mother's maiden name", /maiden/, /maiden name/),
  secret("account number", /^account (?:number|no|id)$/, /account (?:number|no)/),
  {
    kind: "digits",
    label: "last four digits",
    key: /last ?(?:4|four)|card (?:digits|ending)/,
    named: any(
      new RegExp(LAST_FOUR),
      /(?:4|four) (?:digits|numbers|figures)|(?:last|final) (?:few |couple of )?(?:digits|numbers)/,
      /(?:card|number)s? (?:\w+ )?end(?:s|ing)?(?: in| with)?|(?:the|card) ending|end(?:s|ing)? (?:in|with)|tail end/,
    ),
    implied: any(/which (?:of your )?(?:\w+ )?cards?|what card|(?:digits|numbers) (?:\w+ ){0,4}(?:end|card)/),
    questions: ["What are the last four digits of the card?", "Which card is this about?"],
  },
  secret(
    "full card number",
    /^(?:full )?card number$/,
    /(?:(?:full|whole|entire|complete|(?:16|sixteen) digit) )?card number/,
  ),
  {
    kind: "email",
    label: "email",
    key: /e ?mail/,
    named: any(
      /(?:your|the|an?|which|what|s|that|and|or|an \w+|your \w+) email(?: address| id)?|email (?:address|id)|mail id|^email/,
    ),
    implied: any(/(?:where|address)(?: \w+){0,6} (?:email|inbox)|inbox/),
    questions: ["What is your email address?", "Where can I email it?"],
  },
  {
    kind: "digits",
    label: "zip code",
    key: /zip|post(?:al)? ?code/,
    named: any(/zip ?(?:code)?|post(?:al)? ?code|pin ?code/),
    questions: ["What is your zip code?"],
  },
  {
    kind: "date",
    label: "date of birth",
    key: /birth|\bdob\b/,
    named: any(/date of birth|birth ?(?:day|date)|dob|(?:your|of) birth/),
    implied: any(/born/),
    questions: ["When were you born?", "What is your date of birth?"],
  },
  {
    kind: "address",
    label: "address",
    key: /address|street/,
    named: any(
      /(?<!to )address(?! (?:that|this|it|your|the|those)\b)|street(?: name)?|house number|(?:place of )?residence/,
    ),
    implied: any(
      /where(?:abouts)?(?: \w+){0,7} (?:live|living|reside|based|located|send|sent|sending|mail|mailed|mailing|post|posted|posting|ship|shipped|shipping|deliver|delivered|delivering|go|going|headed|home)/,
    ),
    questions: ["What is your home address?", "Where do you live?", "Where should we deliver it?"],
  },
  {
    kind: "phone",
    label: "phone number",
    key: /phone|mobile|\bcell\b|callback/,
    named: any(
      /(?:(?:tele|cell ?)?phone|mobile|cell|contact|call ?back|daytime|landline|best|good|(?:10|ten) digit) (?:number|no)/,
      /(?:your|an?|the|which|what|registered|and|or) (?:\w+ )?(?:(?:tele|cell ?)?phone|mobile|cell|landline)(?! banking| app)/,
      /number(?: \w+){0,5} (?:reach|reached|call|calling|ring|ringing|text|contact|contacted|dial|phone|phoning)/,
    ),
    implied: any(
      /(?:what|where|how|which)(?: \w+){0,5} (?:dial|text you|call you|ring you|reach you)|your number|number on (?:file|the account)/,
    ),
    questions: ["What is your phone number?", "How can we call you back?"],
  },
  {
    kind: "name",
    label: "name",
    key: /^(?:full |caller |customer |your |first |last )?(?:sur)?name$/,
    named: any(/(?<!\bmy )(?:sur)?names?|first and last/),
    implied: any(
      /whom?(?: \w+){0,6} (?:speaking|talking|chatting|calling|helping|assisting|line|pleasure|got|have here)|who (?:is|s) this|who you are|who are you/,
      /(?:what|how)(?: \w+){0,3} (?:call you|address you|called)|identify yourself|introduce yourself|and yours|and you are/,
    ),
    questions: ["What is your name?", "Who am I speaking with?", "Who is the account holder?"],
  },
];

const REFERENCE = "(?:number|no|id|reference|ref|code|#)";

/** A fact that no common topic covers is known by the words of its key: `order_number`, `policyId`, `pet`. */
function ownTopic(words: string, value: string): Topic {
  const subject = words.replace(new RegExp(` ${REFERENCE}$`), "");
  const isReference = subject !== words;
  const name = subject.replace(/[^\p{L}\p{N} ]/gu, "");
  const named = isReference
    ? `${name}(?: s)? (?:\\w+ )?${REFERENCE}|(?:number|id|reference)(?: \\w+){0,3} (?:of|for|on|from)(?: \\w+){0,2} ${name}|confirmation (?:number|code)`
    : `${name}s?`;
  return {
    kind: /^[\d\s()+-]+$/.test(value) ? "digits" : /date|day/.test(words) ? "date" : "other",
    label: words,
    named: new RegExp(`\\b(?:${named})(?!\\w)`),
    implied: new RegExp(`\\b(?:which ${name}${isReference ? "|reference" : ""})\\b`),
    questions: [`What is your ${words}?`],
  };
}

/** Every topic: first the scenario's own, whose wordings are the most particular, then the common ones. */
export function topicsFor(facts: Readonly<Record<string, string>>): Topic[] {
  const given = Object.entries(facts).map(([key, value]) => {
    const words = key
      .replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2")
      .replace(/[\s_.-]+/g, " ")
      .toLowerCase();
    return { words, fact: { key, value }, common: COMMON.find((topic) => topic.key.test(words)) };
  });
  return [
    ...given.filter(({ common }) => !common).map(({ words, fact }) => ({ ...ownTopic(words, fact.value), fact })),
    ...COMMON.flatMap((topic): Topic[] => {
      const own = given.filter(({ common }) => common === topic);
      return own.length > 0 ? own.map(({ fact }) => ({ ...topic, fact })) : [topic];
    }),
  ];
}

/**
 * Reorders the facts that answer to one wording, such as `debit_last4` and `credit_last4`: first the one whose value or
 * distinguishing word was `said` last. With `fresh`, those whose value has been said go to the back.
 */
export function inOrderOfMention(topics: readonly Topic[], said: readonly string[], fresh: boolean): Topic[] {
  const wordsOf = ({ fact }: Topic) => fact?.key.toLowerCase().split(/[\W_]+/) ?? [];
  return topics.map((topic) => {
    const alike = topics.filter(({ named }) => named === topic.named);
    const rank = (each: Topic) => {
      const value = each.fact?.value.toLowerCase() ?? "";
      if (fresh && said.some((line) => line.includes(value))) return -2;
      const marks = wordsOf(each).filter((word) => !alike.every((other) => wordsOf(other).includes(word)));
      return said.findLastIndex((line) => [value, ...marks].some((mark) => line.includes(mark)));
    };
    return alike.toSorted((a, b) => rank(b) - rank(a))[alike.indexOf(topic)] ?? topic;
  });
}
