import type { Label } from "../stats/labels.js";
import type { Sql } from "./sql.js";

export const LABELS_FILE = "labels.csv";

export function labelsOf(sql: Sql, run: string): Promise<Required<Label>[]> {
  return sql.query(
    `select labels.* from dialbench.labels join dialbench.calls on calls.id = call where run = $1
      order by call, assertion, labeller`,
    [run],
  );
}

/** Replaces the same labeller's earlier label. A label of another run's call is passed over. */
export async function saveLabel(sql: Sql, run: string, { call, assertion, labeller, label, note }: Label) {
  const storable = (text = "") => text.replaceAll("\0", "");
  await sql.query(
    `insert into dialbench.labels select id, $3, $4, $5, $6 from dialbench.calls where run = $1 and id = $2
      on conflict (call, assertion, labeller) do update set label = $5, note = $6`,
    [run, ...[call, assertion, labeller, label, note].map(storable)],
  );
}
