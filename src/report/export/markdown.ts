/** A summary for a CI job's page or a pull request. It stays short however large the run. */

import { guessesToMend } from "../../stats/guesses.js";
import { groupBy } from "../../stats/numbers.js";
import { CAUSE_TEXT } from "../causes.js";
import { measured, millis, percent, range } from "../figures.js";
import { foundKinds, intactTable } from "../findings.js";
import type { Overview, RunView } from "../views.js";
import { callsOf, type ExportedRun, reasonsOf } from "./calls.js";

const MAX_MISSES = 20;
const MAX_GUESSES = 5;
const MAX_TEXT_LENGTH = 240;

/** Others' text, in a code span: the one place where no link, mention, emoji or tag is looked for. */
function code(text: string): string {
  const letters = [...text.replace(/[\p{Cc}\p{Zl}\p{Zp}\u202a-\u202e\u2066-\u2069]/gu, " ").trim()];
  const line = letters.length > MAX_TEXT_LENGTH ? `${letters.slice(0, MAX_TEXT_LENGTH).join("")}…` : letters.join("");
  const fence = "`".repeat(1 + Math.max(0, ...(line.match(/`+/g) ?? []).map((run) => run.length)));
  return fence.length > 1 || line === "" ? `${fence} ${line} ${fence}` : `${fence}${line}${fence}`;
}

/** A pipe ends a cell even in a code span, and renderers differ on one after a backslash, so none is left there. */
const cell = (text: string) => text.replace(/(\\?)\|/g, (_, backslash) => (backslash ? "\\ \\|" : "\\|"));

function table(header: string[], rows: string[][]): string {
  if (rows.length === 0) return "";
  return [header, header.map(() => "---"), ...rows].map((cells) => `| ${cells.map(cell).join(" | ")} |`).join("\n");
}

export function markdownOf(runs: readonly ExportedRun[], { leaderboard, warnings }: Overview): string {
  const ranking = (leaderboard?.rows ?? []).map(({ name, bands, completion, interval }) => [
    bands.join(" "),
    code(name),
    percent(completion),
    range(interval, percent),
  ]);
  const blocks = [
    ...(leaderboard
      ? [
          "## Leaderboard",
          table(["Band", "Agent", "Completion", "95% interval"], ranking),
          "Agents that share a band cannot be told apart by these calls.",
        ]
      : []),
    ...warnings.map((warning) => `**Warning:** ${code(warning)}`),
    ...runs.flatMap((run) => [...figuresOf(run.view), ...missesOf(run), ...findingsOf(run), ...guessesOf(run)]),
  ];
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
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
  const causes = Object.entries(CAUSE_TEXT).flatMap(([cause, [title]]) => {
    const count = summary.causes[cause as keyof typeof CAUSE_TEXT];
    return count > 0 ? `${count} ${title.toLowerCase()}` : [];
  });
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
    causes.length > 0 ? `Misses: ${causes.join(", ")}.` : "",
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
  return [
    table(["Scenario", "Missed", "First reason"], rows),
    missed.length > MAX_MISSES ? `The report has the other ${missed.length - MAX_MISSES}.` : "",
  ];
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
