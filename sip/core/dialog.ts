/** A dialog's life and the far end's requests within it (RFC 3261 sections 12 to 15), on either side of the call. */
import { sdpOf } from "../message/body.js";
import { customFields, listOf, oneLine, toHeaders } from "../message/headers.js";
import { ACCEPT, ALLOW, type Content, withBody } from "../message/message.js";
import type { Dialog, DialogEnd, DialogRequest, DialogResponse, RequestContent } from "../signalling.js";
import type { ReceivedRequest, ServerTransaction } from "./backend.js";
import { DialogClient, type DialogState, ownResponse, refreshesTarget } from "./dialog-client.js";
import { deferred, guarded, type Stack } from "./stack.js";
import { nowMs } from "./timers.js";

export const NO_SUCH_CALL = [481, "Call/Transaction Does Not Exist"] as const;
const GLARE = [491, "Request Pending"] as const;
/** A request may follow the answer at once, while the application is still setting up its media. */
const HANDLER_WAIT_MS = 2000;
const MAX_UNANSWERED = 32;

export class SipDialog implements Dialog {
  acknowledged: Promise<string | undefined> = Promise.resolve(undefined);
  readonly #end = deferred<DialogEnd>();
  readonly ended = this.#end.promise;
  readonly client: DialogClient;
  /** Until the 2xx to our INVITE. */
  isEarly = false;
  /** By CSeq: what to do when one of our 2xx responses is acknowledged. */
  readonly #awaitingAck = new Map<number, (sdp?: string) => void>();
  #remoteSequence: number;
  #unanswered: ServerTransaction[] = [];
  #handler: ((request: DialogRequest) => void) | undefined;
  #isInviting = false;
  /** Set once the dialog has ended; settles when nothing is left to tell the far end. */
  #teardown: Promise<void> | undefined;
  #hangingUp: Promise<void> | undefined;

  constructor(
    private readonly stack: Stack,
    readonly state: DialogState,
    remoteSequence = 0,
  ) {
    this.client = new DialogClient(stack, state);
    this.#remoteSequence = remoteSequence;
    stack.dialogs.set(state.id, this);
    void this.ended.then(stack.backend.keepAlive(state.origin.source));
  }

  onRequest(handler: (request: DialogRequest) => void): void {
    const waiting = this.#handler ? [] : this.#unanswered.filter(({ isPending }) => isPending);
    this.#handler = handler;
    for (const transaction of waiting) this.#deliver(transaction, handler);
  }

  async request(method: string, { headers = {}, body, contentType }: RequestContent = {}): Promise<DialogResponse> {
    let content: Content;
    try {
      if (/^(ACK|BYE|CANCEL)$/i.test(method)) throw new Error(`${method} is sent by the dialog itself`);
      content = withBody(customFields(headers), body, contentType && oneLine(contentType));
    } catch (error) {
      return ownResponse(400, (error as Error).message);
    }
    await this.acknowledged;
    if (this.#teardown) return ownResponse(...NO_SUCH_CALL);
    if (method !== "INVITE") return this.client.send(method, content);
    if (this.#isInviting || this.#isInvited || this.#awaitingAck.size > 0) return ownResponse(...GLARE);
    this.#isInviting = true;
    const response = await this.client.send(method, content);
    this.#isInviting = false;
    return response;
  }

  hangUp(): Promise<void> {
    this.#hangingUp ??= this.stack.timers.waitBriefly(this.#leave("local"));
    return this.#hangingUp;
  }

  /** Ends the dialog without telling the far end. */
  drop(by: DialogEnd["by"], atMs = nowMs()): void {
    this.#teardown ??= Promise.resolve();
    this.#finish({ by, atMs });
    this.#forget();
  }

  /** Ends a dialog whose far end we can no longer hear. The BYE waits until the back end can send again. */
  abandon(canSend: Promise<void>): void {
    this.#teardown ??= canSend.then(() => this.#sendBye());
    this.#finish({ by: "backend", atMs: nowMs() });
    for (const stopWaiting of this.#awaitingAck.values()) stopWaiting();
  }

  /** Repeats the 2xx that `invite` has sent until its ACK comes (section 13.3.1.4), and gives the ACK's SDP. */
  awaitAck(invite: ServerTransaction): Promise<string | undefined> {
    const { timers } = this.stack;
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
    const { method, cseq, body, atMs } = transaction.request;
    if (cseq.number < this.#remoteSequence) {
      transaction.respond(500, "CSeq Out Of Order");
      return;
    }
    this.#remoteSequence = cseq.number;
    this.#unanswered = this.#unanswered.filter((earlier) => earlier.isPending);

    if (method === "BYE") {
      transaction.respond(200, "OK");
      this.drop("remote", atMs);
    } else if (this.#teardown) {
      transaction.respond(...NO_SUCH_CALL);
    } else if (method === "OPTIONS") {
      transaction.respond(200, "OK", withBody([ALLOW, ACCEPT]));
    } else if ((this.#isInviting || this.isEarly) && (method === "INVITE" || (method === "UPDATE" && body))) {
      transaction.respond(...GLARE);
    } else if (this.isEarly && method === "UPDATE") {
      void this.#respond(transaction, 200, "OK", withBody([]));
    } else if ((method === "INVITE" && this.#isInvited) || this.#unanswered.length >= MAX_UNANSWERED) {
      transaction.respond(500, "Previous Request Pending", withBody([["Retry-After", "1"]]));
    } else {
      if (method === "INVITE") transaction.respond(100, "Trying");
      this.#unanswered.push(transaction);
      if (this.#handler) this.#deliver(transaction, this.#handler);
      else this.stack.timers.after(HANDLER_WAIT_MS, () => this.#handler || transaction.respond(501, "Not Implemented"));
    }
  }

  get #isInvited(): boolean {
    return this.#unanswered.some(({ request, isPending }) => isPending && request.method === "INVITE");
  }

  #deliver(transaction: ServerTransaction, handler: (request: DialogRequest) => void): void {
    const { method, fields, body, atMs } = transaction.request;
    const respond: DialogRequest["respond"] = (status, reason, { headers = {}, sdp } = {}) =>
      this.#respond(transaction, status, oneLine(reason), withBody(customFields(headers), sdp));
    guarded(
      () => handler({ method, headers: toHeaders(fields), body, sdp: sdpOf(transaction.request), atMs, respond }),
      () => transaction.respond(500, "Server Internal Error"),
    );
  }

  async #respond(transaction: ServerTransaction, status: number, reason: string, content: Content) {
    if (!transaction.isPending) return undefined;
    const { method, fields } = transaction.request;
    if (!refreshesTarget(method, status)) {
      transaction.respond(status, reason, content);
      return undefined;
    }
    transaction.respond(status, reason, { ...content, fields: [this.state.localContact, ...content.fields] });
    this.state.remoteContact = listOf(fields, "contact")[0] ?? this.state.remoteContact;
    return method === "INVITE" ? this.awaitAck(transaction) : undefined;
  }

  #leave(by: "local" | "timeout"): Promise<void> {
    this.#teardown ??= this.#sendBye();
    this.#finish({ by, atMs: nowMs() });
    return this.#teardown;
  }

  async #sendBye(): Promise<void> {
    // A BYE must not overtake the ACK that confirms the dialog (section 15).
    await this.acknowledged;
    if (this.stack.dialogs.has(this.state.id)) await this.client.send("BYE");
    this.#forget();
  }

  #finish(end: DialogEnd): void {
    for (const transaction of this.#unanswered.splice(0)) transaction.cancel();
    this.#end.resolve(end);
  }

  #forget(): void {
    // Transactions outlive the dialog, and would keep all that the handler reaches.
    this.#handler = undefined;
    for (const stopWaiting of this.#awaitingAck.values()) stopWaiting();
    if (this.stack.dialogs.get(this.state.id) === this) this.stack.dialogs.delete(this.state.id);
  }
}
