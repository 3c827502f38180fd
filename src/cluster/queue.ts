/** The pg-boss queues: one job for each attempt at a planned call. */
import PgBoss from "pg-boss";
import type { Logger } from "pino";
import type { Metrics } from "../metrics/metrics.js";
import type { CallRecord } from "../record/record.js";
import type { Database, Sql } from "../store/sql.js";

/** A job's data. */
export interface CallJob {
  run: string;
  /** The call's place in the run's plan. */
  index: number;
  attempt: number;
  /** dialbench has cut this call short once already. */
  wasLost?: boolean;
  /** Enough for any node to write the record of a call that was lost. */
  about: Pick<CallRecord, "agent" | "conditions"> & { scenario: { id: string; repeat: number } };
}

export interface Cluster {
  database: Database;
  boss: PgBoss;
  log: Logger;
  metrics: Metrics;
}

/** A schedule's few calls do not wait behind a long run, nor a redial behind its own. */
export const PRIORITY = { asked: 0, scheduled: 1, redial: 2 };

/** A lost worker is found by its heartbeat, so no job expires, and pg-boss retries none by itself. */
const CALL_QUEUE = { retryLimit: 0, expireInSeconds: 23 * 3600, retentionMinutes: 365 * 24 * 60 };

/** Has a pg-boss command take part in our transaction. */
export const within = (sql: Sql) => ({
  db: { executeSql: async (text: string, values?: unknown[]) => ({ rows: await sql.query(text, values) }) },
});

/** Every change to who holds which call is made under this one lock, so limits hold across nodes. */
export const lockLiveCalls = (sql: Sql) => sql.query("select pg_advisory_xact_lock(hashtext('dialbench ledger'))");

/** The jobs of one run are fetched in the order of their ids. */
export const firstJobId = (run: string, index: number) => run + index.toString(16).padStart(16, "0");

/** `startsSchedules`: it also starts the schedules' jobs. */
export async function startBoss(
  database: Database,
  log: Logger,
  queues: string[],
  startsSchedules: boolean,
): Promise<PgBoss> {
  const boss = new PgBoss({
    ...within(database),
    schema: "dialbench_queue",
    schedule: startsSchedules,
    cronMonitorIntervalSeconds: 2,
    cronWorkerIntervalSeconds: 1,
  });
  boss.on("error", (error) => log.error({ cause: error.message }, "the queue failed"));
  const start = async () => {
    await boss.start();
    for (const name of queues) await boss.createQueue(name, { name, ...CALL_QUEUE });
  };
  // pg-boss can fail when two processes make its tables at once.
  const startAlone = () =>
    database.transaction(async (sql) => {
      await sql.query(`set local idle_in_transaction_session_timeout = '2min';
        select pg_advisory_xact_lock(hashtext('dialbench migrations'))`);
      await start();
    });
  await (database.embedded ? start() : startAlone()).catch(async (error: unknown) => {
    await boss.stop({ close: false });
    throw error;
  });
  return boss;
}
