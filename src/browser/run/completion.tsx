import type { Summary } from "../../stats/summary.js";
import { integer, percent, range } from "../format.js";
import { IntervalBar, IntervalScale } from "../parts/interval-bar.js";

export function Completion({ summary }: { summary: Summary }) {
  const { calls, completion, interval } = summary;
  const slices = [
    { name: "All", passed: calls.passed, attempted: calls.scored ?? calls.attempted, completion, interval },
    ...Object.entries(summary.groups).map(([name, slice]) => ({ ...slice, name })),
    ...Object.entries(summary.conditions).map(([name, slice]) => ({ ...slice, name: `line: ${name}` })),
  ].filter(({ attempted }) => attempted > 0);
  return (
    <section class="card">
      <h2>
        Completion <span class="muted">first attempts, with 95% intervals</span>
      </h2>
      <table class="figures">
        <thead>
          <tr>
            <th>Group</th>
            <th class="number optional">Passed</th>
            <th class="number">Share</th>
            <td class="picture">
              <IntervalScale />
            </td>
            <th class="number">Interval</th>
          </tr>
        </thead>
        <tbody>
          {slices.map(({ name, passed, attempted, completion, interval }, index) => (
            <tr key={index}>
              <th scope="row">{name}</th>
              <td class="number muted optional">
                {integer(passed)}/{integer(attempted)}
              </td>
              <td class="number">
                <b>{percent(completion)}</b>
              </td>
              <td>
                <IntervalBar value={completion} interval={interval} />
              </td>
              <td class="number muted">{range(interval) || "–"}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}
