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
import { groupBy } from "./numbers.js";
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

export interface AgentReport {
  name: string;
  path: string;
  startedAt: string;
  packHash: string;
  caller: string;
  judge: string | null;
  summary: Summary;
  /** By scenario id, for the scenarios that have any. */
  misses: Record<string, Miss[]>;
}

export interface Report {
  agents: AgentReport[];
  leaderboard: Leaderboard | null;
  warnings: string[];
}

export function reportOf(runs: readonly StoredRun[], options: { prices?: Prices; allowMixed?: boolean } = {}): Report {
  refuseRepeats(runs);
  const warnings = [...checkAlike(runs, options.allowMixed), ...unfinished(runs)];
  const entries = entriesOf(runs);
  const contenders = entries.map(({ name, records }) => ({ name, tallies: talliesOf(attemptsOf(records).first) }));
  const leaderboard = leaderboardOf(contenders);
  if (entries.length > 1 && !leaderboard) warnings.push("no scenario was run by every agent, so there is no ranking");
  if (leaderboard && contenders.some(({ tallies }) => tallies.size > leaderboard.scenarios)) {
    warnings.push("the leaderboard leaves out scenarios that some agent did not run");
  }
  return { agents: entries.map((entry) => agentReportOf(entry, options.prices)), leaderboard, warnings };
}

function agentReportOf(entry: Entry, prices: Prices | undefined): AgentReport {
  const { name, path, run, records } = entry;
  const { caller, voice, recogniser } = run.settings;
  return {
    name,
    path,
    startedAt: run.startedAt,
    packHash: run.packHash,
    caller,
    judge: judgeOf(entry),
    summary: summarise(records, run.scenarios, { prices, voice, recogniser, conditions: conditionsOf(run) }),
    misses: missesOf(entry),
  };
}

function missesOf({ run, records }: Entry): AgentReport["misses"] {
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
