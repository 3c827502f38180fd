import { messageOf } from "../../input/errors.js";
import { namesIn } from "../../input/sql-text.js";
import { type ToolDefinition, toolsWritingTo } from "../../input/tool-definition.js";
import { isEqual } from "../evidence/values.js";
import { type Evidence, type Finding, failSoFar, openUntil, pass, ungraded } from "../rule.js";
import { shown } from "../wording.js";

type Row = Record<string, unknown>;
export type Query = (sql: string) => Promise<Row[]>;

const LITERALS_AND_COMMENTS = /'[^']*'|"[^"]*"|--.*|\/\*[\s\S]*?\*\/|(\$\w*\$)[\s\S]*?\1/g;

export async function gradeSql(
  sql: string,
  expected: Row[],
  query: Query | undefined,
  { toolCalls }: Evidence,
  tools: readonly ToolDefinition[] = [],
) {
  if (!query) return ungraded("The call has no database to query: its tools were not hosted.");
  // Only these calls are known to have changed the rows.
  const writers = toolsWritingTo(namesIn(sql), tools);
  const cited = toolCalls.filter(({ event, outcome }) => writers.includes(event.name) && outcome === "succeeded");
  try {
    return compare(await query(sql), expected, isOrdered(sql), cited);
  } catch (error) {
    return ungraded(`The query failed: ${messageOf(error)}`);
  }
}

function compare(rows: Row[], expected: Row[], ordered: boolean, cited: Evidence["toolCalls"]): Finding {
  const returned = `The query returned ${rows.length === 0 ? "no rows" : shown(rows)}`;
  if (isEqual(expected, rows)) return pass(`${returned}.`, cited);
  const sameRows = rows.length === expected.length && pairUp(expected, rows);
  if (sameRows && !ordered) return pass(`${returned}.`, cited);
  const problem = sameRows ? "the right rows in the wrong order; expected" : "not";
  return openUntil(Infinity, failSoFar(`${returned}, ${problem} ${shown(expected)}.`, cited));
}

/** Whether the outermost query has an ORDER BY. One in a subquery, a window or a string orders no rows. */
function isOrdered(sql: string): boolean {
  let depth = 0;
  for (const [token] of sql.replace(LITERALS_AND_COMMENTS, " ").matchAll(/[()]|\border\s+by\b/gi)) {
    if (token === "(") depth++;
    else if (token === ")") depth--;
    else if (depth === 0) return true;
  }
  return false;
}

function pairUp(expected: Row[], rows: Row[]): boolean {
  const unpaired = [...rows];
  return expected.every((wanted) => {
    const at = unpaired.findIndex((row) => isEqual(wanted, row));
    return at >= 0 && unpaired.splice(at, 1).length > 0;
  });
}
