import type { Overview } from "../../report/views.js";
import { brief, integer, millis, money, percent, plural, range } from "../format.js";
import { useTitle } from "../hooks.js";
import { IntervalBar, IntervalScale } from "../parts/interval-bar.js";
import { Notices } from "../parts/notices.js";
import { hrefOf } from "../route.js";
import { Scatter } from "./scatter.js";

export function LeaderboardPage({ overview: { runs, leaderboard, warnings } }: { overview: Overview }) {
  useTitle("Leaderboard");
  const ranked = leaderboard?.rows.flatMap((row) =>
    runs.filter(({ name }) => name === row.name).map((run) => ({ ...run, ...row })),
  );
  const rows = ranked ?? runs.map((run) => ({ ...run, ...run.summary, bands: [] as string[] }));
  const bands = [...new Set(rows.flatMap((row) => row.bands))];
  const cost = runs[0]?.summary.cost;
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
      <section class="card wide">
        <table class="figures ranking">
          <thead>
            <tr>
              <th>Agent</th>
              {bands.length > 0 && <th>Band</th>}
              <th class="number">Completion</th>
              <td class="picture optional">
                <IntervalScale />
              </td>
              <th class="number">95% interval</th>
              <th class="number optional">Calls</th>
              <th class="number optional">Connected</th>
              <th class="number optional">Response p50</th>
              <th class="number optional">{cost?.example ? "Example cost" : "Cost a call"}</th>
            </tr>
          </thead>
          <tbody>
            {rows.map(({ id, name, completion, interval, summary, bands: own }) => (
              <tr key={id}>
                <th scope="row">
                  <a href={hrefOf({ run: id })}>{name}</a>
                </th>
                {bands.length > 0 && (
                  <td class="bands">
                    {bands.map((band) => (own.includes(band) ? <b key={band}>{band}</b> : <span key={band} />))}
                  </td>
                )}
                <td class="number">
                  <b>{percent(completion)}</b>
                </td>
                <td class="optional">
                  <IntervalBar value={completion} interval={interval} />
                </td>
                <td class="number muted">{range(interval) || "–"}</td>
                <td class="number optional">{integer(summary.calls.attempted)}</td>
                <td class="number optional">{percent(summary.connectRate)}</td>
                <td class="number optional">{millis(summary.responseLatencyMs.p50)}</td>
                <td class="number optional">{money(summary.cost.perCall, summary.cost.currency)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </section>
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
