/** The calling side of an INVITE (RFC 3261 section 13.2). */

import { isIPv6 } from "node:net";
import { sdpOf } from "../message/body.js";
import { challengesOf } from "../message/digest.js";
import { customFields, type Field, fullName, toHeaders, valuesOf } from "../message/headers.js";
import { ALLOW, MAX_FORWARDS, randomToken, withBody } from "../message/message.js";
import type { InviteRequest, Outcome, OutgoingCall } from "../signalling.js";
import { parseHostPort } from "../uri.js";
import type { Endpoint, ReceivedResponse } from "./backend.js";
import { type Attempt, Exchange } from "./exchange.js";
import { Forks } from "./forks.js";
import { addressUri, contactUri, routeTo } from "./routing.js";
import { deferred, guarded, type Stack } from "./stack.js";
import { nowMs } from "./timers.js";
import type { Trace } from "./traces.js";

type Listener = Pick<InviteRequest, "onProgress" | "onWarning">;

export class SipOutgoingCall implements OutgoingCall {
  readonly #outcome = deferred<Outcome>();
  readonly outcome = this.#outcome.promise;
  /** Settles when the far end holds nothing that we must still cancel or hang up. */
  readonly #released = deferred<void>();
  readonly #request: Omit<InviteRequest, keyof Listener>;
  /** Dropped with the outcome. The transaction lasts 32 s longer, and would keep all that these callbacks reach. */
  #listener: Listener;
  readonly #identity: { callId: string; tag: string; sequence: number };
  readonly #trace: Trace | undefined;
  readonly #forks: Forks;
  readonly #exchange: Exchange;
  readonly #startedAtMs = nowMs();
  #sentAtMs: number | undefined;
  #stopKeepAlive: (() => void) | undefined;
  #isSettled = false;

  constructor(
    private readonly stack: Stack,
    { onProgress, onWarning, onMessage, follows, ...request }: InviteRequest,
  ) {
    this.#request = request;
    this.#listener = { onProgress, onWarning };
    const earlier = follows instanceof SipOutgoingCall ? follows : undefined;
    if (earlier) earlier.#trace?.stop();
    this.#identity = earlier
      ? earlier.#identity
      : { callId: randomToken() + randomToken(), tag: randomToken(), sequence: 0 };
    const { callId } = this.#identity;
    this.#forks = new Forks(stack, request.credentials);
    this.#exchange = this.#invite();
    this.#trace = onMessage && stack.traces.follow(callId, (message) => onMessage(message));
    void this.outcome.then(async (outcome) => {
      // Another fork may yet answer, and its BYE must follow its PRACKs in CSeq.
      stack.timers.after(stack.timers.transactionMs, () => this.#forks.dropEarly());
      if (outcome.kind === "answered") await outcome.dialog.ended;
      this.#trace?.finish();
    });
  }

  cancel(): Promise<void> {
    this.#settle({ kind: "cancelled", ...this.#times() });
    return this.stack.timers.waitBriefly(this.#released.promise);
  }

  /** Gives up on a call that has no outcome yet. If the far end responds after all, it is told. */
  fail(cause: string): void {
    this.#settle({ kind: "unreachable", cause, ...this.#times() });
    this.#released.resolve();
  }

  #invite(): Exchange {
    const { fromUser, fromHost, headers, sdp, credentials } = this.#request;
    const { uri, hop, fields: routes } = routeTo(this.#request.uri, this.stack.proxy);
    const custom = customFields(headers);
    const supported = ["100rel", ...valuesOf(custom, "supported")].join(", ");
    const { callId, tag } = this.#identity;
    let domain = fromHost === undefined ? undefined : parseDomain(fromHost);
    let firstHost: string | undefined;
    const build = (local: Endpoint) => {
      firstHost = local.host;
      const fields: Field[] = [
        ...routes,
        MAX_FORWARDS,
        ["From", `<${addressUri(fromUser, domain ?? { host: local.host })}>;tag=${tag}`],
        ["To", `<${uri}>`],
        ["Call-ID", callId],
        ["Contact", this.#contact(local)],
        ALLOW,
        ["Supported", supported],
        ...custom.filter(([name]) => fullName(name) !== "supported"),
      ];
      return { uri, ...withBody(fields, sdp) };
    };
    return new Exchange(
      this.stack,
      { method: "INVITE", destination: { hop }, credentials, nextSequence: () => ++this.#identity.sequence, build },
      {
        onSent: (atMs) => {
          this.#sentAtMs ??= atMs;
          // From stays as it was first sent, even if a challenge teaches us our public address.
          if (firstHost) domain ??= { host: firstHost };
        },
        onResponse: (response, attempt) => this.#onResponse(response, attempt),
        onFailure: (cause) => this.fail(cause),
      },
    );
  }

  #contact(local: Endpoint): string {
    return `<${contactUri(this.#request.fromUser, local, this.#request.uri)}>`;
  }

  #onResponse(response: ReceivedResponse, attempt: Attempt): void {
    const { status, reason, fields, source, atMs } = response;
    if (status < 200) {
      const isNews = this.#forks.progress(response, this.#contact(attempt.local));
      if (!isNews || this.#isSettled) return;
      this.#stopKeepAlive ??= this.stack.backend.keepAlive(source);
      const sdp = this.#sdpOf(response);
      guarded(() => this.#listener.onProgress?.({ status, sdp, atMs }));
    } else if (status < 300) {
      this.#onAnswer(response, attempt);
    } else {
      const { credentials } = attempt;
      if ((status === 401 || status === 407) && challengesOf(fields).length === 0) {
        this.#warn(`the ${status} holds no digest challenge with MD5, SHA-256 or SHA-512-256`);
      }
      this.#forks.dropEarly();
      const headers = toHeaders(fields);
      const fault = credentials && { credentials };
      this.#settle({ kind: "rejected", status, reason, headers, ...fault, ...this.#times(atMs) });
      this.#released.resolve();
    }
  }

  #onAnswer(response: ReceivedResponse, { local, authorizations }: Attempt): void {
    const fork = this.#forks.confirm(response, this.#contact(local));
    fork?.dialog.client.acknowledge(response, authorizations);
    if (!fork?.isNew) return;
    const { dialog } = fork;
    if (this.#isSettled) {
      // A second fork has answered, or the 2xx crossed our CANCEL.
      void dialog.hangUp().then(this.#released.resolve);
      return;
    }
    const { status, fields, atMs } = response;
    const sdp = this.#sdpOf(response) ?? fork.sdp;
    this.#settle({ kind: "answered", status, headers: toHeaders(fields), sdp, dialog, ...this.#times(atMs) });
    this.#released.resolve();
  }

  #sdpOf(response: ReceivedResponse): string | undefined {
    const sdp = sdpOf(response);
    if (sdp && valuesOf(response.fields, "content-type").length === 0) {
      this.#warn(`the ${response.status} has a body but no Content-Type; it was read as SDP`);
    }
    return sdp;
  }

  #warn(text: string): void {
    guarded(() => this.#listener.onWarning?.(text));
  }

  /** Only the first outcome counts. Whatever still rings is cancelled. */
  #settle(outcome: Outcome): void {
    this.#isSettled = true;
    this.#listener = {};
    this.#stopKeepAlive?.();
    this.#outcome.resolve(outcome);
    this.#exchange.cancel();
  }

  #times(atMs = nowMs()): { sentAtMs: number; atMs: number } {
    return { sentAtMs: this.#sentAtMs ?? this.#startedAtMs, atMs };
  }
}

function parseDomain(text: string): { host: string; port?: number } {
  try {
    return isIPv6(text) ? { host: text } : parseHostPort(text);
  } catch (error) {
    throw new Error(`the host for From cannot be used: ${(error as Error).message}`);
  }
}
