/** On a call in sound, the agent's words come from our own recogniser, which may have slipped where the agent did not. */
import { distance } from "fastest-levenshtein";
import { type Found, isNear } from "../../../language/index.js";
import { statedAmounts } from "./arithmetic.js";
import { charactersOf, codesIn } from "./codes.js";
import { datesIn } from "./dates.js";
import type { Source } from "./told.js";

const digitsOf = (amount: number) => amount.toFixed(2).replace(/\.00$|\./, "");

/** Whether something that the agent was told could have been taken down as this. */
export function mayBeMisheard(heard: Found, sources: Source[]): boolean {
  if (heard.kind === "money") {
    return [...statedAmounts(sources)].some((cents) => {
      const [ours, told] = [digitsOf(heard.amount), digitsOf(cents / 100)];
      const isCut =
        ours.length > 1 && told.length > 1 && (told.endsWith(ours) || told.startsWith(ours) || ours.endsWith(told));
      return isCut || isNear(heard, { ...heard, amount: cents / 100 }, {});
    });
  }
  if (heard.kind === "date") {
    return sources.flatMap(datesIn).some(({ month, day = 0 }) => {
      // A pause in "twenty-third" leaves either half, and the year is as easily lost.
      const halves = day > 20 ? [day, day % 10, day - (day % 10)] : [day];
      const isPart = heard.readings.some((parts) => parts.month === month && halves.includes(parts.day ?? 0));
      return isPart || isNear(heard, { kind: "date", readings: [{ month, day }] }, {});
    });
  }
  const ours = heard.kind === "code" ? charactersOf(heard.characters) : "";
  const isClose = (told: string) => told.includes(ours) || distance(told, ours) <= ours.length / 2;
  return sources.some(({ by, text, values }) => {
    const codes =
      by === "result" ? text.split("\n") : codesIn(text, by === "caller" ? values : []).map(({ code }) => code);
    return codes.some((code) => code.length <= 3 * ours.length && isClose(charactersOf(code)));
  });
}
