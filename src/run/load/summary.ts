/** A load run's figures: those of any run, the same for each stage, and where things first gave way. */

import { isGradable, wasCut } from "../../record/ending.js";
import { measurementsOf } from "../../record/measurements.js";
import { disturbedTurnsOf } from "../../record/metrics.js";
import type { CallRecord } from "../../record/record.js";
import { readThreshold } from "../../record/thresholds.js";
import { costOf } from "../../stats/cost.js";
import { countOf, groupBy } from "../../stats/numbers.js";
import type { Prices } from "../../stats/prices.js";
import type { RunFile } from "../../stats/run-file.js";
import { callCounts } from "../../stats/scores.js";
import { type Summary, summarise } from "../../stats/summary.js";
import { RunFolder } from "../../store/run-folder.js";
import { LoadFolder } from "./folder.js";
import type { StageCourse } from "./schedule.js";

/** Totals grow with a run's length, so a stage cannot be held to a threshold on one. */
const TOTAL = /^(?:attempts|stages|cost)\.|\.(?:attempted|answered|passed|sampled|count)$/;
const MAX_BEHIND_MS = 1000;

/** The parts of `run.json` that a summary rests on. */
export type LoadFile = Pick<RunFile, "scenarios"> & {
  settings: Pick<RunFile["settings"], "thresholds" | "conditions"> & Partial<RunFile["settings"]>;
  course: StageCourse[];
};

export type LoadSummary = ReturnType<typeof summariseLoad>;

export function summariseLoad(records: readonly CallRecord[], run: LoadFile, prices?: Prices) {
  const byStage = groupBy(records, ({ load }) => load?.stage);
  const stages = run.course.map((course, index) => {
    const calls = byStage.get(index) ?? [];
    // In a stage that holds a concurrency, an agent that refuses calls keeps the peak under what it was offered.
    const concurrency = course.holds === "rate" ? course.peak : course.concurrency;
    return { course, calls, where: { stage: course.name, concurrency } };
  });

  const broken = new Map<string, { threshold: string; actual: number | null; stage: string; concurrency: number }>();
  for (const { calls, where } of run.settings.thresholds.length > 0 ? stages : []) {
    const agentsOwn = calls.filter((call) => !call.harness?.disturbed && !wasCut(call));
    if (agentsOwn.length === 0) continue;
    const figures = figuresOf(agentsOwn, run, { prices, intervals: false });
    for (const threshold of run.settings.thresholds.filter((each) => !broken.has(each) && appliesToStages(each))) {
      const { path, actual, passed } = readThreshold(threshold, figures);
      // No latency means that the agent never spoke. No score means only that the stage's sample held no such call.
      if (!passed && (actual !== null || path.includes("Ms"))) broken.set(threshold, { threshold, actual, ...where });
    }
  }

  return {
    ...figuresOf(records, run, { prices, intervals: true }),
    endings: endingsOf(records),
    stages: stages.map(({ course: { name, peak }, calls, where: { concurrency } }) => {
      const figures = figuresOf(calls, run, { prices, intervals: false });
      const { completion, connectRate, answerMs, timeToFirstAudioMs, responseLatencyMs, disturbed } = figures;
      const timings = { answerMs, timeToFirstAudioMs, responseLatencyMs };
      return { name, concurrency, peak, calls: figures.calls, completion, connectRate, ...timings, disturbed };
    }),
    /** Each threshold at the first stage that missed it, going by the calls that dialbench did not disturb. */
    brokeAt: [...broken.values()],
    /** The stages in which dialbench itself fell behind. */
    bottlenecks: stages.flatMap(({ course, calls, where }) => {
      const cause = shortfallOf(course, calls);
      return cause ? { ...where, cause } : [];
    }),
  };
}

/** Gives a load run whose calls were graded again the summary of a load run. Any other run is left as it is. */
export async function resummarise(path: string, run: RunFile, prices: Prices): Promise<void> {
  if (!Array.isArray(run.course)) return;
  const folder = new RunFolder(path);
  run.summary = summariseLoad(await new LoadFolder(folder).outlines(), { ...run, course: run.course }, prices);
  await folder.saveRun(run);
}

function appliesToStages(threshold: string): boolean {
  return !TOTAL.test(threshold.replace(/[<>=!].*/s, "").trim()) && !/^\s*endings\.|[iI]nterval\./.test(threshold);
}

/** Scores are over the calls that could be graded, and all else over every call. */
function figuresOf(
  records: readonly CallRecord[],
  { scenarios, settings }: LoadFile,
  options: { prices: Prices | undefined; intervals: boolean },
): Summary {
  const gradable = records.filter(isGradable);
  const scored = summarise(gradable, scenarios, { ...settings, ...options });
  const { connectRate, calls } = callCounts(records);
  const hasRest = records.length > gradable.length;
  return {
    ...scored,
    ...(hasRest && { ...measurementsOf(records), cost: costOf(records, records.length, { ...settings, ...options }) }),
    connectRate,
    calls: { ...calls, sampled: countOf(records, ({ load }) => load?.sampled) },
  };
}

export function endingOf({ end, connection }: CallRecord): string {
  return end.reason === "rejected" && connection.sipStatus ? `rejected-${connection.sipStatus}` : end.reason;
}

function endingsOf(records: readonly CallRecord[]): Record<string, number> {
  const counts = [...groupBy(records, endingOf)].map(([ending, calls]) => [ending, calls.length] as const);
  return Object.fromEntries(counts.sort(([, a], [, b]) => b - a));
}

function shortfallOf({ behindMs }: StageCourse, calls: readonly CallRecord[]): string {
  const disturbances = calls.flatMap(({ harness }) => harness?.disturbed ?? []);
  const untimed = calls.flatMap(({ metrics }) => disturbedTurnsOf(metrics));
  return [
    disturbances.length > 0 && `it disturbed ${disturbances.length} of ${calls.length} calls (${disturbances[0]})`,
    untimed.length > 0 && `it could not time ${untimed.length} of their turns (${untimed[0]})`,
    behindMs > MAX_BEHIND_MS && `it dialled ${(behindMs / 1000).toFixed(1)} s behind time`,
  ]
    .filter(Boolean)
    .join(", and ");
}
