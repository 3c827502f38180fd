/** What `dialbench report` shows, as plain data. */

import { attemptsOf, talliesOf } from "./attempts.js";
import {
  checkAlike,
  conditionsOf,
  type Entry,
  entriesOf,
  judgeOf,
  refuseRepeats,
  type StoredRun,
  unfinished,
} from "./entries.js";
import { type Leaderboard, leaderboardOf } from "./leaderboard.js";
import { groupBy, sum } from "./numbers.js";
import { type Cause, causeOf } from "./outcome.js";
import type { Prices } from "./prices.js";
import { type Summary, summarise } from "./summary.js";

/** A first attempt that did not pass. */
export interface Miss {
  call: string;
  cause: Cause;
  /** The assertions that failed. */
  failed: string[];
}

type Counts = Record<string, number>;

export interface LoadCalls {
  placed: number;
  sampled: number;
  /** The calls that the scores are over. */
  graded: number;
  endings: Counts;
  /** The endings of the calls that have no record. */
  unlisted: Counts;
}

export type Report = ReturnType<typeof reportOf>;
export type AgentReport = ReturnType<typeof agentReportOf>;

interface ReportOptions {
  prices?: Prices;
  allowMixed?: boolean | undefined;
  /** Runs that were set up differently are listed with a warning, and not ranked. */
  listMixed?: boolean;
  /** One run may be a copy of another, as after grading it again. */
  allowRepeats?: boolean;
}

export function reportOf(runs: readonly StoredRun[], options: ReportOptions = {}) {
  const { prices, allowMixed, listMixed, allowRepeats } = options;
  if (!allowRepeats) refuseRepeats(runs);
  const differences = checkAlike(runs, allowMixed || listMixed);
  const entries = entriesOf(runs);
  const { leaderboard, warning } =
    listMixed && differences.length > 0 ? unranked("scores from different set-ups do not compare") : rank(entries);
  const warnings = [...differences, ...unfinished(runs), ...(warning ? [warning] : [])];
  return { agents: entries.map((entry) => agentReportOf(entry, prices)), leaderboard, warnings };
}

const unranked = (why: string) => ({ leaderboard: null, warning: `${why}, so there is no ranking` });

function rank(entries: readonly Entry[]): { leaderboard: Leaderboard | null; warning?: string } {
  if (entries.length < 2) return { leaderboard: null };
  const importedIds = ({ records }: Entry) => JSON.stringify(records.flatMap(({ source }) => source?.id ?? []).sort());
  if (new Set(entries.map(importedIds)).size > 1) return unranked("the imported calls are not the same in every run");
  const contenders = entries.map(({ name, records }) => ({ name, tallies: talliesOf(attemptsOf(records).scored) }));
  const leaderboard = leaderboardOf(contenders);
  if (!leaderboard) return unranked("no scenario was run by every agent");
  if (contenders.every(({ tallies }) => tallies.size === leaderboard.scenarios)) return { leaderboard };
  return { leaderboard, warning: "the leaderboard leaves out scenarios that some agent did not run" };
}

function agentReportOf(entry: Entry, prices: Prices | undefined) {
  const { name, path, run, records } = entry;
  const { caller, voice, recogniser } = run.settings;
  const summary = summarise(records, run.scenarios, { prices, voice, recogniser, conditions: conditionsOf(run) });
  return {
    name,
    path,
    startedAt: run.startedAt,
    packHash: run.packHash,
    caller,
    judge: judgeOf(entry),
    summary,
    misses: missesOf(entry),
    ...underLoad(entry, summary),
  };
}

/** A load run keeps no record of most calls that it did not sample, so only its own summary knows of them all. */
function underLoad({ run, records }: Entry, ofRecords: Summary): { summary: Summary; load: LoadCalls } | undefined {
  const { endings, calls } = run.summary as Summary & { endings?: Counts };
  const placed = sum(Object.values(endings ?? {}));
  // The summary of a run that was killed is older than its records.
  if (!endings || typeof calls.sampled !== "number" || placed < records.length) return undefined;
  const unlisted = { ...endings };
  for (const { end, connection } of records) {
    const name = [`${end.reason}-${connection.sipStatus}`, end.reason].find((each) => unlisted[each]);
    if (name) unlisted[name] = Number(unlisted[name]) - 1;
  }
  const graded = ofRecords.calls.scored ?? ofRecords.calls.attempted;
  const ofAll = { ...run.summary, calls: { ...calls, scored: graded }, cost: ofRecords.cost };
  const summary = placed > records.length ? ofAll : ofRecords;
  return { summary, load: { placed, sampled: calls.sampled, graded, endings, unlisted } };
}

/** By scenario id, for the scenarios that have any. */
function missesOf({ run, records }: Entry): Record<string, Miss[]> {
  const byScenario = groupBy(attemptsOf(records).first, ({ scenario }) => scenario?.id);
  const misses = run.scenarios.map((scenario) => {
    const own = (byScenario.get(scenario.id) ?? []).flatMap((record) => {
      const cause = causeOf(record, scenario);
      const failed = record.grade?.assertions.flatMap(({ id, verdict }) => (verdict === "fail" ? id : [])) ?? [];
      return cause ? { call: record.id, cause, failed } : [];
    });
    return [scenario.id, own] as const;
  });
  return Object.fromEntries(misses.filter(([, own]) => own.length > 0));
}
