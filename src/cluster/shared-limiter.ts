import { setTimeout as sleep } from "node:timers/promises";
import { CallLimiter } from "../run/limiter.js";
import type { Route } from "../run/route.js";
import type { Sql } from "../store/sql.js";
import { trunkKey } from "./admission.js";

/** A limiter that all nodes share, by the database's clock. */
export class SharedLimiter extends CallLimiter {
  /** The number that each call was admitted with, by the signal that the call is placed with. */
  readonly numbers = new WeakMap<AbortSignal, string | undefined>();

  constructor(
    private readonly sql: Sql,
    private readonly agent: string,
    private readonly route: Route,
  ) {
    super({});
  }

  override async lease(signal: AbortSignal) {
    return { number: this.numbers.get(signal), release() {} };
  }

  /** Books no turn ahead, so a run that is cancelled keeps no later one waiting. */
  override async pace(signal: AbortSignal): Promise<void> {
    const { callsPerSecond } = this.route.limits;
    if (!callsPerSecond) return;
    for (;;) {
      const [{ waitMs = 0, taken = false } = {}] = await this.sql.query<{ waitMs: number; taken: boolean }>(
        `with turn as (
          insert into dialbench.paces values ($1, clock_timestamp() + make_interval(secs => $2))
            on conflict (line) do update set due_at = excluded.due_at where paces.due_at <= clock_timestamp() returning 1)
          select exists (select from turn) as taken, coalesce((select extract(epoch from due_at - clock_timestamp())
            from dialbench.paces where line = $1), 0)::float8 * 1000 as "waitMs"`,
        [trunkKey(this.route) ?? this.agent, 1 / callsPerSecond],
      );
      if (taken) return;
      await sleep(Math.max(1, Math.ceil(waitMs)), undefined, { signal });
    }
  }
}
