/** The embedded back end: SIP from this process's own sockets. */

import { isIP } from "node:net";
import type {
  Backend,
  BackendListener,
  BuildRequest,
  Destination,
  Flow,
  ReceivedRequest,
  ReceivedResponse,
  Sending,
  TransactionUser,
} from "../core/backend.js";
import { NO_SUCH_CALL } from "../core/dialog.js";
import { Phone, type PhoneOptions } from "../core/phone.js";
import { parseProxy } from "../core/routing.js";
import { guarded } from "../core/stack.js";
import { type StopTimer, Timers } from "../core/timers.js";
import { valuesOf } from "../message/headers.js";
import { type Request, serialise } from "../message/message.js";
import { parseMessage } from "../message/parser.js";
import type { Address, Signalling, Transport } from "../signalling.js";
import { formatHostPort, isPort } from "../uri.js";
import { withVia } from "./client-transactions.js";
import { flowKey } from "./connection.js";
import { Delivery, type DeliveryContext } from "./delivery.js";
import { ExpiringCache } from "./expiring-cache.js";
import { Network } from "./network.js";
import { flowsFor } from "./next-hop.js";
import { ServerTransactions } from "./server-transactions.js";
import type { NetworkOptions } from "./sockets.js";
import { Wire } from "./wire.js";

export type UserAgentOptions = NetworkOptions & PhoneOptions;

const FAILURE_MEMORY_MS = 60_000;

/** Listens on UDP and TCP on one port, and on TLS if it is given a certificate. Rejects with the cause. */
export async function startUserAgent(options: UserAgentOptions): Promise<Signalling> {
  if (options.proxy !== undefined) parseProxy(options.proxy);
  const timers = new Timers(options.timers);
  return userAgentOn(await Network.bind(options, timers.settings), options, timers);
}

export function userAgentOn(
  network: Network,
  options: PhoneOptions = {},
  timers = new Timers(options.timers),
): Signalling {
  return new Phone(new Embedded(network, timers), timers, options);
}

class Embedded implements Backend {
  readonly address: Address;
  readonly tlsPort: number | undefined;
  readonly transports: readonly Transport[];
  readonly #context: DeliveryContext;
  readonly #servers: ServerTransactions;
  /** By `flowKey`. However many calls share a flow, it gets one keep-alive. */
  readonly #kept = new Map<string, { holders: Set<{ onLost?(): void }>; stop: StopTimer }>();

  constructor(
    private readonly network: Network,
    timers: Timers,
  ) {
    ({ address: this.address, tlsPort: this.tlsPort, transports: this.transports } = network);
    this.#context = {
      wire: new Wire(network),
      timers,
      clients: new Map(),
      failed: new ExpiringCache(FAILURE_MEMORY_MS),
    };
    this.#servers = new ServerTransactions(this.#context.wire, timers);
  }

  attach(listener: BackendListener): void {
    this.#context.wire.onMessage = listener.onMessage;
    this.network.attach({
      onMessage: (bytes, source, atMs) => guarded(() => this.#receive(bytes, source, atMs, listener)),
      onMalformed: listener.onMalformed,
    });
  }

  send(build: BuildRequest, destination: Destination, user: TransactionUser, timeoutMs: number): Sending {
    return new Delivery(this.#context, build, destination, user, timeoutMs);
  }

  async acknowledge(ack: Request, destination: Destination): Promise<() => void> {
    const { network } = this;
    const { wire, timers } = this.#context;
    const flows = await flowsFor(network, destination);
    // An ACK that goes astray costs the call, so the last resort is where the 2xx came from.
    for (const flow of destination.origin ? [...flows, destination.origin.source] : flows) {
      const local = await network.open(flow, 8 * timers.settings.t1Ms).catch(() => undefined);
      if (!local) continue;
      const bytes = serialise(withVia(ack, local).request);
      const send = () => void wire.send(bytes, flow, valuesOf(ack.fields, "call-id")[0] ?? "");
      send();
      return send;
    }
    return () => {};
  }

  keepAlive(flow: Flow, onLost?: () => void): () => void {
    const { timers } = this.#context;
    const key = flowKey(flow);
    const tick = () => {
      if (this.network.isOpen(flow)) this.network.ping(flow);
      else for (const holder of [...kept.holders]) holder.onLost?.();
    };
    const kept = this.#kept.get(key) ?? { holders: new Set(), stop: timers.every(timers.settings.keepAliveMs, tick) };
    const holder = { onLost };
    this.#kept.set(key, kept);
    kept.holders.add(holder);
    return () => {
      if (!kept.holders.delete(holder) || kept.holders.size > 0) return;
      kept.stop();
      this.#kept.delete(key);
    };
  }

  close(): Promise<void> {
    return this.network.close();
  }

  #receive(bytes: Buffer, source: Flow, atMs: number, listener: BackendListener): void {
    const parsed = parseMessage(bytes);
    if (parsed.kind === "keep-alive") return;
    const callId = parsed.kind === "message" ? parsed.message.callId : valuesOf(parsed.fields, "call-id")[0];
    if (callId) listener.onMessage(callId, () => this.#context.wire.describe("received", bytes, source, atMs));
    if (parsed.kind === "malformed") {
      listener.onMalformed(`malformed SIP from ${formatHostPort(source)}: ${parsed.description}`, callId);
      if (parsed.expectsResponse) this.#servers.refuse(parsed.fields, source);
      return;
    }
    const message = { ...parsed.message, source, atMs };
    if ("status" in message) this.#onResponse(message);
    else if (!this.#servers.absorb(message)) this.#onRequest(message, bytes, listener);
  }

  /** A response that matches nothing is dropped (RFC 6026 section 7.2). */
  #onResponse(response: ReceivedResponse): void {
    const { via, cseq, source } = response;
    const { branch, received = via.host, rport } = via.parameters;
    const transaction = this.#context.clients.get(`${branch} ${cseq.method}`);
    if (!transaction) return;
    if (isIP(received) && isPort(Number(rport))) this.network.learn(source, { host: received, port: Number(rport) });
    transaction.receive(response);
  }

  #onRequest(request: ReceivedRequest, bytes: Buffer, listener: BackendListener): void {
    if (request.method === "ACK") {
      listener.onAck(request);
      return;
    }
    const transaction = this.#servers.start(request, bytes);
    const cancelled = request.method === "CANCEL" && this.#servers.cancelledBy(request);
    if (cancelled) {
      transaction.respond(200, "OK");
      cancelled.cancel();
    } else if (request.method === "CANCEL") transaction.refuse(...NO_SUCH_CALL);
    else listener.onRequest(transaction);
  }
}
