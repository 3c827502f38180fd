import type { Command } from "commander";
import { Catalog } from "../../cluster/catalog.js";
import { openLog, secretsOf } from "../../cluster/log.js";
import { startNode } from "../../cluster/node.js";
import { keepSchedules, loadSchedules } from "../../cluster/schedules.js";
import { startUpkeep } from "../../cluster/upkeep.js";
import { InputError } from "../../input/errors.js";
import { NODE_OPTIONS } from "../../run/options/node.js";
import { repeated, wholeNumber } from "../../run/options/readers.js";
import { flag, option, type Values } from "../../run/options/table.js";
import { withServices } from "../../run/services.js";
import { loadScenarios } from "../../scenario/load.js";
import { gradingScenario } from "../../scenario/scenario.js";
import { serverRoutes } from "../../server/routes.js";
import { ApiToken } from "../../server/token.js";
import { openEmbeddedDatabase } from "../../store/embedded.js";
import { openPostgresDatabase } from "../../store/sql.js";
import { stopSignal } from "../exit.js";
import { withOptions } from "../options.js";

const DEFAULT_PORT = 8080;

const SERVE_OPTIONS = {
  data: option("dir", "where it keeps its runs, unless DIALBENCH_DATABASE_URL is set", String, "dialbench-data"),
  schedules: option("file", "runs to start by the clock"),
  scenario: option("path", "a scenario, or a folder of them, to grade uploaded calls by (repeatable)", repeated),
  maxUploadMb: option("n", "the most that one upload of calls may hold", wholeNumber(1, 1_000_000), 2048),
  newToken: flag("make and print a new API token, in place of the one that it made before"),
  ...NODE_OPTIONS,
};

export function define(program: Command): void {
  const command = program.command("serve").description("run the server: an API, live pages and scheduled runs");
  withOptions(command, SERVE_OPTIONS).action(serve);
}

async function serve(options: Values<typeof SERVE_OPTIONS>): Promise<void> {
  const url = process.env.DIALBENCH_DATABASE_URL;
  if (!url && options.slots === 0)
    throw new InputError("--slots 0: needs workers, and they need DIALBENCH_DATABASE_URL");
  const token = new ApiToken(options.newToken);
  const catalog = await Catalog.load(options);
  const schedules = options.schedules === undefined ? [] : await loadSchedules(options.schedules, catalog);
  const uploads = {
    maxMb: options.maxUploadMb,
    scenarios: await loadScenarios(options.scenario ?? [], gradingScenario),
  };
  const secrets = secretsOf(catalog);
  const log = openLog(secrets);
  const stop = stopSignal();
  await withServices(async (services) => {
    const database = await services.own(url ? openPostgresDatabase(url) : openEmbeddedDatabase(options.data));
    let made: string | undefined;
    const node = await startNode(services, {
      database,
      log,
      catalog,
      port: catalog.options.httpPort ?? DEFAULT_PORT,
      async routes(app, parts) {
        made = await token.establish(database);
        if (made) {
          secrets.add(made);
          console.log(`The API token, shown only this once: ${made}`);
        }
        await serverRoutes(app, { ...parts, schedules, uploads, token });
      },
    });
    await services.own(startUpkeep(node.cluster));
    await keepSchedules(node.cluster, catalog, schedules);
    console.log(`dialbench is listening on ${node.url}${made ? `\nOpen ${node.url}/#token=${made}` : ""}`);
    await node.drainOn(stop);
  });
}
