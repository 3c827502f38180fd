/** A run's summary in the terminal. A row with nothing to say is left out. */
import type { Distribution } from "../record/distribution.js";
import type { ThresholdResult } from "../record/thresholds.js";
import { decimal, detailed, measured, millis, money, percent, points, range, signed } from "../report/figures.js";
import { COST_PARTS } from "../stats/cost.js";
import { CAUSES, type Cause } from "../stats/outcome.js";
import type { Summary } from "../stats/summary.js";
import { findingRows } from "./findings-view.js";
import { plural, type Terminal } from "./terminal.js";

type Row = [label: string, value: string | false];

const CAUSE_NAMES: Partial<Record<Cause, string>> = {
  sayDo: "say/do",
  toolEvidence: "tool evidence",
  otherSpeech: "other speech",
};

export function printSummary(
  terminal: Terminal,
  summary: Summary,
  thresholds: readonly ThresholdResult[],
  folder: string,
): void {
  const { calls, inText, unscored } = summary;
  const allInText = inText === calls.attempted;
  const rows: Row[] = [
    ...(unscored === calls.attempted ? unscoredRows(unscored) : scoreRows(summary)),
    ...findingRows(summary),
    ...(allInText ? [] : conversationRows(summary)),
    ...lineRows(summary),
    ["Cost", costText(summary)],
    ...thresholds.map(
      ({ threshold, actual, passed }): Row => [
        `Threshold ${passed ? "met" : "missed"}`,
        `${threshold} (was ${measured(actual)})`,
      ],
    ),
    [allInText ? "Records" : "Recordings", folder],
  ];
  terminal.print();
  for (const [label, value] of rows) if (value) terminal.row(label, value);
}

export function causesText(causes: Partial<Record<Cause, number>>): string {
  return CAUSES.flatMap((cause) => (causes[cause] ? `${causes[cause]} ${CAUSE_NAMES[cause] ?? cause}` : [])).join(", ");
}

function unscoredRows(calls: number): Row[] {
  return [["Not graded", `${plural(calls, "call")}; to grade them, use dialbench grade with --scenarios`]];
}

function scoreRows(summary: Summary): Row[] {
  const { calls, attempts, standardError } = summary;
  const { scored = calls.attempted, cutShort = 0 } = calls;
  const byGroup = Object.entries(summary.groups).map(([name, group]) => `${name} ${group.passed}/${group.attempted}`);
  const interval = range(summary.interval, percent);
  const [k = "1", allPass = null] = Object.entries(summary.passHatK).findLast(([, value]) => value !== null) ?? [];
  const conditions = Object.entries(summary.conditions).map(([name, { completion, change, changeInterval }], index) => {
    const fromBaseline = change !== null && `${signed(change)} points`;
    const value = detailed(`${name} ${percent(completion)}`, fromBaseline, range(changeInterval, signed));
    return [index === 0 ? "Conditions" : "", value] satisfies Row;
  });
  return [
    [
      "Passed",
      detailed(`${calls.passed} of ${plural(scored, "call")}`, byGroup.join(", ")) +
        counts({ ungraded: scored - calls.passed - calls.failed, "not answered": calls.attempted - calls.answered }),
    ],
    ["Cut short", cutShort > 0 && `${plural(cutShort, "call")}, by dialbench itself; left out of the score`],
    [
      "Completion",
      (interval !== "" || standardError !== null) &&
        detailed(
          percent(summary.completion),
          interval && `95% interval ${interval}`,
          standardError !== null && `standard error ${points(standardError)} across repeats`,
        ),
    ],
    [
      "Valid completion",
      attempts.total > 1 &&
        attempts.valid < attempts.total - attempts.superseded &&
        detailed(
          percent(summary.validCompletion),
          `${attempts.validPassed} of ${plural(attempts.valid, "valid attempt")}`,
          attempts.redials > 0 && plural(attempts.redials, "redial"),
        ),
    ],
    ["Misses", calls.attempted > 1 && causesText(summary.causes)],
    ["Reliability", k !== "1" && `pass^${k} ${percent(allPass)}, pass@${k} ${percent(summary.passAtK[k] ?? null)}`],
    ...conditions,
  ];
}

function conversationRows(summary: Summary): Row[] {
  const { responseLatencyMs, realAnswerMs, deadAirMs, yieldRate, selectivity, agentInterruptionRate } = summary;
  const { unanswered, overlapped } = responseLatencyMs;
  const afterFiller = realAnswerMs.p50 !== responseLatencyMs.p50 || realAnswerMs.p95 !== responseLatencyMs.p95;
  const tested = (share: number | null) => (share === null ? "not tested" : percent(share));
  const stop = summary.yieldLatencyMs.p50;
  const yielding = detailed(`yield ${tested(yieldRate)}`, stop !== null && `p50 ${millis(stop)}`);
  return [
    ["Time to first audio", spread(summary.timeToFirstAudioMs, "calls")],
    ["Response latency", spread(responseLatencyMs, "turns") + counts({ unanswered, overlapped })],
    ["Real answer", realAnswerMs.count > 0 && afterFiller && spread(realAnswerMs, "turns")],
    ["Dead air", Boolean(deadAirMs.max) && spread(deadAirMs, "calls")],
    ["Barge-in", (yieldRate !== null || selectivity !== null) && `${yielding}, selectivity ${tested(selectivity)}`],
    ["Agent interrupted", Boolean(agentInterruptionRate) && `${percent(agentInterruptionRate)} of the caller's turns`],
  ];
}

function lineRows({ loss, jitterMs, mos, disturbed, disturbedTurns }: Summary): Row[] {
  const figure = (name: string, { p50 }: Distribution, worst: number | null, format: typeof percent) =>
    p50 === null ? [] : detailed(`${name} ${format(p50)}`, format(worst) !== format(p50) && `worst ${format(worst)}`);
  const line = [
    figure("loss", loss, loss.max, percent),
    figure("jitter", jitterMs, jitterMs.max, (ms) => `${ms?.toFixed(1)} ms`),
    figure("MOS", mos, mos.min, decimal),
  ];
  return [
    ["Line", line.flat().join(", ")],
    ["Disturbed", disturbed > 0 && `${plural(disturbed, "call")}, by dialbench itself; left out of the timings`],
    ["Untimed", disturbedTurns > 0 && `${plural(disturbedTurns, "turn")}, in which dialbench itself stood still`],
  ];
}

/** A run that used nothing priced, as with local speech and an agent of one's own, has no row. */
function costText({ cost, calls }: Summary): string | false {
  const parts = COST_PARTS.flatMap((part) => (cost[part] ? `${part} ${money(cost[part])}` : []));
  if (parts.length === 0 && cost.unpriced.every((name) => name.startsWith("agents."))) return false;
  const perCall = calls.attempted > 1 ? `, ${money(cost.perCall)} a call` : "";
  return detailed(
    cost.total === null
      ? `no price for ${cost.unpriced.join(", ") || "an agent in text"}`
      : `${money(cost.total)} ${cost.currency}${perCall}`,
    parts.length > 0 && `${parts.join(", ")}${cost.total === null ? ` ${cost.currency}` : ""}`,
    parts.length > 0 && cost.example && "example prices",
  );
}

function spread({ count, p50, p95 }: Distribution, noun: string): string {
  if (count === 0) return "not measured";
  return count === 1 ? millis(p50) : `p50 ${millis(p50)}, p95 ${millis(p95)} over ${count} ${noun}`;
}

function counts(named: Record<string, number>): string {
  return Object.entries(named)
    .flatMap(([name, count]) => (count > 0 ? `; ${count} ${name}` : []))
    .join("");
}
