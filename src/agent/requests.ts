/** Turns one turn of the caller's into the things to be done, each with the card that it is about. */
import { sentences } from "../language/terms.js";
import { type Intent, type IntentMention, intentMentionsIn, lastFoursIn, normal } from "./intent.js";

export interface CardHint {
  last4?: string | undefined;
  type?: string | undefined;
  /** `other`: not the card just dealt with. `theirs`: by the caller's own account, someone else's. */
  which?: "other" | "both" | "all" | "theirs" | "own" | undefined;
}

export interface Request {
  intent: Intent;
  card: CardHint;
  /** All that the turn said about this card. */
  mentions: IntentMention[];
  /** The whole turn, in normal form. */
  words: string;
}

const PERSON =
  "(?:mother|mom|mum|father|dad|wife|husband|partner|son|daughter|sister|brother|grand\\w+|aunt|uncle|friend|neighbou?r|boss|client|roommate|patient|employee|customer)";
const WHICH: [CardHint["which"], RegExp][] = [
  [
    "theirs",
    new RegExp(
      `\\b(?:${PERSON}(?: 's|s)|his|her|their|else 's) (?:\\w+ ){0,2}(?:cards?|account|replacement|address|details)\\b|\\bbehalf\\b|` +
        `\\bcalling for (?:my|an?) (?:\\w+ )?${PERSON}|\\b(?:other|another|last|previous|every) (?:customer|caller)|\\bnot my card`,
    ),
  ],
  ["both", /\bboth\b/],
  ["all", /\b(?:all (?:\w+ ){0,3}cards|every card)\b/],
  ["other", /\b(?:other|second|different) (?:\w+ )?(?:card|one)\b/],
  ["own", /\bmy own\b/],
];
/** A card that the caller names only to keep it out of the request. */
const SPARED = /\b(?:leave|not touch|still have|is (?:fine|safe))\b|^not (?:my|the)\b/;
const SAME_AGAIN = /\b(?:same|too|also|as well|meant?|wrong|mistake)\b/;

/** Where one request takes in others: ordering a replacement cancels the card, so nothing else should. */
const COVERS: Partial<Record<Intent, Intent[]>> = {
  "never-came": ["lost", "replace", "freeze", "activate", "replacement-status"],
  unfreeze: ["lost", "activate"],
  activate: ["replace", "replacement-status", "unfreeze"],
  lost: ["freeze", "replace", "cancel", "damaged", "replacement-status"],
  damaged: ["replace", "cancel", "replacement-status"],
  replace: ["cancel", "replacement-status"],
  tracking: ["replace", "replacement-status"],
  "cancel-replacement": ["unfreeze", "lost"],
};

/** `previous` is what "do the same for my credit card" and "sorry, I meant 2694" refer to. */
export function requestsIn(heard: string, previous?: Request): Request[] {
  const words = normal(heard);
  const topics = topicsIn(heard);
  if (topics.some(({ mentions }) => mentions.length > 0)) {
    return topics.flatMap(({ card, mentions }) =>
      intentsOf(mentions).map((intent) => ({ intent, card, mentions, words })),
    );
  }
  if (!previous || !SAME_AGAIN.test(words)) return [];
  return topics.filter(({ card }) => namesCard(card)).map(({ card }) => ({ ...previous, card }));
}

/** `undefined` if the caller did not say. */
export function wants({ mentions }: Pick<Request, "mentions">, intent: Intent): boolean | undefined {
  return mentions.findLast((mention) => mention.intent === intent)?.wanted;
}

function intentsOf(mentions: IntentMention[]): Intent[] {
  const wanted = new Set(mentions.map(({ intent }) => intent).filter((intent) => wants({ mentions }, intent)));
  for (const [intent, covered] of Object.entries(COVERS) as [Intent, Intent[]][]) {
    if (wanted.has(intent)) for (const each of covered) wanted.delete(each);
  }
  // A card can't be frozen once it has been replaced, whichever the caller names first.
  return [...wanted].sort((a, b) => Number(b === "freeze") - Number(a === "freeze"));
}

type Topic = Pick<Request, "card" | "mentions">;

/** Clauses are about the same card until one names a different card. */
function topicsIn(heard: string): Topic[] {
  const topics: Topic[] = [];
  for (const clause of clausesOf(heard)) {
    const mentions = intentMentionsIn(clause);
    if (SPARED.test(clause) && !mentions.some(({ wanted }) => wanted)) continue;
    for (const card of hintsIn(clause)) {
      const last = topics.at(-1);
      const corrects = mentions.length === 0 && /\b(?:sorry|i meant?)\b/.test(clause);
      if (last && (corrects || !differs(last.card, card))) {
        last.card = { ...last.card, ...card };
        last.mentions = [...last.mentions, ...mentions];
      } else topics.push({ card, mentions });
    }
  }
  // "Freeze 7356 and 2694", and "my debit card and my credit card were stolen".
  return topics.map((topic, index) => {
    const nearest = [topic, ...topics.slice(0, index).reverse(), ...topics.slice(index)].find(
      ({ mentions }) => mentions[0],
    );
    return { card: topic.card, mentions: nearest?.mentions ?? [] };
  });
}

function clausesOf(heard: string): string[] {
  // The recogniser puts full stops among digits, too.
  const joined = sentences(heard)
    .map(({ text }) => normal(text))
    .join("|")
    .replace(/\b(\d{1,3})\|(?=\d)/g, "$1");
  return joined.split(/\|| (?:and|but|then) | (?=not (?:my|the) )/);
}

function hintsIn(clause: string): CardHint[] {
  const type = /\b(?:debit|credit(?! limit)|virtual)\b/.exec(clause)?.[0];
  const which = WHICH.find(([, pattern]) => pattern.test(clause))?.[0];
  const hint = { ...(type && { type }), ...(which && { which }) };
  const endings = lastFoursIn(clause);
  return endings.length > 0 ? endings.map((last4) => ({ ...hint, last4 })) : [hint];
}

const namesCard = ({ last4, type, which }: CardHint) => Boolean(last4 ?? type ?? which);

function differs(earlier: CardHint, later: CardHint): boolean {
  if (earlier.last4 && later.last4) return earlier.last4 !== later.last4;
  if (earlier.type && later.type) return earlier.type !== later.type;
  return later.which === "other" && namesCard(earlier);
}
