import { type ScaleLinear, scaleLinear } from "d3-scale";
import type { ComponentChildren } from "preact";
import { useWidth } from "../hooks.js";

type Scale = ScaleLinear<number, number>;

export interface ChartAxis {
  domain: [number, number];
  format(value: number): string;
  title?: string;
}

interface Props {
  /** What the chart shows, for those who cannot see it. */
  label: string;
  heightPx: number;
  x: ChartAxis;
  y: ChartAxis;
  children(x: Scale, y: Scale): ComponentChildren;
}

const MARGIN_PX = { top: 20, right: 20, left: 46 };

/** Two axes that fill the available width, drawn in real pixels so that text keeps its size. */
export function Chart({ label, heightPx, x, y, children }: Props) {
  const [ref, widthPx] = useWidth<HTMLDivElement>();
  const [left, right, bottom] = [MARGIN_PX.left, widthPx - MARGIN_PX.right, heightPx - (x.title ? 38 : 22)];
  const scaleOf = ({ domain }: ChartAxis, range: number[], count: number) => {
    const scale = scaleLinear(domain, range).nice(count);
    return { scale, ticks: scale.ticks(count) };
  };
  const across = scaleOf(x, [left, right], Math.max(2, widthPx / 100));
  const up = scaleOf(y, [bottom, MARGIN_PX.top], Math.max(2, heightPx / 60));
  return (
    <div ref={ref} class="chart" style={{ height: `${heightPx}px` }}>
      {widthPx > 0 && (
        <svg width={widthPx} height={heightPx} role="img" aria-label={label}>
          {up.ticks.map((value) => (
            <g key={value} transform={`translate(0 ${Math.round(up.scale(value)) + 0.5})`}>
              <line class="rule" x1={left} x2={right} />
              <text x={left - 7} dy="0.33em" text-anchor="end">
                {y.format(value)}
              </text>
            </g>
          ))}
          {across.ticks.map((value) => (
            <text key={value} x={across.scale(value)} y={bottom + 16} text-anchor="middle">
              {x.format(value)}
            </text>
          ))}
          <text x={(left + right) / 2} y={heightPx - 3} text-anchor="middle">
            {x.title}
          </text>
          {children(across.scale, up.scale)}
        </svg>
      )}
    </div>
  );
}

export const shareAxis: ChartAxis = { domain: [0, 1], format: (share) => `${Math.round(100 * share)}%` };
