/** The drachtio back end: a drachtio server owns the SIP sockets and runs the transactions. */

import type {
  Backend,
  BackendListener,
  BuildRequest,
  Destination,
  ReceivedRequest,
  Sending,
  TransactionUser,
} from "../core/backend.js";
import { Phone, type PhoneOptions } from "../core/phone.js";
import { parseProxy } from "../core/routing.js";
import { nowMs, Timers } from "../core/timers.js";
import type { Request } from "../message/message.js";
import type { Address, Signalling, Transport } from "../signalling.js";
import { DrachtioSending } from "./client-transaction.js";
import { Link, type LinkOptions } from "./link.js";
import { Relay } from "./relay.js";
import { DrachtioTransaction } from "./server-transaction.js";
import { contentOf, type SrfRequest, type SrfResponse } from "./srf.js";

export type DrachtioOptions = LinkOptions & PhoneOptions;

/** Rejects with the cause if the first connection fails. A connection that is lost later is made again. */
export async function startDrachtio(options: DrachtioOptions): Promise<Signalling> {
  if (options.proxy !== undefined) parseProxy(options.proxy);
  const timers = new Timers(options.timers);
  const link = new Link(options, timers);
  await link.connect();
  return new Phone(new Drachtio(new Relay(link)), timers, options);
}

class Drachtio implements Backend {
  constructor(private readonly relay: Relay) {}

  get address(): Address {
    const { host, port } = this.relay.local("udp");
    return { host, port };
  }

  get tlsPort(): number | undefined {
    return this.relay.link.endpoints.find(({ transport }) => transport === "tls")?.port;
  }

  get transports(): Transport[] {
    return [...new Set(this.relay.link.endpoints.map(({ transport }) => transport))];
  }

  attach(listener: BackendListener): void {
    this.relay.listener = listener;
    this.relay.link.onRequest = (request, response) => this.#onRequest(request, response, listener);
    // The server ties a dialog to the connection that made it, and its protocol cannot move one to a new connection.
    this.relay.link.watch(() => listener.onDialogsLost(this.relay.link.whenBack));
  }

  listen(): void {
    this.relay.link.listen();
  }

  send(build: BuildRequest, destination: Destination, user: TransactionUser): Sending {
    return new DrachtioSending(this.relay, build, destination, user);
  }

  /** The server repeats the ACK itself. */
  async acknowledge(ack: Request, { origin }: Destination): Promise<() => void> {
    const { relay } = this;
    const atMs = nowMs();
    if (origin) {
      relay.handles.get(origin)?.acknowledge?.(contentOf(ack, ["from", "to", "call-id"]), (_, sent) => {
        if (sent) relay.trace("sent", origin.callId, sent.raw, origin.source, atMs);
      });
    }
    return () => {};
  }

  /** Flows are the server's to keep. */
  keepAlive(): () => void {
    return () => {};
  }

  async close(): Promise<void> {
    this.relay.link.close();
  }

  #onRequest(incoming: SrfRequest, response: SrfResponse, listener: BackendListener): void {
    const { relay } = this;
    const request = relay.read(incoming) as ReceivedRequest | undefined;
    if (!request) {
      if (!incoming.raw.startsWith("ACK")) response.send(400, "Bad Request", { headers: {} }, () => {});
      return;
    }
    const isOwn = incoming.source === "application";
    relay.trace(isOwn ? "sent" : "received", request.callId, incoming.raw, request.source, request.atMs);
    if (isOwn) listener.onAbandoned(request);
    else if (request.method === "ACK") listener.onAck(request);
    else listener.onRequest(new DrachtioTransaction(relay, request, incoming, response));
  }
}
