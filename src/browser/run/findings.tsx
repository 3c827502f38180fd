import { FINDING_KINDS } from "../../record/findings.js";
import { foundKinds, intactTable } from "../../report/findings.js";
import type { Summary } from "../../stats/summary.js";
import { integer, plural } from "../format.js";
import { hrefOf, type Route } from "../route.js";

export function Findings({ summary, route }: { summary: Summary; route: Route }) {
  const found = foundKinds(summary);
  if (typeof summary.callsWithFindings !== "number") return null;
  return (
    <section class="card" aria-label="Findings">
      <h2>
        Findings <span class="muted">with no assertion, in {plural(summary.callsWithFindings, "call")}</span>
      </h2>
      {found.length === 0 && <p class="empty">Nothing was found.</p>}
      <div class="found">
        {found.map(({ kind, count }) => (
          <a
            key={kind}
            href={hrefOf({ run: route.run ?? "", finding: kind })}
            aria-current={kind === route.finding}
            onClick={() => document.getElementById("calls")?.scrollIntoView()}
          >
            <span>{kind}</span>
            <span class="muted">{FINDING_KINDS[kind]}</span>
            <b>{integer(count)}</b>
          </a>
        ))}
      </div>
    </section>
  );
}

export function FactsIntact({ summary }: { summary: Summary }) {
  const { kinds, rows } = intactTable(summary);
  if (rows.length === 0) return null;
  return (
    <section class="card" aria-label="Facts intact">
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
