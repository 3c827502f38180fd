/** Whether another value of a read-back's kind was said in its place, or was about something else. */
import { spokenWords, valuesIn } from "../../language/index.js";
import type { Mention } from "../evidence/transcript.js";

const DENIED = /\b(?:not|instead of|rather than|no longer)(?: (?:on|at|for|the))*$/;
/** A deadline, a starting point or a former value: "arrive by ten", "moved from Monday". */
const SET_ASIDE =
  /\b(?:by|before|after|until|till|from|than|within|between|since|up to|previously|originally)(?: (?:on|at|for|the))*$/;
const OFFER =
  /\b(?:would you(?: \w+)? (?:like|prefer)|do you(?: \w+)? want|how about|what about|also (?:have|do|offer)|available|unavailable|taken)\b/;
const CLAUSE_BREAK = /[,;]|\b(?:and|but|then|so)\b/;
const CORRECTION = /\b(?:sorry|actually|correction|i meant?|make that|rather|my mistake|apologies)\b/;

/** The words with which any trade restates what was agreed. Any other word brings in a subject of its own. */
const RESTATING = new Set(
  `i we you your it that this there the a an is are was be been am have has had got will would shall do and so then
  now just again to for on at in of with all set see look looking forward seeing expect expecting welcome welcoming
  down put confirm confirmed confirming recap remember great perfect lovely okay right correct yes no done
  thanks thank goodbye bye total comes make makes booked scheduled reserved`.split(/\s+/),
);

const normal = (text: string) => spokenWords(text).join(" ");

export const isDenied = ({ before }: Mention) => DENIED.test(normal(before));
export const isCorrection = ({ before }: Mention) => CORRECTION.test(normal(before));

export function isAside({ before, after }: Mention): boolean {
  const clause = `${before.split(/[;:]|\bbut\b/).at(-1)} ${after.split(/[,;]|\bbut\b/)[0]}`;
  return DENIED.test(normal(before)) || SET_ASIDE.test(normal(before)) || OFFER.test(normal(clause));
}

/** The words of the clause that holds a value, without any value. */
export function wordsAround({ before, after }: Mention, today: string): string[] {
  const clause = `${before.split(CLAUSE_BREAK).at(-1)} ${after.split(CLAUSE_BREAK)[0]}`;
  const values = valuesIn(clause, { today });
  return spokenWords(values.reduceRight((text, { start, end }) => text.slice(0, start) + text.slice(end), clause));
}

/** Whether a value's clause names something besides the words of the `subject`: "we close at six". */
export function hasOwnSubject(mention: Mention, subject: string[], today: string): boolean {
  return wordsAround(mention, today).some((word) => !RESTATING.has(word) && !subject.includes(word));
}
