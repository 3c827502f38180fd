import type { Interval } from "../../stats/intervals.js";
import { percent } from "../format.js";
import { Chart, type ChartAxis, shareAxis } from "../parts/chart.js";

interface Point {
  name: string;
  at: number | null;
  completion: number | null;
  interval: Interval;
}

interface Props {
  title: string;
  axis: Pick<ChartAxis, "title" | "format">;
  points: Point[];
  /** What to say when no point can be drawn. */
  otherwise: string;
}

const MAX_NAME_LENGTH = 24;
const LINE_PX = 13;

export function Scatter({ title, axis, points, otherwise }: Props) {
  const known = points.flatMap(({ name, at, completion, interval: { low, high } }) =>
    at === null || completion === null
      ? []
      : { name, at, completion, low: low ?? completion, high: high ?? completion },
  );
  const missing = points.length - known.length;
  return (
    <section class="card">
      <h2>
        {title} {known.length > 0 && missing > 0 && <span class="muted">{missing} not known</span>}
      </h2>
      {known.length === 0 ? (
        <p class="empty">{otherwise}</p>
      ) : (
        <div class="padded">
          <Chart
            label={title}
            heightPx={300}
            x={{ ...axis, domain: [0, 1.1 * Math.max(...known.map(({ at }) => at)) || 1] }}
            y={{
              ...shareAxis,
              domain: [Math.min(...known.map(({ low }) => low), 0.5), Math.max(...known.map(({ high }) => high), 0.6)],
            }}
          >
            {(x, y) => {
              const dots = known.map((point) => ({ ...point, x: x(point.at), y: y(point.completion) }));
              return labelled(dots, x.range()[1] ?? 0).map((dot) => (
                <g key={dot.name} class="series-0">
                  <title>{`${dot.name}: ${percent(dot.completion)}, ${axis.format(dot.at)}`}</title>
                  <line class="whisker" x1={dot.x} x2={dot.x} y1={y(dot.low)} y2={y(dot.high)} />
                  <circle cx={dot.x} cy={dot.y} r={4} />
                  <text class="point" x={dot.label.x} y={dot.label.y} dy="0.33em">
                    {dot.text}
                  </text>
                </g>
              ));
            }}
          </Chart>
        </div>
      )}
    </section>
  );
}

/** Gives each name the nearest place beside its dot that covers no other dot or name. */
function labelled<Dot extends { name: string; x: number; y: number }>(dots: Dot[], rightPx: number) {
  const taken = dots.map(({ x, y }) => ({ x: x - 5, y, width: 10 }));
  return dots.map((dot) => {
    // Two runs of one agent differ only at the end of their names.
    const half = MAX_NAME_LENGTH / 2;
    const text = dot.name.length > MAX_NAME_LENGTH ? `${dot.name.slice(0, half)}…${dot.name.slice(-half)}` : dot.name;
    const width = 6.2 * text.length;
    const places = [0, -0.6, 0.6, -1, 1, -2, 2]
      .flatMap((lines) => [dot.x + 8, dot.x - 8 - width].map((x) => ({ x, y: dot.y + lines * LINE_PX, width })))
      .filter(({ x }) => x > 0 && x + width < rightPx + 20);
    const free = places.find(({ x, y }) =>
      taken.every((box) => Math.abs(box.y - y) >= LINE_PX - 2 || box.x > x + width || box.x + box.width < x),
    );
    const label = free ?? places[0] ?? { ...dot, width };
    taken.push(label);
    return { ...dot, text, label };
  });
}
