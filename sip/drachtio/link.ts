/** The control connection to a drachtio server, made again whenever it is lost. */
import Srf from "drachtio-srf";
import type { Endpoint } from "../core/backend.js";
import { deferred, guarded } from "../core/stack.js";
import type { Timers } from "../core/timers.js";
import { codeOf } from "../local-address.js";
import { formatHostPort, parseHostPort } from "../uri.js";
import { type SrfClient, type SrfRequest, type SrfResponse, transportNamed } from "./srf.js";

export interface LinkOptions {
  /** The server's control address, not its SIP address. */
  host: string;
  port: number;
  secret: string;
  /** Hears when the connection is lost, and when it is back. */
  onLink?(isUp: boolean, description: string): void;
}

const CONNECT_MS = 10_000;
const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 5000;

export class Link {
  /** Where the server speaks SIP. */
  endpoints: Endpoint[] = [];
  onRequest: (request: SrfRequest, response: SrfResponse) => void = () => {};
  readonly #name: string;
  readonly #watchers = new Set<(cause: string) => void>();
  #client: SrfClient | undefined;
  #isListening = false;
  #back = deferred<void>();

  constructor(
    private readonly options: LinkOptions,
    private readonly timers: Timers,
  ) {
    this.#name = `the drachtio server at ${formatHostPort(options)}`;
  }

  /** Throws while the connection is down. */
  get client(): SrfClient {
    if (!this.#client) throw new Error(this.#lost);
    return this.#client;
  }

  /** Settles when a connection that is down has been made again. */
  get whenBack(): Promise<void> {
    return this.#back.promise;
  }

  get #lost(): string {
    return `the connection to ${this.#name} is lost: check that it is running`;
  }

  connect(): Promise<void> {
    const { host, port, secret } = this.options;
    const client = new Srf() as unknown as SrfClient;
    return new Promise((resolve, reject) => {
      let hasFailed = false;
      const fail = (cause: string) => {
        hasFailed = true;
        stop();
        disconnect(client);
        if (this.#client === client) this.#onLost();
        reject(new Error(`cannot connect to ${this.#name}: ${cause}`));
      };
      let stop = () => {};
      const silent = () => fail("it did not respond; check that this is its control port, which is often 9022");
      stop = this.timers.after(CONNECT_MS, silent, silent);
      client.on("error", (error) => fail(`${codeOf(error)}; check that it is running, and its control port`));
      client.on("close", () => fail("it closed the connection; check the secret and the control port"));
      client.on("connect", (error, hostPorts) => {
        if (error || hasFailed) return fail("it refused the secret");
        this.endpoints = parseEndpoints(hostPorts);
        if (this.endpoints.length === 0) return fail("it speaks SIP over none of UDP, TCP and TLS");
        stop();
        this.#client = client;
        if (this.#isListening) client.invite(() => {});
        this.#back.resolve();
        resolve();
      });
      client.use((request, response) => guarded(() => this.onRequest(request, response)));
      // The library's own reconnection cannot be stopped while the server is away, and would keep the process alive.
      client.connect({ host, port, secret, reconnect: { maxAttempts: 1 } });
    });
  }

  /** Until then, the server gives new calls to its other applications. */
  listen(): void {
    if (!this.#isListening) this.#client?.invite(() => {});
    this.#isListening = true;
  }

  /** Returns a function that stops watching. */
  watch(onLost: (cause: string) => void): () => void {
    this.#watchers.add(onLost);
    return () => this.#watchers.delete(onLost);
  }

  close(): void {
    if (this.#client) disconnect(this.#client);
    this.#client = undefined;
  }

  #onLost(): void {
    this.#client = undefined;
    this.#back = deferred<void>();
    for (const watcher of [...this.#watchers]) watcher(this.#lost);
    guarded(() => this.options.onLink?.(false, this.#lost));
    this.#retry(FIRST_RETRY_MS);
  }

  #retry(delayMs: number): void {
    this.timers.after(delayMs, () =>
      this.connect().then(
        () => guarded(() => this.options.onLink?.(true, `connected again to ${this.#name}`)),
        () => this.#retry(Math.min(2 * delayMs, LONGEST_RETRY_MS)),
      ),
    );
  }
}

function disconnect(client: SrfClient): void {
  try {
    client.disconnect();
  } catch {
    // The library throws when there is no connection left to close.
  }
}

/** Reads `tcp/192.0.2.1:5060,udp/192.0.2.1:5060`. */
function parseEndpoints(list: string): Endpoint[] {
  return list.split(",").flatMap((item) => {
    const [name, address = ""] = item.split("/");
    const transport = transportNamed(name);
    try {
      return transport ? [{ port: 5060, ...parseHostPort(address), transport }] : [];
    } catch {
      return [];
    }
  });
}
