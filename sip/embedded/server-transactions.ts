/** Server transactions (RFC 3261 section 17.2), with the Accepted state of RFC 6026. */
import { createHmac, randomBytes } from "node:crypto";
import type { Flow, ReceivedRequest, ServerTransaction } from "../core/backend.js";
import type { StopTimer, Timers } from "../core/timers.js";
import { type Field, fullName, listOf, parseVia, splitOutsideQuotes, valuesOf } from "../message/headers.js";
import { type Content, type Envelope, responseTo, serialise } from "../message/message.js";
import { defaultPort } from "../uri.js";
import type { Wire } from "./wire.js";

/** Matches requests to server transactions (section 17.2.3). */
export class ServerTransactions {
  readonly #live = new Map<string, Transaction>();
  readonly #tagKey = randomBytes(16);

  constructor(
    readonly wire: Wire,
    readonly timers: Timers,
  ) {}

  /** Whether a transaction took the request, as a retransmission or as the ACK of a failure. */
  absorb(request: ReceivedRequest): boolean {
    const method = request.method === "ACK" ? "INVITE" : request.method;
    return this.#live.get(keyOf(request, method))?.absorb(request) ?? false;
  }

  start(request: ReceivedRequest, bytes: Buffer): ServerTransaction {
    const key = keyOf(request, request.method);
    // Every copy of a request gets the same tag with no state kept, and a CANCEL gets its INVITE's.
    const tag =
      request.to.tag || createHmac("sha256", this.#tagKey).update(keyOf(request, "")).digest("hex").slice(-20);
    const transaction = new Transaction(this, request, bytes, tag, () => this.#live.delete(key));
    this.#live.set(key, transaction);
    return transaction;
  }

  cancelledBy(cancel: ReceivedRequest): ServerTransaction | undefined {
    return this.#live.get(keyOf(cancel, "INVITE"));
  }

  /** Answers a malformed request with 400, keeping no state, if its Via says where to. */
  refuse(fields: readonly Field[], source: Flow): void {
    let path: ReturnPath;
    try {
      path = returnPath(fields, source);
    } catch {
      return;
    }
    const bytes = serialise(responseTo({ fields: path.fields, body: "" }, 400, "Bad Request"));
    this.wire.send(bytes, path.peer, valuesOf(fields, "call-id")[0] ?? "");
  }
}

class Transaction implements ServerTransaction {
  #state: "proceeding" | "accepted" | "completed" | "confirmed" = "proceeding";
  #lastResponse: Buffer | undefined;
  #stopTimerG: StopTimer | undefined;
  readonly #cancellation = new AbortController();
  readonly cancelled: AbortSignal = this.#cancellation.signal;
  readonly #path: ReturnPath;

  constructor(
    private readonly context: ServerTransactions,
    readonly request: ReceivedRequest,
    private readonly bytes: Buffer,
    readonly tag: string,
    private readonly terminate: () => void,
  ) {
    this.#path = returnPath(request.fields, request.source);
  }

  get isPending(): boolean {
    return this.#state === "proceeding";
  }

  async describe() {
    const { wire } = this.context;
    const { source, atMs } = this.request;
    return { local: await wire.network.open(source), message: wire.describe("received", this.bytes, source, atMs) };
  }

  respond(status: number, reason: string, content?: Content): void {
    if (!this.isPending) return;
    this.#send(status, reason, content);
    if (status < 200) return;
    const { timers } = this.context;
    if (this.request.method === "INVITE" && status >= 300 && this.#path.peer.transport === "udp") {
      this.#stopTimerG = timers.backOff(() => this.resend());
    }
    // Timers H, J and L. Confirmed lasts as long, in place of timer I, so a late copy never rings again.
    timers.after(timers.transactionMs, () => {
      this.#stopTimerG?.();
      this.terminate();
    });
  }

  refuse(status: number, reason: string, content?: Content): void {
    if (this.#lastResponse) {
      this.respond(status, reason, content);
      return;
    }
    this.#send(status, reason, content);
    this.terminate();
  }

  resend(): void {
    if (!this.#lastResponse) return;
    const { wire } = this.context;
    const { peer, listener } = this.#path;
    const isLost = peer.isAccepted && !wire.network.isOpen(peer);
    wire.send(this.#lastResponse, isLost ? listener : peer, this.request.callId);
  }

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

  #send(status: number, reason: string, content?: Content): void {
    const newTag = this.request.to.tag || status === 100 ? undefined : this.tag;
    this.#lastResponse = serialise(
      responseTo({ fields: this.#path.fields, body: "" }, status, reason, newTag, content),
    );
    if (status >= 200) this.#state = this.request.method === "INVITE" && status < 300 ? "accepted" : "completed";
    this.resend();
  }
}

/** More than the branch, so that a peer whose branches are missing or not unique is matched too. */
function keyOf({ via, callId, from, cseq }: Envelope, method: string): string {
  return JSON.stringify([via.parameters.branch, via.host, via.port, callId, from.tag, cseq.number, method]);
}

/** Where responses go, and the request's fields with its source noted in the top Via. */
interface ReturnPath {
  peer: Flow;
  /** Where the sender listens, for when its connection has closed. */
  listener: Flow;
  fields: Field[];
}

/** Section 18.2 and RFC 3581. A response goes only to the host that sent the request, whatever Via claims. */
function returnPath(fields: readonly Field[], source: Flow): ReturnPath {
  const [top = "", ...lower] = listOf(fields, "via");
  const via = parseVia(top);
  const { host, transport } = source;
  const isSymmetric = "rport" in via.parameters;
  const parts = splitOutsideQuotes(top, ";").filter((part) => !/^(rport|received)\s*(=|$)/i.test(part));
  if (isSymmetric || via.host !== host) parts.push(`received=${host}`);
  if (isSymmetric) parts.push(`rport=${source.port}`);
  const vias = [parts.join(";"), ...lower].map((value): Field => ["Via", value]);
  const listener = { host, port: via.port ?? defaultPort(transport), transport, serverName: via.host };
  return {
    peer: isSymmetric || transport !== "udp" ? source : listener,
    listener,
    fields: [...vias, ...fields.filter(([name]) => fullName(name) !== "via")],
  };
}
