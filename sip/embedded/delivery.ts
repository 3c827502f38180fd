/** Tries one request at each of its addresses in turn (RFC 3263 section 4.3). */
import {
  type BuildRequest,
  type Destination,
  type Flow,
  noResponse,
  type ReceivedResponse,
  type Sending,
  type TransactionUser,
} from "../core/backend.js";
import type { StopTimer } from "../core/timers.js";
import { type Request, serialise } from "../message/message.js";
import { type ClientContext, ClientTransaction, withVia } from "./client-transactions.js";
import { flowKey } from "./connection.js";
import type { ExpiringCache } from "./expiring-cache.js";
import { flowsFor } from "./next-hop.js";

/** A larger datagram may be fragmented, and many networks drop fragments (RFC 3261 section 18.1.1). */
const MAX_DATAGRAM_BYTES = 1300;

export interface DeliveryContext extends ClientContext {
  /** By `flowKey`: addresses that failed a short while ago. They are tried last, and not at all in place of UDP. */
  failed: ExpiringCache<true>;
}

export class Delivery implements Sending {
  #flows: Flow[] = [];
  readonly #causes = new Set<string>();
  #current: ClientTransaction | undefined;
  #waitPerAddressMs = 0;
  #isCancelled = false;

  constructor(
    private readonly context: DeliveryContext,
    private readonly build: BuildRequest,
    destination: Destination,
    private readonly user: TransactionUser,
    private readonly timeoutMs: number,
  ) {
    flowsFor(context.wire.network, destination).then(
      (flows) => {
        const rank = (flow: Flow) => Number(context.failed.get(flowKey(flow)) ?? false);
        this.#flows = flows.toSorted((a, b) => rank(a) - rank(b));
        this.#waitPerAddressMs = Math.min(8 * context.timers.settings.t1Ms, timeoutMs / flows.length);
        this.#next();
      },
      (error: Error) => user.onFailure(error.message, 503),
    );
  }

  cancel(): void {
    this.#isCancelled = true;
    this.#current?.cancel();
  }

  #next(status: 408 | 503 = 503): void {
    const flow = this.#flows.shift();
    if (flow && !this.#isCancelled) this.#try(flow).catch((error: Error) => this.#failed(flow, error.message, 503));
    else this.user.onFailure([...this.#causes].join("; then ") || "cancelled before it was sent", status);
  }

  #failed(flow: Flow, cause: string, status: 408 | 503): void {
    this.context.failed.set(flowKey(flow), true);
    this.#causes.add(cause);
    this.#next(status);
  }

  async #try(flow: Flow): Promise<void> {
    const { context, user } = this;
    const { timers } = context;
    const hasAnother = this.#flows.length > 0;
    const { request, branch, peer } = await this.#prepare(
      flow,
      hasAnother ? this.#waitPerAddressMs : 0.9 * this.timeoutMs,
    );
    if (this.#isCancelled) return this.#next();

    let stopWaiting: StopTimer | undefined;
    let isLeft = false;
    const leave = (cause: string, status: 408 | 503) => {
      if (isLeft) return;
      isLeft = true;
      stopWaiting?.();
      transaction.abandon();
      this.#failed(flow, cause, status);
    };
    const onResponse = (response: ReceivedResponse) => {
      const { status } = response;
      stopWaiting?.();
      if (status === 503 && hasAnother) leave(`${flow.host} answered 503`, 503);
      // An answer must be acknowledged, however late it comes.
      else if (!isLeft || (status >= 200 && status < 300)) user.onResponse(response);
    };
    const events = { onSent: user.onSent, onResponse, onFailure: leave };
    const timerMs = Math.max(timers.transactionMs, this.timeoutMs);
    const transaction = new ClientTransaction(context, request, branch, peer, events, timerMs);
    this.#current = transaction;
    if (hasAnother)
      stopWaiting = timers.after(this.#waitPerAddressMs, () => leave(noResponse(flow, this.#waitPerAddressMs), 408));
  }

  async #prepare(flow: Flow, connectMs: number): Promise<{ request: Request; branch: string; peer: Flow }> {
    const { wire, timers, failed } = this.context;
    const { network } = wire;
    const over = async (peer: Flow, waitMs: number) => {
      const local = await network.open(peer, waitMs);
      return { ...withVia(this.build(local), local), peer };
    };
    const prepared = await over(flow, connectMs);
    const tcp: Flow = { ...flow, transport: "tcp" };
    const isTooLarge = flow.transport === "udp" && serialise(prepared.request).length > MAX_DATAGRAM_BYTES;
    if (!isTooLarge || !network.transports.includes("tcp") || failed.get(flowKey(tcp))) return prepared;
    return over(tcp, Math.min(2 * timers.settings.t1Ms, connectMs / 2)).catch(() => {
      failed.set(flowKey(tcp), true);
      return prepared;
    });
  }
}
