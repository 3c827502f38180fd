/** Takes the next job of a queue, if every limit allows one more call. */
import { randomBytes } from "node:crypto";
import { parseSipUri } from "../../sip/index.js";
import type { Route } from "../run/route.js";
import { RunRows } from "../store/run-rows.js";
import type { Sql } from "../store/sql.js";
import { type CallJob, type Cluster, lockLiveCalls, within } from "./queue.js";

/** What a run's calls are held to, on all nodes together. */
export interface RunLimits {
  concurrency: number;
  route: Route;
}

export interface Admitted {
  /** The call's id. */
  id: string;
  job: CallJob;
  number: string | undefined;
}

/** Agents that go through one account at one host share its limits. */
export function trunkKey({ callee: { trunk } }: Route): string | null {
  return trunk ? `${trunk.user ?? ""}@${parseSipUri(trunk.uri).host.toLowerCase()}` : null;
}

/** Undoes the transaction, which puts the job back. */
class NoRoom extends Error {}

/** A job is active exactly while its call has a row in `live_calls`: one transaction makes both so. */
export function admit(
  { database, boss }: Cluster,
  node: string,
  queue: string,
  limitsOf: (run: string) => RunLimits | undefined,
): Promise<Admitted | undefined> {
  const admitting = database.transaction(async (sql) => {
    await lockLiveCalls(sql);
    const [queued] = await boss.fetch<CallJob>(queue, within(sql));
    if (!queued) return undefined;
    const job = queued.data;
    const open = await sql.query("select from dialbench.runs where id = $1 and status = 'running' and stop is null", [
      job.run,
    ]);
    if (open.length === 0) return void (await boss.deleteJob(queue, queued.id, within(sql)));

    const limits = limitsOf(job.run);
    if (!limits || !(await hasRoom(sql, node, job, limits))) throw new NoRoom();
    const { route } = limits;
    const number = await leaseNumber(sql, route.limits);
    const id = randomBytes(16).toString("hex");
    await sql.query(
      `insert into dialbench.live_calls (id, run, node, job, queue, ticket, agent, trunk, number, rest_ms)
        values ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)`,
      [
        ...[id, job.run, node, queued.id, queue, JSON.stringify(job), job.about.agent.name, trunkKey(route)],
        ...[number ?? null, route.limits.numberRestMs ?? null],
      ],
    );
    const { scenario, conditions } = job.about;
    await new RunRows(sql, job.run).announce("call.started", { call: id, scenario, conditions });
    return { id, job, number };
  });
  return admitting.catch((error: unknown) => {
    if (error instanceof NoRoom) return undefined;
    throw error;
  });
}

async function hasRoom(sql: Sql, node: string, job: CallJob, { concurrency, route }: RunLimits): Promise<boolean> {
  const [live] = await sql.query<{ run: number; agent: number; trunk: number; listed: boolean }>(
    `select count(*) filter (where run = $1)::int as run, count(*) filter (where agent = $2)::int as agent,
      count(*) filter (where trunk = $3)::int as trunk, exists (select from dialbench.nodes where id = $4) as listed
      from dialbench.live_calls`,
    [job.run, job.about.agent.name, trunkKey(route), node],
  );
  return (
    live?.listed === true &&
    live.run < concurrency &&
    live.agent < (route.limits.concurrency ?? Infinity) &&
    live.trunk < (route.callee.trunk?.concurrency ?? Infinity)
  );
}

/** The number that has been free longest. One that ties tool calls to its call is held alone, and then rests. */
async function leaseNumber(sql: Sql, { from, numberRestMs }: Route["limits"]): Promise<string | undefined> {
  if (!from) return undefined;
  const [leased] = await sql.query<{ number: string }>(
    `insert into dialbench.numbers
      select number, clock_timestamp() from unnest($1::text[]) with ordinality as own (number, place)
        left join dialbench.numbers using (number)
        where (free_at is null or free_at <= clock_timestamp()) and not exists (
          select from dialbench.live_calls live where live.number = own.number and ($2 or rest_ms is not null))
        order by free_at nulls first, place limit 1
      on conflict (number) do update set free_at = excluded.free_at returning number`,
    [from, numberRestMs !== undefined],
  );
  if (!leased) throw new NoRoom();
  return leased.number;
}
