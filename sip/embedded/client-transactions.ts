/** Client transactions (RFC 3261 section 17.1), with the Accepted state of RFC 6026. */
import { formatHostPort } from "../uri.js";
import { type Field, fullName, valuesOf } from "./headers.js";
import { type Envelope, type Request, type Response, randomToken, serialise } from "./message.js";
import type { StopTimer, Timers } from "./timers.js";
import type { Address, Transport } from "./transport.js";

export type ReceivedResponse = Response & Envelope & { source: Address; atMs: number };

export interface Path {
  local: Address;
  peer: Address;
}

/** Hears every provisional response, the first final one, and every 2xx to an INVITE. */
export interface TransactionUser {
  onResponse(response: ReceivedResponse): void;
  /** The transaction ended without a final response. */
  onFailure(cause: string): void;
}

interface Context {
  transport: Transport;
  timers: Timers;
  live: Map<string, ClientTransaction>;
}

/** Starts client transactions and matches responses to them (section 17.1.3). */
export class ClientTransactions {
  readonly #context: Context;

  constructor(transport: Transport, timers: Timers) {
    this.#context = { transport, timers, live: new Map() };
  }

  /** `request` has no Via yet. `timeoutMs` is timer B or F. */
  start(request: Request, path: Path, user: TransactionUser, timeoutMs?: number): ClientTransaction {
    const branch = newBranch();
    const sent = this.#withVia(request, path, branch);
    return new ClientTransaction(this.#context, sent, branch, path.peer, user, timeoutMs);
  }

  /** The ACK of a 2xx has no transaction. Returns a function that sends it, for as often as the 2xx comes. */
  prepareAck(request: Request, path: Path): () => void {
    const bytes = serialise(this.#withVia(request, path, newBranch()));
    return () => this.#context.transport.send(bytes, path.peer);
  }

  /** A response that matches nothing is dropped (RFC 6026 section 7.2). */
  receive(response: ReceivedResponse): void {
    this.#context.live.get(`${response.via.parameters.branch} ${response.cseq.method}`)?.receive(response);
  }

  #withVia(request: Request, { local }: Path, branch: string): Request {
    const via = `SIP/2.0/${this.#context.transport.protocol} ${formatHostPort(local)};rport;branch=${branch}`;
    return { ...request, fields: [["Via", via], ...request.fields] };
  }
}

export class ClientTransaction {
  /** `trying` is also the INVITE machine's Calling. */
  #state: "trying" | "proceeding" | "accepted" | "completed" | "terminated" = "trying";
  #stops: StopTimer[] = [];
  #isCancelled = false;
  readonly #context: Context;
  readonly #request: Request;
  readonly #branch: string;
  readonly #peer: Address;
  readonly #user: TransactionUser;

  constructor(
    context: Context,
    request: Request,
    branch: string,
    peer: Address,
    user: TransactionUser,
    timeoutMs = context.timers.transactionMs,
  ) {
    this.#context = context;
    this.#request = request;
    this.#branch = branch;
    this.#peer = peer;
    this.#user = user;
    const { timers, transport, live } = context;
    const { t1Ms, t2Ms } = timers.settings;
    const bytes = serialise(request);
    const send = () => transport.send(bytes, peer, (cause) => this.#fail(cause));
    const timerA = (lastMs: number) => 2 * lastMs;
    const timerE = (lastMs: number) => (this.#state === "proceeding" ? t2Ms : Math.min(2 * lastMs, t2Ms));
    const probe = () => this.#stops.push(transport.probe(peer, (cause) => this.#fail(cause)));
    this.#stops.push(
      timers.backOff(send, this.#isInvite ? timerA : timerE),
      timers.after(timeoutMs, () => this.#fail(noResponse(peer, timeoutMs))),
    );
    // Only a peer that has missed its round trip is probed, so a working one sees nothing unusual.
    if (this.#isInvite) this.#stops.push(timers.after(t1Ms, probe));
    live.set(`${branch} ${request.method}`, this);
    send();
  }

  get #isInvite(): boolean {
    return this.#request.method === "INVITE";
  }

  get #isPending(): boolean {
    return this.#state === "trying" || this.#state === "proceeding";
  }

  receive(response: ReceivedResponse): void {
    const { status } = response;
    const wasPending = this.#isPending;
    if (wasPending) this.#advance(status);
    if (this.#isInvite && this.#state === "completed" && status >= 300) {
      this.#context.transport.send(serialise(this.#companion("ACK", response)), this.#peer);
    }
    if (wasPending || (this.#state === "accepted" && status >= 200 && status < 300)) this.#user.onResponse(response);
  }

  /** Cancels an INVITE, as soon as a provisional response allows it (section 9.1). */
  cancel(): void {
    if (this.#isCancelled) return;
    this.#isCancelled = true;
    if (this.#state === "proceeding") this.#sendCancel();
  }

  #advance(status: number): void {
    const { transactionMs, settings } = this.#context.timers;
    if (status >= 200) {
      this.#enter(this.#isInvite && status < 300 ? "accepted" : "completed");
      // Timers M, D and K.
      this.#context.timers.after(this.#isInvite ? transactionMs : settings.t4Ms, () => this.#enter("terminated"));
    } else if (!this.#isInvite) {
      this.#state = "proceeding";
    } else if (this.#state === "trying") {
      this.#enter("proceeding");
      if (this.#isCancelled) this.#sendCancel();
    }
  }

  #sendCancel(): void {
    const { timers } = this.#context;
    // Only the INVITE's own final response says what became of the call.
    const ignore = { onResponse() {}, onFailure() {} };
    new ClientTransaction(this.#context, this.#companion("CANCEL", this.#request), this.#branch, this.#peer, ignore);
    this.#stops.push(timers.after(timers.transactionMs, () => this.#fail("no final response followed the CANCEL")));
  }

  /** A CANCEL, or the ACK of a failure: both repeat the INVITE's identity (sections 9.1 and 17.1.1.3). */
  #companion(method: string, toFrom: Request | Response): Request {
    const fields = this.#request.fields.flatMap(([name, value]): Field[] => {
      if (fullName(name) === "cseq") return [[name, value.replace("INVITE", method)]];
      if (fullName(name) === "to") return [[name, valuesOf(toFrom.fields, "to")[0] ?? value]];
      return ["via", "from", "call-id", "route", "max-forwards"].includes(fullName(name)) ? [[name, value]] : [];
    });
    return { method, uri: this.#request.uri, fields, body: "" };
  }

  #fail(cause: string): void {
    if (!this.#isPending) return;
    this.#enter("terminated");
    this.#user.onFailure(cause);
  }

  #enter(state: "proceeding" | "accepted" | "completed" | "terminated"): void {
    this.#state = state;
    for (const stop of this.#stops.splice(0)) stop();
    if (state === "terminated") this.#context.live.delete(`${this.#branch} ${this.#request.method}`);
  }
}

export function noResponse(peer: { host: string; port?: number }, waitedMs: number): string {
  return `no response from ${formatHostPort(peer)} in ${waitedMs / 1000} s: check the address, the port and any firewall`;
}

function newBranch(): string {
  return `z9hG4bK${randomToken()}`;
}
