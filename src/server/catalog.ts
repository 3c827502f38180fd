/** What the operator configured. It can be read here, and changed only in the server's files. */
import { z } from "zod";
import { nextTimeOf, startScheduled } from "../cluster/schedules.js";
import { RequestError } from "../input/request-error.js";
import { shownTarget } from "../line/lines.js";
import { contentOf } from "../run/plan.js";
import { runEntry } from "../store/run-entry.js";
import { findRun } from "../store/run-list.js";
import { type Api, type ApiParts, byName, describedAs } from "./api.js";
import { agentEntry, type NodeEntry, nodeEntry, packEntry, scheduleEntry } from "./shapes.js";

const about = describedAs("configuration");
const listing = <Entry extends z.ZodType>(summary: string, entry: Entry) =>
  about(summary, { response: { 200: z.array(entry) } });

export function catalogRoutes(api: Api, { cluster, catalog, schedules }: ApiParts): void {
  api.get("/v1/agents", listing("The agents that runs may dial", agentEntry), async () =>
    [...catalog.routes].map(([{ name, target, platform = null }, { callee }]) => ({
      name,
      target: shownTarget(target),
      platform,
      throughTrunk: callee.trunk !== undefined,
    })),
  );

  api.get("/v1/packs", listing("The packs that runs may use", packEntry), async () =>
    [...catalog.packs.values()].map(({ name, hash, scenarios }) => ({
      name,
      hash,
      scenarios: scenarios.map(({ scenario: { id, group } }) => ({ id, group })),
    })),
  );

  api.get(
    "/v1/packs/:name",
    about("A pack and its scenarios, as run.json keeps them", { params: byName }),
    async ({ params }) => {
      const pack = catalog.packs.get(params.name);
      if (!pack) throw new RequestError(404, "no pack has this name");
      return contentOf(pack.scenarios);
    },
  );

  api.get("/v1/nodes", listing("The server and its workers", nodeEntry), () =>
    cluster.database.query<NodeEntry>(
      `select name, slots, (select count(*)::int from dialbench.live_calls where node = nodes.id) as calls
        from dialbench.nodes order by name`,
    ),
  );

  api.get("/v1/schedules", listing("The runs that start by the clock", scheduleEntry), async () =>
    schedules.map((schedule) => ({ ...schedule, nextAt: nextTimeOf(schedule) })),
  );

  api.post(
    "/v1/schedules/:name/runs",
    describedAs("runs")("Start a schedule's run now, within its limits", {
      params: byName,
      response: { 201: runEntry },
    }),
    async ({ params }, reply) => {
      const schedule = schedules.find(({ name }) => name === params.name);
      if (!schedule) throw new RequestError(404, "no schedule has this name");
      return reply.code(201).send(await findRun(cluster.database, await startScheduled(cluster, catalog, schedule)));
    },
  );
}
