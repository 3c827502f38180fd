/** A confirmed dialog (RFC 3261 sections 12 to 15), on either side of the call. */
import type { Dialog, DialogEnd, DialogRequest } from "../signalling.js";
import { formatHostPort } from "../uri.js";
import type { Path } from "./client-transactions.js";
import { customFields, type Field, listOf, toHeaders } from "./headers.js";
import { ACCEPT, ALLOW, type Content, MAX_FORWARDS, type Request, sdpOf, withSdp } from "./message.js";
import { route } from "./routing.js";
import type { ReceivedRequest, ServerTransaction } from "./server-transactions.js";
import { deferred, guarded, type Stack } from "./stack.js";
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
  remoteSequence: number;
  /** `peer` is where the INVITE or its 2xx came from: the next hop when Contact or the routes are of no use. */
  path: Path;
}

export class SipDialog implements Dialog {
  acknowledged: Promise<string | undefined> = Promise.resolve(undefined);
  readonly #end = deferred<DialogEnd>();
  readonly ended = this.#end.promise;
  readonly #stack: Stack;
  readonly #state: DialogState;
  /** By CSeq: what to do when one of our 2xx responses is acknowledged. */
  readonly #awaitingAck = new Map<number, (sdp?: string) => void>();
  #unanswered: ServerTransaction[] = [];
  #handler: ((request: DialogRequest) => void) | undefined;
  #sendAck: Promise<() => void> | undefined;
  /** Set once the dialog has ended; settles when nothing is left to tell the far end. */
  #teardown: Promise<void> | undefined;
  #hangingUp: Promise<void> | undefined;

  constructor(stack: Stack, state: DialogState) {
    this.#stack = stack;
    this.#state = state;
    stack.dialogs.set(state.id, this);
  }

  onRequest(handler: (request: DialogRequest) => void): void {
    this.#handler = handler;
  }

  hangUp(): Promise<void> {
    this.#hangingUp ??= this.#stack.timers.waitBriefly(this.#leave("local"));
    return this.#hangingUp;
  }

  /** Acknowledges the 2xx to our INVITE, or a copy of it. */
  async acknowledge(): Promise<void> {
    this.#sendAck ??= this.#prepare("ACK", this.#state.localSequence).then(({ request, path }) =>
      this.#stack.clients.prepareAck(request, path),
    );
    (await this.#sendAck)();
  }

  /** Repeats the 2xx that `invite` has sent until its ACK comes (section 13.3.1.4), and gives the ACK's SDP. */
  awaitAck(invite: ServerTransaction): Promise<string | undefined> {
    const { timers } = this.#stack;
    const { number } = invite.request.cseq;
    return new Promise((resolve) => {
      const stops = [timers.backOff(() => invite.resend())];
      const finish = (sdp?: string) => {
        for (const stop of stops) stop();
        this.#awaitingAck.delete(number);
        resolve(sdp);
      };
      const giveUp = () => {
        finish();
        void this.#leave("timeout");
      };
      this.#awaitingAck.set(number, finish);
      stops.push(timers.after(timers.transactionMs, giveUp, finish));
    });
  }

  receiveAck(ack: ReceivedRequest): void {
    this.#awaitingAck.get(ack.cseq.number)?.(sdpOf(ack));
  }

  receive(transaction: ServerTransaction): void {
    const { method, cseq, atMs } = transaction.request;
    if (cseq.number < this.#state.remoteSequence) {
      transaction.respond(500, "CSeq Out Of Order");
      return;
    }
    this.#state.remoteSequence = cseq.number;
    this.#unanswered = this.#unanswered.filter((earlier) => earlier.isPending);

    if (method === "BYE") {
      transaction.respond(200, "OK");
      this.#teardown ??= Promise.resolve();
      this.#finish({ by: "remote", atMs });
      this.#forget();
    } else if (this.#teardown) {
      transaction.respond(481, "Call/Transaction Does Not Exist");
    } else if (method === "OPTIONS") {
      transaction.respond(200, "OK", { fields: [ALLOW, ACCEPT], body: "" });
    } else if (method === "INVITE" && this.#unanswered.some(({ request }) => request.method === "INVITE")) {
      transaction.respond(500, "Previous INVITE Pending", { fields: [["Retry-After", "1"]], body: "" });
    } else {
      this.#deliver(transaction);
    }
  }

  #deliver(transaction: ServerTransaction): void {
    const handler = this.#handler;
    if (!handler) {
      transaction.respond(501, "Not Implemented");
      return;
    }
    const { method, fields, body, atMs } = transaction.request;
    if (method === "INVITE") transaction.respond(100, "Trying");
    this.#unanswered.push(transaction);
    const respond: DialogRequest["respond"] = (status, reason, { headers = {}, sdp } = {}) =>
      this.#respond(transaction, status, reason, withSdp(customFields(headers), sdp));
    guarded(
      () => handler({ method, headers: toHeaders(fields), body, atMs, respond }),
      () => transaction.respond(500, "Server Internal Error"),
    );
  }

  async #respond(transaction: ServerTransaction, status: number, reason: string, content: Content) {
    if (!transaction.isPending) return undefined;
    const { method, fields } = transaction.request;
    const refreshesTarget = status >= 200 && status < 300 && (method === "INVITE" || method === "UPDATE");
    if (!refreshesTarget) {
      transaction.respond(status, reason, content);
      return undefined;
    }
    transaction.respond(status, reason, { ...content, fields: [this.#state.localContact, ...content.fields] });
    this.#state.remoteContact = listOf(fields, "contact")[0] ?? this.#state.remoteContact;
    return method === "INVITE" ? this.awaitAck(transaction) : undefined;
  }

  #leave(by: "local" | "timeout"): Promise<void> {
    this.#teardown ??= this.#sendBye();
    this.#finish({ by, atMs: nowMs() });
    return this.#teardown;
  }

  async #sendBye(): Promise<void> {
    // A BYE must not overtake the ACK that confirms the dialog, ours or theirs (section 15).
    await Promise.all([this.acknowledged, this.#sendAck]);
    const { request, path } = await this.#prepare("BYE", ++this.#state.localSequence);
    if (!this.#stack.dialogs.has(this.#state.id)) return;
    await new Promise<unknown>((resolve) => {
      const onResponse = ({ status }: { status: number }) => status >= 200 && resolve(status);
      this.#stack.clients.start(request, path, { onResponse, onFailure: resolve });
    });
    this.#forget();
  }

  #finish(end: DialogEnd): void {
    for (const transaction of this.#unanswered.splice(0)) transaction.cancel();
    this.#end.resolve(end);
  }

  #forget(): void {
    for (const stopWaiting of this.#awaitingAck.values()) stopWaiting();
    this.#stack.dialogs.delete(this.#state.id);
  }

  async #prepare(method: string, sequence: number): Promise<{ request: Request; path: Path }> {
    const { callId, local, remote, remoteContact, routeSet, path } = this.#state;
    let { peer } = path;
    let routing = { uri: `sip:${formatHostPort(peer)}`, fields: [] as Field[] };
    try {
      const found = route(remoteContact ?? routing.uri, routeSet);
      routing = found;
      peer = await this.#stack.transport.resolve(found.nextHop);
    } catch (error) {
      const cause = (error as Error).message;
      this.#stack.onMalformed(
        `unusable Contact or route, so ${method} goes to ${formatHostPort(peer)}: ${cause}`,
        callId,
      );
    }
    const fields: Field[] = [
      ...routing.fields,
      MAX_FORWARDS,
      ["From", local],
      ["To", remote],
      ["Call-ID", callId],
      ["CSeq", `${sequence} ${method}`],
    ];
    return { request: { method, uri: routing.uri, fields, body: "" }, path: { ...path, peer } };
  }
}
