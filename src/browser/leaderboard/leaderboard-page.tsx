import type { Overview } from "../../report/views.js";
import type { Interval } from "../../stats/intervals.js";
import { brief, integer, millis, money, percent, plural, when } from "../format.js";
import { useTitle } from "../hooks.js";
import { shareColumns } from "../parts/interval-bar.js";
import { Notices } from "../parts/notices.js";
import { Table } from "../parts/table.js";
import { usePlace } from "../place.js";
import { hrefOf } from "../route.js";
import { Differences } from "./differences.js";
import { Scatter } from "./scatter.js";

type Row = Overview["runs"][number] & { completion: number | null; interval: Interval; bands: string[] };

export function LeaderboardPage({ overview: { runs, leaderboard, warnings, comparisons } }: { overview: Overview }) {
  useTitle("Leaderboard");
  usePlace(`leaderboard ${runs.map(({ id }) => id)}`);
  const ranked = leaderboard?.rows.flatMap((row) =>
    runs.filter(({ name }) => name === row.name).map((run) => ({ ...run, ...row })),
  );
  const rows: Row[] = ranked ?? runs.map((run) => ({ ...run, ...run.summary, bands: [] as string[] }));
  const bands = [...new Set(rows.flatMap((row) => row.bands))];
  const cost = runs[0]?.summary.cost;
  const nameOf = (run: string | undefined) => runs.find(({ id }) => id === run)?.name;
  return (
    <main>
      <header class="heading">
        <div>
          <h1>Leaderboard</h1>
          {leaderboard && (
            <p class="muted">
              Agents that share a band cannot be told apart on {plural(leaderboard.scenarios, "scenario")}, by a paired
              test with Holm's correction at {leaderboard.alpha}.
            </p>
          )}
        </div>
      </header>
      <Notices notices={warnings} />
      {comparisons.length > 0 && (
        <nav class="pairs" aria-label="Side by side">
          <span class="muted">Side by side with {nameOf(comparisons[0]?.baseline)}:</span>
          {comparisons.map((pair) => (
            <a
              key={pair.candidate}
              class="button"
              href={hrefOf(pair)}
              aria-label={`Side by side: ${nameOf(pair.candidate)}`}
            >
              {nameOf(pair.candidate)}
            </a>
          ))}
        </nav>
      )}
      <section class="card wide">
        <Table
          class="ranking"
          rows={rows}
          columns={[
            ["Agent", "", ({ id, name }) => <a href={hrefOf({ run: id })}>{name}</a>],
            ["Started", "muted optional", ({ startedAt }) => when(startedAt)],
            bands.length > 0 && [
              "Band",
              "bands",
              (row) => bands.map((band) => (row.bands.includes(band) ? <b key={band}>{band}</b> : <span key={band} />)),
            ],
            ...shareColumns("Completion", "95% interval", "optional"),
            ["Calls", "number optional", ({ summary }) => integer(summary.calls.attempted)],
            ["Connected", "number optional", ({ summary }) => percent(summary.connectRate)],
            ["Response p50", "number optional", ({ summary }) => millis(summary.responseLatencyMs.p50)],
            [
              cost?.example ? "Example cost" : "Cost a call",
              "number optional",
              ({ summary }) => money(summary.cost.perCall, summary.cost.currency),
            ],
          ]}
        />
      </section>
      {leaderboard && <Differences differing={leaderboard.differing} runs={rows} />}
      <div class="columns">
        <Scatter
          title="Completion against latency"
          axis={{ title: "Response latency, p50", format: brief }}
          points={rows.map((row) => ({ ...row, at: row.summary.responseLatencyMs.p50 }))}
          otherwise="No response was measured."
        />
        <Scatter
          title={`Completion against cost${cost?.example ? ", at example prices" : ""}`}
          axis={{ title: `Cost a call, ${cost?.currency}`, format: (amount) => String(+amount.toPrecision(3)) }}
          points={rows.map((row) => ({ ...row, at: row.summary.cost.perCall }))}
          otherwise="No agent has a price. Give them in dialbench-prices.yaml."
        />
      </div>
    </main>
  );
}
