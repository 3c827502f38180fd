import type { Summary } from "../../stats/summary.js";
import { integer } from "../format.js";
import { shareColumns } from "../parts/interval-bar.js";
import { Table } from "../parts/table.js";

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
      <Table
        rows={slices}
        columns={[
          ["Group", "", ({ name }) => name],
          ["Passed", "number muted optional", ({ passed, attempted }) => `${integer(passed)}/${integer(attempted)}`],
          ...shareColumns("Share", "Interval"),
        ]}
      />
    </section>
  );
}
