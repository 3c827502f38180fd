import { setTimeout as sleep } from "node:timers/promises";
import type { Placement } from "../run/placer.js";
import type { Route } from "../run/route.js";
import type { Sql } from "../store/sql.js";
import { type Admitted, trunkKey } from "./admission.js";

/** The limits that all nodes share, by the database's clock, for a call that has been admitted with its number. */
export function sharedLimiter(sql: Sql, route: Route, { job, number }: Admitted): NonNullable<Placement["limiter"]> {
  const { callsPerSecond } = route.limits;
  return {
    lease: async () => ({ number, release() {} }),
    // It books no turn ahead, so a run that is cancelled keeps no later one waiting.
    async pace(signal) {
      while (callsPerSecond) {
        const [{ waitMs = 0, taken = false } = {}] = await sql.query<{ waitMs: number; taken: boolean }>(
          `with turn as (
            insert into dialbench.paces values ($1, clock_timestamp() + make_interval(secs => $2))
              on conflict (line) do update set due_at = excluded.due_at where paces.due_at <= clock_timestamp() returning 1)
            select exists (select from turn) as taken, coalesce((select extract(epoch from due_at - clock_timestamp())
              from dialbench.paces where line = $1), 0)::float8 * 1000 as "waitMs"`,
          [trunkKey(route) ?? job.about.agent.name, 1 / callsPerSecond],
        );
        if (taken) return;
        await sleep(Math.max(1, Math.ceil(waitMs)), undefined, { signal });
      }
    },
  };
}
