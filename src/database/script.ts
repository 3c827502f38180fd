/** Runs a pack's schema and seeds, statement by statement so that every mistake has a line. */

import { splitStatements } from "../input/sql-text.js";
import type { DatabaseState } from "../record/record.js";
import { SqlError, type SqlSource } from "./sql-error.js";
import { insertRows, listTables } from "./tables.js";
import { checkConstraints, type Transaction } from "./transaction.js";

/** SQL, or rows by table. */
export type Seed = string | DatabaseState;

/** A script is one transaction already, so its own brackets are skipped. */
const BRACKETS = new Set(["begin", "start", "commit", "end"]);
/** These would leave the transaction, the role or the schema, or wait for data that never comes. */
const REFUSED =
  /^(rollback|abort|prepare\s+transaction|reset|discard|copy|set\s+(session\s+|local\s+)?(role|authorization|schema|search_path))\b/i;

export async function runScript(transaction: Transaction, sql: string, source: SqlSource): Promise<void> {
  for (const { text, line, command } of splitStatements(sql)) {
    if (BRACKETS.has(command)) continue;
    const refused = REFUSED.exec(text);
    if (refused) throw new SqlError(`"${refused[0]}" cannot be used in a call's own database`, { source, line });
    await transaction.run(text, [], { source, line });
  }
  await checkConstraints(transaction, { source });
}

/** `isProven`: this seed has run on this schema before, and changed only rows. */
export async function runSeed(transaction: Transaction, seed: Seed, index: number, isProven: boolean): Promise<void> {
  const source = { kind: "seed", index } as const;
  // 01/02/2024 is January to some and February to others, so it is refused rather than guessed.
  await transaction.run("set local datestyle = 'ISO, YMD'", [], { source });
  if (typeof seed !== "string") {
    await insertRows(transaction, seed, source);
    return checkConstraints(transaction, { source });
  }
  if (isProven) return runScript(transaction, seed, source);
  // Grading rebuilds the tables from the schema alone.
  const before = JSON.stringify(await listTables(transaction));
  await runScript(transaction, seed, source);
  if (JSON.stringify(await listTables(transaction)) !== before) {
    throw new SqlError("a seed may change only rows; create and alter tables in the schema", { source });
  }
}
