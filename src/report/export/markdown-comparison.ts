/** Two runs side by side, for a pull request. */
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
} from "../comparison/wording.js";
import { percent, pValue, signed, tallyText } from "../figures.js";
import type { ChangeView, ComparisonView } from "../views.js";
import { code, table, theOthers } from "./markdown-text.js";

/** For each kind of change. */
const MAX_LISTED = 20;
const MAX_CONVERSATIONS = 3;
const MAX_LINES_A_TURN = 5;

export function comparisonOf(view: ComparisonView, baseline: string, candidate: string): string[] {
  const completion = `${percent(view.baseline.completion)} to ${percent(view.candidate.completion)}`;
  return [
    `## ${code(candidate)} against ${code(baseline)}: ${countsOf(view)}`,
    `Completion went from ${completion} (${signed(view.change)} points, ${pValue(view.p)} for a drop). ${conclusionOf(view)}`,
    ...CHANGE_KINDS.flatMap((kind) => [
      table(
        [CHANGE_TITLES[kind], "Baseline", "Candidate", "Why it missed"],
        view[kind]
          .slice(0, MAX_LISTED)
          .map((change) => [
            code(nameOfChange(change)),
            ...SIDES.map((side) => tallyText(change[side])),
            code(reasonOfChange(change)),
          ]),
      ),
      theOthers(view[kind].length - MAX_LISTED),
      ...view[kind].slice(0, MAX_CONVERSATIONS).map(partingOf),
    ]),
  ];
}

function partingOf(change: ChangeView): string {
  const rows = turnsAroundParting(change).map((turn) => {
    const speaker = (turn.baseline ?? turn.candidate)?.speaker;
    const cells = SIDES.map((side) => (turn[side] ? linesOf(turn[side]).slice(-MAX_LINES_A_TURN) : []));
    return [
      turn.parts ? `**${speaker}, parting**` : `${speaker}`,
      ...cells.map((lines) => lines.map(code).join("<br>")),
    ];
  });
  return table([code(nameOfChange(change)), "Baseline", "Candidate"], rows);
}
