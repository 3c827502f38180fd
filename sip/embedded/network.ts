/** The sockets, seen from the main thread. Grading or dialling there would otherwise make a 200 look late. */
import { Worker } from "node:worker_threads";
import { type BirpcReturn, createBirpc } from "birpc";
import type { Endpoint, Flow } from "../core/backend.js";
import type { TimerSettings } from "../core/timers.js";
import type { Address, Transport } from "../signalling.js";
import type { SipUri } from "../uri.js";
import { flowKey, type Receiver } from "./connection.js";
import { ExpiringCache } from "./expiring-cache.js";
import type { MainFunctions, WorkerFunctions } from "./socket-worker.js";
import type { NetworkOptions } from "./sockets.js";

/** Longer than a connection may take to fail. */
const SEND_ERROR_MS = 40_000;

type OnClosed = (cause: string) => void;

/** What the transactions need of a network (RFC 3261 section 18). Errors are worded for the user. */
export class Network {
  address: Address = { host: "", port: 0 };
  tlsPort: number | undefined;
  transports: readonly Transport[] = [];
  readonly #worker = new Worker(new URL("./socket-worker.js", import.meta.url), { execArgv: [] });
  readonly #remote: BirpcReturn<WorkerFunctions, MainFunctions>;
  /** Our own end of each open connection, and the address that routes to each UDP peer. */
  readonly #connections = new Map<string, Address>();
  readonly #routes = new ExpiringCache<Address>(Number.POSITIVE_INFINITY);
  readonly #watchers = new Map<number, OnClosed>();
  readonly #senders = new ExpiringCache<WeakRef<OnClosed>>(SEND_ERROR_MS);
  #nextId = 0;
  #receiver: Receiver | undefined;
  #closing: Promise<void> | undefined;

  static async bind(options: NetworkOptions, settings: TimerSettings): Promise<Network> {
    const { host, port, publicHost, transports, tls, dnsServers } = options;
    const network = new Network();
    try {
      const bound = await network.#remote.bind({ host, port, publicHost, transports, tls, dnsServers }, settings);
      return Object.assign(network, bound);
    } catch (error) {
      await network.#worker.terminate();
      throw error;
    }
  }

  private constructor() {
    const own: MainFunctions = {
      onMessage: (bytes, source, atMs) => this.#receiver?.onMessage(Buffer.from(bytes), source, atMs),
      onMalformed: (description) => this.#receiver?.onMalformed(description),
      onConnection: (flow, local) =>
        local ? this.#connections.set(flowKey(flow), local) : this.#connections.delete(flowKey(flow)),
      onClosed: (id, cause) => (this.#watchers.get(id) ?? this.#senders.get(String(id))?.deref())?.(cause),
    };
    this.#remote = createBirpc<WorkerFunctions, MainFunctions>(own, {
      post: (message) => this.#worker.postMessage(message),
      on: (handle) => this.#worker.on("message", handle),
      eventNames: ["learn", "send", "ping", "watch", "unwatch"],
      timeout: -1,
    });
  }

  /** The receiver gets one whole message at a time. */
  attach(receiver: Receiver): void {
    this.#receiver = receiver;
  }

  locate(uri: SipUri): Promise<Flow[]> {
    return this.#remote.locate(uri);
  }

  /** Connects if it must, and gives what Via and Contact should say to this peer. */
  async open(flow: Flow, timeoutMs?: number): Promise<Endpoint> {
    const { endpoint, local } = await this.#remote.open(flow, timeoutMs);
    if (flow.transport === "udp") this.#routes.set(flow.host, local);
    return endpoint;
  }

  isOpen(flow: Flow): boolean {
    return flow.transport === "udp" || this.#connections.has(flowKey(flow));
  }

  /** Our own end of a flow. */
  localAddress(flow: Flow): Address {
    return this.#connections.get(flowKey(flow)) ?? this.#routes.get(flow.host) ?? this.address;
  }

  /** Notes where the peer saw our request come from (RFC 3581). */
  learn(flow: Flow, seenAs: Address): void {
    if (!this.#closing) void this.#remote.learn(flow, seenAs);
  }

  /** `onError` is called only while its owner keeps it. Held here, it would keep a whole ended call in memory. */
  send(bytes: Buffer, flow: Flow, onError?: OnClosed): void {
    if (this.#closing) return;
    const id = onError && this.#nextId++;
    if (onError) this.#senders.set(String(id), new WeakRef(onError));
    void this.#remote.send(new Uint8Array(bytes), flow, id);
  }

  ping(flow: Flow): void {
    if (!this.#closing) void this.#remote.ping(flow);
  }

  /** Calls back if the peer's port proves to be closed, or its connection closes. Returns a function that stops. */
  watch(flow: Flow, onClosed: OnClosed): () => void {
    if (this.#closing) return () => {};
    const id = this.#nextId++;
    this.#watchers.set(id, onClosed);
    void this.#remote.watch(id, flow);
    return () => {
      if (this.#watchers.delete(id) && !this.#closing) void this.#remote.unwatch(id);
    };
  }

  close(): Promise<void> {
    this.#receiver = undefined;
    this.#closing ??= this.#remote.close().then(async () => {
      this.#remote.$close(new Error("the SIP sockets are closed"));
      await this.#worker.terminate();
    });
    return this.#closing;
  }
}
