/** The user agent core (RFC 3261 section 8), on either back end: hands each request to its dialog or call. */
import { sdpOf } from "../message/body.js";
import { listOf } from "../message/headers.js";
import { ACCEPT, ALLOW, withBody } from "../message/message.js";
import type {
  Address,
  Credentials,
  IncomingCall,
  InviteRequest,
  OutgoingCall,
  ProbeResult,
  RegisterRequest,
  Registration,
  Signalling,
} from "../signalling.js";
import type { Backend, ServerTransaction } from "./backend.js";
import { NO_SUCH_CALL } from "./dialog.js";
import { offerCall } from "./incoming-call.js";
import { SipOutgoingCall } from "./outgoing-call.js";
import { probe } from "./probe.js";
import { register } from "./registration.js";
import { CLOSED, dialogId, guarded, type Stack } from "./stack.js";
import type { TimerSettings, Timers } from "./timers.js";
import { Traces } from "./traces.js";

export interface PhoneOptions {
  /** A SIP URI or a host, to which every request outside a dialog goes. */
  proxy?: string;
  /** How long a request outside a dialog may go without a response. The default is 64 times T1: 32 s. */
  responseTimeoutMs?: number;
  onMalformed?(description: string, callId?: string): void;
  timers?: Partial<TimerSettings>;
}

/** What a request may require of us. Session timers are kept above the interface. */
const EXTENSIONS = new Set(["100rel", "timer"]);

export class Phone implements Signalling {
  readonly #stack: Stack;
  readonly #dialling = new Set<SipOutgoingCall>();
  /** INVITEs that have no final response yet, by Call-ID and From tag. */
  readonly #ringing = new Map<string, ServerTransaction>();
  #handler: ((call: IncomingCall) => void) | undefined;

  constructor(backend: Backend, timers: Timers, options: PhoneOptions) {
    const stack: Stack = {
      backend,
      timers,
      traces: new Traces(timers),
      dialogs: new Map(),
      registrars: new Map(),
      proxy: options.proxy,
      responseTimeoutMs: options.responseTimeoutMs ?? timers.transactionMs,
      onMalformed: (description, callId) => guarded(() => options.onMalformed?.(description, callId)),
    };
    this.#stack = stack;
    backend.attach({
      onRequest: (transaction) => this.#onRequest(transaction),
      onAck: (ack) => stack.dialogs.get(dialogId(ack.callId, ack.to.tag, ack.from.tag))?.receiveAck(ack),
      onAbandoned: ({ callId, from, to }) => stack.dialogs.get(dialogId(callId, from.tag, to.tag))?.drop("timeout"),
      onDialogsLost(canSend) {
        for (const dialog of stack.dialogs.values()) if (!dialog.isEarly) dialog.abandon(canSend);
      },
      onMessage: (callId, message) => stack.traces.record(callId, message),
      onMalformed: stack.onMalformed,
    });
  }

  get address(): Address {
    return this.#stack.backend.address;
  }

  get tlsPort(): number | undefined {
    return this.#stack.backend.tlsPort;
  }

  invite(request: InviteRequest): OutgoingCall {
    const call = new SipOutgoingCall(this.#stack, request);
    this.#dialling.add(call);
    void call.outcome.then(() => this.#dialling.delete(call));
    return call;
  }

  listen(handler: (call: IncomingCall) => void): void {
    this.#handler = handler;
    this.#stack.backend.listen?.();
  }

  register(request: RegisterRequest): Promise<Registration> {
    return register(this.#stack, request);
  }

  probe(uri: string, credentials?: Credentials): Promise<ProbeResult> {
    return probe(this.#stack, uri, credentials);
  }

  close(): Promise<void> {
    this.#handler = undefined;
    this.#stack.timers.close();
    for (const call of this.#dialling) call.fail(CLOSED);
    return this.#stack.backend.close();
  }

  #onRequest(transaction: ServerTransaction): void {
    const { method, callId, from, to, fields } = transaction.request;
    const dialog = this.#stack.dialogs.get(dialogId(callId, to.tag, from.tag));
    const key = dialogId(callId, "", from.tag);
    const ringing = this.#ringing.get(key);
    const unknown = listOf(fields, "require").filter((option) => !EXTENSIONS.has(option.toLowerCase()));

    if (unknown.length > 0) transaction.refuse(420, "Bad Extension", withBody([["Unsupported", unknown.join(", ")]]));
    else if (dialog) dialog.receive(transaction);
    else if (method === "BYE" && ringing?.tag === to.tag) {
      // A caller may give up with a BYE in the early dialog (section 15).
      transaction.respond(200, "OK");
      ringing.cancel();
    } else if (to.tag || method === "BYE") transaction.refuse(...NO_SUCH_CALL);
    else if (method === "INVITE") this.#onInvite(transaction, key);
    else if (method === "OPTIONS") transaction.refuse(200, "OK", withBody([ALLOW, ACCEPT]));
    else transaction.refuse(405, "Method Not Allowed", withBody([ALLOW]));
  }

  #onInvite(invite: ServerTransaction, key: string): void {
    const { request } = invite;
    const schemes = request.source.transport === "tls" ? /^(sips?|tel):/i : /^(sip|tel):/i;
    if (!schemes.test(request.uri)) {
      invite.refuse(416, "Unsupported URI Scheme");
    } else if (request.body.trim() !== "" && !sdpOf(request)) {
      invite.refuse(415, "Unsupported Media Type", withBody([ACCEPT]));
    } else if (this.#ringing.has(key)) {
      // The same INVITE has reached us by a second path (section 8.2.2.2).
      invite.refuse(482, "Loop Detected");
    } else if (!this.#handler) {
      invite.refuse(480, "Temporarily Unavailable");
    } else {
      this.#ringing.set(key, invite);
      const forget = () => void this.#ringing.delete(key);
      const offer = (call: IncomingCall) => (this.#handler ? this.#handler(call) : call.reject(503, "Closing Down"));
      offerCall(this.#stack, invite, offer, forget).catch((error: Error) => {
        process.emitWarning(error);
        invite.refuse(500, "Server Internal Error");
        forget();
      });
    }
  }
}
