/** Two runs side by side in the terminal. */
import {
  CHANGE_KINDS,
  CHANGE_TITLES,
  conclusionOf,
  countsOf,
  linesOf,
  nameOfChange,
  reasonOfChange,
  SIDES,
  turnsAroundParting,
} from "../report/comparison/wording.js";
import { clipped, detailed, percent, points, pValue, signed, tallyText } from "../report/figures.js";
import type { ChangeView, ComparedTurn, ComparisonView } from "../report/views.js";
import type { Side } from "../stats/comparison.js";
import type { Tally } from "../stats/numbers.js";
import { plural, printable, type Terminal } from "./terminal.js";

/** For each kind of change. */
const MAX_CONVERSATIONS = 5;
const MAX_LINE_LENGTH = 240;

export function printComparison(terminal: Terminal, comparison: ComparisonView): void {
  const { change, p, scenarios, detectableDrop, power } = comparison;
  const side = ({ path, agent, completion, calls, leftOut }: Side) =>
    detailed(
      `${percent(completion)} of ${plural(calls, "call")} to ${agent}`,
      path,
      leftOut > 0 && `${leftOut} more spoiled by dialbench, its caller or its judge`,
    );
  const table = (title: string, list: { id: string; baseline: Tally; candidate: Tally }[]) =>
    terminal.table(
      [title, "Baseline", "Candidate"],
      list.map(({ id, baseline, candidate }) => [id, tallyText(baseline), tallyText(candidate)]),
    );

  terminal.row("Baseline", side(comparison.baseline));
  terminal.row("Candidate", side(comparison.candidate));
  terminal.row("Change", `${signed(change)} points over ${plural(scenarios, "scenario")} (${pValue(p)} for a drop)`);
  terminal.row(
    "Smallest detectable",
    detectableDrop === null
      ? "none: too few calls pass for any drop to show; add scenarios or repeats"
      : `a drop of ${points(detectableDrop)}, caught ${power * 100}% of the time`,
  );
  terminal.row("Scenarios", countsOf(comparison));
  for (const kind of CHANGE_KINDS) {
    table(
      CHANGE_TITLES[kind],
      comparison[kind].map((each) => ({ ...each, id: nameOfChange(each) })),
    );
    for (const each of comparison[kind].slice(0, MAX_CONVERSATIONS)) printParting(terminal, each);
  }
  // The share of passes can move with no call to set against another, as between two days' imported calls.
  const listed = new Set(CHANGE_KINDS.flatMap((kind) => comparison[kind].map(({ id }) => id)));
  table(
    "Worse",
    comparison.worse.filter(({ id }) => !listed.has(id)),
  );
  table(
    "Better",
    comparison.better.filter(({ id }) => !listed.has(id)),
  );
  terminal.warnings(comparison.warnings);
  terminal.print();
  terminal.print(conclusionOf(comparison));
}

function printParting(terminal: Terminal, change: ChangeView): void {
  const print = (line: string) => terminal.print(printable(clipped(line, MAX_LINE_LENGTH)));
  const printTurn = (mark: string, side: string, turn: ComparedTurn | null) => {
    const lines = turn ? linesOf(turn) : ["(no such turn)"];
    for (const line of lines) print(`  ${mark} ${side.padEnd(9)}  ${(turn?.speaker ?? "").padEnd(6)}  ${line}`);
  };
  terminal.print();
  print(`  ${nameOfChange(change)}: ${reasonOfChange(change)}`);
  if (change.partsAt === null) terminal.note("    Both calls say and do the same.");
  for (const turn of turnsAroundParting(change)) {
    if (turn.likeness === "same" && turn.candidate?.waitMs === null) printTurn(" ", "both", turn.candidate);
    else for (const side of SIDES) printTurn(turn.parts ? ">" : " ", side, turn[side]);
  }
}
