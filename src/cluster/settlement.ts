/** Ends an attempt at a call. Its record, its job and any redial change in one transaction, or not at all. */

import type { CallMedia } from "../call/medium.js";
import { nextAttempt, wasCut } from "../record/ending.js";
import type { CallRecord } from "../record/record.js";
import { failedRecord } from "../run/engine.js";
import { verdictOf } from "../stats/summary.js";
import { RunRows } from "../store/run-rows.js";
import { isoTime, type Sql } from "../store/sql.js";
import { type CallJob, type Cluster, lockLiveCalls, PRIORITY, within } from "./queue.js";

export interface Outcome {
  /** Absent if the call was stopped before it was dialled. */
  record?: CallRecord | undefined;
  media?: CallMedia | undefined;
  /** How often a call that the caller spoiled is placed again. */
  redials?: number;
  /** The database was away at some time during the call. */
  hadOutage?: boolean;
}

/** For how long a row of `live_calls` has been connected. */
export const CONNECTED_MS =
  "coalesce(extract(epoch from coalesce(hung_up_at, now()) - connected_at), 0)::float8 * 1000";

class AlreadySettled extends Error {}

/** Gives false, and stores nothing, if another node has settled the call: it took this one for lost. */
export async function settle(cluster: Cluster, run: string, id: string, outcome: Outcome): Promise<boolean> {
  try {
    await cluster.database.transaction(async (sql) => {
      // A recording takes a while to write, and needs no lock.
      if (outcome.media) await new RunRows(sql, run).saveMedia(id, outcome.media);
      await lockLiveCalls(sql);
      await storeOutcome(cluster, sql, id, outcome);
    });
    return true;
  } catch (error) {
    if (error instanceof AlreadySettled) return false;
    throw error;
  }
}

async function storeOutcome({ boss }: Cluster, sql: Sql, id: string, outcome: Outcome): Promise<void> {
  const { record } = outcome;
  const [live] = await sql.query<{ jobId: string; queue: string; job: string; stop: string | null }>(
    `with gone as (delete from dialbench.live_calls where id = $1 returning *, ${CONNECTED_MS} as ms),
      rested as (update dialbench.numbers set free_at = clock_timestamp() + make_interval(secs => rest_ms / 1000)
        from gone where numbers.number = gone.number and rest_ms is not null)
      update dialbench.runs set spent_ms = spent_ms + ms from gone where runs.id = run
      returning job as "jobId", gone.queue, ticket as job, stop`,
    [id],
  );
  if (!live) throw new AlreadySettled();
  const job: CallJob = JSON.parse(live.job);
  const next = live.stop ? undefined : redialOf(job, outcome);
  await boss.complete(live.queue, live.jobId, {}, within(sql));
  if (next) await boss.send(live.queue, next, { priority: PRIORITY.redial, ...within(sql) });

  const rows = new RunRows(sql, job.run);
  const lostTwice = record?.end.reason === "interrupted" && !live.stop && !next;
  const stored: CallRecord | undefined = lostTwice
    ? { ...record, end: { ...record.end, reason: "harness-error" } }
    : record;
  if (stored) await rows.saveRecord(stored, next ? null : job.index);
  const result = stored && { verdict: verdictOf(stored), end: stored.end };
  await rows.announce("call.ended", { call: id, ...result, redialled: next !== undefined });
}

/** A call that was cut short by a lost node or an outage is placed once more. Its first record is superseded. */
function redialOf(job: CallJob, { record, redials = 0, hadOutage = false }: Outcome): CallJob | undefined {
  if (!record) return job;
  const attempt = nextAttempt(record, redials, (hadOutage || record.end.reason === "interrupted") && !job.wasLost);
  return attempt === undefined ? undefined : { ...job, attempt, wasLost: job.wasLost || wasCut(record) };
}

/** Ends the calls of nodes whose heartbeat has stopped, and any in this node's name that it does not hold. */
export async function settleLostCalls(cluster: Cluster, node: string, held: string[]): Promise<void> {
  const { database, log, metrics } = cluster;
  const gone = await database.query<{ name: string }>(
    "delete from dialbench.nodes where expires_at < now() and id <> $1 returning name",
    [node],
  );
  for (const { name } of gone) log.warn({ node: name }, "a node has stopped answering");
  const lost = await database.query<{ id: string; job: string; startedAt: string; answered: boolean }>(
    `select id, ticket as job, ${isoTime("taken_at")} as "startedAt", connected_at is not null as answered
      from dialbench.live_calls
      where node not in (select id from dialbench.nodes) or (node = $1 and id <> all ($2::text[]))`,
    [node, held],
  );
  for (const { id, job: text, ...known } of lost) {
    const job: CallJob = JSON.parse(text);
    const about = { ...job.about, scenario: { ...job.about.scenario, attempt: job.attempt } };
    const record = failedRecord(id, about, { reason: "interrupted", detail: "the call's worker was lost", ...known });
    if (!(await settle(cluster, job.run, id, { record }))) continue;
    metrics.callEnded(record);
    log.warn({ run: job.run, call: id }, "a call was lost");
  }
}
