/** A run as it happens, as server-sent events. Every node writes them to the database, so any server can tell them. */
import { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { progressOf } from "../cluster/progress.js";
import { runProgress } from "../store/run-entry.js";
import { findRun } from "../store/run-list.js";
import type { Sql } from "../store/sql.js";
import { type Api, type ApiParts, byId, bytesOf, describedAs, whole } from "./api.js";

const about = describedAs("runs");

const POLL_MS = 250;
/** Proxies close a stream that has been quiet for long. */
const POLLS_PER_KEEPALIVE = 60;

const headers = z.looseObject({
  "last-event-id": whole(0, 2 ** 31 - 1, 0),
});

export function eventRoutes(api: Api, { cluster: { database } }: ApiParts): void {
  api.get(
    "/v1/runs/:id/progress",
    about("How far a run has come, and its calls in progress", { params: byId, response: { 200: runProgress } }),
    ({ params }) => progressOf(database, params.id),
  );

  api.get(
    "/v1/runs/:id/events",
    about("Follow a run from its start, or from Last-Event-ID", {
      params: byId,
      headers,
      response: { 200: bytesOf("text/event-stream", "call.started, call.event and call.ended, then run.ended") },
    }),
    async ({ params: { id }, headers }, reply) => {
      await findRun(database, id);
      const left = new AbortController();
      reply.raw.on("close", () => left.abort());
      const stream = Readable.from(eventsOf(database, id, headers["last-event-id"], left.signal), {
        objectMode: false,
      });
      return reply.type("text/event-stream").header("x-accel-buffering", "no").send(stream);
    },
  );
}

async function* eventsOf(sql: Sql, run: string, since: number, left: AbortSignal): AsyncGenerator<string> {
  for (let after = since, poll = 0; !left.aborted; poll++) {
    if (poll % POLLS_PER_KEEPALIVE === 0) yield ":\n\n";
    const open = await sql.query("select from dialbench.runs where id = $1 and ended_at is null", [run]);
    const events = await sql.query<{ revision: number; type: string; data: string }>(
      "select revision, type, data from dialbench.events where run = $1 and revision > $2 order by revision limit 500",
      [run, after],
    );
    for (const { revision, type, data } of events) yield `id: ${revision}\nevent: ${type}\ndata: ${data}\n\n`;
    after = events.at(-1)?.revision ?? after;
    if (events.length > 0) continue;
    if (open.length === 0) return yield `event: run.ended\ndata: ${JSON.stringify(await findRun(sql, run))}\n\n`;
    await sleep(POLL_MS);
  }
}
