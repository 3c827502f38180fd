/** How well a request fits a fact, by its words and its kind. Likeness in meaning is added to this. */
import { holdsTerm, type Request, termsOf } from "../../language/index.js";
import { type Fact, has, isMeasure } from "./facts.js";
import { ADDRESS, NAME, PHONE } from "./known-keys.js";

export interface Score {
  score: number;
  /** The request holds a whole description of the fact. */
  named: boolean;
}

/** What each sign is worth, beside a likeness in meaning that runs from 0 to 1. */
const WEIGHT = {
  words: 0.7,
  kind: 0.45,
  secondKind: 0.25,
  otherKind: -0.6,
  unaskedMeasure: -0.1,
  end: 0.3,
  usualEnd: 0.06,
  valueSaid: 0.5,
  lacking: -0.3,
  head: 0.35,
  unnamedDetail: -0.25,
  otherThing: -1,
  whole: 1,
};
/** Of a description's words: one outside the request's focus, each beyond the first, and those of a known fact's key. */
const SHARE = { outsideFocus: 0.6, furtherWord: 0.15, key: 0.2 };

/** Nouns that say little until something says whose or what's: "the dog's name", "the order number". */
const GENERAL_NOUNS = termsOf("name number");
const PLAIN_QUALIFIERS = termsOf(
  "full first last given family middle good legal complete whole own customer caller patient holder member user registered spell spelling correct start",
);
const QUALIFIED_NAME =
  /\b(?:your|the|an?|what|which) ((?:(?!your |the )\S+ ){0,3})(?:sur)?names?\b(?: of ((?:\w+ ?){1,3}))?/;
const COMPOUND = /^\w+(?:room|code|name|date|day|up|off|out|in)s?$/;

/** `valueSaid`: the agent has just said the fact's value, as an example or a choice. */
export function scoreOf(request: Request, fact: Fact, valueSaid: boolean): Score {
  const fits = descriptionsFor(request, fact).map((description) => fitOf(description, request));
  const whole = fits.filter(({ isWhole }) => isWhole);
  // A key's own words may fit in part. Those of the table must all be there.
  const byWords = fact.known
    ? Math.max(0, ...whole.map(({ share }) => share)) + SHARE.key * (fits[0]?.share ?? 0)
    : Math.max(...fits.map(({ share }) => share));
  // A description is a sentence, of which a short question holds only a word or two.
  const asked = withCompounds(request.words);
  const covered = asked.filter((term) => holdsTerm(termsOf(fact.about ?? ""), term)).length / (asked.length || 1);
  const isOtherThing = fact.known !== undefined && isOfAnotherThing(request, fact);
  const isOtherMeasure = request.kinds.some(isMeasure) && !request.kinds.some((kind) => fact.kinds.includes(kind));
  const signs: [boolean, number][] = [
    [valueSaid && !isOtherMeasure, WEIGHT.valueSaid],
    [!has(fact), WEIGHT.lacking],
    [isOtherThing, WEIGHT.otherThing],
    [fact.known !== undefined && whole.some(({ terms }) => terms.includes(headOf(request))), WEIGHT.head],
    // A personal detail is not given away on a faint likeness.
    [fact.known !== undefined && whole.length === 0, WEIGHT.unnamedDetail],
    [fact.known !== undefined && asksForPartOf(request, fact), WEIGHT.whole],
  ];
  const base =
    WEIGHT.words * Math.max(byWords, covered) +
    kindScore(request, fact, whole.length > 0 || covered > 0.5) +
    endScore(request, fact);
  return {
    score: signs.reduce((sum, [holds, weight]) => sum + (holds ? weight : 0), base),
    named: whole.length > 0 && !isOtherThing,
  };
}

/** "Your number", with nothing to say which, is the one that rings. */
function descriptionsFor({ words }: Request, { known, descriptions }: Fact): string[] {
  return known === PHONE && /\byour number(?! (?:of|for|on|from)\b)/.test(words)
    ? [...descriptions, "number"]
    : descriptions;
}

function fitOf(description: string, request: Request) {
  const [focus, all] = [withCompounds(request.focus), withCompounds(request.words)];
  const terms = termsOf(description.replace(/^number of /, ""));
  const shares = terms.map((term): number =>
    holdsTerm(focus, term) ? 1 : holdsTerm(all, term) ? SHARE.outsideFocus : 0,
  );
  const [, questionWord = ""] = /^(where|who|how|which) /.exec(description) ?? [];
  const isWhole = terms.length > 0 && !shares.includes(0) && new RegExp(`\\b${questionWord}`).test(request.words);
  const mean = shares.reduce((sum, each) => sum + each, 0) / (terms.length || 1);
  return { terms, isWhole, share: mean + (isWhole ? SHARE.furtherWord * (terms.length - 1) : 0) };
}

/** "Bed rooms" holds "bedroom" too. */
function withCompounds(words: string): string[] {
  const each = words.split(" ");
  const compounds = each.slice(1).map((word, index) => each[index] + word);
  return [...termsOf(words), ...compounds.filter((word) => COMPOUND.test(word)).flatMap(termsOf)];
}

/** "Your four-digit PIN" is a PIN. */
const headOf = ({ focus }: Request) =>
  termsOf(focus.split(" of ")[0] ?? "").findLast((term) => !GENERAL_NOUNS.includes(term)) ?? "";

function kindScore({ kinds: wanted, direct }: Request, { kinds, known }: Fact, isNamed: boolean): number {
  const [first] = wanted;
  if (!first) return kinds.some(isMeasure) && !isNamed ? WEIGHT.unaskedMeasure : 0;
  if (wanted.some((kind) => kinds.includes(kind))) {
    // A date of birth is no answer to "what day?", where a name is one to "who?".
    if (known && !isNamed) return known === ADDRESS || known === NAME ? WEIGHT.kind * 0.8 : WEIGHT.otherKind / 2;
    return kinds.includes(first) ? WEIGHT.kind : WEIGHT.secondKind;
  }
  if ([...wanted, ...kinds].some(isMeasure)) return isNamed && !direct ? WEIGHT.otherKind / 2 : WEIGHT.otherKind;
  return kinds.length > 0 && !isNamed ? WEIGHT.otherKind / 2 : 0;
}

/** With no end named, a period is asked about by its start, and a journey by its finish. */
function endScore(request: Request, { end, kinds }: Fact): number {
  if (!end) return 0;
  const usual = kinds[0] === "place" ? "finish" : "start";
  return (request.end ? WEIGHT.end : WEIGHT.usualEnd) * (end === (request.end ?? usual) ? 1 : -1);
}

/** "The name of the street" is not the caller's name, and "which phone model" wants no phone number. */
function isOfAnotherThing({ focus, words }: Request, { known, descriptions }: Fact): boolean {
  const own = descriptions.flatMap(termsOf);
  const [, head, third] = termsOf(focus);
  const asksWhich = /^(?:what|which) (?!is|was|are)/.test(words);
  if (asksWhich && head && !third && !holdsTerm([...GENERAL_NOUNS, ...own], head)) return true;
  const [, before = "", after = ""] = (known === NAME && QUALIFIED_NAME.exec(words)) || [];
  return termsOf(`${before} ${after}`).some((term) => !holdsTerm([...PLAIN_QUALIFIERS, ...own], term));
}

/** "The last four digits of your social security number" asks about that number. */
function asksForPartOf({ focus }: Request, { descriptions, kinds }: Fact): boolean {
  const [part = "", whole] = focus.split(/ of (?:your|the) /);
  if (!whole || !kinds.includes("reference") || !/\b(?:digits?|characters?|letters?|four)\b/.test(part)) return false;
  const isIn = (description: string) => termsOf(description).every((term) => termsOf(whole).includes(term));
  return descriptions.some((description) => !/^(?:which|number)/.test(description) && isIn(description));
}
