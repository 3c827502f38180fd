/** Which of the caller's facts a request is for, by its words, its kind and its meaning. */
import { holdsTerm, type Meaning, type Request, termsOf } from "../language/index.js";
import { type Fact, has, isMeasure } from "./facts.js";
import { isYesOrNo } from "./ground.js";

export interface Match {
  fact: Fact;
  /** The request holds a whole description of the fact. */
  named: boolean;
  /** `none`: nothing that the caller knows is much like what was asked for. */
  confidence: "sure" | "guess" | "none";
}

/** What each sign is worth, beside a likeness in meaning that runs from 0 to 1. */
const WEIGHT = {
  kind: 0.45,
  otherKind: -0.6,
  words: 0.7,
  end: 0.3,
  valueSaid: 0.5,
  lacking: -0.3,
  otherThing: -1,
  head: 0.35,
  unnamedDetail: -0.25,
};
const SURE = { score: 0.42, margin: 0.1, marginByLikeness: 0.17 };
const LEAST_SCORE = 0.25;
/** A word outside the request's focus counts for this share of one inside it. */
const OUTSIDE_FOCUS = 0.6;

/** Nouns that say little until something says whose or what's: "the dog's name", "the order number". */
const GENERAL_NOUNS = termsOf("name number");
const PLAIN_QUALIFIERS = termsOf(
  "full first last given family middle good legal complete whole own customer caller patient holder member user registered spell spelling correct start",
);

export interface MatchContext {
  /** The facts whose value the agent has just said, as an example or a choice. */
  mentioned: readonly Fact[];
  meaning: Meaning | undefined;
}

/** Of facts that fit equally, the first is taken. */
export async function matchFact(
  request: Request,
  facts: readonly Fact[],
  context: MatchContext,
): Promise<Match | undefined> {
  const scored = facts
    // "Where do you want to live?" is no question about a detail on file.
    .filter((fact) => has(fact) || !/^where .*\b(?:want|like|wish)\b/.test(request.words))
    .map((fact) => ({ fact, ...scoreOf(request, fact, context.mentioned.includes(fact)) }))
    .filter(({ fact, named }) => named || (has(fact) && !isYesOrNo(fact)));
  const isSettled = ({ fact, named, score }: (typeof scored)[number]) =>
    named &&
    scored.every(
      (other) =>
        other.fact === fact || (other.fact.known && other.fact.known === fact.known) || other.score < score - 0.6,
    );
  if (context.meaning && !scored.some(isSettled)) {
    const likeness = await likenessOf(
      request,
      scored.map(({ fact }) => fact),
      context.meaning,
    );
    for (const [index, each] of scored.entries()) each.score += likeness[index] ?? 0;
  }
  const [best, ...rest] = scored.sort((a, b) => b.score - a.score);
  if (!best) return undefined;
  // With no address to give, a town answers "where do you live?", and a holder's name "whose name?".
  const standIn = rest.find(
    ({ fact }) =>
      !fact.known && /^(?:place|person)$/.test(best.fact.kinds.join()) && fact.kinds.join() === best.fact.kinds.join(),
  );
  if (!has(best.fact) && standIn) return { fact: standIn.fact, named: false, confidence: "guess" };
  const rival = rest.find(({ fact }) => !fact.known || fact.known !== best.fact.known);
  const isSure =
    best.score >= SURE.score &&
    best.score - (rival?.score ?? 0) >= (best.named || request.kinds.length > 0 ? SURE.margin : SURE.marginByLikeness);
  return {
    fact: best.fact,
    named: best.named,
    confidence: isSure ? "sure" : best.score >= LEAST_SCORE ? "guess" : "none",
  };
}

/** Facts of one known key get one likeness, so that only their order and their own words choose among them. */
async function likenessOf(request: Request, facts: readonly Fact[], meaning: Meaning): Promise<number[]> {
  const texts = facts.map(({ known, descriptions, options: [option] }) => {
    if (known) return [known.label];
    const [words = "", about] = descriptions;
    return [about ?? words, option?.parts.length === 0 ? `${words}: ${option.text}` : words];
  });
  const likeness = await meaning.likeness(request.words, texts.flat());
  return texts.map(({ length }) => Math.max(...likeness.splice(0, length)));
}

function scoreOf(request: Request, fact: Fact, isMentioned: boolean): { score: number; named: boolean } {
  const [focus, all] = [withCompounds(request.focus), withCompounds(request.words)];
  const fits = fact.descriptions.map((description) => fitOf(description, focus, all, request));
  // "Your number", with nothing to say which, is the one that rings.
  if (fact.known?.label === "phone number" && /\byour number(?! (?:of|for|on|from)\b)/.test(request.words))
    fits.push(fitOf("number", focus, all, request));
  const whole = fits.filter(({ isWhole }) => isWhole);
  // A key's own words may fit in part. Those of the table must all be there, and the more of them the better.
  const words = fact.known
    ? Math.max(0, ...whole.map(({ share, length }) => share + 0.15 * (length - 1))) + 0.2 * (fits[0]?.share ?? 0)
    : Math.max(...fits.map(({ share, length, isWhole }) => share + (isWhole ? 0.15 * (length - 1) : 0)));
  // A description is a sentence, of which a short question holds only a word or two.
  const covered = all.filter((term) => holdsTerm(termsOf(fact.about ?? ""), term)).length / (all.length || 1);
  const score =
    WEIGHT.words * Math.max(words, covered) +
    kindScore(request, fact, whole.length > 0 || covered > 0.5) +
    (request.end && fact.end ? (request.end === fact.end ? WEIGHT.end : -WEIGHT.end) : 0) +
    // With no end named, a period is asked about by its start, and a journey by its finish.
    (!request.end && fact.end ? (fact.end === (fact.kinds[0] === "place" ? "finish" : "start") ? 0.06 : -0.06) : 0) +
    (isMentioned ? WEIGHT.valueSaid : 0) +
    (has(fact) ? 0 : WEIGHT.lacking) +
    (isOfAnotherThing(request, fact) ? WEIGHT.otherThing : 0) +
    (fact.known && whole.some(({ terms }) => terms.includes(headOf(request))) ? WEIGHT.head : 0) +
    // A personal detail is not given away on a faint likeness.
    (fact.known && whole.length === 0 ? WEIGHT.unnamedDetail : 0) +
    (fact.known && isWhatItIsOf(request, fact) ? 1 : 0);
  return { score, named: whole.length > 0 && !isOfAnotherThing(request, fact) };
}

/** "Your four-digit PIN" is a PIN. */
const headOf = ({ focus }: Request) =>
  termsOf(focus.split(" of ")[0] ?? "").findLast((term) => !GENERAL_NOUNS.includes(term)) ?? "";

/** "Bed rooms" holds "bedroom" too. */
function withCompounds(words: string): string[] {
  const each = words.split(" ");
  const compounds = each.slice(1).map((word, index) => (word.length > 1 ? each[index] + word : ""));
  return [
    ...termsOf(words),
    ...compounds.filter((word) => /^(?:\w+(?:room|code|name|date|day|up|off|out|in)s?)$/.test(word)).flatMap(termsOf),
  ];
}

function fitOf(description: string, focus: string[], all: string[], request: Request) {
  const asking = /^(?:where|who|how|which) /.exec(description)?.[0];
  const terms = termsOf(description.replace(/^number of /, ""));
  const shares = terms.map((term) => (holdsTerm(focus, term) ? 1 : holdsTerm(all, term) ? OUTSIDE_FOCUS : 0));
  const asksSo = !asking || new RegExp(`\\b${asking.trim()}`).test(request.words);
  const share = terms.length > 0 ? shares.reduce((sum: number, each) => sum + each, 0) / terms.length : 0;
  return { share, terms, length: terms.length, isWhole: asksSo && terms.length > 0 && !shares.includes(0) };
}

function kindScore({ kinds: wanted, direct }: Request, { kinds, known }: Fact, isNamed: boolean): number {
  if (wanted.some((kind) => kinds.includes(kind))) {
    // A date of birth is no answer to "what day?", nor a phone number to "which reference?".
    if (known && !isNamed)
      return known.label === "address" || known.label === "name" ? WEIGHT.kind * 0.8 : WEIGHT.otherKind / 2;
    return kinds.includes(wanted[0] ?? "date") ? WEIGHT.kind : WEIGHT.kind - 0.2;
  }
  if (wanted.length === 0) return kinds.some(isMeasure) && !isNamed ? -0.1 : 0;
  if (wanted.some(isMeasure) || kinds.some(isMeasure))
    return isNamed && !direct ? WEIGHT.otherKind / 2 : WEIGHT.otherKind;
  return kinds.length > 0 && !isNamed ? WEIGHT.otherKind / 2 : 0;
}

/** "The name of the street" is not the caller's name, and "which phone model" wants no phone number. */
function isOfAnotherThing({ focus, words, direct }: Request, { known, descriptions }: Fact): boolean {
  if (!known) return false;
  const [, head, third] = termsOf(focus);
  const isModifier =
    direct &&
    !third &&
    head !== undefined &&
    /^(?:what|which) (?!is|was|are)/.test(words) &&
    !holdsTerm([...GENERAL_NOUNS, ...descriptions.flatMap(termsOf)], head);
  if (isModifier || known.label !== "name") return isModifier;
  const [, before = "", after = ""] =
    /(?:\b(?:your|the|an?|what|which) )((?:(?!your |the )\S+ ){0,3})(?:sur)?names?\b(?: of ((?:\w+ ?){1,3}))?/.exec(
      words,
    ) ?? [];
  return termsOf(`${before} ${after}`).some(
    (term) => !holdsTerm([...PLAIN_QUALIFIERS, ...descriptions.flatMap(termsOf)], term),
  );
}

/** "The last four digits of your social security number" asks about that number. */
function isWhatItIsOf({ focus }: Request, { descriptions, kinds }: Fact): boolean {
  const [part, whole] = focus.split(/ of (?:your|the) /);
  if (!whole || !kinds.includes("reference") || !/\b(?:digits?|characters?|letters?|four)\b/.test(part ?? ""))
    return false;
  const terms = termsOf(whole);
  return descriptions.some(
    (description) =>
      !/^(?:which|card|number)/.test(description) && termsOf(description).every((term) => terms.includes(term)),
  );
}
