/** The calling side of an INVITE (RFC 3261 section 13.2). */
import type { InviteRequest, Outcome, OutgoingCall } from "../signalling.js";
import { escapeUser, formatHostPort, parseSipUri, type SipUri } from "../uri.js";
import { type ClientTransaction, noResponse, type ReceivedResponse } from "./client-transactions.js";
import { SipDialog } from "./dialog.js";
import { customFields, type Field, listOf, toHeaders, valuesOf } from "./headers.js";
import {
  ALLOW,
  MAX_FORWARDS,
  MAX_MESSAGE_BYTES,
  type Request,
  randomToken,
  sdpOf,
  serialise,
  withSdp,
} from "./message.js";
import { deferred, dialogId, guarded, type Stack } from "./stack.js";
import { nowMs, type StopTimer } from "./timers.js";
import type { Address } from "./transport.js";

/** A proxy may fork an INVITE, but not without end. */
const MAX_FORKS = 16;

export class SipOutgoingCall implements OutgoingCall {
  readonly #outcome = deferred<Outcome>();
  readonly outcome = this.#outcome.promise;
  /** Settles when the far end holds nothing that we must still cancel or hang up. */
  readonly #released = deferred<void>();
  readonly #stack: Stack;
  readonly #request: InviteRequest;
  readonly #callId = randomToken() + randomToken();
  readonly #tag = randomToken();
  /** Both by the far end's tag. */
  readonly #dialogs = new Map<string, SipDialog>();
  readonly #earlySdp = new Map<string, string>();
  readonly #stopDeadline: StopTimer;
  #transaction: ClientTransaction | undefined;
  #sentAtMs = nowMs();
  #isSettled = false;

  constructor(stack: Stack, request: InviteRequest, responseTimeoutMs: number) {
    this.#stack = stack;
    this.#request = request;
    const target = parseSipUri(request.uri);
    this.#check(target);
    this.#stopDeadline = stack.timers.after(responseTimeoutMs, () => this.fail(noResponse(target, responseTimeoutMs)));
    this.#send(target, responseTimeoutMs).catch((error: Error) => this.#onFailure(error.message));
  }

  cancel(): Promise<void> {
    this.#abandon({ kind: "cancelled", ...this.#times() });
    return this.#stack.timers.waitBriefly(this.#released.promise);
  }

  /** Gives up on a call that has no outcome yet. If the far end responds after all, it is told. */
  fail(cause: string): void {
    this.#abandon({ kind: "unreachable", cause, ...this.#times() });
  }

  #check({ scheme, parameters }: SipUri): void {
    const { protocol, address } = this.#stack.transport;
    const needed = scheme === "sips" ? "TLS" : (parameters.transport?.toUpperCase() ?? protocol);
    if (needed !== protocol) throw new Error(`the URI needs SIP over ${needed}, but only ${protocol} is supported`);
    const { length } = serialise(this.#invite(address));
    if (length > MAX_MESSAGE_BYTES) {
      throw new Error(`the INVITE would take ${length} bytes, over the limit of ${MAX_MESSAGE_BYTES}`);
    }
  }

  async #send(target: SipUri, responseTimeoutMs: number): Promise<void> {
    const { transport, clients, timers } = this.#stack;
    const peer = await transport.resolve(target);
    const local = await transport.advertisedTo(peer);
    if (this.#isSettled) return;
    const user = {
      onResponse: (response: ReceivedResponse) => this.#onResponse(response, local),
      onFailure: (cause: string) => this.#onFailure(cause),
    };
    const timerBMs = Math.max(timers.transactionMs, responseTimeoutMs);
    this.#transaction = clients.start(this.#invite(local), { local, peer }, user, timerBMs);
    this.#sentAtMs = nowMs();
  }

  #invite(local: Address): Request {
    const { headers, sdp } = this.#request;
    // A password or headers in the URI belong neither in the request line nor in To (section 19.1.1).
    const uri = this.#request.uri.replace(/^(sips?:[^:@]*):[^@]*@/i, "$1@").replace(/\?[^@]*$/, "");
    const fields: Field[] = [
      MAX_FORWARDS,
      ["From", this.#from(local)],
      ["To", `<${uri}>`],
      ["Call-ID", this.#callId],
      ["CSeq", "1 INVITE"],
      ["Contact", this.#address(local)],
      ALLOW,
      ...customFields(headers),
    ];
    return { method: "INVITE", uri, ...withSdp(fields, sdp) };
  }

  #address(at: { host: string; port?: number }): string {
    const { fromUser } = this.#request;
    return `<sip:${fromUser && `${escapeUser(fromUser)}@`}${formatHostPort(at)}>`;
  }

  #from({ host }: Address): string {
    return `${this.#address({ host })};tag=${this.#tag}`;
  }

  #onResponse(response: ReceivedResponse, local: Address): void {
    const { status, reason, fields, to, atMs } = response;
    this.#stopDeadline();
    if (status < 200) {
      const sdp = sdpOf(response);
      if (sdp && this.#earlySdp.size < MAX_FORKS) this.#earlySdp.set(to.tag, sdp);
      if (!this.#isSettled) guarded(() => this.#request.onProgress?.({ status, sdp, atMs }));
    } else if (status < 300) {
      this.#onAnswer(response, local);
    } else {
      this.#settle({ kind: "rejected", status, reason, headers: toHeaders(fields), ...this.#times(atMs) });
      this.#released.resolve();
    }
  }

  #onAnswer(response: ReceivedResponse, local: Address): void {
    const { status, to, atMs } = response;
    const known = this.#dialogs.get(to.tag);
    if (known || this.#dialogs.size >= MAX_FORKS) {
      void known?.acknowledge();
      return;
    }
    const dialog = this.#openDialog(response, local);
    this.#dialogs.set(to.tag, dialog);
    void dialog.acknowledge();
    if (this.#isSettled) {
      // A second fork has answered, or the 2xx crossed our CANCEL.
      void dialog.hangUp().then(this.#released.resolve);
      return;
    }
    const sdp = sdpOf(response) ?? this.#earlySdp.get(to.tag);
    this.#settle({ kind: "answered", status, sdp, dialog, ...this.#times(atMs) });
    this.#released.resolve();
  }

  #openDialog({ fields, to, source }: ReceivedResponse, local: Address): SipDialog {
    return new SipDialog(this.#stack, {
      id: dialogId(this.#callId, this.#tag, to.tag),
      callId: this.#callId,
      local: this.#from(local),
      remote: valuesOf(fields, "to")[0] ?? "",
      localContact: ["Contact", this.#address(local)],
      remoteContact: listOf(fields, "contact")[0],
      routeSet: listOf(fields, "record-route").reverse(),
      localSequence: 1,
      remoteSequence: 0,
      path: { local, peer: source },
    });
  }

  #onFailure(cause: string): void {
    this.fail(cause);
    this.#released.resolve();
  }

  #abandon(outcome: Outcome): void {
    this.#settle(outcome);
    if (this.#transaction) this.#transaction.cancel();
    else this.#released.resolve();
  }

  /** Only the first outcome counts. */
  #settle(outcome: Outcome): void {
    this.#isSettled = true;
    this.#stopDeadline();
    this.#outcome.resolve(outcome);
  }

  #times(atMs = nowMs()): { sentAtMs: number; atMs: number } {
    return { sentAtMs: this.#sentAtMs, atMs };
  }
}
