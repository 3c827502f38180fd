/** The part of a summary that rests on grades. Unless its name says otherwise, a figure is over first attempts. */

import { z } from "zod";
import { figure } from "../record/distribution.js";
import { connected, isScored, isUnscored, wasCut } from "../record/ending.js";
import { type CallRecord, isInText } from "../record/record.js";
import { attemptsOf, talliesOf, tallyOf } from "./attempts.js";
import { completionInterval, type Interval, interval, meanInterval, NO_INTERVAL, wilson } from "./intervals.js";
import {
  changeIn,
  countOf,
  groupBy,
  mean,
  pairsOf,
  passAtK,
  passHatK,
  rateOf,
  share,
  standardError,
  type Tally,
} from "./numbers.js";
import { CAUSES, causeOf, isValid, passed, type ScenarioOutline, verdictOf } from "./outcome.js";

const count = z.number();
const tally = z.looseObject({ attempted: count, passed: count, completion: figure });
const slice = tally.extend({ interval, standardError: figure, validCompletion: figure });

export const scores = z.object({
  /** The share of first attempts that passed. One that did not connect or could not be graded is a miss. */
  completion: figure,
  interval,
  /** Across repeats. */
  standardError: figure,
  validCompletion: figure,
  connectRate: figure,
  calls: z.looseObject({
    attempted: count,
    answered: count,
    passed: count,
    failed: count,
    ungraded: count,
    /** Those that `completion` is over. Absent where that is all of them. */
    scored: count.optional(),
    /** Those that dialbench stopped or failed in. Absent where there are none. */
    cutShort: count.optional(),
  }),
  /** `total` is `calls.attempted`, `redials` and `superseded` together. */
  attempts: z.looseObject({ total: count, redials: count, superseded: count, valid: count, validPassed: count }),
  causes: z.record(z.enum(CAUSES), count),
  /** By k. */
  passAtK: z.record(z.string(), figure),
  passHatK: z.record(z.string(), figure),
  groups: z.record(z.string(), slice),
  /** `change` is from the baseline, whose own is `null`. */
  conditions: z.record(z.string(), slice.extend({ change: figure, changeInterval: interval })),
  scenarios: z.record(z.string(), tally),
  /** The first attempts that were in text, and those imported with no scenario. Each is absent where there are none. */
  inText: count.optional(),
  unscored: count.optional(),
});

export type Scores = z.infer<typeof scores>;

export interface ScoreOptions {
  /** As planned, so that pass@k and pass^k have their paths before any call is made. */
  repeats?: number | undefined;
  /** The names of the line conditions, the baseline first. */
  conditions?: readonly string[] | undefined;
  /** `false` skips the bootstrap and leaves every interval `null`. */
  intervals?: boolean | undefined;
}

const MAX_LISTED_K = 10;
const CLEAN = "clean";

export function scoresOf(
  records: readonly CallRecord[],
  scenarios: readonly ScenarioOutline[],
  { repeats = 1, conditions = [], intervals = true }: ScoreOptions,
): Scores {
  const { first, scored, standing } = attemptsOf(records);
  const valid = standing.filter(isValid);
  const byId = new Map(scenarios.map((scenario) => [scenario.id, scenario]));
  const scenarioOf = ({ scenario }: CallRecord) => scenario && byId.get(scenario.id);

  const sliceOf = (belongs: (call: CallRecord) => boolean) => {
    const [calls, validCalls] = [scored.filter(belongs), valid.filter(belongs)];
    return {
      ...withCompletion(tallyOf(calls)),
      interval: intervals ? intervalOf(calls) : NO_INTERVAL,
      standardError: errorAcrossRepeats(calls.filter(wasPlaced)),
      validCompletion: share(countOf(validCalls, passed), validCalls.length),
    };
  };
  const groups = [...new Set(scenarios.flatMap(({ group }) => group ?? []))];
  const lines = conditionsIn(first, conditions);
  const talliesUnder = (name: string | undefined) => talliesOf(scored.filter((call) => lineOf(call) === name));
  const underConditions = (name: string) => {
    const pairs = name === lines[0] ? [] : pairsOf(talliesUnder(lines[0]), talliesUnder(name)).values();
    const changes = [...pairs].map(changeIn);
    const changeInterval = intervals ? meanInterval(changes) : NO_INTERVAL;
    return { ...sliceOf((call) => lineOf(call) === name), change: mean(changes), changeInterval };
  };

  const { attempted: _attempted, passed: _passed, ...overall } = sliceOf(() => true);
  const [inText, unscored] = [countOf(first, isInText), countOf(first, isUnscored)];
  const causes = first.map((call) => causeOf(call, scenarioOf(call)));
  const tallies = talliesOf(scored);
  return {
    ...overall,
    ...callCounts(first),
    attempts: {
      total: records.length,
      redials: standing.length - first.length,
      superseded: records.length - standing.length,
      valid: valid.length,
      validPassed: countOf(valid, passed),
    },
    causes: recordOf(CAUSES, (cause) => countOf(causes, (each) => each === cause)),
    ...reliabilityOf(scored.filter(wasPlaced), repeats),
    groups: recordOf(groups, (group) => sliceOf((call) => scenarioOf(call)?.group === group)),
    conditions: recordOf(lines, underConditions),
    scenarios: recordOf([...byId.keys()], (id) => withCompletion(tallies.get(id) ?? tallyOf([]))),
    ...(inText > 0 && { inText }),
    ...(unscored > 0 && { unscored }),
  };
}

/** Each first attempt has passed, has failed or is ungraded. One that is in no score is ungraded. */
export function callCounts(first: readonly CallRecord[]): Pick<Scores, "connectRate" | "calls"> {
  const [attempted, scored] = [first.length, first.filter(isScored)];
  const uncut = first.filter((call) => !wasCut(call));
  const [passes, failed] = [countOf(scored, passed), countOf(scored, (call) => verdictOf(call) === "fail")];
  return {
    connectRate: share(countOf(uncut, connected), uncut.length),
    calls: {
      attempted,
      answered: countOf(first, ({ connection }) => connection.status === "answered"),
      passed: passes,
      failed,
      ungraded: attempted - passes - failed,
      ...(scored.length < attempted && { scored: scored.length }),
      ...(uncut.length < attempted && { cutShort: attempted - uncut.length }),
    },
  };
}

/** Imported calls share their assertions and nothing else: they are separate conversations, not tries at one. */
const wasPlaced = ({ source }: CallRecord) => !source;

function intervalOf(calls: readonly CallRecord[]): Interval {
  if (calls.length < 2 || calls.some(wasPlaced)) return completionInterval([...talliesOf(calls).values()]);
  return wilson(
    rateOf(tallyOf(calls)),
    calls.map(() => 1),
  );
}

export const lineOf = ({ conditions }: CallRecord): string => conditions ?? CLEAN;

/** None, for a run that names none. */
function conditionsIn(calls: readonly CallRecord[], planned: readonly string[]): string[] {
  if (planned.length === 0 && calls.every(({ conditions }) => conditions === undefined)) return [];
  const seen = [...new Set(calls.map(lineOf))].sort();
  return [...new Set([...planned, ...seen.filter((name) => name === CLEAN), ...seen])];
}

/** A repeat that was cut short covers other scenarios than the rest, so it is left out. */
function errorAcrossRepeats(calls: readonly CallRecord[]): number | null {
  const repeats = [...groupBy(calls, ({ scenario }) => scenario?.repeat).values()].map(tallyOf);
  const whole = Math.max(...repeats.map(({ attempted }) => attempted));
  return standardError(repeats.filter(({ attempted }) => attempted === whole).map(rateOf));
}

/** Tries are alike only for one agent under one set of conditions. Fewer than k of them say nothing about k. */
function reliabilityOf(calls: readonly CallRecord[], planned: number): Pick<Scores, "passAtK" | "passHatK"> {
  const scripted = calls.filter(({ scenario }) => scenario);
  const alike = groupBy(scripted, ({ agent, scenario, conditions }) =>
    JSON.stringify([agent.name, scenario?.id, conditions]),
  );
  const tries = [...alike.values()].map(tallyOf);
  const most = tries.reduce((most, { attempted }) => Math.max(most, attempted), planned);
  const ks = [...Array.from({ length: Math.min(most, MAX_LISTED_K) }, (_, index) => index + 1), most];
  const averaged = (chance: typeof passAtK) =>
    recordOf(ks, (k) => mean(tries.filter(({ attempted }) => attempted >= k).map((each) => chance(each, k))));
  return { passAtK: averaged(passAtK), passHatK: averaged(passHatK) };
}

function withCompletion({ attempted, passed }: Tally) {
  return { attempted, passed, completion: share(passed, attempted) };
}

function recordOf<Key extends string | number, Value>(keys: readonly Key[], make: (key: Key) => Value) {
  return Object.fromEntries(keys.map((key) => [key, make(key)])) as Record<Key, Value>;
}
