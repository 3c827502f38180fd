import { isScored } from "../record/ending.js";
import type { CallRecord } from "../record/record.js";
import { checkThresholds } from "../record/thresholds.js";
import { attemptsOf } from "../stats/attempts.js";
import type { Entry } from "../stats/entries.js";
import { kindsFoundIn } from "../stats/findings.js";
import { causeOf, lineFailed, verdictOf } from "../stats/outcome.js";
import type { AgentReport, Report } from "../stats/report.js";
import { loadText } from "./figures.js";
import { findingsIn, missOf, problemsOf } from "./problems.js";
import type { CallRow, Overview, RunHeading, RunPair, RunView } from "./views.js";

export function runView(id: string, { run, records }: Entry, report: AgentReport): RunView {
  const { name, startedAt, summary, caller, judge, load } = report;
  const { voice, recogniser, thresholds } = run.settings;
  const scenarios = new Map(run.scenarios.map((scenario) => [scenario.id, scenario]));
  const first = new Set(attemptsOf(records).first);
  const scenarioOf = ({ scenario }: CallRecord) => scenario && scenarios.get(scenario.id);
  const occurrences = new Map(
    records.map((record) => {
      const miss = first.has(record) && missOf(record, scenarioOf(record));
      return [record, [...(miss ? [miss] : []), ...findingsIn(record, scenarioOf(record))]];
    }),
  );
  const rowOf = (record: CallRecord): CallRow => {
    const { metrics, scenario, harness } = record;
    const timings = (values: (number | null)[]) =>
      harness?.disturbed ? [] : values.filter((ms) => ms !== null).map(Math.round);
    const problems = occurrences.get(record)?.map(({ id }) => id);
    return {
      id: record.id,
      scenario: scenario?.id,
      repeat: scenario?.repeat,
      sourceId: record.source?.id,
      conditions: record.conditions,
      extra: first.has(record) ? undefined : true,
      scored: first.has(record) && isScored(record),
      verdict: verdictOf(record),
      cause: causeOf(record, scenarioOf(record)),
      failed: failedIn(record),
      found: record.findings?.length ? kindsFoundIn(record) : undefined,
      problems: problems?.length ? problems : undefined,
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
    stages: listIn(run.summary.stages),
    brokeAt: listIn(run.summary.brokeAt),
    bottlenecks: listIn(run.summary.bottlenecks),
    problems: problemsOf([...occurrences.values()].flat()),
    load: load && { ...load, text: loadText(load, summary) },
    scenarios: run.scenarios.map(({ id, group }) => ({ id, group })),
    calls: records.map(rowOf),
  };
}

/** Only a load run's summary has these lists. */
const listIn = <Item>(list: unknown): Item[] => (Array.isArray(list) ? list : []);

function failedIn(record: CallRecord): string[] {
  if (lineFailed(record)) return [record.end.reason];
  return record.grade?.assertions.flatMap(({ id, verdict }) => (verdict === "fail" ? id : [])) ?? [];
}

export function overviewOf(
  runs: readonly RunHeading[],
  { leaderboard, warnings }: Omit<Report, "agents">,
  comparisons: RunPair[] = [],
): Overview {
  const headings = runs.map(({ id, name, startedAt, summary }) => {
    const { completion, interval, connectRate, calls, responseLatencyMs, cost } = summary;
    return { id, name, startedAt, summary: { completion, interval, connectRate, calls, responseLatencyMs, cost } };
  });
  return { runs: headings, leaderboard, warnings, comparisons };
}
