/** A request of the far end's, whose transaction the server runs. */
import type { ReceivedRequest, ServerTransaction } from "../core/backend.js";
import { nowMs } from "../core/timers.js";
import { type Content, NO_CONTENT, randomToken } from "../message/message.js";
import type { Relay } from "./relay.js";
import { contentOf, type SrfRequest, type SrfResponse } from "./srf.js";

export class DrachtioTransaction implements ServerTransaction {
  readonly tag: string;
  isPending = true;
  readonly #cancellation = new AbortController();
  readonly cancelled: AbortSignal = this.#cancellation.signal;
  readonly #stopWatching: () => void;

  constructor(
    private readonly relay: Relay,
    readonly request: ReceivedRequest,
    private readonly incoming: SrfRequest,
    private readonly response: SrfResponse,
  ) {
    this.tag = request.to.tag || randomToken();
    relay.handles.set(request, { dialogId: () => response.stackDialogId });
    this.#stopWatching = relay.link.watch(() => this.#abort());
    incoming.on("update", (update, itsResponse) => relay.link.onRequest(update, itsResponse));
    // The server has sent the 200 and the 487.
    incoming.on("cancel", ({ raw }) => {
      relay.trace("received", request.callId, raw, request.source, nowMs());
      this.#abort();
    });
  }

  async describe() {
    const { relay } = this;
    const { source, atMs } = this.request;
    return {
      local: relay.local(source.transport),
      message: relay.describe("received", this.incoming.raw, source, atMs),
    };
  }

  respond(status: number, reason: string, content: Content = NO_CONTENT): void {
    const { callId, source, to } = this.request;
    // The server has sent the 100 to a re-INVITE, and would take a second as the final response.
    if (!this.isPending || (status === 100 && to.tag)) return;
    const options = contentOf({ status, reason, ...content });
    if (!to.tag) options.headers.To = `tag=${this.tag}`;
    const atMs = nowMs();
    const send = (code: number) =>
      this.response.send(
        code,
        reason,
        options,
        (_, sent) => sent && this.relay.trace("sent", callId, sent.raw, source, atMs),
      );
    try {
      send(status);
    } catch {
      // The library refuses a status that it has no name for; x00 is what the far end would make of it.
      send(status - (status % 100));
    }
    if (status >= 200) this.#end();
  }

  refuse(status: number, reason: string, content?: Content): void {
    this.respond(status, reason, content);
  }

  /** The server repeats a 2xx itself. */
  resend(): void {}

  cancel(): void {
    if (!this.isPending) return;
    this.respond(487, "Request Terminated");
    this.#abort();
  }

  #abort(): void {
    this.#end();
    this.#cancellation.abort();
  }

  #end(): void {
    this.isPending = false;
    this.#stopWatching();
  }
}
