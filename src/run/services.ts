import { type Databases, openDatabases } from "../database/databases.js";
import { loadPronunciations, Meaning } from "../language/index.js";
import { Metrics } from "../metrics/metrics.js";
import { openSpeech, type Speech, type SpeechOptions } from "../providers/speech/open.js";
import { ToolRouter } from "../tools/router.js";
import { startHttpServer } from "./http.js";

interface Closable {
  close(): Promise<void>;
}

/** Owns what a command starts, and closes it in the reverse order. Nothing starts until it is asked for. */
export class Services {
  readonly #owned: Promise<Closable>[] = [];
  #databases: Promise<Databases> | undefined;

  own<Service extends Closable>(starting: Promise<Service>): Promise<Service> {
    this.#owned.push(starting);
    return starting;
  }

  readonly databases = (): Promise<Databases> => {
    this.#databases ??= this.own(openDatabases({ url: process.env.DIALBENCH_DATABASE_URL }));
    // A server asks again, when PostgreSQL may be back.
    this.#databases.catch(() => (this.#databases = undefined));
    return this.#databases;
  };

  async speech(options: SpeechOptions): Promise<Speech & { meaning: Meaning | undefined }> {
    // Loading pronunciations blocks this thread, which must not happen while a call waits for its 200.
    const [speech] = await Promise.all([this.own(openSpeech(options)), options.meaning && loadPronunciations()]);
    return { ...speech, meaning: speech.embedder && new Meaning(speech.embedder) };
  }

  async http(options: { host: string; port: number; publicUrl: string | undefined }) {
    const router = new ToolRouter();
    const metrics = new Metrics();
    const webhookToken = process.env.DIALBENCH_WEBHOOK_TOKEN;
    const { url } = await this.own(startHttpServer({ ...options, router, metrics, webhookToken }));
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
