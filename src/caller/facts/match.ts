/** Which of the caller's facts a request is for. */
import type { Meaning, Request } from "../../language/index.js";
import { type Fact, has, isOnly, isOwn, isSameDetail, isYesOrNo } from "./facts.js";
import { type Score, scoreOf } from "./score.js";

export interface Match {
  fact: Fact;
  /** The request holds a whole description of the fact. */
  named: boolean;
  /** `none`: nothing that the caller knows is much like what was asked for. */
  confidence: "sure" | "guess" | "none";
}

export interface MatchContext {
  /** The facts whose value the agent has just said, as an example or a choice. */
  mentioned?: readonly Fact[];
  meaning?: Meaning | undefined;
}

type Scored = Score & { fact: Fact };

const LEAST_SCORE = { guess: 0.25, sure: 0.42 };
/** By how much the best must lead: to be sure, to be sure by likeness alone, and for likeness to be of no interest. */
const LEAD = { sure: 0.1, byLikeness: 0.17, beyondLikeness: 0.6 };

/** Of facts that fit equally, the first is taken. */
export async function matchFact(
  request: Request,
  facts: readonly Fact[],
  { mentioned = [], meaning }: MatchContext = {},
): Promise<Match | undefined> {
  // "Where do you want to live?" is no question about a detail on file.
  const asksWish = /^where .*\b(?:want|like|wish)\b/.test(request.words);
  const byWords = facts
    .filter((fact) => has(fact) || !asksWish)
    .map((fact) => ({ fact, ...scoreOf(request, fact, mentioned.includes(fact)) }))
    .filter(({ fact, named }) => named || (has(fact) && !isYesOrNo(fact)));
  const isSettled = byWords.some((each) => each.named && leadOf(each, byWords) > LEAD.beyondLikeness);
  const scored = meaning && !isSettled ? await withLikeness(byWords, request, meaning) : byWords;
  const [best] = scored.sort((a, b) => b.score - a.score);
  if (!best) return undefined;
  // With no address to give, a town answers "where do you live?", and a holder's name "whose name?".
  const kind = (["place", "person"] as const).find((each) => !has(best.fact) && isOnly(best.fact, each));
  const standIn = kind && scored.find(({ fact }) => isOwn(fact) && isOnly(fact, kind));
  if (standIn) return { fact: standIn.fact, named: false, confidence: "guess" };
  const lead = best.named || request.kinds.length > 0 ? LEAD.sure : LEAD.byLikeness;
  const isSure = best.score >= LEAST_SCORE.sure && leadOf(best, scored) >= lead;
  return {
    fact: best.fact,
    named: best.named,
    confidence: isSure ? "sure" : best.score >= LEAST_SCORE.guess ? "guess" : "none",
  };
}

function leadOf({ fact, score }: Scored, all: readonly Scored[]): number {
  const rivals = all.filter((other) => !isSameDetail(other.fact, fact));
  return rivals.length > 0 ? score - Math.max(...rivals.map((rival) => rival.score)) : score;
}

/** The texts by which a fact's meaning is known. Facts of one known key share theirs, so that their order decides. */
export function meaningsOf({ known, descriptions: [words = ""], about, options: [option] }: Fact): string[] {
  if (known) return [known.label];
  return [about ?? words, option?.parts.length === 0 ? `${words}: ${option.text}` : words];
}

function withLikeness(scored: readonly Scored[], { words }: Request, meaning: Meaning): Promise<Scored[]> {
  return Promise.all(
    scored.map(async (each) => ({
      ...each,
      score: each.score + Math.max(...(await meaning.likeness(words, meaningsOf(each.fact)))),
    })),
  );
}
