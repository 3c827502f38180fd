import type { Interval } from "../../stats/intervals.js";
import { percent, range } from "../format.js";
import type { Column } from "./table.js";

const at = (share: number) => `${100 * share}%`;

/** A share from 0 to 1 as a dot within its interval. The figures stand beside it, so it is only a picture. */
function IntervalBar({ value, interval: { low, high } }: { value: number | null; interval: Interval }) {
  return (
    <div class="interval" aria-hidden="true">
      {low !== null && high !== null && <i class="reach" style={{ left: at(low), width: at(high - low) }} />}
      {value !== null && <i class="dot" style={{ left: at(value) }} />}
    </div>
  );
}

function IntervalScale() {
  return (
    <div class="interval-scale" aria-hidden="true">
      <span>0</span>
      <span>50</span>
      <span>100%</span>
    </div>
  );
}

/** A share of calls as a figure and as a picture, and then its interval. */
export function shareColumns(
  title: string,
  intervalTitle: string,
  pictureClasses = "",
): Column<{ completion: number | null; interval: Interval }>[] {
  return [
    [title, "number", ({ completion }) => <b>{percent(completion)}</b>],
    [
      <IntervalScale key="scale" />,
      `picture ${pictureClasses}`,
      (row) => <IntervalBar value={row.completion} interval={row.interval} />,
    ],
    [intervalTitle, "number muted", ({ interval }) => range(interval) || "–"],
  ];
}
