/** Server transactions (RFC 3261 section 17.2), with the Accepted state of RFC 6026. */
import { type Field, fullName, listOf, parseVia, splitOutsideQuotes } from "./headers.js";
import { type Content, type Envelope, type Request, randomToken, responseTo, serialise } from "./message.js";
import { deferred } from "./stack.js";
import type { StopTimer, Timers } from "./timers.js";
import { type Address, DEFAULT_PORT, type Transport } from "./transport.js";

export type ReceivedRequest = Request & Envelope & { source: Address; atMs: number };

/** Matches requests to server transactions (section 17.2.3). */
export class ServerTransactions {
  readonly #live = new Map<string, ServerTransaction>();
  readonly #transport: Transport;
  readonly #timers: Timers;

  constructor(transport: Transport, timers: Timers) {
    this.#transport = transport;
    this.#timers = timers;
  }

  /** Whether a transaction took the request, as a retransmission or as the ACK of a failure. */
  absorb(request: ReceivedRequest): boolean {
    const method = request.method === "ACK" ? "INVITE" : request.method;
    return this.#live.get(keyOf(request, method))?.absorb(request) ?? false;
  }

  start(request: ReceivedRequest): ServerTransaction {
    const key = keyOf(request, request.method);
    const transaction = new ServerTransaction(request, this.#transport, this.#timers);
    void transaction.terminated.then(() => this.#live.delete(key));
    this.#live.set(key, transaction);
    return transaction;
  }

  cancelledBy(cancel: ReceivedRequest): ServerTransaction | undefined {
    return this.#live.get(keyOf(cancel, "INVITE"));
  }

  /** Answers a malformed request with 400, keeping no state, if its Via says where to. */
  refuse(fields: readonly Field[], source: Address): void {
    let path: ReturnPath;
    try {
      path = returnPath(fields, source);
    } catch {
      return;
    }
    this.#transport.send(serialise(responseTo({ fields: path.fields, body: "" }, 400, "Bad Request")), path.peer);
  }
}

export class ServerTransaction {
  readonly request: ReceivedRequest;
  /** The To tag of our responses. */
  tag: string;
  #state: "proceeding" | "accepted" | "completed" | "confirmed" = "proceeding";
  #lastResponse: Buffer | undefined;
  #stopTimerG: StopTimer | undefined;
  readonly #cancellation = new AbortController();
  readonly #path: ReturnPath;
  readonly #transport: Transport;
  readonly #timers: Timers;
  readonly #termination = deferred<void>();
  readonly terminated = this.#termination.promise;

  constructor(request: ReceivedRequest, transport: Transport, timers: Timers) {
    this.request = request;
    this.tag = request.to.tag || randomToken();
    this.#path = returnPath(request.fields, request.source);
    this.#transport = transport;
    this.#timers = timers;
  }

  get isPending(): boolean {
    return this.#state === "proceeding";
  }

  get cancelled(): AbortSignal {
    return this.#cancellation.signal;
  }

  /** Does nothing after a final response. */
  respond(status: number, reason: string, content?: Content): void {
    if (!this.isPending) return;
    const newTag = this.request.to.tag || status === 100 ? undefined : this.tag;
    const request = { fields: this.#path.fields, body: "" };
    this.#lastResponse = serialise(responseTo(request, status, reason, newTag, content));
    this.resend();
    if (status < 200) return;

    const isInvite = this.request.method === "INVITE";
    this.#state = isInvite && status < 300 ? "accepted" : "completed";
    if (isInvite && status >= 300) this.#stopTimerG = this.#timers.backOff(() => this.resend());
    // Timers H, J and L. Confirmed lasts as long, in place of timer I, so a late copy never rings again.
    this.#timers.after(this.#timers.transactionMs, () => {
      this.#stopTimerG?.();
      this.#termination.resolve();
    });
  }

  resend(): void {
    if (this.#lastResponse) this.#transport.send(this.#lastResponse, this.#path.peer);
  }

  /** Ends a request that is still waiting for its final response. */
  cancel(): void {
    if (!this.isPending) return;
    this.respond(487, "Request Terminated");
    this.#cancellation.abort();
  }

  absorb(request: ReceivedRequest): boolean {
    if (request.method !== "ACK") {
      if (this.#state === "proceeding" || this.#state === "completed") this.resend();
    } else if (this.#state === "accepted") {
      return false;
    } else if (this.#state === "completed") {
      this.#state = "confirmed";
      this.#stopTimerG?.();
    }
    return true;
  }
}

/** More than the branch, so that a peer whose branches are missing or not unique is matched too. */
function keyOf({ via, callId, from, cseq }: Envelope, method: string): string {
  return JSON.stringify([via.parameters.branch, via.host, via.port, callId, from.tag, cseq.number, method]);
}

/** Where responses go, and the request's fields with its source noted in the top Via. */
interface ReturnPath {
  peer: Address;
  fields: Field[];
}

/** Section 18.2 and RFC 3581. A response goes only to the host that sent the request, whatever Via claims. */
function returnPath(fields: readonly Field[], source: Address): ReturnPath {
  const [top = "", ...lower] = listOf(fields, "via");
  const via = parseVia(top);
  const isSymmetric = "rport" in via.parameters;
  const parts = splitOutsideQuotes(top, ";").filter((part) => !/^(rport|received)\s*(=|$)/i.test(part));
  if (isSymmetric || via.host !== source.host) parts.push(`received=${source.host}`);
  if (isSymmetric) parts.push(`rport=${source.port}`);
  const vias = [parts.join(";"), ...lower].map((value): Field => ["Via", value]);
  return {
    peer: isSymmetric ? source : { host: source.host, port: via.port ?? DEFAULT_PORT },
    fields: [...vias, ...fields.filter(([name]) => fullName(name) !== "via")],
  };
}
