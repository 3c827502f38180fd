import { bin, max, range, tickStep } from "d3-array";
import type { Distribution } from "../../record/distribution.js";
import { brief, integer, millis } from "../format.js";
import { Chart } from "../parts/chart.js";

interface Props {
  title: string;
  note: string;
  values: number[];
  spread: Distribution;
}

export function Histogram({ title, note, values, spread }: Props) {
  return (
    <section class="card">
      <h2>
        {title} <span class="muted">{note}</span>
      </h2>
      {values.length > 0 ? <Bars title={title} values={values} spread={spread} /> : <p class="empty">Not measured.</p>}
    </section>
  );
}

/** A few stragglers would squeeze everything else into one bar, so the last bar takes all that lie far beyond p99. */
function Bars({ title, values, spread }: Omit<Props, "note">) {
  const reachMs = Math.max(50, Math.min(spread.max ?? 0, 1.25 * (spread.p99 ?? 0)));
  const stepMs = tickStep(0, reachMs, 45);
  const endMs = (Math.floor(reachMs / stepMs) + 1) * stepMs;
  const bars = bin()
    .domain([0, endMs])
    .thresholds(range(stepMs, endMs, stepMs))(values.map((ms) => Math.min(ms, endMs)));
  const tallest = max(bars, (bar) => bar.length) ?? 1;
  const marks = (["p50", "p95"] as const).map((name) => ({ name, ms: spread[name] ?? 0 }));
  const figures = (["p50", "p95", "p99", "max"] as const).map((name) => `${name} ${millis(spread[name])}`);
  return (
    <div class="padded">
      <Chart
        label={`${title}: ${figures.join(", ")}`}
        heightPx={140}
        x={{ domain: [0, endMs], format: brief }}
        y={{ domain: [0, Math.max(2, tallest)], format: integer }}
      >
        {(x, y) => (
          <>
            {bars.map(({ x0 = 0, x1 = 0, length }) => (
              <rect key={x0} x={x(x0)} width={Math.max(1, x(x1) - x(x0) - 1)} y={y(length)} height={y(0) - y(length)}>
                <title>{`${length} from ${millis(x0)}${x1 < endMs ? ` to ${millis(x1)}` : " up"}`}</title>
              </rect>
            ))}
            {marks.map(({ name, ms }) => (
              <g key={name} transform={`translate(${Math.round(x(ms)) + 0.5})`}>
                <line class="marker" y1={4} y2={y(0)} />
                <text y={12} dx={name === "p50" ? -4 : 4} text-anchor={name === "p50" ? "end" : "start"}>
                  {name}
                </text>
              </g>
            ))}
          </>
        )}
      </Chart>
      <p class="legend centred">
        {figures.map((figure) => (
          <span key={figure}>{figure}</span>
        ))}
      </p>
    </div>
  );
}
