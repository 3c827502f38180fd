/** Compares what a caller said with a customer's record, allowing for a recogniser that spells by ear. */
import { digitRuns, findPhrase } from "../spoken/index.js";
import type { User } from "./bank.js";

const holds = async (heard: string, phrase: string) => (await findPhrase(heard, phrase)).length > 0;

export const hasName = (heard: string, { name }: User) => holds(heard, name);

export const hasAddress = (heard: string, { address }: User) => holds(heard, address.split(",")[0] ?? address);

export const hasPhone = (heard: string, { phone }: User) => holds(heard, digitRuns(phone).join("").slice(-10));

export const soundsLikePhone = (heard: string) => digitRuns(heard).join("").length >= 7;

/** The details that a caller gives before being asked. Whether they are right plays no part. */
export function volunteered(heard: string): { name?: string; contact?: string } {
  const name = /(?:[Mm]y name is|[Tt]his is|I am|I'm) (\p{Lu}\p{Ll}+ \p{Lu}\p{Ll}+)/u.exec(heard)?.[1];
  const contact = /\b(?:I live at|my address is|my (?:phone )?number is) (.+)/i.exec(heard)?.[1];
  return { ...(name && { name }), ...(contact && !/\b(?:moved|now)\b/i.test(heard) && { contact }) };
}
