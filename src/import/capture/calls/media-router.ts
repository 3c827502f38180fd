/** Decides whose call an RTP packet is, by the addresses that each call's SDP has named. */
import type { Address } from "../../../../media/index.js";
import { keyOf, type Transit } from "../network/transit.js";
import type { CapturedCall } from "./captured-call.js";

/** A call or a flow that has been quiet for this long has given up its addresses, if another call wants them. */
const QUIET_MS = 3000;
const MAX_GUESSES = 100_000;
const NOBODY: ReadonlySet<CapturedCall> = new Set();

export class MediaRouter {
  /** For each address, the calls that have named it, the latest last. */
  readonly #callsAt = new Map<string, Set<CapturedCall>>();
  readonly #addressesOf = new Map<CapturedCall, Set<string>>();
  /** Behind a NAT, only one end of a flow is named. Such a flow stays with the call that it was first given to. */
  readonly #guesses = new Map<string, { call: CapturedCall; lastMs: number }>();

  name(address: Address, call: CapturedCall): void {
    const key = keyOf(address);
    this.#callsAt.set(key, (this.#callsAt.get(key) ?? new Set()).add(call));
    this.#addressesOf.set(call, (this.#addressesOf.get(call) ?? new Set()).add(key));
  }

  forget(call: CapturedCall): void {
    for (const key of this.#addressesOf.get(call) ?? []) {
      const calls = this.#callsAt.get(key);
      if (calls?.delete(call) && calls.size === 0) this.#callsAt.delete(key);
    }
    this.#addressesOf.delete(call);
  }

  /** Returns whether the packet belongs to any call. */
  route(packet: Transit): boolean {
    const [from, to] = [keyOf(packet.from), keyOf(packet.to)];
    const [senders, receivers] = [this.#callsAt.get(from) ?? NOBODY, this.#callsAt.get(to) ?? NOBODY];
    const flowKey = `${from} ${to}`;
    const [fewer, more] = senders.size < receivers.size ? [senders, receivers] : [receivers, senders];
    const named = [...fewer].filter((call) => more.has(call));
    const live = named.filter((call) => !call.hasEnded);
    const guess = live.length === 0 ? this.#guess(flowKey, [receivers, senders], packet.atMs) : undefined;
    const owners = guess ? [guess] : live.length > 0 ? inUse(live, packet.atMs) : named.slice(-1);
    for (const call of owners) {
      call.sharesMedia ||= owners.length > 1;
      call.addPacket(flowKey, packet);
    }
    return owners.length > 0;
  }

  tick(atMs: number): void {
    for (const [key, { lastMs }] of this.#guesses) if (atMs - lastMs > QUIET_MS) this.#guesses.delete(key);
  }

  #guess(flowKey: string, candidates: ReadonlySet<CapturedCall>[], atMs: number): CapturedCall | undefined {
    const earlier = this.#guesses.get(flowKey)?.call;
    const stands = earlier && !earlier.hasEnded && this.#addressesOf.has(earlier);
    const call = stands
      ? earlier
      : latestOf(candidates.flatMap((calls) => [...calls]).filter((each) => !each.hasEnded));
    if (call && (earlier || this.#guesses.size < MAX_GUESSES)) this.#guesses.set(flowKey, { call, lastMs: atMs });
    return call;
  }
}

/**
 * The two Call-IDs of a back-to-back agent that stays out of the media name the same addresses, and both get the
 * audio. A call whose BYE was not captured, and whose ports are in use again, does not.
 */
function inUse(calls: CapturedCall[], atMs: number): CapturedCall[] {
  const latest = latestOf(calls);
  return calls.filter((call) => call === latest || atMs - call.lastMs < QUIET_MS);
}

const latestOf = (calls: CapturedCall[]) =>
  calls.reduce<CapturedCall | undefined>((a, b) => (a && a.startMs > b.startMs ? a : b), undefined);
