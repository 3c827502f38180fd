/** Client transactions (RFC 3261 section 17.1), with the Accepted state of RFC 6026. */
import { type Endpoint, type Flow, noResponse, type ReceivedResponse, type TransactionUser } from "../core/backend.js";
import type { StopTimer, Timers } from "../core/timers.js";
import { type Field, fullName, valuesOf } from "../message/headers.js";
import { type Request, type Response, randomToken, serialise } from "../message/message.js";
import { formatHostPort } from "../uri.js";
import type { Wire } from "./wire.js";

export interface ClientContext {
  wire: Wire;
  timers: Timers;
  /** By branch and method (section 17.1.3). */
  clients: Map<string, ClientTransaction>;
}

export function withVia(request: Request, local: Endpoint): { request: Request; branch: string } {
  const branch = `z9hG4bK${randomToken()}`;
  // `alias` lets the far end send its own requests down our connection (RFC 5923).
  const parameters = `rport;branch=${branch}${local.transport === "udp" ? "" : ";alias"}`;
  const via = `SIP/2.0/${local.transport.toUpperCase()} ${formatHostPort(local)};${parameters}`;
  return { request: { ...request, fields: [["Via", via], ...request.fields] }, branch };
}

export class ClientTransaction {
  /** `trying` is also the INVITE machine's Calling. */
  #state: "trying" | "proceeding" | "accepted" | "completed" | "terminated" = "trying";
  #stops: StopTimer[] = [];
  #stopResending: StopTimer | undefined;
  #isCancelled = false;
  readonly #onUnreachable = (cause: string) => this.#fail(cause, 503);

  /** `timeoutMs` is timer B or F. */
  constructor(
    private readonly context: ClientContext,
    private readonly request: Request,
    private readonly branch: string,
    private readonly peer: Flow,
    private readonly user: TransactionUser,
    timeoutMs = context.timers.transactionMs,
  ) {
    const { timers, wire, clients } = context;
    const { t1Ms, t2Ms } = timers.settings;
    const bytes = serialise(request);
    const [callId = ""] = valuesOf(request.fields, "call-id");
    const send = () => wire.send(bytes, peer, callId, this.#onUnreachable);
    const watch = () => this.#state === "trying" && this.#stops.push(wire.network.watch(peer, this.#onUnreachable));
    this.#stops.push(timers.after(timeoutMs, () => this.#fail(noResponse(peer, timeoutMs), 408)));
    if (peer.transport === "udp") {
      const timerA = (lastMs: number) => 2 * lastMs;
      const timerE = (lastMs: number) => (this.#state === "proceeding" ? t2Ms : Math.min(2 * lastMs, t2Ms));
      this.#stopResending = timers.backOff(send, this.#isInvite ? timerA : timerE);
      // Only a peer that has missed its round trip is probed, so a working one sees nothing unusual.
      this.#stops.push(this.#stopResending, timers.after(t1Ms, watch));
    } else {
      watch();
    }
    clients.set(`${branch} ${request.method}`, this);
    const sentAtMs = send();
    user.onSent?.(sentAtMs);
  }

  get #isInvite(): boolean {
    return this.request.method === "INVITE";
  }

  get #isPending(): boolean {
    return this.#state === "trying" || this.#state === "proceeding";
  }

  receive(response: ReceivedResponse): void {
    const { status } = response;
    const wasPending = this.#isPending;
    if (wasPending) this.#advance(status);
    if (this.#isInvite && this.#state === "completed" && status >= 300) {
      this.context.wire.send(serialise(this.#requestFromInvite("ACK", response)), this.peer, response.callId);
    }
    if (wasPending || (this.#state === "accepted" && status >= 200 && status < 300))
      this.user.onResponse({ ...response, sentTo: this.peer });
  }

  /** Cancels an INVITE, as soon as a provisional response allows it (section 9.1). */
  cancel(): void {
    if (this.#isCancelled || !this.#isInvite) return;
    this.#isCancelled = true;
    if (this.#state === "proceeding") this.#sendCancel();
  }

  /** Another server is being tried: this one is not asked again, and is cancelled if it responds after all. */
  abandon(): void {
    this.#stopResending?.();
    this.cancel();
  }

  #advance(status: number): void {
    const { transactionMs, settings } = this.context.timers;
    if (status >= 200) {
      this.#enter(this.#isInvite && status < 300 ? "accepted" : "completed");
      // Timers M, D and K.
      this.context.timers.after(this.#isInvite ? transactionMs : settings.t4Ms, () => this.#enter("terminated"));
    } else if (!this.#isInvite) {
      this.#state = "proceeding";
    } else if (this.#state === "trying") {
      this.#enter("proceeding");
      if (this.#isCancelled) this.#sendCancel();
    }
  }

  #sendCancel(): void {
    const { timers } = this.context;
    // Only the INVITE's own final response says what became of the call.
    const ignore = { onResponse() {}, onFailure() {} };
    new ClientTransaction(
      this.context,
      this.#requestFromInvite("CANCEL", this.request),
      this.branch,
      this.peer,
      ignore,
    );
    this.#stops.push(
      timers.after(timers.transactionMs, () => this.#fail("no final response followed the CANCEL", 408)),
    );
  }

  /** A CANCEL, or the ACK of a failure: both repeat the INVITE's identity (sections 9.1 and 17.1.1.3). */
  #requestFromInvite(method: string, toFrom: Request | Response): Request {
    const fields = this.request.fields.flatMap(([name, value]): Field[] => {
      if (fullName(name) === "cseq") return [[name, value.replace("INVITE", method)]];
      if (fullName(name) === "to") return [[name, valuesOf(toFrom.fields, "to")[0] ?? value]];
      return ["via", "from", "call-id", "route", "max-forwards"].includes(fullName(name)) ? [[name, value]] : [];
    });
    return { method, uri: this.request.uri, fields, body: "" };
  }

  #fail(cause: string, status: 408 | 503): void {
    if (!this.#isPending) return;
    this.#enter("terminated");
    this.user.onFailure(cause, status);
  }

  #enter(state: "proceeding" | "accepted" | "completed" | "terminated"): void {
    this.#state = state;
    for (const stop of this.#stops.splice(0)) stop();
    if (state === "terminated") this.context.clients.delete(`${this.branch} ${this.request.method}`);
  }
}
