/** Compares what a caller said with a customer's record, allowing for a recogniser that spells by ear. */
import { digitRuns, findPhrase } from "../language/terms.js";
import type { User } from "./bank.js";
import { SOUND_ALIKES } from "./intent.js";

const holds = async (heard: string, phrase: string) => (await findPhrase(heard, phrase)).length > 0;

export const hasName = (heard: string, { name }: User) => holds(heard, name);

const STREET_TYPE = /^\W*(?:street|road|avenue|lane|drive|court|place|way|row|terrace|boulevard|circle|square)\b/i;

/** The last word of an address is the one most often lost, so it may be missing, though not different. */
export async function hasAddress(heard: string, { address }: User): Promise<boolean> {
  const [whole = address] = address.split(",");
  const stem = whole.replace(/(?<=\p{L}) \S+$/u, "");
  const asDigits = heard.replace(/\b(?:won|too?|for|ate)\b/gi, (word) => SOUND_ALIKES.get(word.toLowerCase()) ?? word);
  for (const text of new Set([heard, asDigits])) {
    if (await holds(text, whole)) return true;
    if ((await findPhrase(text, stem)).some(({ end }) => !STREET_TYPE.test(text.slice(end)))) return true;
  }
  return false;
}

/** The recogniser may count one repeated digit too many, as in "555-50142". */
export async function hasPhone(heard: string, { phone }: User): Promise<boolean> {
  const digits = digitRuns(phone).join("").slice(-10);
  const stuttered = [...digits.matchAll(/(\d)\1+/g)].map(
    ({ 1: digit, index }) => digits.slice(0, index) + digit + digits.slice(index),
  );
  return digitRuns(heard).some((run) => stuttered.includes(run)) || holds(heard, digits);
}

export const soundsLikePhone = (heard: string) => digitRuns(heard).join("").length >= 7;

/** The details that a caller gives before being asked. Whether they are right plays no part. */
export function volunteered(heard: string): { name?: string; contact?: string } {
  const name = /(?:[Mm]y name is|[Tt]his is|I am|I'm) (\p{Lu}\p{Ll}+ \p{Lu}\p{Ll}+)/u.exec(heard)?.[1];
  const contact = /\b(?:I live at|my address is|my (?:phone )?number is) (.+)/i.exec(heard)?.[1];
  return { ...(name && { name }), ...(contact && !/\b(?:moved|now)\b/i.test(heard) && { contact }) };
}
