/** What `serve` and `worker` both are: a process that takes calls from the shared queues, and tool calls over HTTP. */

import { once } from "node:events";
import { hostname } from "node:os";
import type { FastifyInstance } from "fastify";
import { Metrics } from "../metrics/metrics.js";
import { startHttpServer } from "../run/http.js";
import { Services } from "../run/services.js";
import { migrate } from "../store/migrations.js";
import { ToolRouter } from "../tools/router.js";
import type { Catalog } from "./catalog.js";
import { LiveAudio } from "./live-audio.js";
import { Membership } from "./membership.js";
import { holderOf } from "./peers.js";
import { type Cluster, startBoss } from "./queue.js";
import type { NodeParts } from "./run-share.js";
import { Worker } from "./worker.js";

/** A large run's recordings come to gigabytes. */
const IMPORT_TIMEOUT_MS = 6 * 3_600_000;

export interface NodeSetup extends Pick<Cluster, "database" | "log"> {
  catalog: Catalog;
  port: number;
  /** The server's own routes. A node that has them also keeps the schedules' time. */
  routes?(app: FastifyInstance, parts: NodeParts): Promise<void>;
}

/** `owner` closes it all: the calls in progress first, and the HTTP server that they need after them. */
export async function startNode(owner: Services, setup: NodeSetup) {
  const { database, log, catalog, port, routes } = setup;
  const { options } = catalog;
  await migrate(database);
  const boss = await startBoss(database, log, catalog.queues, routes !== undefined);
  owner.own(Promise.resolve({ close: () => boss.stop({ close: false }) }));
  const metrics = new Metrics();
  const cluster = { database, boss, log, metrics };

  const router = routerFor(catalog, cluster);
  const audio = new LiveAudio(database);
  const parts = { cluster, catalog, audio, services: await owner.own(Promise.resolve(new Services())) };
  let worker: Worker | undefined;
  let membership: Membership | undefined;
  const { url } = await owner.own(
    startHttpServer({
      ...{ host: options.httpHost, port, router, metrics },
      requestTimeoutMs: routes && IMPORT_TIMEOUT_MS,
      holderOf: database.embedded ? undefined : (hints) => holderOf(database, router, membership?.id, hints),
      async routes(app) {
        app.get("/readyz", async (_request, reply) => {
          const succeeds = (work: Promise<unknown>) => work.then(() => true).catch(() => false);
          const reachable = await succeeds(database.query("select"));
          const writable = await succeeds(database.checkWritable());
          const health = !reachable ? "no database" : writable ? "ready" : "cannot write";
          const status = !worker ? "starting" : worker.draining ? "draining" : health;
          return reply.code(status === "ready" ? 200 : 503).send({ status });
        });
        audio.addRoute(app, () => membership?.id);
        await routes?.(app, parts);
      },
    }),
  );
  const everywhere = ["0.0.0.0", "::"].includes(options.httpHost);
  const nodeUrl = options.nodeUrl ?? (everywhere ? `http://${hostname()}:${new URL(url).port}` : url);

  const { slots, nodeTimeout } = options;
  const joined = new Membership(cluster, {
    url: nodeUrl,
    slots,
    queues: catalog.queues,
    timeoutMs: nodeTimeout * 1000,
  });
  membership = joined;
  await owner.own(joined.join().then(() => ({ close: () => joined.leave() })));
  const http = { router, metrics, baseUrl: options.publicUrl ?? nodeUrl };
  const working = await owner.own(Promise.resolve(new Worker({ ...parts, http }, joined)));
  worker = working;

  /** Resolves once `stop` has aborted and the calls in progress have been stored. */
  const drainOn = async (stop: AbortSignal) => {
    if (!stop.aborted) await once(stop, "abort");
    const drained = working.close();
    log.info("draining: the calls in progress go on to their end, unless a second signal comes");
    await boss.stop({ close: false });
    await drained;
  };
  return { ...parts, url, id: joined.id, drainOn };
}

/** Knows from the start what the router of a single run learns from its calls, since any node may be asked. */
function routerFor({ agents, packs }: Catalog, { log, metrics }: Cluster): ToolRouter {
  const router = new ToolRouter();
  for (const { webhookSecret } of agents.values()) if (webhookSecret) router.secrets.add(webhookSecret);
  router.latestTools = [...packs.values()][0]?.scenarios[0]?.pack?.pack.tools ?? [];
  router.strays.onStray = ({ reason, description }) => {
    metrics.strayEvent(reason);
    log.warn(`A tool event was attached to no call: ${description}`);
  };
  return router;
}
