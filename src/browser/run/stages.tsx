import type { RunView, Stage } from "../../report/views.js";
import { brief, integer, measured, millis, percent } from "../format.js";
import { Chart, type ChartAxis, shareAxis } from "../parts/chart.js";
import { type Column, Table } from "../parts/table.js";
import { Mark } from "../parts/verdict.js";

type Series = Record<string, (stage: Stage) => number | null>;

const answered = ({ calls }: Stage) => (calls.attempted > 0 ? calls.answered / calls.attempted : null);
const percentiles = (figure: "timeToFirstAudioMs" | "responseLatencyMs"): Series => ({
  p50: (stage) => stage[figure].p50,
  p95: (stage) => stage[figure].p95,
});

const COLUMNS: Column<Stage>[] = [
  ["Stage", "", ({ name }) => name],
  ["At once", "number", ({ concurrency }) => integer(concurrency)],
  ["Calls", "number", ({ calls }) => integer(calls.attempted)],
  ["Answered", "number", (stage) => percent(answered(stage))],
  ["Completion", "number", ({ completion }) => percent(completion)],
  ["First audio p50", "number", ({ timeToFirstAudioMs }) => millis(timeToFirstAudioMs.p50)],
  ["First audio p95", "number", ({ timeToFirstAudioMs }) => millis(timeToFirstAudioMs.p95)],
  ["Response p50", "number", ({ responseLatencyMs }) => millis(responseLatencyMs.p50)],
  ["Response p95", "number", ({ responseLatencyMs }) => millis(responseLatencyMs.p95)],
];

/** A load run's latency and completion against concurrency. */
export function Stages({ run: { stages, brokeAt, bottlenecks } }: { run: RunView }) {
  const outcomes: Series = { passed: ({ completion }) => completion, answered };
  return (
    <section class="card" aria-label="Under load">
      <h2>Under load</h2>
      {brokeAt.length + bottlenecks.length > 0 && (
        <ul class="limits padded">
          {brokeAt.map(({ threshold, actual, concurrency, stage }) => (
            <li key={threshold}>
              <Mark verdict="fail" />
              <span>
                <code>{threshold}</code> first broke at <b>{integer(concurrency)} calls at once</b>{" "}
                <span class="muted">
                  in the stage “{stage}”, where it was {measured(actual)}
                </span>
              </span>
            </li>
          ))}
          {bottlenecks.map(({ stage, cause }) => (
            <li key={stage}>
              <Mark verdict="ungraded" />
              <span>
                dialbench itself fell behind in the stage “{stage}”: {cause}.
              </span>
            </li>
          ))}
        </ul>
      )}
      <div class="padded thirds">
        <Lines title="Completion" stages={stages} series={outcomes} y={shareAxis} />
        <Lines title="Time to first audio" stages={stages} series={percentiles("timeToFirstAudioMs")} />
        <Lines title="Response latency" stages={stages} series={percentiles("responseLatencyMs")} />
      </div>
      <div class="wide">
        <Table rows={stages} columns={COLUMNS} />
      </div>
    </section>
  );
}

function Lines({ title, stages, series, y }: { title: string; stages: Stage[]; series: Series; y?: ChartAxis }) {
  const lines = Object.entries(series).map(([name, read]) => ({
    name,
    points: stages.flatMap((stage) => {
      const value = read(stage);
      return value === null ? [] : { at: stage.concurrency, value };
    }),
  }));
  const highest = Math.max(1, ...lines.flatMap(({ points }) => points.map(({ value }) => value)));
  const most = Math.max(4, ...stages.map(({ concurrency }) => concurrency));
  return (
    <div>
      <p class="legend">
        <b>{title}</b>
        {lines.map(({ name }, index) => (
          <span key={name}>
            <i class={`series-${index}`} /> {name}
          </span>
        ))}
      </p>
      <Chart
        label={`${title} against concurrency`}
        heightPx={210}
        x={{ domain: [0, most], format: integer, title: "Calls at once" }}
        y={y ?? { domain: [0, highest], format: brief }}
      >
        {(x, y) =>
          lines.map(({ name, points }, index) => (
            <g key={name} class={`series-${index}`}>
              <polyline points={points.map(({ at, value }) => `${x(at)},${y(value)}`).join(" ")} />
              {points.map(({ at, value }, nth) => (
                <circle key={nth} cx={x(at)} cy={y(value)} r={3} />
              ))}
            </g>
          ))
        }
      </Chart>
    </div>
  );
}
