/** The embedded back end: hands each message to its transaction, dialog or call (RFC 3261 section 8). */
import type { IncomingCall, InviteRequest, OutgoingCall, Signalling } from "../signalling.js";
import { formatHostPort } from "../uri.js";
import { ClientTransactions } from "./client-transactions.js";
import { listOf, valuesOf } from "./headers.js";
import { incomingCall } from "./incoming-call.js";
import { ACCEPT, ALLOW, sdpOf } from "./message.js";
import { SipOutgoingCall } from "./outgoing-call.js";
import { parseMessage } from "./parser.js";
import { type ReceivedRequest, type ServerTransaction, ServerTransactions } from "./server-transactions.js";
import { dialogId, guarded, type Stack } from "./stack.js";
import { nowMs, type TimerSettings, Timers } from "./timers.js";
import type { Address, Transport } from "./transport.js";
import { UdpTransport } from "./udp-transport.js";

export interface UserAgentOptions {
  /** How long an INVITE may go without any response. The default is 64 times T1: 32 s. */
  responseTimeoutMs?: number;
  onMalformed?(description: string, callId?: string): void;
  timers?: Partial<TimerSettings>;
}

const NO_SUCH_CALL = [481, "Call/Transaction Does Not Exist"] as const;
const CLOSED = "the SIP user agent was closed";

/** Listens on UDP. Without a port, or with port 0, it takes a free one. */
export async function startUserAgent(options: UserAgentOptions & { host: string; port?: number }): Promise<Signalling> {
  return new UserAgent(await UdpTransport.bind(options.host, options.port ?? 0), options);
}

export class UserAgent implements Signalling {
  readonly address: Address;
  readonly #stack: Stack;
  readonly #servers: ServerTransactions;
  readonly #responseTimeoutMs: number;
  readonly #dialling = new Set<SipOutgoingCall>();
  /** Recent INVITEs that began a call, by Call-ID and From tag. */
  readonly #invites = new Map<string, ServerTransaction>();
  #handler: ((call: IncomingCall) => void) | undefined;
  #isClosed = false;

  constructor(transport: Transport, options: UserAgentOptions = {}) {
    const timers = new Timers(options.timers);
    this.address = transport.address;
    this.#responseTimeoutMs = options.responseTimeoutMs ?? timers.transactionMs;
    this.#servers = new ServerTransactions(transport, timers);
    this.#stack = {
      transport,
      timers,
      clients: new ClientTransactions(transport, timers),
      dialogs: new Map(),
      onMalformed: (description, callId) => guarded(() => options.onMalformed?.(description, callId)),
    };
    transport.onMessage((bytes, source) => guarded(() => this.#receive(bytes, source)));
  }

  invite(request: InviteRequest): OutgoingCall {
    const call = new SipOutgoingCall(this.#stack, request, this.#responseTimeoutMs);
    this.#dialling.add(call);
    void call.outcome.then(() => this.#dialling.delete(call));
    if (this.#isClosed) call.fail(CLOSED);
    return call;
  }

  listen(handler: (call: IncomingCall) => void): void {
    this.#handler = handler;
  }

  close(): Promise<void> {
    this.#isClosed = true;
    this.#stack.timers.close();
    for (const call of this.#dialling) call.fail(CLOSED);
    return this.#stack.transport.close();
  }

  #receive(bytes: Buffer, source: Address): void {
    const atMs = nowMs();
    const parsed = parseMessage(bytes);
    if (parsed.kind === "malformed") {
      const description = `malformed SIP from ${formatHostPort(source)}: ${parsed.description}`;
      this.#stack.onMalformed(description, valuesOf(parsed.fields, "call-id")[0]);
      if (parsed.expectsResponse) this.#servers.refuse(parsed.fields, source);
    } else if (parsed.kind === "message") {
      const message = { ...parsed.message, source, atMs };
      if ("status" in message) this.#stack.clients.receive(message);
      else if (!this.#servers.absorb(message)) this.#onRequest(message);
    }
  }

  #onRequest(request: ReceivedRequest): void {
    const { method, callId, from, to } = request;
    const dialog = this.#stack.dialogs.get(dialogId(callId, to.tag, from.tag));
    if (method === "ACK") {
      dialog?.receiveAck(request);
      return;
    }
    const transaction = this.#servers.start(request);
    // No extension is supported.
    const required = listOf(request.fields, "require").join(", ");
    if (method === "CANCEL") this.#cancel(transaction, this.#servers.cancelledBy(request));
    else if (required) transaction.respond(420, "Bad Extension", { fields: [["Unsupported", required]], body: "" });
    else if (dialog) dialog.receive(transaction);
    else if (method === "BYE") this.#cancel(transaction, this.#earlyDialogOf(request));
    else if (to.tag) transaction.respond(...NO_SUCH_CALL);
    else if (method === "INVITE") this.#onInvite(transaction);
    else if (method === "OPTIONS") transaction.respond(200, "OK", { fields: [ALLOW, ACCEPT], body: "" });
    else transaction.respond(405, "Method Not Allowed", { fields: [ALLOW], body: "" });
  }

  /** A caller gives up with CANCEL, or with a BYE in the early dialog (section 15). */
  #cancel(transaction: ServerTransaction, invite: ServerTransaction | undefined): void {
    if (!invite) {
      transaction.respond(...NO_SUCH_CALL);
      return;
    }
    transaction.tag = invite.tag;
    transaction.respond(200, "OK");
    invite.cancel();
  }

  #earlyDialogOf({ callId, from, to }: ReceivedRequest): ServerTransaction | undefined {
    const invite = this.#invites.get(dialogId(callId, "", from.tag));
    return invite?.isPending && invite.tag === to.tag ? invite : undefined;
  }

  #onInvite(invite: ServerTransaction): void {
    const { request } = invite;
    const key = dialogId(request.callId, "", request.from.tag);
    if (!/^(sip|tel):/i.test(request.uri)) {
      invite.respond(416, "Unsupported URI Scheme");
    } else if (request.body.trim() !== "" && !sdpOf(request)) {
      invite.respond(415, "Unsupported Media Type", { fields: [ACCEPT], body: "" });
    } else if (this.#invites.get(key)?.request.cseq.number === request.cseq.number) {
      // The same INVITE has reached us by a second path (section 8.2.2.2).
      invite.respond(482, "Loop Detected");
    } else if (!this.#handler) {
      invite.respond(480, "Temporarily Unavailable");
    } else {
      this.#invites.set(key, invite);
      void invite.terminated.then(() => this.#invites.get(key) === invite && this.#invites.delete(key));
      invite.respond(100, "Trying");
      this.#offer(invite, this.#handler).catch((error: Error) => {
        process.emitWarning(error);
        invite.respond(500, "Server Internal Error");
      });
    }
  }

  async #offer(invite: ServerTransaction, handler: (call: IncomingCall) => void): Promise<void> {
    const local = await this.#stack.transport.advertisedTo(invite.request.source);
    if (invite.isPending && !this.#isClosed) await handler(incomingCall(this.#stack, invite, local));
  }
}
