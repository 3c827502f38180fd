/** A request of ours, whose transaction the server runs. */

import { isIP } from "node:net";
import type { BuildRequest, Destination, Flow, ReceivedResponse, Sending, TransactionUser } from "../core/backend.js";
import { addressUri } from "../core/routing.js";
import { guarded } from "../core/stack.js";
import { nowMs } from "../core/timers.js";
import { valuesOf } from "../message/headers.js";
import type { Request } from "../message/message.js";
import { defaultPort, formatHostPort, transportOf } from "../uri.js";
import type { Relay } from "./relay.js";
import { type Acknowledge, contentOf, DIALOG_HEADERS, type SrfMessage, type SrfRequest } from "./srf.js";

/** Has the server fill in the dialog's remote target. */
const DIALOG_TARGET = "sip:placeholder";

export class DrachtioSending implements Sending {
  #state: "trying" | "proceeding" | "over" = "trying";
  #isCancelled = false;
  #peer: Flow | undefined;
  #traceRequest: ((peer: Flow) => void) | undefined;
  #cancel: (() => void) | undefined;
  readonly #stopWatching: () => void;

  constructor(
    private readonly relay: Relay,
    build: BuildRequest,
    private readonly destination: Destination,
    private readonly user: TransactionUser,
  ) {
    this.#stopWatching = relay.link.watch((cause) => this.#fail(cause, 503));
    try {
      this.#send(build(relay.local(transportOf(destination.hop))));
    } catch (error) {
      queueMicrotask(() => this.#fail((error as Error).message, 503));
    }
  }

  cancel(): void {
    if (this.#isCancelled) return;
    this.#isCancelled = true;
    this.#locate();
    if (this.#state === "proceeding") this.#cancel?.();
  }

  #send(request: Request): void {
    const { relay } = this;
    const { hop, origin } = this.destination;
    const { method, uri, fields } = request;
    const [callId = ""] = valuesOf(fields, "call-id");
    const transport = transportOf(hop);
    const proxy =
      valuesOf(fields, "route").length > 0
        ? addressUri("", hop) + (transport ? `;transport=${transport}` : "")
        : undefined;
    const options = origin
      ? {
          ...contentOf(request, DIALOG_HEADERS),
          uri: DIALOG_TARGET,
          stackDialogId: relay.handles.get(origin)?.dialogId() ?? "none",
        }
      : { ...contentOf(request), uri, proxy };
    const atMs = nowMs();
    relay.link.client.request({ method, ...options }, (error, sent) => {
      if (!sent) return this.#fail(`the drachtio server did not send the ${method}: ${(error as Error).message}`, 503);
      this.#traceRequest = (peer) => relay.trace("sent", callId, sent.raw, peer, atMs);
      if (origin) this.#locate(origin.source);
      else if (isIP(hop.host)) this.#locate();
      this.user.onSent?.(atMs);
      sent.on("response", (response, acknowledge) => this.#onResponse(response, acknowledge));
      // The library gives an UPDATE to whichever request of its call is pending.
      sent.on("update", (update, response) => relay.link.onRequest(update, response));
      if (method === "INVITE") this.#cancel = () => this.#sendCancel(sent, callId);
    });
  }

  /** The server does not say where it sent a request, so one to a host name is traced when a response shows that. */
  #locate(known?: Flow): Flow {
    const { hop } = this.destination;
    const transport = transportOf(hop) ?? "udp";
    this.#peer = known ?? this.#peer;
    const peer = this.#peer ?? {
      host: isIP(hop.host) ? hop.host : "0.0.0.0",
      port: hop.port ?? defaultPort(transport),
      transport,
    };
    this.#traceRequest?.(peer);
    this.#traceRequest = undefined;
    return peer;
  }

  #sendCancel(invite: SrfRequest, callId: string): void {
    const atMs = nowMs();
    invite.cancel((_, sent) => sent && this.relay.trace("sent", callId, sent.raw, this.#locate(), atMs));
  }

  #onResponse(message: SrfMessage, acknowledge: Acknowledge): void {
    const { relay } = this;
    const response = relay.read(message) as ReceivedResponse | undefined;
    if (!response || this.#state === "over") return;
    const { status, reason, callId, source, atMs } = response;
    if ((status === 408 || status === 503) && !isIP(source.host)) {
      const where = formatHostPort(this.destination.hop);
      this.#fail(
        `the drachtio server cannot reach ${where} (${reason}): check the address, the port and any firewall`,
        status,
      );
      return;
    }
    this.#locate(source);
    relay.trace("received", callId, message.raw, source, atMs);
    relay.handles.set(response, { dialogId: () => message.stackDialogId, acknowledge });
    if (status >= 200) this.#end();
    else if (this.#state === "trying") {
      this.#state = "proceeding";
      if (this.#isCancelled) this.#cancel?.();
    }
    guarded(() => this.user.onResponse(response));
  }

  #fail(cause: string, status: 408 | 503): void {
    if (this.#state === "over") return;
    this.#locate();
    this.#end();
    this.user.onFailure(cause, status);
  }

  #end(): void {
    this.#state = "over";
    this.#stopWatching();
  }
}
