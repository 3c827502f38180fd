/** What `serve` and `worker` both are: a process that takes calls from the shared queues, and tool calls over HTTP. */
import { once } from "node:events";
import { hostname } from "node:os";
import { Command } from "commander";
import type { FastifyInstance } from "fastify";
import { withDialOptions, withModelOptions } from "../cli/dial-options.js";
import { bySchema, repeated, seconds, wholeNumber } from "../cli/options.js";
import { Metrics } from "../metrics/metrics.js";
import { startHttpServer } from "../run/http.js";
import { SETTINGS } from "../run/options/config.js";
import type { Services } from "../run/services.js";
import { migrate } from "../store/migrations.js";
import { ToolRouter } from "../tools/router.js";
import type { Catalog, CatalogOptions } from "./catalog.js";
import { Membership } from "./membership.js";
import { NodeServices } from "./node-services.js";
import { Peers } from "./peers.js";
import { type Cluster, startBoss } from "./queue.js";
import { Worker } from "./worker.js";

export interface NodeOptions extends CatalogOptions {
  slots: number;
  nodeUrl?: string;
  nodeTimeout: number;
}

/** A large run's recordings come to gigabytes. */
const IMPORT_TIMEOUT_MS = 6 * 3_600_000;

/** These belong to one run, and each run brings its own. */
const NOT_A_NODES = ["json", "out", "threshold", "conditions", "yes", "httpPort"];

export function withNodeOptions(command: Command, defaultPort: string): Command {
  command
    .option("--agent <target>", "an agent file or a URI that runs may dial (repeatable)", repeated)
    .option(
      "--pack <path>",
      "a pack, folder or scenario that runs may use (repeatable; default: card-support)",
      repeated,
    )
    .option("--http-port <n>", `the port to listen on (default: ${defaultPort})`, bySchema(SETTINGS.httpPort))
    .option("--slots <n>", "the most calls that this process holds at once", wholeNumber(0, 10_000), 8)
    .option("--node-url <url>", "where the other processes reach this one", bySchema(SETTINGS.publicUrl))
    .option("--node-timeout <seconds>", "the silence after which they take it for lost", seconds(1), 30);
  withModelOptions(command).option(
    "--redials <n>",
    "further tries at a call that the caller spoiled or guessed in (default: 2 for a model, else 0)",
    wholeNumber(0, 10),
  );
  for (const option of withDialOptions(new Command()).options) {
    if (!NOT_A_NODES.includes(option.attributeName())) command.addOption(option);
  }
  return command;
}

export interface NodeParts {
  cluster: Cluster;
  catalog: Catalog;
  plant: NodeServices;
}

export interface NodeSetup extends Pick<Cluster, "database" | "log"> {
  catalog: Catalog;
  options: NodeOptions;
  port: number;
  /** The server's own routes. A node that has them also keeps the schedules' time. */
  routes?(app: FastifyInstance, parts: NodeParts): Promise<void>;
}

/** `services` closes it all: the calls in progress first, and the HTTP server that they need after them. */
export async function startNode(services: Services, setup: NodeSetup) {
  const { database, log, catalog, options, port, routes } = setup;
  await migrate(database);
  const boss = await startBoss(database, log, catalog.queues, routes !== undefined);
  services.own(Promise.resolve({ close: () => boss.stop({ close: false }) }));
  const metrics = new Metrics();
  const cluster = { database, boss, log, metrics };

  const router = routerFor(catalog, cluster);
  const plant = new NodeServices(cluster, () => ({ router, metrics, baseUrl: catalog.options.publicUrl ?? nodeUrl }));
  const parts = { cluster, catalog, plant };
  let worker: Worker | undefined;
  let membership: Membership | undefined;
  services.own(Promise.resolve(plant));
  const { url } = await services.own(
    startHttpServer({
      ...{ host: options.httpHost, port, router, metrics },
      requestTimeoutMs: routes && IMPORT_TIMEOUT_MS,
      webhookToken: process.env.DIALBENCH_WEBHOOK_TOKEN,
      holderOf: database.embedded ? undefined : new Peers(database, router, () => membership?.id ?? "").holderOf,
      async routes(app) {
        app.get("/readyz", async (_request, reply) => {
          const reachable = await database.query("select").then(Boolean, () => false);
          const writable = await database.checkWritable().then(
            () => true,
            () => false,
          );
          const health = !reachable ? "no database" : writable ? "ready" : "cannot write";
          const status = !worker ? "starting" : worker.draining ? "draining" : health;
          return reply.code(status === "ready" ? 200 : 503).send({ status });
        });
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
  await services.own(joined.join().then(() => ({ close: () => joined.leave() })));
  const working = await services.own(Promise.resolve(new Worker(cluster, catalog, plant, joined, slots)));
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
