/** A tool's definition as statements with bound parameters. */

import { placeholders, replacePlaceholders, splitStatements } from "../input/sql-text.js";
import type { ToolDefinition, ToolParameter } from "../input/tool-definition.js";
import type { Arguments } from "./arguments.js";
import type { SqlPlace } from "./sql-error.js";
import { checkConstraints, type Row, type Transaction } from "./transaction.js";

interface Step {
  sql: string;
  /** The parameters behind $1, $2 and so on. */
  names: string[];
  place: SqlPlace;
  /** For a refusal: the answer when the statement finds a row. */
  error?: string;
}

/** Text takes its type from where it stands, so that it can be compared with a date, a uuid or an enum. */
const CASTS: Record<ToolParameter["type"], string> = {
  string: "",
  integer: "::integer",
  number: "::numeric",
  boolean: "::boolean",
};

function stepsOf(tool: ToolDefinition): Step[] {
  const steps = (script: string, path: (string | number)[]): Step[] =>
    splitStatements(script).map(({ text, line }) => {
      const names = placeholders(text).map((placeholder) => placeholder.slice(1));
      const sql = replacePlaceholders(text, (placeholder) => {
        const name = placeholder.slice(1);
        return `($${names.indexOf(name) + 1}${CASTS[tool.parameters[name]?.type ?? "string"]})`;
      });
      return { sql, names, place: { source: { kind: "tool", name: tool.name, path }, line } };
    });
  const refusals = tool.refusals.flatMap(({ when, error }, index) =>
    steps(when, ["refusals", index, "when"]).map((step) => ({ ...step, sql: `select 1 where (${step.sql})`, error })),
  );
  return [...refusals, ...tool.sql.flatMap((script, index) => steps(script, ["sql", index]))];
}

/** Thrown, so that the transaction rolls back. */
export class Refusal extends Error {}

export async function runSteps(transaction: Transaction, tool: ToolDefinition, args: Arguments): Promise<unknown> {
  const given = new Map(Object.entries(args));
  let rows: Row[] = [];
  for (const { sql, names, place, error } of stepsOf(tool)) {
    const values = names.map((name) => given.get(name)?.toString() ?? null);
    rows = await transaction.run(sql, values, place);
    if (error !== undefined && rows.length > 0) throw new Refusal(error);
  }
  await checkConstraints(transaction, { source: { kind: "tool", name: tool.name, path: ["sql"] } });
  return tool.returns === "rows" ? rows : (rows[0] ?? {});
}

export async function prepareSteps(transaction: Transaction, tool: ToolDefinition): Promise<void> {
  for (const [index, { sql, place }] of stepsOf(tool).entries()) {
    await transaction.run(`prepare step_${index} as ${sql}`, [], place);
  }
}
