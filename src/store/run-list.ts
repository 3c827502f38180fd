/** Runs as a list shows them, with how far each has come. */
import type { RunEntry } from "./run-entry.js";
import { noSuchRun } from "./run-rows.js";
import { isoTime, type Sql } from "./sql.js";

const RESULTS = "select count(*)::int from dialbench.calls where run = runs.id and result_of is not null";

const SELECT = `select id, status, heading, ${isoTime("ended_at")} as "endedAt", schedule, queue is null as imported,
    stop is not null and ended_at is null as stopping, problem, spent_ms / 60000 as minutes, revision,
    json_build_object('planned', planned, 'done', (${RESULTS}), 'passed', (${RESULTS} and verdict = 'pass'),
      'active', (select count(*) from dialbench.live_calls where run = runs.id)) as progress
  from dialbench.runs where status <> 'arriving'`;

async function select(sql: Sql, conditions: string, values: unknown[]): Promise<RunEntry[]> {
  const rows = await sql.query<RunEntry & { heading: string }>(`${SELECT} ${conditions}`, values);
  return rows.map(({ heading, ...row }) => ({ ...row, ...JSON.parse(heading) }));
}

/** The newest first. `before` is a run's id. */
export function listRuns(
  sql: Sql,
  page: { limit: number; before?: string | undefined; schedule?: string | undefined },
) {
  return select(
    sql,
    `and ($2::text is null or (created_at, id) < (select created_at, id from dialbench.runs where id = $2))
      and ($3::text is null or schedule = $3) order by created_at desc, id desc limit $1`,
    [page.limit, page.before ?? null, page.schedule ?? null],
  );
}

export async function findRun(sql: Sql, id: string): Promise<RunEntry> {
  const [entry] = await select(sql, "and id = $1", [id]);
  if (!entry) throw noSuchRun();
  return entry;
}
