/** What a capture has shown so far of one Call-ID. It follows the call only far enough to tell when it is over. */
import { MAX_CALL_MS } from "../../sound/limits.js";
import type { Transit } from "../network/transit.js";
import { Flow, type PacketStore } from "./flow.js";
import { isFinal, isOpening, isRequest, isSuccess, type Signal } from "./signal.js";

const MAX_SIGNALS = 1000;
const MAX_FLOWS = 64;
/** Two hours of 10 ms packets, both ways, on both sides of a relay. */
const MAX_PACKETS = 3_000_000;
/** A capture on all interfaces holds a message once for each that it crossed. No retransmission comes this soon. */
const COPY_WITHIN_MS = 20;

/** How long a call may be quiet before it is taken to be over. */
const PATIENCE_MS = {
  hungUp: 5000,
  /** RFC 3261's longest transaction. A redirected INVITE is tried again sooner. */
  refused: 32_000,
  /** A phone may ask its user for the password. */
  challenged: 300_000,
  ringing: 300_000,
  /** A call on hold may carry no packets. */
  talking: 900_000,
  /** With no media in the capture, nothing shows that a call goes on. */
  unseen: MAX_CALL_MS,
};

export class CapturedCall {
  readonly signals: Signal[] = [];
  readonly flows = new Map<string, Flow>();
  readonly startMs: number;
  lastMs: number;
  /** Media past a limit was left out. */
  isOverLimit = false;
  /** Some of its packets were given to another call as well. */
  sharesMedia = false;
  /** The opening INVITEs that have no final response yet. */
  readonly #pending = new Set<string>();
  #state: "ringing" | "talking" | "hungUp" = "ringing";
  #refusal: "refused" | "challenged" = "refused";
  #packets = 0;

  constructor(
    readonly invite: Signal,
    private readonly store: PacketStore,
  ) {
    this.startMs = this.lastMs = invite.atMs;
  }

  get hasEnded(): boolean {
    return this.#state === "hungUp" || this.#isRefused;
  }

  isOverBy(atMs: number): boolean {
    const isUnseen = this.#state === "talking" && this.#packets === 0;
    return atMs - this.lastMs > PATIENCE_MS[this.#isRefused ? this.#refusal : isUnseen ? "unseen" : this.#state];
  }

  /** Returns whether it was kept. */
  addSignal(signal: Signal): boolean {
    const { text, atMs, transaction } = signal;
    this.lastMs = Math.max(this.lastMs, atMs);
    const isFirstBye = isRequest(signal, "BYE") && this.#state !== "hungUp";
    if (isFirstBye) this.#state = "hungUp";
    if (this.signals.length >= MAX_SIGNALS && !isFirstBye) return false;
    if (this.signals.some((seen) => Math.abs(atMs - seen.atMs) < COPY_WITHIN_MS && seen.text === text)) return false;
    if (isOpening(signal)) this.#pending.add(transaction);
    const settles = isFinal(signal) && this.#pending.delete(transaction);
    if (settles && isSuccess(signal) && this.#state === "ringing") this.#state = "talking";
    if (settles) this.#refusal = signal.status === 401 || signal.status === 407 ? "challenged" : "refused";
    this.signals.push(signal);
    return true;
  }

  addPacket(flowKey: string, packet: Transit): void {
    this.lastMs = Math.max(this.lastMs, packet.atMs);
    if (packet.atMs - this.startMs > MAX_CALL_MS) return;
    if (!this.flows.has(flowKey) && this.flows.size < MAX_FLOWS) {
      this.flows.set(flowKey, new Flow(packet.from, packet.to, this.store));
    }
    const flow = this.flows.get(flowKey);
    if (flow && this.#packets++ < MAX_PACKETS) flow.add(packet);
    else this.isOverLimit = true;
  }

  get #isRefused(): boolean {
    return this.#state === "ringing" && this.#pending.size === 0;
  }
}
