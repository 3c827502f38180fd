/** Whether a grader favours some agents, and whether a reference would rank them otherwise. */
import type { CallRecord } from "../record/record.js";
import { asWhole, biasOf, type RatedCall, type Rating } from "./agreement.js";
import { attemptsOf, talliesOf } from "./attempts.js";
import type { Entry } from "./entries.js";
import type { Verdicts } from "./graders.js";
import type { Interval } from "./intervals.js";
import { sharedScenarios } from "./leaderboard.js";
import { countOf, ROUNDING_ERROR, share, sum } from "./numbers.js";
import { passed } from "./outcome.js";
import type { GradedCall } from "./sample.js";

export interface ComparedCall extends GradedCall, RatedCall {
  ratings: (Rating & { assertion: string })[];
}

export interface AgentCalibration {
  name: string;
  /** Calls with verdicts from both. */
  calls: number;
  /** The share of calls that the grader passes, less the reference's share. */
  bias: number | null;
  biasInterval: Interval;
  /** As on the leaderboard, by the grader's verdicts and by the reference's. */
  completion: number | null;
  referenceCompletion: number | null;
}

/** The reference would put `lower` above `higher`. */
export interface Swap {
  higher: string;
  lower: string;
}

/** The reference's completion is the grader's, moved by the weighted changes among the compared calls. */
export function agentsOf(
  entries: readonly Entry[],
  population: readonly GradedCall[],
  compared: readonly ComparedCall[],
) {
  const firsts = entries.map(({ records }) => attemptsOf(records).scored);
  const shared = sharedScenarios(firsts.map((first) => ({ tallies: talliesOf(first) })));
  const gradersVerdicts = new Map(population.map(({ record, verdicts }) => [record, verdicts]));
  const agents = entries.map((entry, index): AgentCalibration => {
    const ranked = new Set(firsts[index]?.filter(({ scenario }) => scenario && shared.has(scenario.id)));
    const own = compared.filter((call) => call.entry === entry);
    const passes = countOf([...ranked], (record) => passesWith(record, gradersVerdicts.get(record)));
    const gained = sum(own.filter(({ record }) => ranked.has(record)).map(weightedGain));
    return {
      name: entry.name,
      calls: own.length,
      ...biasOf(own.map(asWhole)),
      completion: share(passes, ranked.size),
      referenceCompletion:
        own.length > 0 ? share(Math.min(Math.max(passes + gained, 0), ranked.size), ranked.size) : null,
    };
  });
  return agents.sort((a, b) => (b.completion ?? 0) - (a.completion ?? 0) || a.name.localeCompare(b.name, "en"));
}

function weightedGain({ record, verdicts, ratings, weight }: ComparedCall): number {
  const replaced = new Map([
    ...verdicts,
    ...ratings.map(({ assertion, reference }) => [assertion, reference] as const),
  ]);
  return weight * (Number(passesWith(record, replaced)) - Number(passesWith(record, verdicts)));
}

function passesWith(record: CallRecord, verdicts: Verdicts | undefined): boolean {
  if (!verdicts || !record.grade) return passed(record);
  return record.grade.assertions.every(({ id, verdict }) => verdicts.get(id) ?? verdict === "pass");
}

export function swapsAmong(agents: readonly AgentCalibration[]): Swap[] | null {
  const ranked = agents.flatMap(({ name, referenceCompletion: by }) => (by === null ? [] : { name, by }));
  if (ranked.length < 2) return null;
  return ranked.flatMap((higher, rank) =>
    ranked
      .slice(rank + 1)
      .flatMap((lower) => (lower.by > higher.by + ROUNDING_ERROR ? { higher: higher.name, lower: lower.name } : [])),
  );
}
