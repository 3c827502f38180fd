/** Our requests within a dialog (RFC 3261 section 12.2.1). */
import { sdpOf } from "../message/body.js";
import { type Field, listOf, toHeaders } from "../message/headers.js";
import { ALLOW, type Content, MAX_FORWARDS, NO_CONTENT } from "../message/message.js";
import type { Credentials, DialogResponse } from "../signalling.js";
import { formatHostPort, parseSipUri, transportOf } from "../uri.js";
import type { Received, ReceivedResponse } from "./backend.js";
import { Exchange } from "./exchange.js";
import { type Routing, routeInDialog } from "./routing.js";
import { CLOSED, deferred, type Stack } from "./stack.js";
import { nowMs } from "./timers.js";

export interface DialogState {
  id: string;
  callId: string;
  /** From and To of our requests, with their tags. */
  local: string;
  remote: string;
  localContact: Field;
  remoteContact: string | undefined;
  routeSet: string[];
  localSequence: number;
  /** The message that made the dialog. Its source is the next hop when Contact or the routes are of no use. */
  origin: Received;
  credentials: Credentials | undefined;
}

const CARRIES_CONTACT = new Set(["INVITE", "UPDATE", "NOTIFY", "REFER", "SUBSCRIBE"]);

export function refreshesTarget(method: string, status: number): boolean {
  return status >= 200 && status < 300 && (method === "INVITE" || method === "UPDATE");
}

/** A response that no peer sent. */
export function ownResponse(status: number, reason: string): DialogResponse {
  return { status, reason, headers: {}, body: "", atMs: nowMs() };
}

export class DialogClient {
  /** For the latest 2xx: settles when its ACK has left. */
  #ack: { sequence: number; resend: Promise<() => void> } | undefined;

  constructor(
    private readonly stack: Stack,
    private readonly state: DialogState,
  ) {}

  /** Acknowledges a 2xx to our INVITE, or a copy of it. The ACK repeats the INVITE's credentials. */
  acknowledge(response: ReceivedResponse, authorizations: readonly Field[]): void {
    const sequence = response.cseq.number;
    if (this.#ack?.sequence === sequence) {
      void this.#ack.resend.then((resend) => resend());
      return;
    }
    const { uri, hop, fields } = this.#route("ACK");
    const ack = { method: "ACK", uri, fields: [...fields, ["CSeq", `${sequence} ACK`] as const, ...authorizations] };
    this.#ack = { sequence, resend: this.stack.backend.acknowledge({ ...ack, body: "" }, { hop, origin: response }) };
  }

  /** Never rejects. */
  async send(method: string, content: Content = NO_CONTENT): Promise<DialogResponse> {
    // No request may overtake the ACK.
    await this.#ack?.resend;
    const { timers } = this.stack;
    const { promise, resolve } = deferred<DialogResponse>();
    let exchange: Exchange;
    try {
      exchange = this.#start(method, content, resolve);
    } catch (error) {
      return ownResponse(400, (error as Error).message);
    }
    // A re-INVITE that has had a provisional response has no timer of its own.
    const giveUp = () => {
      resolve(ownResponse(408, `no final response to ${method} in ${timers.transactionMs / 1000} s`));
      exchange.cancel();
    };
    return promise.finally(timers.after(timers.transactionMs, giveUp, () => resolve(ownResponse(503, CLOSED))));
  }

  #start(method: string, content: Content, settle: (response: DialogResponse) => void): Exchange {
    const { stack, state } = this;
    const { uri, hop, fields } = this.#route(method);
    if (CARRIES_CONTACT.has(method)) fields.push(state.localContact);
    if (method === "INVITE") fields.push(ALLOW);
    const request = {
      method,
      destination: { hop, origin: state.origin },
      credentials: state.credentials,
      timeoutMs: stack.timers.transactionMs,
      nextSequence: () => ++state.localSequence,
      build: () => ({ uri, fields: [...fields, ...content.fields], body: content.body }),
    };
    return new Exchange(stack, request, {
      onFailure: (cause, status) => settle(ownResponse(status, cause)),
      onResponse: (response, { authorizations }) => {
        const { status, reason, body, atMs } = response;
        if (status < 200) return;
        if (refreshesTarget(method, status)) {
          state.remoteContact = listOf(response.fields, "contact")[0] ?? state.remoteContact;
          if (method === "INVITE") this.acknowledge(response, authorizations);
        }
        settle({ status, reason, headers: toHeaders(response.fields), body, sdp: sdpOf(response), atMs });
      },
    });
  }

  #route(method: string): Routing {
    const { callId, local, remote, remoteContact, routeSet, origin } = this.state;
    const source = `sip:${formatHostPort(origin.source)};transport=${origin.source.transport}`;
    let routing: Routing = { uri: source, fields: [], hop: parseSipUri(source) };
    try {
      const found = routeInDialog(remoteContact ?? source, routeSet);
      transportOf(found.hop);
      routing = found;
    } catch (error) {
      const detour = `${method} goes to ${formatHostPort(origin.source)}`;
      this.stack.onMalformed(`unusable Contact or route, so ${detour}: ${(error as Error).message}`, callId);
    }
    routing.fields.push(MAX_FORWARDS, ["From", local], ["To", remote], ["Call-ID", callId]);
    return routing;
  }
}
