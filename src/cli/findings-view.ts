/** The rows of a run's summary that tell of its findings. */
import { foundKinds, intactTable } from "../report/findings.js";
import type { Summary } from "../stats/summary.js";
import { plural } from "./terminal.js";

export function findingRows(summary: Summary): [label: string, value: string | false][] {
  const found = foundKinds(summary).map(({ kind, count }) => `${count} ${kind}`);
  const { kinds, rows } = intactTable(summary);
  return [
    ["Findings", found.length > 0 && `${found.join(", ")}; in ${plural(summary.callsWithFindings ?? 0, "call")}`],
    ...rows.map(({ name, cells }, index): [string, string] => {
      const figures = cells.map((cell, column) => `${kinds[column]} ${cell}`).join(", ");
      return index === 0 ? ["Facts intact", figures] : ["", `${name}: ${figures}`];
    }),
  ];
}
