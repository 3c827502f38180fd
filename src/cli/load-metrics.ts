/** Lets a Prometheus that knows only the documented port follow a load run to its last call. */
import { setTimeout as sleep } from "node:timers/promises";
import { InputError } from "../input/errors.js";
import { startHttpServer } from "../run/http.js";
import type { CallResources } from "../run/placer.js";
import type { Services } from "../run/services.js";
import type { Prepared } from "./prepare.js";
import type { Terminal } from "./terminal.js";

const DOCUMENTED_PORT = 9464;
/** Prometheus's usual interval, and a little more. */
const LAST_SCRAPE_WAIT_MS = 16_000;
/** For the response to leave before the server closes. */
const RESPONSE_MS = 250;

/** Where another run has the port, this one goes without. A port that the user names is the only one served. */
export async function serveDocumentedPort(
  { options }: Prepared,
  { router, metrics }: CallResources["http"],
  services: Services,
  terminal: Terminal,
): Promise<void> {
  if (options.httpPort !== undefined) return;
  const webhookToken = process.env.DIALBENCH_WEBHOOK_TOKEN;
  try {
    const listening = startHttpServer({ host: options.httpHost, port: DOCUMENTED_PORT, router, metrics, webhookToken });
    terminal.note(`Metrics: ${(await services.own(listening)).url}/metrics`);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    terminal.note(`Port ${DOCUMENTED_PORT} is taken, so this run will not show on the dashboards.`);
  }
}

/** Waits only where a scrape is to be expected. */
export async function awaitLastScrape(
  { options }: Prepared,
  { metrics }: CallResources["http"],
  terminal: Terminal,
  signal: AbortSignal,
): Promise<void> {
  if (signal.aborted || !(metrics.scraped || options.httpPort === DOCUMENTED_PORT)) return;
  const scraped = new AbortController();
  void metrics.nextScrape().then(() => scraped.abort());
  terminal.note("Waiting for a last scrape of /metrics.");
  await sleep(LAST_SCRAPE_WAIT_MS, undefined, { signal: AbortSignal.any([signal, scraped.signal]) }).catch(() =>
    sleep(RESPONSE_MS),
  );
}
