/** A summary for a CI job's page or a pull request. It stays short however large the run. */

import { guessesToMend } from "../../stats/guesses.js";
import type { Leaderboard } from "../../stats/leaderboard.js";
import { groupBy } from "../../stats/numbers.js";
import { PARTY_TEXT } from "../causes.js";
import { measured, millis, percent, range, tallyText } from "../figures.js";
import { foundKinds, intactTable } from "../findings.js";
import { reasonsOf } from "../reasons.js";
import type { ComparisonView, Overview, RunView } from "../views.js";
import { callsOf, type ExportedRun } from "./calls.js";
import { comparisonOf } from "./markdown-comparison.js";
import { code, table, theOthers } from "./markdown-text.js";

const MAX_MISSES = 20;
const MAX_GUESSES = 5;

export interface NamedComparison {
  baseline: string;
  candidate: string;
  view: ComparisonView;
}

export function markdownOf(runs: readonly ExportedRun[], overview: Overview, compared: NamedComparison[] = []): string {
  const { leaderboard, warnings, opensOn } = overview;
  const comparisons = compared.flatMap(({ baseline, candidate, view }) => comparisonOf(view, baseline, candidate));
  const blocks = [
    ...(leaderboard && !opensOn ? rankingOf(leaderboard) : []),
    ...warnings.map((warning) => `**Warning:** ${code(warning)}`),
    // Among more runs, the leaderboard's table of differences stands for them.
    ...(runs.length === 2 ? comparisons : []),
    ...runs.flatMap((run) => [
      ...figuresOf(run.view),
      problemsOf(run.view),
      ...missesOf(run),
      ...findingsOf(run),
      ...guessesOf(run),
    ]),
  ];
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}

function rankingOf({ rows, differing }: Leaderboard): string[] {
  return [
    "## Leaderboard",
    table(
      ["Band", "Agent", "Completion", "95% interval"],
      rows.map(({ name, bands, completion, interval }) => [
        bands.join(" "),
        code(name),
        percent(completion),
        range(interval, percent),
      ]),
    ),
    "Agents that share a band cannot be told apart by these calls.",
    table(
      ["Where they differ", ...rows.map(({ name }) => code(name))],
      differing.slice(0, MAX_MISSES).map(({ id, tallies }) => [code(id), ...tallies.map(tallyText)]),
    ),
    theOthers(differing.length - MAX_MISSES),
  ];
}

/** Findings have a table of their own. */
function problemsOf({ problems }: RunView): string {
  const rows = Object.entries(PARTY_TEXT).flatMap(([party, [name]]) =>
    problems
      .filter((each) => each.party === party && !each.isFinding)
      .map(({ title, calls }) => [name, title, String(calls)]),
  );
  return table(["Whose", "What to fix", "Calls"], rows);
}

function figuresOf({ name, summary, thresholds, load }: RunView): string[] {
  const { calls, groups, timeToFirstAudioMs, responseLatencyMs } = summary;
  const attempted = calls.scored ?? calls.attempted;
  const answered = load ? `${calls.answered} of ${load.placed} calls answered, ` : "";
  if (summary.unscored)
    return [`## ${code(name)}: not graded`, `Calls imported with no scenario: ${summary.unscored}.`];
  const latencies =
    summary.inText === calls.attempted
      ? {}
      : { "Time to first audio": timeToFirstAudioMs, Response: responseLatencyMs };
  const slices = [
    ["**All**", { ...calls, attempted, completion: summary.completion, interval: summary.interval }] as const,
    ...Object.entries(groups).map(([group, slice]) => [code(group), slice] as const),
  ].filter(([, { attempted }]) => attempted > 0);
  return [
    `## ${code(name)}: ${answered}${calls.passed} of ${attempted} passed`,
    load ? code(load.text) : "",
    table(
      ["Threshold", "Was", "Result"],
      thresholds.map(({ threshold, actual, passed }) => [
        code(threshold),
        measured(actual),
        passed ? "met" : "**missed**",
      ]),
    ),
    table(
      ["Group", "Passed", "Completion", "95% interval"],
      slices.map(([title, { passed, attempted, completion, interval }]) => [
        title,
        `${passed} of ${attempted}`,
        percent(completion),
        range(interval, percent),
      ]),
    ),
    table(
      ["Latency", "p50", "p95", "p99", "Measured"],
      Object.entries(latencies).map(([title, { p50, p95, p99, count }]) => [
        title,
        ...[p50, p95, p99].map(millis),
        String(count),
      ]),
    ),
    summary.disturbed > 0
      ? `Calls that dialbench itself disturbed, left out of the timings: ${summary.disturbed}.`
      : "",
    summary.disturbedTurns > 0 ? `Turns left untimed, since dialbench stood still: ${summary.disturbedTurns}.` : "",
    calls.cutShort ? `Calls that dialbench cut short, left out of the score: ${calls.cutShort}.` : "",
  ];
}

/** The scenarios with the most misses, each with the reason for its first. */
function missesOf(run: ExportedRun): string[] {
  const scored = callsOf(run).filter((call) => call.scored);
  const missed = [...groupBy(scored, ({ scenario }) => scenario)]
    .map(([scenario, calls]) => ({ scenario, calls, misses: calls.filter(({ verdict }) => verdict !== "pass") }))
    .filter(({ misses }) => misses.length > 0)
    .sort((a, b) => b.misses.length - a.misses.length);
  const rows = missed
    .slice(0, MAX_MISSES)
    .map(({ scenario, calls, misses }) => [
      scenario ? code(scenario) : "none",
      `${misses.length} of ${calls.length}`,
      code(misses.flatMap(({ record }) => reasonsOf(record))[0] ?? ""),
    ]);
  return [table(["Scenario", "Missed", "First reason"], rows), theOthers(missed.length - MAX_MISSES)];
}

function findingsOf({ view: { summary }, records }: ExportedRun): string[] {
  const all = records.flatMap(({ findings = [] }) => findings);
  const { kinds, rows } = intactTable(summary);
  return [
    table(
      ["Finding", "Count", "First reason"],
      foundKinds(summary).map(({ kind, count }) => [
        kind,
        String(count),
        code(all.find((each) => each.kind === kind)?.reason ?? ""),
      ]),
    ),
    table(
      ["Facts that reached a tool intact", ...kinds],
      rows.map(({ name, cells }) => [code(name), ...cells]),
    ),
  ];
}

/** Repeats of a scenario tend to stumble on the same question, which is listed once. */
function guessesOf({ records }: ExportedRun): string[] {
  const all = records.flatMap((record) =>
    guessesToMend(record).map((guess) => ({ ...guess, id: record.scenario?.id })),
  );
  const distinct = [...new Map(all.map((guess) => [`${guess.id} ${guess.reply}`, guess])).values()];
  return [
    ...distinct.slice(0, MAX_GUESSES).flatMap(({ id = "", agentTurn, answer, reply }) => [
      `In ${code(id)} the agent said ${code(agentTurn)}, and the caller guessed ${code(answer)}. That miss is the caller's.`,
      // No line of the entry begins with the agent's words, so they cannot close the fence.
      reply ? `To answer it, add this under \`caller\` in the scenario:\n\n\`\`\`yaml\n${reply}\n\`\`\`` : "",
    ]),
    distinct.length > MAX_GUESSES ? `The report has the other ${distinct.length - MAX_GUESSES} guesses.` : "",
  ];
}
