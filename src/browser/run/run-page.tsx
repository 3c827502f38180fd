import type { ComponentChildren } from "preact";
import type { RunView } from "../../report/views.js";
import { integer, measured, millis, money, percent, plural, range, when } from "../format.js";
import { useTitle } from "../hooks.js";
import { Facts, Tiles } from "../parts/facts.js";
import { Notices } from "../parts/notices.js";
import { Mark } from "../parts/verdict.js";
import { usePlace } from "../place.js";
import type { Route } from "../route.js";
import { CallGrid } from "./call-grid.js";
import { Completion } from "./completion.js";
import { Endings } from "./endings.js";
import { FactsIntact } from "./facts-intact.js";
import { Histogram } from "./histogram.js";
import { Problems } from "./problems.js";
import { Stages } from "./stages.js";

/** `children` stand below the heading. */
export function RunPage({ run, route, children }: { run: RunView; route: Route; children?: ComponentChildren }) {
  useTitle(run.name);
  usePlace(`run ${run.id}`);
  const { setup, calls } = run;
  return (
    <main>
      <header class="heading">
        <div>
          <h1>
            {run.name} {run.status !== "finished" && <span class="tag ungraded">{run.status}</span>}
          </h1>
          <p class="muted">
            {[when(run.startedAt), ...setup.packs, plural(run.load?.placed ?? calls.length, "call")].join(" · ")}
          </p>
        </div>
        <Facts
          layout="strip"
          facts={[
            ["Caller", calls[0]?.sourceId === undefined ? setup.caller : undefined],
            ["Judge", setup.judge ?? "none"],
            ["Voice", setup.voice ?? undefined],
            ["Recogniser", setup.recogniser ?? undefined],
          ]}
        />
      </header>
      {children}
      {(calls.length > 0 || run.status !== "running") && <Results run={run} route={route} />}
    </main>
  );
}

function Results({ run, route }: { run: RunView; route: Route }) {
  const { summary, calls } = run;
  const { unanswered, overlapped } = summary.responseLatencyMs;
  const graded = run.scenarios.length > 0;
  return (
    <>
      <Notices
        notices={[
          run.load?.text,
          summary.calls.cutShort !== undefined &&
            `dialbench cut ${plural(summary.calls.cutShort, "call")} short, which the score leaves out.`,
          summary.disturbed > 0 &&
            `The timings leave out ${plural(summary.disturbed, "call")} that dialbench itself disturbed.`,
          summary.disturbedTurns > 0 &&
            `The timings leave out ${plural(summary.disturbedTurns, "turn")} in which dialbench itself stood still.`,
          Boolean(summary.unscored) && "These calls were imported with no scenario, so none has been graded.",
        ]}
      />
      {!summary.unscored && <Headlines run={run} />}
      {run.thresholds.length > 0 && (
        <ul class="thresholds" aria-label="Thresholds">
          {run.thresholds.map(({ threshold, actual, passed }) => (
            <li key={threshold}>
              <Mark verdict={passed ? "pass" : "fail"} /> <code>{threshold}</code>
              <span class="muted">was {measured(actual)}</span>
            </li>
          ))}
        </ul>
      )}
      {run.stages.length > 0 && <Stages run={run} />}
      <Problems run={run} />
      <div class="columns">
        {graded && <Completion summary={summary} />}
        {run.load && <Endings load={run.load} />}
        <FactsIntact summary={summary} />
        {!isAllInText(run) && (
          <>
            <Histogram
              title="Time to first audio"
              values={calls.flatMap((call) => call.firstAudioMs)}
              spread={summary.timeToFirstAudioMs}
              note={plural(summary.timeToFirstAudioMs.count, "call")}
            />
            <Histogram
              title="Response latency"
              values={calls.flatMap((call) => call.responseMs)}
              spread={summary.responseLatencyMs}
              note={`${plural(summary.responseLatencyMs.count, "turn")}; ${unanswered} unanswered, ${overlapped} overlapped`}
            />
          </>
        )}
      </div>
      <CallGrid run={run} route={route} />
    </>
  );
}

const isAllInText = ({ summary }: RunView) => summary.inText === summary.calls.attempted;

function Headlines({ run }: { run: RunView }) {
  const { summary } = run;
  const byPhone = !isAllInText(run);
  const { calls, cost, timeToFirstAudioMs, responseLatencyMs } = summary;
  const [k, allPass] = Object.entries(summary.passHatK).findLast(([, value]) => value !== null) ?? [];
  const interval = range(summary.interval);
  const passed = `${integer(calls.passed)} of ${integer(calls.scored ?? calls.attempted)}`;
  const tiles = [
    ["Completion", percent(summary.completion), interval ? `95% interval ${interval}` : passed],
    k && k !== "1" && [`Passes all ${k} tries`, percent(allPass), `at least one: ${percent(summary.passAtK[k])}`],
    !byPhone && ["Passed", passed, `${integer(calls.failed)} failed, ${integer(calls.ungraded)} ungraded`],
    (byPhone || summary.connectRate !== 1) && [
      "Connected",
      percent(summary.connectRate),
      `${integer(calls.answered)} of ${integer(calls.attempted)} answered`,
    ],
    byPhone && ["First audio, p50", millis(timeToFirstAudioMs.p50), `p95 ${millis(timeToFirstAudioMs.p95)}`],
    byPhone && ["Response, p50", millis(responseLatencyMs.p50), `p95 ${millis(responseLatencyMs.p95)}`],
    cost.perCall && [
      "Cost a call",
      money(cost.perCall, cost.currency),
      cost.example ? "at example prices" : `${money(cost.total, cost.currency)} in all`,
    ],
  ].filter((tile) => Array.isArray(tile));
  return <Tiles tiles={tiles} />;
}
