/** What `dialbench compare` shows, as plain data: whether a run does worse than a baseline on the same scenarios. */
import { InputError } from "../input/errors.js";
import { attemptsOf, talliesOf } from "./attempts.js";
import { changesBetween } from "./changes.js";
import { detectableDrop, POWER } from "./detectable.js";
import { checkAlike, type Entry, entriesOf, type StoredRun, unfinished } from "./entries.js";
import { changeIn, pairsOf, rateOf, sum } from "./numbers.js";
import { isAgentsOwn } from "./outcome.js";
import { ALPHA, dropTest } from "./significance.js";

export interface Side {
  path: string;
  agent: string;
  /** The mean over the compared scenarios. */
  completion: number;
  calls: number;
  /** Attempts whose outcome was dialbench's, the caller's or the judge's doing. */
  leftOut: number;
}

export type Comparison = ReturnType<typeof compareRuns>;

export interface CompareOptions {
  /** Picks from a run that has several agents. */
  agent?: string;
  allowMixed?: boolean;
}

/** Calls that could not show a drop of this share say little by showing none. */
const LARGE_DROP = 0.2;

export function compareRuns(baseline: StoredRun, candidate: StoredRun, options: CompareOptions = {}) {
  const warnings = [...checkAlike([baseline, candidate], options.allowMixed), ...unfinished([baseline, candidate])];
  const [before, after] = [resultsOf(entryIn(baseline, options.agent)), resultsOf(entryIn(candidate, options.agent))];
  const byId = pairsOf(before.tallies, after.tallies);
  const pairs = [...byId.values()];
  if (pairs.length === 0) {
    throw new InputError(`${baseline.path} and ${candidate.path} have no scenario with a graded call in both`);
  }
  const unpaired = [...before.tallies.keys(), ...after.tallies.keys()].filter((id) => !byId.has(id));
  if (unpaired.length > 0) warnings.push(`only one run has a result for ${unpaired.sort().join(", ")}`);

  const sideOf = ({ path, agent, leftOut }: typeof before, side: "baseline" | "candidate"): Side => {
    const tallies = changes.map((each) => each[side]);
    const calls = sum(tallies.map(({ attempted }) => attempted));
    return { path, agent, completion: sum(tallies.map(rateOf)) / tallies.length, calls, leftOut };
  };
  const changes = [...byId]
    .map(([id, pair]) => ({ id, baseline: pair[0], candidate: pair[1], change: changeIn(pair) }))
    .sort((a, b) => Math.abs(b.change) - Math.abs(a.change) || a.id.localeCompare(b.id, "en"));
  const p = dropTest(pairs);
  const detectable = detectableDrop(pairs);
  return {
    regression: p <= ALPHA,
    /** No regression was found, but neither would a large one have been. */
    tooFewCalls: p > ALPHA && (detectable === null || detectable > LARGE_DROP),
    baseline: sideOf(before, "baseline"),
    candidate: sideOf(after, "candidate"),
    scenarios: pairs.length,
    change: sum(pairs.map(changeIn)) / pairs.length,
    /** One-sided. */
    p,
    alpha: ALPHA,
    /** The smallest drop that would be called a regression with this `power`; `null` if none would. */
    detectableDrop: detectable,
    power: POWER,
    /** The largest change first. */
    worse: changes.filter(({ change }) => change < 0),
    better: changes.filter(({ change }) => change > 0),
    ...changesBetween(before.calls, after.calls),
    warnings,
  };
}

/** `wanted` is needed only where the run has several agents. */
export function entryIn(stored: StoredRun, wanted: string | undefined): Entry {
  const entries = entriesOf([stored]);
  const entry = entries.length === 1 ? entries[0] : entries.find(({ agent }) => agent === wanted);
  if (entry) return entry;
  const names = entries.map(({ agent }) => agent).join(", ");
  throw new InputError(`${stored.path}: has the agents ${names}; choose one with --agent`);
}

/** A regression is blamed on the agent, so only its own outcomes count. An unanswered call is one of them. */
function resultsOf({ path, agent, run, records }: Entry) {
  const scenarios = new Map(run.scenarios.map((scenario) => [scenario.id, scenario]));
  const { standing } = attemptsOf(records);
  const calls = standing.filter((record) => isAgentsOwn(record, record.scenario && scenarios.get(record.scenario.id)));
  return { path, agent, calls, tallies: talliesOf(calls), leftOut: standing.length - calls.length };
}
