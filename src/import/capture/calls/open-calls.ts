/** Sorts a capture's SIP and RTP into calls, and lets go of each call when it is over. */
import type { Frame } from "../file/format.js";
import { Network } from "../network/network.js";
import type { Transit } from "../network/transit.js";
import { CapturedCall } from "./captured-call.js";
import type { PacketStore } from "./flow.js";
import { MediaRouter } from "./media-router.js";
import { isOpening, isRequest, signalOf } from "./signal.js";

export const MAX_OPEN_CALLS = 20_000;
const TICK_MS = 1000;
/** Enough to know a BYE that is sent again, or seen on another hop. */
const REMEMBERED_IDS = 1000;

export class OpenCalls {
  /** What was seen besides calls. `begunBefore` counts calls that ended in the capture and began before it. */
  readonly seen = { frames: 0, sip: 0, cutSip: 0, malformedSip: 0, strayRtp: 0, begunBefore: 0, crowdedOut: 0 };
  readonly network = new Network({
    onSip: (message) => this.#addSip(message),
    onRtp: (packet) => this.#addRtp(packet),
  });
  /** The time of the latest frame. */
  nowMs = 0;
  readonly #open = new Map<string, CapturedCall>();
  readonly #recentIds = new Set<string>();
  readonly #router = new MediaRouter();
  readonly #over: CapturedCall[] = [];
  #tickMs = 0;

  constructor(private readonly store: PacketStore) {}

  add(frame: Frame): void {
    this.seen.frames++;
    this.nowMs = frame.atMs;
    if (Math.abs(frame.atMs - this.#tickMs) >= TICK_MS) this.#tick(frame.atMs);
    this.network.add(frame);
  }

  /** The calls that have come to be over since it was last asked. */
  takeOver(): CapturedCall[] {
    return this.#over.splice(0);
  }

  /** The capture has no more frames. */
  end(): void {
    this.network.tick(Infinity);
    for (const call of this.#open.values()) this.#close(call);
  }

  #tick(atMs: number): void {
    this.#tickMs = atMs;
    this.network.tick(atMs);
    this.#router.tick(atMs);
    for (const call of this.#open.values()) if (call.isOverBy(atMs)) this.#close(call);
  }

  #addSip(transit: Transit): void {
    const signal = transit.isCut ? undefined : signalOf(transit);
    this.seen[signal ? "sip" : transit.isCut ? "cutSip" : "malformedSip"]++;
    if (!signal) return;
    const { callId } = signal.message;
    if (!this.#open.has(callId) && isOpening(signal)) this.#begin(new CapturedCall(signal, this.store));
    const call = this.#open.get(callId);
    if (call?.addSignal(signal) && signal.audio) this.#router.name(signal.audio, call);
    if (call || !isRequest(signal, "BYE")) return;
    if (!this.#recentIds.has(callId)) this.seen.begunBefore++;
    this.#remember(callId);
  }

  #addRtp(packet: Transit): void {
    if (!this.#router.route(packet)) this.seen.strayRtp++;
  }

  #begin(call: CapturedCall): void {
    const [oldest] = this.#open.values();
    if (oldest && this.#open.size === MAX_OPEN_CALLS) {
      if (!oldest.hasEnded) this.seen.crowdedOut++;
      this.#close(oldest);
    }
    this.#open.set(call.invite.message.callId, call);
  }

  #close(call: CapturedCall): void {
    const { callId } = call.invite.message;
    this.#open.delete(callId);
    this.#router.forget(call);
    this.#remember(callId);
    this.#over.push(call);
  }

  #remember(callId: string): void {
    const [oldest = ""] = this.#recentIds;
    if (this.#recentIds.add(callId).size > REMEMBERED_IDS) this.#recentIds.delete(oldest);
  }
}
