/** Reports and comparisons in the terminal. */
import { join } from "node:path";
import { detailed, loadText, millis, money, percent, range, tallyText } from "../report/figures.js";
import type { Leaderboard } from "../stats/leaderboard.js";
import { groupBy } from "../stats/numbers.js";
import type { AgentReport, Report } from "../stats/report.js";
import { causesText, printSummary } from "./summary-view.js";
import { plural, printable, type Terminal } from "./terminal.js";

const MAX_DIFFERING = 20;

export function printReport(terminal: Terminal, { agents, leaderboard, warnings }: Report): void {
  for (const [index, agent] of agents.entries()) {
    if (index > 0) terminal.print();
    terminal.print(printable(agent.name));
    terminal.note(`${agent.startedAt}, caller ${agent.caller}, judge ${agent.judge ?? "none"}`);
    printSummary(terminal, agent.summary, [], join(agent.path, "calls"));
    if (agent.load) terminal.row("Load", printable(loadText(agent.load, agent.summary)));
    printGroups(terminal, agent);
    if (agents.length === 1) printMisses(terminal, agent);
  }
  if (leaderboard) printLeaderboard(terminal, leaderboard, agents);
  terminal.warnings(warnings);
}

function printGroups(terminal: Terminal, { summary }: AgentReport): void {
  const rows = Object.entries(summary.groups).map(([name, group]) => [
    name,
    tallyText(group),
    percent(group.completion),
    range(group.interval, percent),
    percent(group.validCompletion),
  ]);
  terminal.table(["Group", "Passed", "Completion", "95% interval", "Valid"], rows);
}

function printMisses(terminal: Terminal, { summary, misses }: AgentReport): void {
  const rows = Object.entries(summary.scenarios)
    .filter(([id]) => Object.hasOwn(misses, id))
    .sort(([, a], [, b]) => (a.completion ?? 0) - (b.completion ?? 0))
    .map(([id, tally]) => {
      const own = misses[id] ?? [];
      const causes = [...groupBy(own, ({ cause }) => cause)].map(([cause, alike]) => [cause, alike.length]);
      const failed = new Set(own.flatMap((miss) => miss.failed));
      return [id, tallyText(tally), causesText(Object.fromEntries(causes)), [...failed].join(", ")];
    });
  terminal.table(["Scenario", "Passed", "Misses", "Failed assertions"], rows);
}

function printLeaderboard(terminal: Terminal, board: Leaderboard, agents: readonly AgentReport[]): void {
  const rows = board.rows.map(({ name, bands, completion, interval }) => {
    const summary = agents.find((agent) => agent.name === name)?.summary;
    const perCall = summary?.cost.perCall ?? null;
    return [
      bands.join(" "),
      name,
      percent(completion),
      range(interval, percent),
      percent(summary?.validCompletion ?? null),
      percent(summary?.connectRate ?? null),
      millis(summary?.responseLatencyMs.p50 ?? null),
      perCall
        ? detailed(`${money(perCall)} ${summary?.cost.currency}`, Boolean(summary?.cost.example) && "example")
        : money(perCall),
    ];
  });
  const header = ["Band", "Agent", "Completion", "95% interval", "Valid", "Connected", "Response p50", "Cost a call"];
  terminal.table(header, rows);
  terminal.print();
  terminal.note(
    `Agents that share a band cannot be told apart on ${plural(board.scenarios, "scenario")} ` +
      `(paired test with Holm's correction, at ${board.alpha}).`,
  );
  const { differing } = board;
  terminal.table(
    ["Where they differ", ...board.rows.map(({ name }) => name)],
    differing.slice(0, MAX_DIFFERING).map(({ id, tallies }) => [id, ...tallies.map(tallyText)]),
  );
  if (differing.length > MAX_DIFFERING) terminal.note(`The report has the other ${differing.length - MAX_DIFFERING}.`);
}
