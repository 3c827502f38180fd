import { type Databases, openDatabases } from "../database/databases.js";
import { loadPronunciations, Meaning } from "../language/index.js";
import { Metrics } from "../metrics/metrics.js";
import type { Agent } from "../platforms/agent-file.js";
import { openSpeech, type Speech, type SpeechOptions } from "../providers/speech/open.js";
import { ToolRouter } from "../tools/router.js";
import { startHttpServer } from "./http.js";
import { renderedOnce } from "./rendered.js";
import { type Connector, openConnector } from "./route.js";

interface Closable {
  close(): Promise<void>;
}

/** Where calls' tool events arrive and their figures are scraped. */
export interface Http {
  router: ToolRouter;
  metrics: Metrics;
  baseUrl: string;
}

/** Owns what a command or a server starts, and closes it in the reverse order. Nothing starts until it is asked for. */
export class Services {
  readonly #owned: Promise<Closable>[] = [];
  readonly #speech = new Map<string, Promise<Speech & { meaning: Meaning | undefined }>>();
  readonly #databases = new Map<string | undefined, Promise<Databases>>();
  readonly #connectors = new Map<Agent, Promise<Connector>>();

  own<Service extends Closable>(starting: Promise<Service>): Promise<Service> {
    this.#owned.push(starting);
    return starting;
  }

  readonly databases = (): Promise<Databases> => {
    const url = process.env.DIALBENCH_DATABASE_URL;
    return startOnce(this.#databases, url, () => this.own(openDatabases({ url })));
  };

  speech(options: SpeechOptions) {
    return startOnce(this.#speech, JSON.stringify(options), async () => {
      // Loading pronunciations blocks this thread, which must not happen while a call waits for its 200.
      const [speech] = await Promise.all([this.own(openSpeech(options)), options.meaning && loadPronunciations()]);
      const synthesiser = speech.synthesiser && renderedOnce(speech.synthesiser);
      return { ...speech, synthesiser, meaning: speech.embedder && new Meaning(speech.embedder) };
    });
  }

  /** After the speech process has died, as it does when memory runs out. */
  forgetSpeech(): void {
    this.#speech.clear();
  }

  connector(agent: Agent, ...way: Parameters<typeof openConnector>): Promise<Connector> {
    return startOnce(this.#connectors, agent, () => this.own(openConnector(...way)));
  }

  async http(options: { host: string; port: number; publicUrl: string | undefined }): Promise<Http> {
    const [router, metrics] = [new ToolRouter(), new Metrics()];
    const { url } = await this.own(startHttpServer({ ...options, router, metrics }));
    return { router, metrics, baseUrl: options.publicUrl ?? url };
  }

  async close(): Promise<void> {
    const errors: unknown[] = [];
    for (const starting of this.#owned.splice(0).reverse()) {
      // A service that failed to start has already said so to whoever asked for it.
      const service = await starting.catch(() => undefined);
      await service?.close().catch((error: unknown) => errors.push(error));
    }
    if (errors.length > 0) throw errors[0];
  }
}

export async function withServices<Result>(work: (services: Services) => Promise<Result>): Promise<Result> {
  const services = new Services();
  try {
    return await work(services);
  } finally {
    await services.close();
  }
}

/** What failed to start is tried again when it is next asked for, since a server outlives an outage. */
function startOnce<Key, Value>(all: Map<Key, Promise<Value>>, key: Key, start: () => Promise<Value>): Promise<Value> {
  const starting = all.get(key) ?? start();
  all.set(key, starting);
  starting.catch(() => all.delete(key));
  return starting;
}
