/** The dialogs that the responses to one INVITE create: one for each far end that a proxy tried. */
import { sdpOf } from "../message/body.js";
import { listOf, valuesOf } from "../message/headers.js";
import { withBody } from "../message/message.js";
import type { Credentials } from "../signalling.js";
import type { ReceivedResponse } from "./backend.js";
import { SipDialog } from "./dialog.js";
import { dialogId, type Stack } from "./stack.js";

/** A proxy may fork an INVITE, but not without end. */
const MAX_FORKS = 16;

export interface Fork {
  dialog: SipDialog;
  /** The CSeq of the INVITE that made it. */
  sequence: number;
  /** The latest that a provisional response held. */
  sdp?: string;
  rseq?: number;
}

export class Forks {
  /** By the far end's tag. */
  readonly #forks = new Map<string, Fork>();

  constructor(
    private readonly stack: Stack,
    private readonly credentials: Credentials | undefined,
  ) {}

  /** Sends PRACK if it is asked for (RFC 3262). Returns false for a copy of a reliable response. */
  progress(response: ReceivedResponse, contact: string): boolean {
    const { status, fields, to, cseq } = response;
    const fork = status > 100 && to.tag ? this.#forkOf(response, contact) : undefined;
    if (!fork) return true;
    const rseq = Number(/^\d{1,10}$/.exec(valuesOf(fields, "rseq")[0] ?? "")?.[0]);
    if (!Number.isNaN(rseq) && listOf(fields, "require").some((option) => option.toLowerCase() === "100rel")) {
      if (rseq <= (fork.rseq ?? -1)) return false;
      fork.rseq = rseq;
      this.#follow(fork, response);
      void fork.dialog.client.send("PRACK", withBody([["RAck", `${rseq} ${cseq.number} INVITE`]]));
    }
    fork.sdp = sdpOf(response) ?? fork.sdp;
    return true;
  }

  /** `isNew` is false for a copy of a 2xx. Returns nothing for a fork too many. */
  confirm(response: ReceivedResponse, contact: string): (Fork & { isNew: boolean }) | undefined {
    // Early dialogs make way, so that however many ring, the one that answers counts.
    if (!this.#forks.has(response.to.tag) && this.#forks.size >= MAX_FORKS) this.dropEarly();
    const fork = this.#forkOf(response, contact);
    if (!fork) return undefined;
    const isNew = fork.dialog.isEarly;
    if (isNew) this.#follow(fork, response);
    fork.dialog.isEarly = false;
    return { ...fork, isNew };
  }

  dropEarly(): void {
    for (const [tag, { dialog }] of this.#forks) {
      if (dialog.isEarly && this.#forks.delete(tag)) dialog.drop("remote");
    }
  }

  #forkOf(response: ReceivedResponse, contact: string): Fork | undefined {
    const { callId, from, to, cseq, fields } = response;
    // A challenge ended the early dialogs of the INVITE before.
    if ([...this.#forks.values()].some(({ sequence }) => sequence < cseq.number)) this.dropEarly();
    const known = this.#forks.get(to.tag);
    if (known || this.#forks.size >= MAX_FORKS) return known;
    const dialog = new SipDialog(this.stack, {
      id: dialogId(callId, from.tag, to.tag),
      callId,
      local: valuesOf(fields, "from")[0] ?? "",
      remote: valuesOf(fields, "to")[0] ?? "",
      localContact: ["Contact", contact],
      remoteContact: listOf(fields, "contact")[0],
      routeSet: [],
      localSequence: cseq.number,
      origin: response,
      credentials: this.credentials,
    });
    dialog.isEarly = true;
    const fork = { dialog, sequence: cseq.number };
    this.#forks.set(to.tag, fork);
    return fork;
  }

  /** The 2xx decides the route and the target (RFC 3261 section 13.2.2.4). */
  #follow({ dialog: { state } }: Fork, response: ReceivedResponse): void {
    state.origin = response;
    state.routeSet = listOf(response.fields, "record-route").reverse();
    state.remoteContact = listOf(response.fields, "contact")[0] ?? state.remoteContact;
  }
}
