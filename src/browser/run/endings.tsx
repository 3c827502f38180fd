import type { LoadCalls } from "../../stats/report.js";
import { integer, percent, words } from "../format.js";
import { Table } from "../parts/table.js";

export function Endings({ load: { endings, placed } }: { load: LoadCalls }) {
  return (
    <section class="card" aria-label="How calls ended">
      <h2>How calls ended</h2>
      <Table
        rows={Object.entries(endings)}
        columns={[
          ["Ending", "", ([ending]) => words(ending)],
          ["Calls", "number", ([, count]) => integer(count)],
          ["Share", "number", ([, count]) => percent(count / placed)],
        ]}
      />
    </section>
  );
}
