/** Starts and stops runs. The nodes do the rest. */

import { aboutOf } from "../run/placer.js";
import type { Prepared } from "../run/prepare.js";
import { runFileOf } from "../run/run-file.js";
import { RunRows } from "../store/run-rows.js";
import type { Sql } from "../store/sql.js";
import { type CallJob, type Cluster, firstJobId, PRIORITY, within } from "./queue.js";
import type { RunRequest } from "./run-request.js";

export interface Submission {
  request: RunRequest;
  prepared: Prepared;
  queue: string;
  schedule?: string;
}

/** `sql` is a transaction, so that a run and its jobs appear together. Gives the run's id. */
export async function submitRun({ boss }: Cluster, sql: Sql, submission: Submission): Promise<string> {
  const { request, prepared, queue, schedule = null } = submission;
  const { plan, settings } = prepared;
  const rows = await RunRows.create(sql);
  await rows.saveRun(runFileOf(prepared));
  await sql.query(
    "update dialbench.runs set planned = $2, queue = $3, request = $4, schedule = $5, cap_ms = $6 where id = $1",
    [
      rows.id,
      plan.length,
      queue,
      JSON.stringify(request),
      schedule,
      settings.maxMinutes ? settings.maxMinutes * 60_000 : null,
    ],
  );
  const jobs = plan.map((call, index) => {
    const about = { ...aboutOf(call, 1), scenario: { id: call.scenario?.id ?? "", repeat: call.repeat } };
    const data: CallJob = { run: rows.id, index, attempt: 1, about };
    return { id: firstJobId(rows.id, index), name: queue, data, priority: PRIORITY[schedule ? "scheduled" : "asked"] };
  });
  await boss.insert(jobs, within(sql));
  return rows.id;
}

/** Each node hangs up the run's calls and places no more. A run that is stopping or has ended stays as it is. */
export async function stopRun(sql: Sql, id: string, status: "interrupted" | "capped", problem?: string): Promise<void> {
  await sql.query(
    `update dialbench.runs set stop = $2, problem = $3, revision = revision + 1
      where id = $1 and stop is null and closer is null and status = 'running'`,
    [id, status, problem ?? null],
  );
}
