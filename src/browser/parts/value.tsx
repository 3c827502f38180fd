import type { Row } from "../../report/views.js";
import { plain } from "../format.js";
import { Facts } from "./facts.js";

const MAX_DEPTH = 3;
const isRow = (value: unknown): value is Row => typeof value === "object" && value !== null && !Array.isArray(value);

/** Any JSON: a list of objects as a table, an object as names and values, the rest as text. */
export function Value({ value, depth = 0 }: { value: unknown; depth?: number }) {
  if (Array.isArray(value) && value.length > 0 && value.every(isRow) && depth < MAX_DEPTH) return <Rows rows={value} />;
  if (isRow(value) && Object.keys(value).length > 0 && depth < MAX_DEPTH) {
    return (
      <Facts
        facts={Object.entries(value).map(([name, v]) => [name, <Value key={name} value={v} depth={depth + 1} />])}
      />
    );
  }
  return <code class={value === null ? "muted" : undefined}>{plain(value)}</code>;
}

export function Rows({ rows }: { rows: Row[] }) {
  const columns = [...new Set(rows.flatMap(Object.keys))];
  return (
    <div class="wide">
      <table class="rows">
        <thead>
          <tr>
            {columns.map((column) => (
              <th key={column}>{column}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <tr key={index}>
              {columns.map((column) => (
                <td key={column}>{plain(row[column])}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
