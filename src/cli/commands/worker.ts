import type { Command } from "commander";
import { Catalog } from "../../cluster/catalog.js";
import { openLog, secretsOf } from "../../cluster/log.js";
import { startNode } from "../../cluster/node.js";
import { InputError } from "../../input/errors.js";
import { NODE_OPTIONS, type NodeOptions } from "../../run/options/node.js";
import { withServices } from "../../run/services.js";
import { openPostgresDatabase } from "../../store/sql.js";
import { stopSignal } from "../exit.js";
import { withOptions } from "../options.js";

export function define(program: Command): void {
  const command = program.command("worker").description("place a server's calls from another process or machine");
  withOptions(command, NODE_OPTIONS).action(work);
}

async function work(options: NodeOptions): Promise<void> {
  const url = process.env.DIALBENCH_DATABASE_URL;
  if (!url) throw new InputError("a worker shares the server's PostgreSQL: set DIALBENCH_DATABASE_URL for both");
  if (!options.agent) throw new InputError("--agent: a worker dials only the agents that it is given");
  const catalog = await Catalog.load(options);
  const log = openLog(secretsOf(catalog));
  const stop = stopSignal();
  await withServices(async (services) => {
    const database = await services.own(openPostgresDatabase(url));
    const node = await startNode(services, { database, log, catalog, port: catalog.options.httpPort ?? 0 });
    const [{ others = 0, alike = 0 } = {}] = await database.query<{ others: number; alike: number }>(
      `select count(*)::int as others, count(*) filter (where queues && $2::text[])::int as alike
        from dialbench.nodes where id <> $1`,
      [node.id, catalog.queues],
    );
    if (others > 0 && alike === 0) {
      log.warn("no other node has the same agent, pack, models and speech options, so this worker will get no calls");
    }
    console.log(`The worker is listening on ${node.url}`);
    await node.drainOn(stop);
  });
}
