import { isScored } from "../record/ending.js";
import type { CallRecord } from "../record/record.js";
import { checkThresholds } from "../record/thresholds.js";
import { attemptsOf } from "../stats/attempts.js";
import type { Entry } from "../stats/entries.js";
import { kindsFoundIn } from "../stats/findings.js";
import { causeOf, lineFailed, verdictOf } from "../stats/outcome.js";
import type { AgentReport, Report } from "../stats/report.js";
import { loadText } from "./figures.js";
import type { CallRow, Overview, RunHeading, RunView, Stage } from "./views.js";

export function runView(id: string, { run, records }: Entry, report: AgentReport): RunView {
  const { name, startedAt, summary, caller, judge, load } = report;
  const { voice, recogniser, thresholds } = run.settings;
  const scenarios = new Map(run.scenarios.map((scenario) => [scenario.id, scenario]));
  const first = new Set(attemptsOf(records).first);
  const rowOf = (record: CallRecord): CallRow => {
    const { metrics, scenario, harness } = record;
    const timings = (values: (number | null)[]) =>
      harness?.disturbed ? [] : values.filter((ms) => ms !== null).map(Math.round);
    return {
      id: record.id,
      scenario: scenario?.id,
      repeat: scenario?.repeat,
      sourceId: record.source?.id,
      conditions: record.conditions,
      extra: first.has(record) ? undefined : true,
      scored: first.has(record) && isScored(record),
      verdict: verdictOf(record),
      cause: causeOf(record, scenario && scenarios.get(scenario.id)),
      failed: failedIn(record),
      found: record.findings?.length ? kindsFoundIn(record) : undefined,
      firstAudioMs: timings([metrics.timeToFirstAudioMs]),
      responseMs: timings(metrics.responseLatenciesMs),
    };
  };
  return {
    id,
    name,
    startedAt,
    summary,
    status: run.status,
    setup: { packs: run.packs.map((pack) => `${pack.name} ${pack.version}`), caller, judge, voice, recogniser },
    thresholds: checkThresholds(thresholds, run.summary),
    stages: Array.isArray(run.summary.stages) ? (run.summary.stages as Stage[]) : [],
    load: load && { ...load, text: loadText(load, summary) },
    scenarios: run.scenarios.map(({ id, group }) => ({ id, group })),
    calls: records.map(rowOf),
  };
}

function failedIn(record: CallRecord): string[] {
  if (lineFailed(record)) return [record.end.reason];
  return record.grade?.assertions.flatMap(({ id, verdict }) => (verdict === "fail" ? id : [])) ?? [];
}

export function overviewOf(runs: readonly RunHeading[], { leaderboard, warnings }: Omit<Report, "agents">): Overview {
  const headings = runs.map(({ id, name, startedAt, summary }) => {
    const { completion, interval, connectRate, calls, responseLatencyMs, cost } = summary;
    return { id, name, startedAt, summary: { completion, interval, connectRate, calls, responseLatencyMs, cost } };
  });
  return { runs: headings, leaderboard, warnings };
}
