/** What a caller wants, from the words that the recogniser gave. */
import { digitRuns, spokenWords } from "../spoken/index.js";

const FREEZE = "(?:freeze|frees|freezing|frozen|lock|locked|block|blocked|suspend|hold on)";
const NEW_CARD = "(?:replacement|new (?:\\w+ )?(?:card|one|1))";

/** Tried in this order; the first that fits is the request. */
const INTENTS = {
  "cancel-replacement": /\b(?:cancel|stop) (?:\w+ ){0,2}replacement\b/,
  tracking: /\btrack(?:ing)?\b/,
  activate: /\bactivat\w+/,
  "never-came": /\b(?:says|shows|shown|marked)(?: \w+){0,4} delivered\b/,
  "replacement-status": new RegExp(
    `\\b(?:where|when|status|waiting|update|check on|happened)\\b.* ${NEW_CARD}\\b|\\b${NEW_CARD} (?:\\w+ ){0,4}(?:arrived?|come|coming|mailed|shipped|sent|status)\\b`,
  ),
  unfreeze: new RegExp(
    `\\b(?:un ?${FREEZE}|(?:lift|remove|take off) (?:\\w+ ){1,2}(?:freeze|block|lock|hold)|found (?:my|the|it))\\b`,
  ),
  lost: /\b(?:lost|stolen|stole|missing|misplaced|can not find|took my)\b/,
  replace: new RegExp(`\\b(?:replaced?|${NEW_CARD}|damaged|cracked|broken)\\b`),
  cancel: /\b(?:cancel|cancell?ed|close)\b/,
  "card-status": /\b(?:status|is (?:my|the|it) (?:\w+ ){0,4}(?:active|frozen|working|blocked))\b/,
  freeze: new RegExp(`\\b${FREEZE}\\b`),
  "out-of-scope":
    /\b(?:balance|charges?|dispute|refund|limit|pin|loan|mortgage|transfer|interest|statement|open an account|(?:change|update) (?:my|the) (?:address|phone|email|name))\b/,
  details: /\b(?:address|phone|email)\b/,
  done: /\b(?:bye|goodbye|that is (?:all|it|everything)|nothing else|all set)\b|^(?:no|nope)(?: thanks?(?: you)?)?$/,
} as const;

export type Intent = keyof typeof INTENTS;

const normal = (heard: string) => spokenWords(heard).join(" ");

export function intentOf(heard: string): Intent | undefined {
  const words = normal(heard);
  return (Object.keys(INTENTS) as Intent[]).find((intent) => INTENTS[intent].test(words));
}

export function mentions(heard: string, intent: Intent): boolean {
  return INTENTS[intent].test(normal(heard));
}

export function asksToRepeat(heard: string): boolean {
  return /\b(?:say that again|repeat that|pardon|did not (?:catch|hear))\b/.test(normal(heard));
}

/** The first word that commits the caller decides: "Yes, no problem" is a yes. */
export function yesOrNo(heard: string): boolean | undefined {
  const answer = /\b(?:(yes|yeah|yep|sure|correct|right|okay|ok|please do|go ahead)|no|nope|not|wrong|skip)\b/.exec(
    normal(heard),
  );
  return answer ? answer[1] !== undefined : undefined;
}

/** The last group of four digits, since a caller who corrects themselves ends on the right one. */
export function lastFourIn(heard: string): string | undefined {
  return digitRuns(heard).findLast((run) => run.length === 4);
}
