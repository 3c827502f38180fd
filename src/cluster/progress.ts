import { isChat } from "../line/chat/address.js";
import type { RunProgress } from "../store/run-entry.js";
import { findRun } from "../store/run-list.js";
import type { Sql } from "../store/sql.js";
import type { CallJob } from "./queue.js";
import { CONNECTED_MS } from "./settlement.js";

type Row = Pick<RunProgress["calls"][number], "id" | "state" | "connectedMs"> & {
  job: string;
  event: string | null;
};

export async function progressOf(sql: Sql, run: string): Promise<RunProgress> {
  const entry = await findRun(sql, run);
  const rows = await sql.query<Row>(
    `select id, ticket as job, latest_event as event, ${CONNECTED_MS} as "connectedMs",
      case when hung_up_at is not null then 'grading' when connected_at is null then 'dialling' else 'connected' end as state
      from dialbench.live_calls where run = $1 order by taken_at`,
    [run],
  );
  const calls = rows.map(({ job, event, ...call }) => {
    const { scenario, conditions, agent } = (JSON.parse(job) as CallJob).about;
    return { ...call, scenario, conditions, hasSound: !isChat(agent.target), latestEvent: JSON.parse(event ?? "null") };
  });
  return { ...entry, calls };
}
