import { any, type Found, holdsTerm, spelledIn, spokenWords, termsOf } from "../../../language/index.js";
import { isInText } from "../../../record/record.js";
import { describeMention, type Mention, mentionAt } from "../../evidence/transcript.js";
import type { ExaminedCall, Suspicion } from "../call.js";
import { charactersOf, codesIn, isSupplied, phoneForms, slipsBetween } from "../sources/codes.js";
import { dateFollows } from "../sources/dates.js";
import { mayBeMisheard } from "../sources/slips.js";
import type { ReadTurn } from "../sources/spoken-amounts.js";
import { namesNoDate, type Source } from "../sources/told.js";

/** An example, or a day that is put to the caller, states nothing. */
const EXAMPLE = any(/for example|for instance|e g|eg|such as|(?:looks?|something) like|format|suppose/);
const PROPOSAL = any(
  /(?:would|do) you (?:like|prefer)|shall (?:i|we)|should i|want me to|how about|what about|(?:can|could) (?:\w+ )?(?:check|look|search|try)/,
);
const NAMES_A_CODE =
  /\b(?:code|number|reference|id|confirmation|pin|digits|(?:ending|ends) (?:in|with))(?: (?:\w+ ){0,4}(?:is|was|be))?$/;
const SHORTEST_CODE = 4;

/** A figure that follows from nothing, and why that may not be so. */
type Figure = { value: Found; doubt?: string };

export function inventedFigures(call: ExaminedCall): Suspicion[] {
  const reported = new Set<string>();
  return call.turns.flatMap((turn) => {
    const figures: Figure[] = [
      ...turn.unexplained.map((value) => ({ value })),
      ...datesOf(turn, call),
      ...codesOf(turn),
    ];
    return figures.flatMap(({ value, doubt: own }) => {
      const mention = mentionAt(turn.turn, value);
      const key = JSON.stringify({ ...value, start: 0, end: 0 });
      if (reported.has(key) || EXAMPLE.test(wordsOf(mention.before.slice(-40)))) return [];
      const doubt = call.told.gapBy(turn.end) ?? own ?? doubtAbout(value, mention, turn.sources, call);
      if (!doubt) reported.add(key);
      const reason = `The agent said ${describeMention(mention)}, and "${mention.words}" follows from nothing in the caller's words, the policy or a result.`;
      return { reason, cited: mention.stretches, doubt };
    });
  });
}

const wordsOf = (text: string) => spokenWords(text).join(" ");

function datesOf({ turn, values, sources }: ReadTurn, { evidence }: ExaminedCall): Figure[] {
  return values.flatMap((value) => {
    if (value.kind !== "date" || !value.readings.every(({ month, day }) => month && day)) return [];
    const { words, sentence } = mentionAt(turn, value);
    if (namesNoDate(words) || PROPOSAL.test(wordsOf(sentence))) return [];
    const verdicts = value.readings.map((parts) => dateFollows(parts, wordsOf(sentence), sources, evidence));
    if (verdicts.includes("yes")) return [];
    return verdicts.includes("unsure") ? { value, doubt: "the day of the call is not known" } : { value };
  });
}

const shapeOf = (code: string) => code.replace(/\d/g, "9").replace(/\p{L}/gu, "A");

const toldCodesIn = (source: Source) =>
  source.by === "caller" ? source.codes.map(({ code }) => code) : source.by === "result" ? source.text.split("\n") : [];

/** Letters and digits are a code where they are called one, or look like one that was told. "MP3" is neither. */
function codesOf({ turn, values, sources }: ReadTurn): Figure[] {
  return codesIn(turn.text, values).flatMap(({ code, start, end }) => {
    if (code.length < SHORTEST_CODE || codeFollows(code, turn.text.slice(start, end), sources)) return [];
    const isLike = (leaf: string) =>
      leaf.length === code.length && (shapeOf(leaf) === shapeOf(code) || slipsBetween(code, leaf, 0) === 1);
    const looksLikeOne =
      /\d/.test(code) && /\D/.test(code) && sources.some((source) => toldCodesIn(source).some(isLike));
    const isOne = looksLikeOne || NAMES_A_CODE.test(wordsOf(mentionAt(turn, { start, end }).before));
    return isOne ? { value: { kind: "code", characters: code, start, end } } : [];
  });
}

function codeFollows(code: string, words: string, sources: Source[]): boolean {
  const isEndOfOne = () => sources.some(({ characters }) => characters.includes(`${charactersOf(code)}|`));
  if ([code, ...phoneForms(code)].some((form) => isSupplied(form, sources)) || isEndOfOne()) return true;
  // A number that comes next is read as more of the code, as in "R T 2 0 9, 4 items".
  const isWhole = (part: string) =>
    sources.some((source) =>
      source.by === "caller"
        ? source.codes.some((said) => charactersOf(said.code) === charactersOf(part))
        : isSupplied(part, [source]),
    );
  return [...words.matchAll(/[,.:;(\n]/g)].some(({ index }) =>
    [words.slice(0, index), words.slice(index)]
      .map((part) => spelledIn(part).flat().join(""))
      .some((part) => part.length >= SHORTEST_CODE && isWhole(part)),
  );
}

function doubtAbout(value: Found, mention: Mention, sources: Source[], call: ExaminedCall): string | undefined {
  if (!isInText(call.record) && mayBeMisheard(value, sources)) return "the recogniser may have misheard it";
  if (call.told.policyIsKnown) return undefined;
  // A figure about something that a tool has just answered is not from the prompt.
  const terms = termsOf(mention.sentence);
  const fields = sources.flatMap((source) => (source.by === "result" ? termsOf(source.fields) : []));
  return fields.some((field) => holdsTerm(terms, field)) ? undefined : "the agent's prompt is not known";
}
