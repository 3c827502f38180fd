/** Lets a Prometheus that knows only the documented port follow a load run to its last call. */
import { setTimeout as sleep } from "node:timers/promises";
import { InputError } from "../../input/errors.js";
import { startHttpServer } from "../http.js";
import type { Run } from "../run.js";
import type { Services } from "../services.js";

const DOCUMENTED_PORT = 9464;
/** Prometheus's usual interval, and a little more. */
const LAST_SCRAPE_WAIT_MS = 16_000;
/** For the response to leave before the server closes. */
const RESPONSE_MS = 250;

/** Where another run has the port, this one goes without. A port that the user names is the only one served. */
export async function serveDocumentedPort({ prepared, http, events }: Run, services: Services): Promise<void> {
  const { httpHost: host, httpPort } = prepared.options;
  if (httpPort !== undefined) return;
  try {
    const { url } = await services.own(startHttpServer({ ...http, host, port: DOCUMENTED_PORT }));
    events.emit("note", `Metrics: ${url}/metrics`);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    events.emit("note", `Port ${DOCUMENTED_PORT} is taken, so this run will not show on the dashboards.`);
  }
}

/** Waits only where a scrape is to be expected. */
export async function awaitLastScrape(
  { prepared, http: { metrics }, events }: Run,
  signal: AbortSignal,
): Promise<void> {
  if (signal.aborted || !(metrics.scraped || prepared.options.httpPort === DOCUMENTED_PORT)) return;
  const scraped = new AbortController();
  void metrics.nextScrape().then(() => scraped.abort());
  events.emit("note", "Waiting for a last scrape of /metrics.");
  await sleep(LAST_SCRAPE_WAIT_MS, undefined, { signal: AbortSignal.any([signal, scraped.signal]) }).catch(() =>
    sleep(RESPONSE_MS),
  );
}
