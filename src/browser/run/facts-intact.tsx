import { intactTable } from "../../report/findings.js";
import type { Summary } from "../../stats/summary.js";

export function FactsIntact({ summary }: { summary: Summary }) {
  const { kinds, rows } = intactTable(summary);
  if (rows.length === 0) return null;
  return (
    <section class="card wide" aria-label="Facts intact">
      <h2>
        Facts intact <span class="muted">from the caller to a tool, at the first try</span>
      </h2>
      <table class="figures">
        <thead>
          <tr>
            <th>Calls</th>
            {kinds.map((kind) => (
              <th key={kind} class="number">
                {kind}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(({ name, cells }) => (
            <tr key={name}>
              <th scope="row">{name}</th>
              {cells.map((cell, column) => (
                <td key={column} class="number">
                  {cell}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}
