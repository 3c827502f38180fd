/** What the server clears away. */
import { messageOf } from "../input/errors.js";
import type { Cluster } from "./queue.js";
import { stopRun } from "./submit.js";

const EVERY_MS = 60_000;

const STALE = `delete from dialbench.events where run in (
    select id from dialbench.runs where ended_at between now() - interval '30 days' and now() - interval '1 hour');
  delete from dialbench.vendor_calls where seen_at < now() - interval '6 hours';
  delete from dialbench.imports where seen_at < now() - interval '7 days';
  delete from dialbench.runs where status = 'arriving' and created_at < now() - interval '1 day'`;

const ORPHANS = `select id from dialbench.runs where ended_at is null and status = 'running'
  and not exists (select from dialbench.nodes where queue = any (queues))`;

export async function startUpkeep({ database, log }: Cluster): Promise<{ close(): Promise<void> }> {
  const sweep = async () => {
    for (const { id } of await database.query<{ id: string }>(ORPHANS)) {
      await stopRun(database, id, "interrupted", "its agent, pack or models have changed since it began");
    }
    await database.query(STALE);
  };
  await sweep();
  const timer = setInterval(
    () => sweep().catch((error: unknown) => log.error({ cause: messageOf(error) }, "upkeep failed")),
    EVERY_MS,
  );
  return { close: async () => clearInterval(timer) };
}
