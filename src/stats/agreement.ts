/** How well a grader's verdicts agree with a reference's. */
import { bootstrap, type Interval, NO_INTERVAL, widest, wilson } from "./intervals.js";
import { countOf, share, sum } from "./numbers.js";

/** `true` is a pass. */
export interface Rating {
  grader: boolean;
  reference: boolean;
}

/** One call's ratings, and how many calls it stands for. */
export interface RatedCall {
  weight: number;
  ratings: readonly Rating[];
}

export interface Agreement {
  /** As rated, with no weights. */
  counts: { rated: number; bothPass: number; onlyGraderPasses: number; onlyReferencePasses: number; bothFail: number };
  agreement: number | null;
  agreementInterval: Interval;
  /** Cohen's. `null` where both gave one and the same verdict throughout. */
  kappa: number | null;
  kappaInterval: Interval;
}

/**
 * A call's verdicts hang together, so the bootstrap draws whole calls. It cannot imagine a disagreement that the
 * sample lacks, so each interval is widened to what Wilson's interval for the agreement allows.
 */
export function agreementOf(calls: readonly RatedCall[]): Agreement {
  const ratings = calls.flatMap((call) => call.ratings);
  const [bothPass = 0, onlyGraderPasses = 0, onlyReferencePasses = 0, bothFail = 0] = cellsOf(ratings);
  const counts = { rated: ratings.length, bothPass, onlyGraderPasses, onlyReferencePasses, bothFail };
  const tables = calls.map(({ weight, ratings }) => cellsOf(ratings).map((count) => count * weight));
  const table = [0, 1, 2, 3].map((cell) => sum(tables.map((each) => each[cell] ?? 0)));
  const agreement = observed(table);
  if (agreement === null) {
    return { counts, agreement, agreementInterval: NO_INTERVAL, kappa: null, kappaInterval: NO_INTERVAL };
  }
  const least = wilson(
    agreement,
    calls.flatMap(({ weight, ratings }) => ratings.map(() => weight)),
  );
  const kappa = kappaAt(agreement, table);
  const leastKappa = { low: kappaAt(least.low, table), high: kappaAt(least.high, table) };
  return {
    counts,
    agreement,
    agreementInterval: widest(least, bootstrap(tables, observed)),
    kappa,
    kappaInterval: widest(
      leastKappa,
      bootstrap(tables, (drawn) => kappaAt(observed(drawn) ?? 0, drawn)),
    ),
  };
}

/** The grader's pass rate less the reference's: above zero, the grader is the more lenient. */
export function biasOf(calls: readonly RatedCall[]): { bias: number | null; biasInterval: Interval } {
  const rows = calls.map(({ weight, ratings }) => [
    weight * sum(ratings.map(({ grader, reference }) => Number(grader) - Number(reference))),
    weight * ratings.length,
  ]);
  const bias = ([lead = 0, rated = 0]: number[]) => share(lead, rated);
  const totals = [0, 1].map((column) => sum(rows.map((row) => row[column] ?? 0)));
  return { bias: bias(totals), biasInterval: bootstrap(rows, bias) };
}

/** Both pass, the grader alone does, the reference alone does, neither does. */
function cellsOf(ratings: readonly Rating[]): number[] {
  return [true, false].flatMap((grader) =>
    [true, false].map((reference) =>
      countOf(ratings, (each) => each.grader === grader && each.reference === reference),
    ),
  );
}

function observed([a = 0, b = 0, c = 0, d = 0]: number[]): number | null {
  return share(a + d, a + b + c + d);
}

/** Kappa for this agreement, given how often each of the two passes. */
function kappaAt(agreement: number, [a = 0, b = 0, c = 0, d = 0]: number[]): number | null {
  const chanceDisagreement = ((a + b) * (b + d) + (c + d) * (a + c)) / (a + b + c + d) ** 2;
  return chanceDisagreement > 0 ? Math.max(-1, 1 - (1 - agreement) / chanceDisagreement) : null;
}

/** The call as one rating. Only compared assertions count: one that neither decided would inflate agreement. */
export function asWhole({ weight, ratings }: RatedCall): RatedCall {
  const all = (who: keyof Rating) => ratings.every((rating) => rating[who]);
  return { weight, ratings: [{ grader: all("grader"), reference: all("reference") }] };
}
