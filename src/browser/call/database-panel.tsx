import type { DatabaseView, RowChange, TableView } from "../../report/views.js";
import { plain, plural } from "../format.js";
import { type Fact, Facts } from "../parts/facts.js";
import { Rows, Value } from "../parts/value.js";
import { Evidence } from "./evidence.js";
import type { Inspection } from "./inspection.js";

const TONES = { inserted: "pass", updated: "ungraded", deleted: "fail" };

export function DatabasePanel({ call, tables, problem }: DatabaseView & { call: Inspection }) {
  const unchanged = tables.every(({ changes }) => changes.length === 0);
  return (
    <>
      {problem ? <p class="notice">{problem}</p> : unchanged && <p class="lead">The call changed no row.</p>}
      {tables.flatMap((table) =>
        table.changes.map((change, index) => (
          <Change key={`${index} ${table.name}`} call={call} table={table} change={change} />
        )),
      )}
      <h3 class="section">Tables at the end of the call</h3>
      {tables.map(({ name, rows, count }) => (
        <details key={name}>
          <summary>
            <code>{name}</code> {rows.length < count && `first ${rows.length} of `}
            {plural(count, "row")}
          </summary>
          <Rows rows={rows} />
        </details>
      ))}
    </>
  );
}

function Change({ call, table, change }: { call: Inspection; table: TableView; change: RowChange }) {
  const cells = (was: Record<string, unknown>) =>
    Object.entries(was).map(
      ([column, old]): Fact => [
        column,
        <code key={column}>
          <del>{plain(old)}</del> → <ins>{plain(change.row[column])}</ins>
        </code>,
      ],
    );
  return (
    <article class="entry">
      <h3>
        <code>{[table.name, ...table.key.map((column) => plain(change.row[column]))].join(" · ")}</code>
        <span class={`tag ${TONES[change.kind]}`}>{change.kind}</span>
      </h3>
      {change.kind === "updated" ? <Facts facts={cells(change.was)} /> : <Value value={change.row} />}
      <div class="authors tool">
        <Evidence call={call} indexes={change.by ?? []} />
      </div>
    </article>
  );
}
