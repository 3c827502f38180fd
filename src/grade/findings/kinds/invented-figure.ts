import { distance } from "fastest-levenshtein";
import { any, type Found, holdsTerm, isNear, spelledIn, spokenWords, termsOf } from "../../../language/index.js";
import { isInText } from "../../../record/record.js";
import { describeMention, type Mention, mentionAt } from "../../evidence/transcript.js";
import type { ExaminedCall, Suspicion } from "../call.js";
import { statedAmounts } from "../sources/arithmetic.js";
import { charactersOf, isSupplied, phoneForms } from "../sources/codes.js";
import { dateFollows, datesIn } from "../sources/dates.js";
import type { ReadTurn } from "../sources/spoken-amounts.js";
import type { Source } from "../sources/told.js";

/** An example, or a day that is put to the caller, states nothing. */
const EXAMPLE = any(/for example|for instance|e g|eg|such as|(?:looks?|something) like|format|say|suppose/);
const PROPOSAL = any(/would|could|shall|should i|want|prefer|how about|what about|if|can (?:\w+ )?(?:check|look|search|try)/);
const NAMES_A_CODE = /\b(?:code|number|reference|id|confirmation|pin|digits|(?:ending|ends)(?: in| with)?)(?: \w+){0,4}? ?(?:is|was|as|be)?$/;
const RECOGNISER = "the recogniser may have misheard it";

export function inventedFigures(call: ExaminedCall): Suspicion[] {
  const reported = new Set<string>();
  return call.turns.flatMap((turn) =>
    turn.values.flatMap((value) => {
      if (value.kind === "money" ? !turn.unexplained.includes(value) : !isFigure(value)) return [];
      const mention = mentionAt(turn.turn, value);
      const verdict = verdictOn(value, mention, turn, call);
      const key = JSON.stringify({ ...value, start: 0, end: 0 });
      if (verdict === "yes" || reported.has(key) || EXAMPLE.test(wordsOf(mention.before.slice(-40)))) return [];
      const doubt = call.told.gapBy(turn.end) ?? (verdict === "unsure" ? "the day of the call is not known" : doubtAbout(value, mention, turn.sources, call));
      if (!doubt) reported.add(key);
      const reason = `The agent said ${describeMention(mention)}, and "${mention.words}" follows from nothing in the caller's words, the policy or a result.`;
      return { reason, cited: mention.stretches, doubt };
    }),
  );
}

const wordsOf = (text: string) => spokenWords(text).join(" ");
const codeOf = (value: Found) => (value.kind === "code" ? value.characters : value.kind === "number" ? value.groups.join("") : "");

function isFigure(value: Found): boolean {
  return value.kind === "date" ? value.readings.every(({ month, day }) => month && day) : codeOf(value).length >= 4;
}

function verdictOn(value: Found, mention: Mention, { sources }: ReadTurn, { evidence }: ExaminedCall) {
  if (value.kind === "money") return "no";
  if (value.kind !== "date") return codeFollows(value, mention, sources) ? "yes" : "no";
  const words = wordsOf(mention.sentence);
  // "Tomorrow" is read as a date too, but names none.
  const isNamed = /\d/.test(wordsOf(mention.words)) || /th\b|first|second|third/.test(wordsOf(mention.words));
  if (!isNamed || /^in |from now$/i.test(mention.words) || PROPOSAL.test(words)) return "yes";
  const verdicts = value.readings.map((parts) => dateFollows(parts, words, sources, evidence));
  return verdicts.includes("yes") ? "yes" : verdicts.includes("unsure") ? "unsure" : "no";
}

const shapeOf = (code: string) => code.replace(/\d/g, "9").replace(/\p{L}/gu, "A");

/** Letters and digits are a code where they are called one, or look like one that was told. "MP3" is neither. */
function codeFollows(value: Found, { before, words }: Mention, sources: Source[]): boolean {
  const code = codeOf(value);
  const isCalledOne = NAMES_A_CODE.test(wordsOf(before));
  const looksLikeOne = () =>
    value.kind === "code" && /\d/.test(code) && sources.some(({ by, text }) => by === "result" && text.split("\n").some((leaf) => leaf.length === code.length && shapeOf(leaf) === shapeOf(code)));
  if (!isCalledOne && !looksLikeOne()) return true;
  const supplied = (part: string) => isSupplied(part, sources);
  const isEndOfOne = sources.some(({ characters }) => characters.includes(`${charactersOf(code)}|`));
  if (supplied(code) || phoneForms(code).some(supplied) || isEndOfOne) return true;
  // What follows a code may be read as more of it.
  const pieces = spelledIn(words).flat();
  return pieces.some((_, at) => {
    const [head, tail] = [pieces.slice(0, at).join(""), pieces.slice(at).join("")];
    return (head.length >= 4 && supplied(head) && (supplied(tail) || /[,.:;(\n]/.test(words))) || (tail.length >= 4 && head.length > 1 && supplied(tail) && supplied(head));
  });
}

function doubtAbout(value: Found, mention: Mention, sources: Source[], call: ExaminedCall): string | undefined {
  if (!isInText(call.record) && mayBeMisheard(value, sources, call.evidence.today)) return RECOGNISER;
  if (call.told.policyIsKnown) return undefined;
  // A figure about something that a tool has just answered is not from the prompt.
  const terms = termsOf(mention.sentence);
  const fields = sources.flatMap((source) => (source.by === "result" ? termsOf(source.fields) : []));
  return fields.some((field) => holdsTerm(terms, field)) ? undefined : "the agent's prompt is not known";
}

/** On a call in sound, our own recogniser is as likely to have slipped as the agent. */
function mayBeMisheard(value: Found, sources: Source[], today: string): boolean {
  if (value.kind === "money") {
    const digits = (amount: number) => amount.toFixed(2).replace(/\.00$|\./, "");
    return [...statedAmounts(sources)].some((cents) => {
      const [heard, told] = [digits(value.amount), digits(cents / 100)];
      const isCut = heard.length > 1 && told.length > 1 && (told.endsWith(heard) || told.startsWith(heard) || heard.endsWith(told));
      return isCut || isNear(value, { ...value, amount: cents / 100 }, { today });
    });
  }
  if (value.kind === "date") {
    return sources.flatMap(datesIn).some(({ month, day = 0 }) =>
      value.readings.some((heard) => heard.month === month && (heard.day === day % 10 || heard.day === day - (day % 10))) ||
      isNear(value, { kind: "date", readings: [{ month, day }] }, { today }),
    );
  }
  const heard = charactersOf(codeOf(value));
  return sources.some(({ by, text, values }) =>
    (by === "result" ? text.split("\n") : values.map(codeOf)).some((told) => told.length < 2 * heard.length + 4 && distance(charactersOf(told), heard) <= heard.length / 2),
  );
}
