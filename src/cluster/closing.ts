/** Gives a run its final figures once its last call has been settled. */

import { messageOf } from "../input/errors.js";
import type { CallRecord } from "../record/record.js";
import { checkThresholds } from "../record/thresholds.js";
import { RunGrader } from "../run/grader.js";
import type { Services } from "../run/services.js";
import type { RunFile } from "../stats/run-file.js";
import { summarise } from "../stats/summary.js";
import { RunRows } from "../store/run-rows.js";
import type { Catalog } from "./catalog.js";
import { type Cluster, firstJobId, lockLiveCalls, within } from "./queue.js";

export interface DueRun {
  id: string;
  queue: string;
  request: string;
  planned: number;
  stop: RunFile["status"] | null;
}

/** A run that was stopped can be closed by any node. A claim lapses with its node. */
export function claimRun({ database }: Cluster, id: string, node: string): Promise<DueRun | undefined> {
  return database.transaction(async (sql) => {
    await lockLiveCalls(sql);
    const [run] = await sql.query<DueRun>(
      `update dialbench.runs set closer = $2 where id = $1 and status = 'running'
        and (closer is null or closer = $2 or closer not in (select id from dialbench.nodes))
        and not exists (select from dialbench.live_calls where run = $1)
        returning id, queue, request, planned, stop`,
      [id, node],
    );
    return run;
  });
}

export async function closeRun(cluster: Cluster, due: DueRun, catalog: Catalog, services: Services): Promise<void> {
  const { database, boss, log } = cluster;
  const { id, queue, planned, stop } = due;
  const rows = new RunRows(database, id);
  const { run, records } = await rows.load();
  let problem: string | null = null;
  try {
    if (catalog.queues.includes(queue)) {
      const models = await catalog.prepare(JSON.parse(due.request));
      await gradeTheRest(rows, records, new RunGrader(run, services.databases, models));
    }
  } catch (error) {
    problem = `some calls could not be graded: ${messageOf(error)}`;
  }
  run.status = stop ?? "finished";
  run.summary = summarise(records, run.scenarios, { ...run.settings, prices: catalog.prices });
  const thresholds = checkThresholds(run.settings.thresholds, run.summary);
  await database.transaction(async (sql) => {
    await new RunRows(sql, id).saveRun(run);
    await sql.query("update dialbench.runs set ended_at = now(), problem = coalesce(problem, $2) where id = $1", [
      id,
      problem,
    ]);
    const jobs = Array.from({ length: planned }, (_, index) => firstJobId(id, index));
    await boss.deleteJob(queue, jobs, within(sql));
  });
  const broken = thresholds.filter(({ passed }) => !passed);
  const { status, summary } = run;
  log[broken.length > 0 ? "warn" : "info"]({ run: id, status, completion: summary.completion, broken }, "a run ended");
}

async function gradeTheRest(rows: RunRows, records: CallRecord[], grader: RunGrader): Promise<void> {
  for (const record of records) grader.learnFrom(record);
  for (const record of records.filter((each) => grader.isOwed(each))) {
    await rows.saveRecord(await grader.complete(record));
  }
}
