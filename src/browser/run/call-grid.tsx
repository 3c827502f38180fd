import type { CallRow, RunView } from "../../report/views.js";
import { integer } from "../format.js";
import { VERDICTS } from "../parts/verdict.js";
import { useKept } from "../place.js";
import { hrefOf, type Route } from "../route.js";
import { Filters } from "./filters.js";
import { type GridRow, gridRows } from "./grid-rows.js";

const CELLS_AT_FIRST = 500;

/** Scenarios by repeats. The whole grid is one tab stop, and the arrow keys move within it. */
export function CallGrid({ run, route }: { run: RunView; route: Route }) {
  const rows = gridRows(run, route);
  const shown = rows.reduce((count, { calls }) => count + calls.length, 0);
  return (
    <section class="card" id="calls" aria-label="Calls" tabIndex={-1}>
      <header class="bar">
        <h2>
          Calls
          <span class="muted" role="status">
            {shown < run.calls.length && `${integer(shown)} of `}
            {integer(run.calls.length)}
          </span>
        </h2>
        <Filters run={run} route={route} />
      </header>
      {rows.length === 0 && <p class="empty">No call matches.</p>}
      <table class="figures grid" onKeyDown={move}>
        <thead hidden={rows.length === 0 || run.scenarios.length === 0}>
          <tr>
            <th>Scenario</th>
            <th class="optional">Group</th>
            <th class="number">Passed</th>
            <th>{run.calls[0]?.sourceId ? "Calls" : "Repeats"}</th>
            <th class="optional">What failed</th>
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <Row key={row.key} row={row} route={route} first={index === 0} />
          ))}
        </tbody>
      </table>
    </section>
  );
}

function Row({ row, route, first }: { row: GridRow; route: Route; first: boolean }) {
  const [limit, setLimit] = useKept(`cells ${route.run} ${row.key}`, CELLS_AT_FIRST);
  const failed = [...new Set(row.calls.flatMap((call) => call.failed))];
  return (
    <tr>
      <th scope="row">
        {row.title} {row.conditions && <span class="tag">{row.conditions}</span>}
      </th>
      <td class="muted optional">{row.group}</td>
      <td class="number muted">{row.attempted === 0 ? "" : `${integer(row.passed)}/${integer(row.attempted)}`}</td>
      <td>
        <div class="cells">
          {row.calls.slice(0, limit).map((call, index) => (
            <a
              key={call.id}
              class={`cell ${call.verdict} ${call.extra ? "extra" : ""} ${call.found ? "noted" : ""}`}
              href={hrefOf({ ...route, call: call.id })}
              tabIndex={first && index === 0 ? 0 : -1}
              title={titleOf(call)}
              aria-label={titleOf(call)}
            >
              {GLYPHS[call.verdict]}
            </a>
          ))}
          {row.calls.length > limit && (
            <button type="button" class="more" onClick={() => setLimit(limit * 4)}>
              {integer(row.calls.length - limit)} more
            </button>
          )}
        </div>
      </td>
      <td class="muted optional">{failed.join(", ")}</td>
    </tr>
  );
}

const GLYPHS = { pass: "✓", fail: "✕", ungraded: "?" };

function titleOf({ scenario, repeat, id, sourceId, extra, verdict, failed, found }: CallRow): string {
  const name = sourceId ?? (scenario ? `${scenario} #${repeat}${extra ? ", not scored" : ""}` : id);
  const findings = found ? `; found ${found.join(", ")}` : "";
  return `${name}: ${VERDICTS[verdict]} ${failed.join(", ")}`.trim() + findings;
}

function move(event: KeyboardEvent): void {
  const from = event.target as HTMLElement;
  const row = from.closest("tr");
  const cellsOf = (each: Element | null | undefined) => [...(each?.querySelectorAll<HTMLElement>(".cell") ?? [])];
  const column = cellsOf(row).indexOf(from);
  const nearest = (cells: HTMLElement[]) => cells[Math.min(column, cells.length - 1)];
  const targets: Record<string, HTMLElement | undefined> = {
    ArrowLeft: cellsOf(row)[column - 1],
    ArrowRight: cellsOf(row)[column + 1],
    ArrowUp: nearest(cellsOf(row?.previousElementSibling)),
    ArrowDown: nearest(cellsOf(row?.nextElementSibling)),
  };
  const to = targets[event.key];
  if (!to || event.altKey || event.metaKey) return;
  event.preventDefault();
  to.focus();
}
