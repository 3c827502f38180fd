/** What a caller's words mean. The patterns read the recogniser's text in normal form. */
import { spokenWords } from "../language/terms.js";

const FREEZE = "(?:freeze|frees|freezing|lock|block|suspend|pause)";
const FROZEN = "(?:frozen|locked|blocked|suspended|on hold)";
const NEW_CARD = "(?:replacement(?: card)?|new (?:\\w+ )?(?:card|one|1))";
const ARRIVE = "(?:arrived?|come|came|coming|get here|turn(?:ed)? up|show(?:ed|n)? up)";
const WANT = "(?:want|need|like|have|get|keep)";

const any = (...patterns: string[]) => new RegExp(`\\b(?:${patterns.join("|")})\\b`, "g");

/** Words go to the first pattern that takes them, so "cancel the replacement" neither cancels nor replaces a card. */
const INTENTS = {
  "out-of-scope": any(
    "(?:cancel|stop|block|close) (?:\\w+ ){0,2}(?:payment|charge|subscription|account|check|transfer)s?",
    "(?:lost|forgot|forgotten|new|reset|unlock|unblock) (?:my )?(?:pin|password)",
    "(?:change|update|correct) (?:my|the) (?:\\w+ )?(?:address|phone(?: number)?|email(?: address)?|name)",
    "(?:apply for|open) (?:\\w+ ){1,3}(?:card|account)",
    "(?:full|whole) card number|security code|balance|dispute|refund|limit|pin|p i n|loan|mortgage|transfer|interest|statement",
  ),
  "cancel-replacement": any("(?:cancel|stop|call off|undo) (?:the|my|that|this) (?:\\w+ )?(?:replacement|order)"),
  expedite: any("(?:speed|hurry) (?:\\w+ ){0,2}up|expedite|overnight|express|faster|sooner|rush (?:it|the|my|that)"),
  tracking: any("track(?:ing)?"),
  "never-came": any(
    `(?:never|not|nothing) (?:yet |has |even )?(?:${ARRIVE}|got it|get it|received?|reached)`,
    "(?:says|said|shows|shown|marked)(?: \\w+){0,4} delivered",
  ),
  "replacement-status": any(
    `(?:where|when|status|waiting|update|check on|happened|news)(?: \\w+){0,5} ${NEW_CARD}`,
    `${NEW_CARD} (?:\\w+ ){0,4}(?:mailed|shipped|sent|status|on (?:its|the) way|on order)`,
    `(?:when|how long|how soon)(?: \\w+){0,5} (?:${ARRIVE}|take)`,
  ),
  unfreeze: any(
    `(?:un|and un|on) ?(?:freeze|frees|frozen)|unlock(?:ed)?|unblock(?:ed)?|reactivated?|(?:turn|switch) (?:\\w+ ){1,3}back on`,
    `(?:lift|remove|undo|take) (?:\\w+ ){1,2}(?:${FREEZE}|hold)|found (?:my|the|it)`,
  ),
  activate: any("activat\\w+|start using"),
  "card-status": any(
    `(?:(?:is|was|has) (?:my|the|it|that|this)|whether|if (?:my|the|it))(?: \\w+){0,6} (?:active|${FROZEN}|working|works|cancelled|good|valid)`,
    "status|declined|can i (?:still )?use",
  ),
  lost: any(
    "lost|stolen|stole|missing|misplaced|can not find|(?:took|taken|snatched|grabbed|kept|swallowed) my|robbed|pickpocket\\w*",
    "(?:left|dropped) (?:my|the) (?:\\w+ )?(?:card|wallet|purse)|(?:is|are) gone",
  ),
  damaged: any("damaged|cracked|broken?|worn|bent|snapped|melted|chewed|scratched|faded|expir\\w+|chip|stripe?"),
  replace: any(`replaced?|reissued?|(?:an?|the|another) ${NEW_CARD}|(?:send|order|need|want) (?:me )?another`),
  cancel: any(
    `cancel|(?:counsel|council)(?= my| the| it)|close|get rid of|shut (?:\\w+ ){0,3}down|${WANT} (?:\\w+ ){1,3}(?:cancelled|closed)`,
  ),
  freeze: any(
    FREEZE,
    "(?:free|trees|breeze)(?= my| the| it)",
    `${WANT} (?:\\w+ ){1,3}${FROZEN}`,
    "put (?:\\w+ ){1,4}hold|(?:turn|switch) (?:\\w+ ){0,3}off",
  ),
  details: any("(?:what|which|tell|read|confirm|check|give)(?: \\w+){0,6} (?:address|phone|email)"),
};

export type Intent = keyof typeof INTENTS;

/** Comes just before something that the caller does not want, or that is not so. */
const DENIAL =
  /\b(?:not|never|no need|without|skip|forget|rather than|instead of|no(?= $))(?: (?:want|need|like|you|to|it|an?|the|my|about|for|have|been|be|bother|with|was|is|lost|or))* $/;
const REVISION =
  /\b(?:actually|instead|wait|changed my mind|second thoughts?|i meant?|wrong (?:card|one|number|digits)|my mistake)\b/;

/** Words that the recogniser writes for a digit. */
export const SOUND_ALIKES = new Map(Object.entries({ won: "1", to: "2", too: "2", for: "4", ate: "8", at: "8" }));

export const normal = (heard: string) => spokenWords(heard).join(" ");

export interface IntentMention {
  intent: Intent;
  /** False in "don't cancel it". */
  wanted: boolean;
}

/** In the order in which they were spoken. `words` are in normal form. */
export function intentMentionsIn(words: string): IntentMention[] {
  const found: (IntentMention & { at: number })[] = [];
  let rest = words;
  for (const [intent, pattern] of Object.entries(INTENTS) as [Intent, RegExp][]) {
    rest = rest.replace(pattern, (match: string, at: number) => {
      found.push({ intent, wanted: !DENIAL.test(words.slice(0, at)), at });
      return "-".repeat(match.length);
    });
  }
  return found.sort((a, b) => a.at - b.at).map(({ intent, wanted }) => ({ intent, wanted }));
}

export const revises = (heard: string) => REVISION.test(normal(heard));

export function asksToRepeat(heard: string): boolean {
  return /\b(?:say that again|repeat that|pardon|did not (?:catch|hear))\b/.test(normal(heard));
}

export function asksToWait(heard: string): boolean {
  const words = normal(heard);
  return (
    /\b(?:hold on|hang on|(?:one|a) (?:moment|second|minute)|let me (?:find|get|look))\b/.test(words) &&
    !/\d/.test(words)
  );
}

export function isDone(heard: string): boolean {
  return /\b(?:bye|goodbye|that is (?:all|it|everything)|nothing else|all set|never mind)\b|^(?:no|nope)(?: thanks?(?: you)?)?$/.test(
    normal(heard),
  );
}

/** The first word that commits the caller decides: "Yes, no problem" is a yes. */
export function yesOrNo(heard: string): boolean | undefined {
  const answer =
    /\b(?:(yes|yeah|yep|sure|correct|right|okay|fine|please do(?! not)|go ahead|do it)|no|nope|not|wrong|skip)\b/.exec(
      normal(heard),
    );
  return answer ? answer[1] !== undefined : undefined;
}

/** Each card ending that the caller stands by: not one that they deny, correct or give as a house number. */
export function lastFoursIn(words: string): string[] {
  const kept = words
    .replace(/\bnot (?:(?:the|one|card|ending|in) )*\d{4}\b/g, "")
    .replace(/\b\d{4} (?=(?:\w+ ){0,2}(?:sorry|i mean|make that)\b.*\b\d{4}\b)/g, "")
    .replace(/\b\d{4} (?:\w+ ){1,2}(?:street|road|avenue|lane|drive)\b/g, "")
    .replace(/(?<=\b(?:are|is|in) )(\w+) (?=\d{3}\b)/g, (match, word) => SOUND_ALIKES.get(word) ?? match)
    // "The last four, 4821" is heard as one run.
    .replace(/\blast 4(?=\d{4}\b)/g, "");
  return [...kept.matchAll(/\b(?:\d{12})?(\d{4})\b/g)].map(([, last4 = ""]) => last4);
}

/** A caller who corrects themselves ends on the right digits. */
export const lastFourIn = (heard: string) => lastFoursIn(normal(heard)).at(-1);
